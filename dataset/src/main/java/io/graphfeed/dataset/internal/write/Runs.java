package io.graphfeed.dataset.internal.write;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The run folders under {@code data/}, and which of them a writer may delete. */
final class Runs {
  // A run's folder, or its claim to commit.
  private static final Pattern ENTRY = Pattern.compile("\\d{8}T\\d{6}-[0-9a-f]{8}(\\.commit)?");
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);
  private static final Duration LONGEST_JOB = Duration.ofDays(7);

  private final DatasetFolder dataset;
  private final Instant start = Instant.now();
  private final String ownId =
      TIME.format(start) + "-" + UUID.randomUUID().toString().substring(0, 8);

  Runs(DatasetFolder dataset) {
    this.dataset = dataset;
  }

  String ownId() {
    return ownId;
  }

  String folder(String id) {
    return dataset.resolve("data/" + id);
  }

  /** Only the holder of a lock knows that an unfinished run has no writer. */
  void deleteKilled(Set<String> committedFiles) throws IOException {
    if (!dataset.isLocal()) {
      return;
    }
    Set<String> committed = idsOf(committedFiles);
    for (String id : others()) {
      // A run loses its scratch folder before it commits.
      if (!committed.contains(id)
          && dataset.storage().exists(folder(id) + "/" + OutputFolder.SCRATCH)) {
        dataset.storage().delete(folder(id));
      }
    }
  }

  /**
   * Clears up after a commit. Without a lock, a run that no manifest named may have a live writer.
   * It is left alone unless it began so long before this commit that it can never make its own.
   */
  void deleteReplaced(Set<String> earlierFiles, Set<String> files) throws IOException {
    Set<String> kept = idsOf(files);
    Set<String> replaced = idsOf(earlierFiles);
    String longAgo = TIME.format(start.minus(LONGEST_JOB));
    for (String id : others()) {
      if (!kept.contains(id)
          && (dataset.isLocal() || replaced.contains(id) || id.compareTo(longAgo) < 0)) {
        dataset.storage().delete(folder(id));
      }
    }
    for (String file : earlierFiles) {
      if (!files.contains(file) && kept.contains(idOf(file))) {
        dataset.storage().delete(dataset.resolve(file));
      }
    }
  }

  private List<String> others() throws IOException {
    return dataset.storage().list(dataset.resolve("data")).stream()
        .map(Storage.Entry::name)
        .filter(name -> ENTRY.matcher(name).matches() && !name.equals(ownId))
        .toList();
  }

  private static Set<String> idsOf(Set<String> files) {
    return files.stream().map(Runs::idOf).collect(Collectors.toSet());
  }

  private static String idOf(String file) {
    return Path.of(file).normalize().getName(1).toString();
  }
}
