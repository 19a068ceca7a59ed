package io.graphfeed.cli.train;

import io.graphfeed.cli.flags.FlagRules;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.djl.Trainer;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of {@code train} that {@code load} lacks. The defaults are the trainer's. */
final class TrainModelFlags {
  @Option(
      names = "--hidden",
      paramLabel = "N",
      description = "Make each layer N wide. Default: 128.")
  private @Nullable Integer hidden;

  @Option(
      names = {"--learning-rate", "--lr"},
      paramLabel = "X",
      description = "Set Adam's learning rate. Default: 0.005.")
  private @Nullable Double learningRate;

  @Option(
      names = "--dropout",
      paramLabel = "P",
      description = "Drop this share after each layer. Default: 0.5.")
  private @Nullable Double dropout;

  @Option(
      names = "--weight-decay",
      paramLabel = "X",
      description = "Set the L2 penalty. Default: 0.0005.")
  private @Nullable Double weightDecay;

  @Option(
      names = "--model-threads",
      paramLabel = "N",
      description = "Give PyTorch N threads in each rank. Default: its share of the cores.")
  private @Nullable Integer threads;

  @Option(
      names = "--checkpoint",
      paramLabel = "FILE",
      description = "Save the run here, and resume from it if it exists. Default: none.")
  private @Nullable Path checkpoint;

  @Option(
      names = "--checkpoint-every",
      paramLabel = "N",
      description = "Save every N steps, as well as after each epoch. Default: 100.")
  private @Nullable Integer checkpointSteps;

  static void check(FlagRules flags) {
    flags.enables("--checkpoint", "--checkpoint-every");
    // A Path would take a URI for a folder named like its scheme.
    InvalidOptionException.require(
        !flags.has("--checkpoint")
            || !flags
                .typed()
                .matchedOption("--checkpoint")
                .originalStringValues()
                .get(0)
                .contains("://"),
        "--checkpoint is a file on the driver's host, not a URI");
  }

  Optional<String> datasetRunOfCheckpoint() {
    return Optional.ofNullable(checkpoint).flatMap(Trainer::datasetRunOf);
  }

  void applyTo(Trainer trainer) {
    Optional.ofNullable(hidden).ifPresent(trainer::hidden);
    Optional.ofNullable(learningRate).ifPresent(trainer::learningRate);
    Optional.ofNullable(dropout).ifPresent(trainer::dropout);
    Optional.ofNullable(weightDecay).ifPresent(trainer::weightDecay);
    Optional.ofNullable(threads).ifPresent(trainer::threads);
    Optional.ofNullable(checkpoint).ifPresent(trainer::checkpoint);
    Optional.ofNullable(checkpointSteps).ifPresent(trainer::checkpointEvery);
  }
}
