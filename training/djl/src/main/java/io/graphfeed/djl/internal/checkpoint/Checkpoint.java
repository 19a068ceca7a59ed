package io.graphfeed.djl.internal.checkpoint;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.djl.internal.model.ModelShape;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The state of a training run between two steps: its progress, its weights and Adam's two moments.
 *
 * @param <E> the figures of an epoch, which are stored as JSON
 */
public record Checkpoint<E>(Header<E> header, float[] weights, float[] means, float[] squares) {
  /**
   * All but the arrays.
   *
   * @param settings what must be the same in a run that resumes it
   * @param fingerprint a checksum of some batches, which covers options that the settings do not
   * @param nextBatch the first batch of the {@code current} epoch that no step has learned from
   */
  public record Header<E>(
      Map<String, String> settings,
      long fingerprint,
      @JsonProperty("layout") ModelShape shape,
      long steps,
      List<E> finished,
      E current,
      long nextBatch) {}

  public static final String DATASET = "dataset";
  public static final String VERSION = "version ";

  /** The run of the dataset that it was trained on. */
  public String datasetRun() {
    return header.settings.getOrDefault(DATASET, "").replace(VERSION, "");
  }

  public void requireSettings(Map<String, String> wanted, Path file) {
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

  public void requireFingerprint(long wanted, Path file) {
    if (header.fingerprint != wanted) {
      throw refusal(file, "its batches differ, by their seeds, sampler, size or features");
    }
  }

  public void requireWithin(int epochs, Path file) {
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
