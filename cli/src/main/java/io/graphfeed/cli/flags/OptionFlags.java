package io.graphfeed.cli.flags;

import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.loader.internal.options.model.Option;
import io.graphfeed.loader.internal.options.model.OptionValues;
import io.graphfeed.loader.internal.options.model.Spelling;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** Gives declared options to picocli as flags, and reads back what was typed. */
public final class OptionFlags {
  private OptionFlags() {}

  /** For a {@code @Mixin} field. picocli only collects the text, and the options' types read it. */
  public static CommandSpec of(List<Option<?>> options) {
    CommandSpec flags = CommandSpec.create();
    for (Option<?> option : options) {
      flags.addOption(flag(option).build());
    }
    return flags;
  }

  private static OptionSpec.Builder flag(Option<?> option) {
    // picocli takes a description for a format string.
    OptionSpec.Builder flag =
        OptionSpec.builder(Spelling.FLAG.of(option.name()))
            .paramLabel(option.label())
            .description(option.help().replace("%", "%%"));
    return switch (option.type().shape) {
      case SWITCH -> flag.type(Boolean.class);
      case NEGATABLE -> flag.type(Boolean.class).negatable(true);
      case SINGLE -> flag.type(String.class);
      case REPEATED, MAP -> flag.type(List.class).auxiliaryTypes(String.class);
      case COMMA_SEPARATED -> flag.type(List.class).auxiliaryTypes(String.class).splitRegex(",");
    };
  }

  /** {@code flags} came from {@link #of} with these options. */
  public static OptionValues typed(CommandSpec flags, List<Option<?>> options) {
    OptionValues given = new OptionValues(Spelling.FLAG);
    for (Option<?> option : options) {
      Object text = flags.findOption(Spelling.FLAG.of(option.name())).getValue();
      try {
        if (text != null) {
          given.set(option, text);
        }
      } catch (InvalidOptionException e) {
        // Reported as picocli's own mistakes are, with a pointer to the help.
        throw new ParameterException(flags.commandLine(), e.getMessage(), e);
      }
    }
    return given;
  }
}
