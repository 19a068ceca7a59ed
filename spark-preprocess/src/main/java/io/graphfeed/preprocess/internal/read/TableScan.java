package io.graphfeed.preprocess.internal.read;

import io.graphfeed.preprocess.internal.blocks.JavaSerialized;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.read.file.FileSplit;
import io.graphfeed.preprocess.internal.rejects.RejectBatch;
import io.graphfeed.preprocess.internal.rejects.RejectLog;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** One pass over a table: a result for each task and an extent for each part, in order. */
public record TableScan<R>(List<R> results, List<RowCursor.Extent> extents) {
  /** Opens a part of a file, on an executor. */
  public interface PartOpener<P> extends Serializable {
    RowCursor open(Configuration conf, P part);
  }

  /** Opens a partition, on an executor. */
  public interface Opener<T> extends Serializable {
    RowCursor open(Iterator<T> partition);
  }

  /** A task takes at most this many files, since each costs a round trip to open. */
  private static final int MOST_FILES = 256;

  private record Outcome<R>(R result, List<RowCursor.Extent> extents, List<RejectBatch> rejected)
      implements Serializable {}

  /** Reads what one task is given. */
  private interface Reading<T, R> extends Serializable {
    Outcome<R> read(Iterator<T> partition, RejectLog log);
  }

  /** A task for each part. */
  public static <P, R> TableScan<R> ofParts(
      JobContext run,
      Configuration conf,
      List<P> parts,
      PartOpener<P> opener,
      TableSource.Scanner<R> scanner) {
    return ofGroups(run, conf, parts.stream().map(List::of).toList(), opener, scanner);
  }

  /** A task for each span of a large file, and for each run of small files. */
  public static <R> TableScan<R> ofSpans(
      JobContext run,
      Configuration conf,
      List<FileSplit> spans,
      PartOpener<FileSplit> opener,
      TableSource.Scanner<R> scanner) {
    // Small enough that every core has work, also where files expand as they are read.
    long total = spans.stream().filter(TableScan::isWhole).mapToLong(s -> s.file().bytes()).sum();
    long share =
        Math.min(run.workspace().taskBytes(), total / (2L * run.context().defaultParallelism()));
    List<List<FileSplit>> groups = new ArrayList<>();
    long room = -1;
    for (FileSplit span : spans) {
      room -= span.file().bytes();
      if (room < 0 || !isWhole(span) || groups.get(groups.size() - 1).size() == MOST_FILES) {
        groups.add(new ArrayList<>());
        room = isWhole(span) ? share - span.file().bytes() : -1;
      }
      groups.get(groups.size() - 1).add(span);
    }
    return ofGroups(run, conf, groups, opener, scanner);
  }

  private static boolean isWhole(FileSplit span) {
    return span.start() == 0 && span.end() >= span.file().bytes();
  }

  private static <P, R> TableScan<R> ofGroups(
      JobContext run,
      Configuration conf,
      List<List<P>> groups,
      PartOpener<P> opener,
      TableSource.Scanner<R> scanner) {
    if (groups.isEmpty()) {
      return new TableScan<>(List.of(), List.of());
    }
    Broadcast<SerializableConfiguration> shared =
        run.context().broadcast(new SerializableConfiguration(conf));
    boolean rejects = run.rejectsBadRows();
    return collect(
        run,
        run.taskPer(groups),
        (partition, log) ->
            read(
                partition.next(),
                part -> opener.open(shared.value().value(), part),
                scanner,
                rejects ? log : null));
  }

  /** A task for each partition. */
  public static <T, R> TableScan<R> of(
      JobContext run, JavaRDD<T> partitions, Opener<T> opener, TableSource.Scanner<R> scanner) {
    boolean rejects = run.rejectsBadRows();
    return collect(
        run,
        partitions,
        (partition, log) -> read(List.of(partition), opener::open, scanner, rejects ? log : null));
  }

  private static <P, R> Outcome<R> read(
      List<P> parts,
      Function<P, RowCursor> open,
      TableSource.Scanner<R> scanner,
      @Nullable RejectLog log) {
    try (ChainedRows<P> rows = new ChainedRows<>(parts, open, log)) {
      R result = rows.feed(scanner);
      return new Outcome<>(result, rows.extents(), log == null ? List.of() : log.finish());
    }
  }

  /** The rows that the tasks reject are added to the run's. */
  private static <T, R> TableScan<R> collect(
      JobContext run, JavaRDD<T> partitions, Reading<T, R> reading) {
    Workspace workspace = run.workspace();
    List<Outcome<R>> outcomes =
        JavaSerialized.collect(
            partitions.mapPartitions(
                partition ->
                    List.of(reading.read(partition, new RejectLog(workspace))).iterator()));
    long linesAbove = 0;
    for (Outcome<R> outcome : outcomes) {
      // Only whole files share a task, so the first extent speaks for the rest.
      RowCursor.Extent first = outcome.extents.get(0);
      linesAbove = first.startsFile() ? 0 : linesAbove;
      for (RejectBatch batch : outcome.rejected) {
        run.rejects().add(batch.below(linesAbove));
      }
      linesAbove += first.lines();
    }
    return new TableScan<>(
        outcomes.stream().map(Outcome::result).toList(),
        outcomes.stream().flatMap(outcome -> outcome.extents.stream()).toList());
  }
}
