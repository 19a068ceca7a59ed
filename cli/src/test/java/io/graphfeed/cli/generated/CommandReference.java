package io.graphfeed.cli.generated;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.cli.Main;
import io.graphfeed.cli.flags.DatasetFlags;
import io.graphfeed.cli.flags.GpuFlags;
import io.graphfeed.cli.flags.OptionFlags;
import io.graphfeed.cli.flags.SeedFileOptions;
import io.graphfeed.cli.flags.SparkFlags;
import io.graphfeed.cli.flags.StoreFlags;
import io.graphfeed.cli.flags.TextFileOptions;
import io.graphfeed.loader.internal.options.CacheOptions;
import io.graphfeed.loader.internal.options.EdgeChoiceOptions;
import io.graphfeed.loader.internal.options.EpochRange;
import io.graphfeed.loader.internal.options.FeatureOptions;
import io.graphfeed.loader.internal.options.LinkOptions;
import io.graphfeed.loader.internal.options.PlacementOptions;
import io.graphfeed.loader.internal.options.RankOptions;
import io.graphfeed.loader.internal.options.SamplingOptions;
import io.graphfeed.loader.internal.options.SeedSourceOptions;
import io.graphfeed.loader.internal.options.TimeOptions;
import io.graphfeed.loader.internal.options.model.Option;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Writes every command and flag that picocli knows as Markdown, with shared flags shown once. */
final class CommandReference {
  private static final String HEAD =
      """
      <!-- Generated from the commands' help by GeneratedFilesTest. Do not edit it. -->
      # Commands

      This page lists every command of `graphfeed` with its flags. `graphfeed help COMMAND` prints the same help.
      Every command also takes `--json`, which prints its result as one JSON object, `--help` and `--version`.
      Flags that several commands take are listed once, under [Shared flags](#shared-flags).

      """;
  private static final String LAUNCHER =
      """
      ## The launcher

      The `graphfeed` script has two commands of its own.

      | Command | What it does |
      |---|---|
      | `graphfeed --djl-jars` | Prints the paths of DJL's jars, as `spark-submit --jars` takes them. |
      | `graphfeed --archive-spark` | Archives Spark's classes now, as for a container image. Otherwise that follows the first `preprocess` or `demo`. |

      """;
  private static final List<String> OF_EVERY_COMMAND = List.of("--json", "--help", "--version");

  private record Group(String title, CommandSpec flags) {}

  /** A flag that is in none of these is listed under each command that has it. */
  private static final List<Group> GROUPS =
      List.of(
          group("Dataset", new DatasetFlags()),
          group("Seeds", SeedSourceOptions.ALL),
          group("Seed files", SeedFileOptions.ALL),
          group("Text files", TextFileOptions.ALL),
          group("Sampling", SamplingOptions.ALL),
          group("Choosing edges", EdgeChoiceOptions.ALL),
          group("Time", TimeOptions.ALL),
          group("Links", LinkOptions.ALL),
          group("Features", FeatureOptions.ALL),
          group("Epochs and ranks", Option.concat(EpochRange.ALL, RankOptions.ALL)),
          group("Placement", PlacementOptions.ALL),
          group("Caches", CacheOptions.ALL),
          group("GPUs", new GpuFlags()),
          group("Spark", new SparkFlags()),
          group("Remote files", new StoreFlags()));

  private CommandReference() {}

  private static Group group(String title, Object mixin) {
    return new Group(title, CommandSpec.forAnnotatedObject(mixin));
  }

  private static Group group(String title, List<Option<?>> options) {
    return new Group(title, OptionFlags.of(options));
  }

  static String markdown() {
    List<CommandSpec> commands =
        Main.commandLine().getSubcommands().values().stream()
            .map(CommandLine::getCommandSpec)
            .filter(command -> !command.helpCommand())
            .toList();
    StringBuilder text = new StringBuilder(HEAD + "| Command | What it does |\n|---|---|\n");
    for (CommandSpec command : commands) {
      String summary = command.usageMessage().description()[0];
      text.append("| " + link(command.name()) + " | " + summary + " |\n");
    }
    text.append("\n");
    commands.forEach(command -> text.append(section(command)));
    text.append(LAUNCHER + "## Shared flags\n\n");
    for (Group group : GROUPS) {
      text.append("### " + group.title + "\n\n" + table(group.flags.options()));
    }
    return text.toString().stripTrailing() + "\n";
  }

