package io.graphfeed.djl;

import io.graphfeed.dataset.InvalidOptionException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** All the state of a run between two steps. The last two arrays are Adam's moments. */
record Checkpoint(Header header, float[] weights, float[] means, float[] squares) {
  /**
   * @param settings what must be the same in a run that resumes it
   * @param fingerprint of the batches, for options that are not among the settings
   * @param nextBatch of the {@code current} epoch
   */
  record Header(
      Map<String, String> settings,
      long fingerprint,
      Layout layout,
      long steps,
      List<EpochResult> finished,
      EpochResult current,
      long nextBatch) {}

  static final String DATASET = "dataset";
  static final String VERSION = "version ";

  /** The run of the dataset that it was trained on. */
  String datasetRun() {
    return header.settings.getOrDefault(DATASET, "").replace(VERSION, "");
  }

  void requireSettings(Map<String, String> wanted, Path file) {
    Map<String, String> saved = header.settings;
    InvalidOptionException.require(
        Objects.equals(saved.get(DATASET), wanted.get(DATASET)),
        "%s is the checkpoint of another run: its dataset is %s, and this run's is %s; open that"
            + " run of the dataset if 'graphfeed runs' still lists it, or name a new file",
        file,
        saved.getOrDefault(DATASET, "unset"),
        wanted.getOrDefault(DATASET, "unset"));
    for (String name : Stream.concat(wanted.keySet().stream(), saved.keySet().stream()).toList()) {
      if (!Objects.equals(saved.get(name), wanted.get(name))) {
        throw refusal(
            file,
            "its %s is %s, and this run's is %s"
                .formatted(
                    name, saved.getOrDefault(name, "unset"), wanted.getOrDefault(name, "unset")));
      }
    }
  }

  void requireFingerprint(long wanted, Path file) {
    if (header.fingerprint != wanted) {
      throw refusal(file, "its batches differ, by their seeds, sampler, size or features");
    }
  }

  void requireWithin(int epochs, Path file) {
    int begun = header.finished.size() + (header.nextBatch > 0 ? 1 : 0);
    InvalidOptionException.require(
        begun <= epochs,
        "%s is %d epochs into its run, so ask for that many or more, not %d",
        file,
        begun,
        epochs);
  }

  private static InvalidOptionException refusal(Path file, String cause) {
    return new InvalidOptionException(
        "%s is the checkpoint of another run: %s; repeat that run's options, or name a new file"
            .formatted(file, cause));
  }
}
