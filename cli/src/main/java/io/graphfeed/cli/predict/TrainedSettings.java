package io.graphfeed.cli.predict;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.Task;
import io.graphfeed.djl.Trainer;
import io.graphfeed.loader.internal.options.EdgeChoiceOptions;
import io.graphfeed.loader.internal.options.FeatureOptions;
import io.graphfeed.loader.internal.options.SamplingOptions;
import io.graphfeed.loader.internal.options.SeedSourceOptions;
import io.graphfeed.loader.internal.options.TimeOptions;
import io.graphfeed.loader.internal.options.model.Option;
import io.graphfeed.loader.internal.options.model.OptionValues;
import io.graphfeed.loader.internal.options.model.Spelling;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** What a checkpoint recorded of its training, as the defaults of {@code predict}. */
final class TrainedSettings {
  final String run;

  private final Map<String, String> settings;

  TrainedSettings(Path checkpoint) {
    run = Trainer.datasetRunOf(checkpoint).orElseThrow();
    settings = Trainer.settingsOf(checkpoint);
  }

  Optional<Task> taskIn(GraphDataset data) {
    return data.tasks().stream().filter(t -> t.name().equals(settings.get("task"))).findFirst();
  }

  /** Sets the options that the user left out. */
  void fillIn(OptionValues given, boolean temporal) {
    boolean ofSplit = given.has(SeedSourceOptions.SPLIT);
    if (ofSplit) {
      given.set(SeedSourceOptions.TASK, settings.get("task"));
    }
    // Only the task's own seeds keep a time that the training gave to all.
    List<Option<?>> ofTime =
        TimeOptions.ALL.stream().filter(it -> ofSplit || !it.equals(TimeOptions.AS_OF)).toList();
    if (temporal || TimeOptions.ALL.stream().noneMatch(given::has)) {
      ofTime.forEach(option -> inherit(option, given));
    }
    if (temporal && given.has(SeedSourceOptions.ALL_OF) && !given.has(TimeOptions.AS_OF)) {
      given.set(TimeOptions.AS_OF, TimeOptions.LATEST);
    }
    Option.concat(SamplingOptions.ALL, EdgeChoiceOptions.ALL, FeatureOptions.ALL)
        .forEach(option -> inherit(option, given));
  }

  private void inherit(Option<?> option, OptionValues given) {
    String saved = settings.get(option.equals(SamplingOptions.SEED) ? "seed" : given.spell(option));
    String usual = given.find(option).map(Spelling::ofValue).orElse(null);
    if (saved != null && !given.has(option) && !Objects.equals(saved, usual)) {
      given.set(option, typed(option, saved));
    }
  }

  /** Undoes {@link Spelling#ofValue}. */
  private static Object typed(Option<?> option, String saved) {
    return switch (option.type().shape) {
      case SWITCH, NEGATABLE -> saved;
      case SINGLE ->
          option.name().equals("window") && saved.startsWith("P") ? length(saved) : saved;
      case REPEATED, COMMA_SEPARATED, MAP ->
          List.of(saved.substring(1, saved.length() - 1).split(", ", -1));
    };
  }

  private static String length(String duration) {
    Duration length = Duration.parse(duration);
    return length.toNanosPart() == 0 ? length.toSeconds() + "s" : length.toNanos() + "ns";
  }
}