  private static String section(CommandSpec command) {
    List<ArgSpec> own = new ArrayList<>(command.positionalParameters());
    StringBuilder usage = new StringBuilder("graphfeed " + command.name());
    for (ArgSpec word : own) {
      usage.append(word.required() ? " " + word.paramLabel() : " [" + word.paramLabel() + "]");
    }
    command.options().stream()
        .filter(flag -> !flag.hidden() && !OF_EVERY_COMMAND.contains(flag.longestName()))
        .forEach(own::add);
    List<String> shared = new ArrayList<>();
    for (Group group : GROUPS) {
      List<String> rows = group.flags.options().stream().map(CommandReference::row).toList();
      if (own.removeIf(flag -> rows.contains(row(flag)))) {
        shared.add(link(group.title) + exceptions(group, command));
      }
    }
    return "## %s\n\n```\n%s [FLAGS]\n```\n\n%s\n\n%s%s"
        .formatted(
            command.name(),
            usage,
            String.join(" ", command.usageMessage().description()),
            table(own),
            shared.isEmpty()
                ? ""
                : "It also takes these shared flags: " + String.join(", ", shared) + ".\n\n");
  }

  private static String exceptions(Group group, CommandSpec command) {
    String refused =
        group.flags.options().stream()
            .map(OptionSpec::longestName)
            .filter(name -> command.findOption(name) == null || command.findOption(name).hidden())
            .map(name -> "`" + name + "`")
            .collect(joining(", "));
    return refused.isEmpty() ? "" : " (except " + refused + ")";
  }

  private static String link(String heading) {
    return "[%s](#%s)".formatted(heading, heading.toLowerCase(Locale.ROOT).replace(' ', '-'));
  }

  private static String table(List<? extends ArgSpec> arguments) {
    return arguments.stream()
        .map(CommandReference::row)
        .collect(joining("", "| Argument | What it does | Default |\n|---|---|---|\n", "\n"));
  }

  private static String row(ArgSpec argument) {
    String[] help = String.join(" ", argument.description()).split(" Default: ", 2);
    boolean isSwitch =
        argument instanceof OptionSpec flag && flag.arity().max() == 0 && !flag.negatable();
    assertThat(help[0]).as("the help of %s is a sentence", argument).matches("[A-Z].* .*\\.");
    assertThat(help.length == 2 || isSwitch || argument.required())
        .as("the help of %s ends with 'Default: ...'", argument)
        .isTrue();
    String byDefault =
        help.length == 2 ? help[1].replaceAll("\\.$", "") : isSwitch ? "off" : "required";
    return "| %s | %s | %s |\n".formatted(cell(names(argument)), prose(help[0]), prose(byDefault));
  }

  private static String names(ArgSpec argument) {
    if (!(argument instanceof OptionSpec flag)) {
      return "`" + argument.paramLabel() + "`";
    }
    List<String> names = new ArrayList<>(List.of(flag.names()));
    if (flag.negatable()) {
      names.add("--no-" + flag.longestName().substring(2));
    }
    String list = flag.splitRegex().isEmpty() || flag.paramLabel().contains(",") ? "" : ",...";
    String value = flag.arity().max() == 0 ? "" : " " + flag.paramLabel() + list;
    return names.stream().map(name -> "`" + name + value + "`").collect(joining(", "));
  }

  /** Shows flags, and words that Markdown would misread, as code. */
  private static String prose(String help) {
    return cell(help.replaceAll("--[a-z-]+|[\\w.]+\\*|\\\\\\w|\\w+(_\\w+)+", "`$0`"));
  }

  private static String cell(String text) {
    return text.replace("|", "\\|");
  }
}
