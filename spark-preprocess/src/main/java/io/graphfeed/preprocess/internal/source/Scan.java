package io.graphfeed.preprocess.internal.source;

import io.graphfeed.preprocess.internal.Boxed;
import io.graphfeed.preprocess.internal.Run;
import io.graphfeed.preprocess.internal.Workspace;
import io.graphfeed.preprocess.internal.rejects.RejectBatch;
import io.graphfeed.preprocess.internal.rejects.RejectLog;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;

/** One pass over a table: a result and an extent for each part, in order. */
public record Scan<R>(List<R> results, List<Cursor.Extent> extents) {
  /** Opens a part of a file, on an executor. */
  public interface PartOpener<P> extends Serializable {
    Cursor open(Configuration conf, P part);
  }

  /** Opens a partition, on an executor. */
  public interface Opener<T> extends Serializable {
    Cursor open(Iterator<T> partition);
  }

  private record Outcome<R>(R result, Cursor.Extent extent, List<RejectBatch> rejected)
      implements Serializable {}

  /** A task for each part. */
  public static <P, R> Scan<R> ofParts(
      Run run, Configuration conf, List<P> parts, PartOpener<P> opener, Source.Scanner<R> scanner) {
    if (parts.isEmpty()) {
      return new Scan<>(List.of(), List.of());
    }
    Broadcast<SerializableConfiguration> shared =
        run.context().broadcast(new SerializableConfiguration(conf));
    return of(
        run, run.taskPer(parts), part -> opener.open(shared.value().value(), part.next()), scanner);
  }

  /** A task for each partition. The rows that they reject are added to the run's. */
  public static <T, R> Scan<R> of(
      Run run, JavaRDD<T> partitions, Opener<T> opener, Source.Scanner<R> scanner) {
    Workspace workspace = run.workspace();
    boolean rejects = run.rejectsBadRows();
    List<Outcome<R>> outcomes =
        Boxed.collect(
            partitions.mapPartitions(
                partition -> {
                  RejectLog log = new RejectLog(workspace);
                  try (Cursor rows = opener.open(partition)) {
                    R result = rows.feed(scanner, rejects ? log : null);
                    return List.of(new Outcome<>(result, rows.extent(), log.finish())).iterator();
                  }
                }));
    long linesAbove = 0;
    for (Outcome<R> outcome : outcomes) {
      linesAbove = outcome.extent.startsFile() ? 0 : linesAbove;
      for (RejectBatch batch : outcome.rejected) {
        run.rejects().add(batch.below(linesAbove));
      }
      linesAbove += outcome.extent.lines();
    }
    return new Scan<>(
        outcomes.stream().map(Outcome::result).toList(),
        outcomes.stream().map(Outcome::extent).toList());
  }
}
