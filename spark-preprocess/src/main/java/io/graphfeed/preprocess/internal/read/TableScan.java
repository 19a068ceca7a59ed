package io.graphfeed.preprocess.internal.read;

import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.blocks.JavaSerialized;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.read.file.FileSplit;
import io.graphfeed.preprocess.internal.rejects.RejectBatch;
import io.graphfeed.preprocess.internal.rejects.RejectLog;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of one pass over a table, which the static methods run as Spark tasks.
 *
 * @param results what the scanner returned in each task, in the table's order
 * @param extents what each task's last cursor passed over
 */
public record TableScan<R>(List<R> results, List<RowCursor.Extent> extents) {
  /** Opens a part of a file, on an executor. */
  public interface PartOpener<P> extends Serializable {
    RowCursor open(Configuration conf, P part);
  }

  /** Opens a cursor over some input, on an executor. */
  public interface Opener<P> extends Serializable {
    RowCursor open(P input);
  }

  /** A task takes at most this many files, since each costs a round trip to open. */
  private static final int MOST_FILES = 256;

  private record Outcome<R>(R result, RowCursor.Extent extent, List<RejectBatch> rejected)
      implements Serializable {}

  /** Runs a task for each split of a large file, and for each group of small files. */
  public static <R> TableScan<R> ofSplits(
      JobContext run,
      Configuration conf,
      List<FileSplit> splits,
      PartOpener<FileSplit> opener,
      TableSource.Scanner<R> scanner) {
    // Small enough that every core has work, also where files expand as they are read.
    long total = splits.stream().filter(FileSplit::isWhole).mapToLong(s -> s.file().bytes()).sum();
    long share =
        Math.min(run.workspace().taskBytes(), total / (2L * run.context().defaultParallelism()));
    List<List<FileSplit>> groups = new ArrayList<>();
    long room = -1;
    for (FileSplit split : splits) {
      room -= split.file().bytes();
      if (room < 0 || !split.isWhole() || groups.get(groups.size() - 1).size() == MOST_FILES) {
        groups.add(new ArrayList<>());
        room = split.isWhole() ? share - split.file().bytes() : -1;
      }
      groups.get(groups.size() - 1).add(split);
    }
    return ofParts(run, conf, groups, opener, scanner);
  }

  /** Runs a task for each group of parts. */
  public static <P, R> TableScan<R> ofParts(
      JobContext run,
      Configuration conf,
      List<List<P>> groups,
      PartOpener<P> opener,
      TableSource.Scanner<R> scanner) {
    Broadcast<SerializableConfiguration> shared =
        run.context().broadcast(new SerializableConfiguration(conf));
    return of(run, run.taskPer(groups), part -> opener.open(shared.value().value(), part), scanner);
  }

  /** Reads each list of inputs in turn with one scanner, and adds its bad rows to the job's. */
  public static <P, R> TableScan<R> of(
      JobContext run, JavaRDD<List<P>> tasks, Opener<P> opener, TableSource.Scanner<R> scanner) {
    Workspace rejectsTo = run.rejectsBadRows() ? run.workspace() : null;
    List<Outcome<R>> outcomes =
        JavaSerialized.collect(tasks.map(inputs -> read(inputs, opener, scanner, rejectsTo)));
    long linesAbove = 0;
    for (Outcome<R> outcome : outcomes) {
      // Only whole files share a task, so the last extent speaks for the rest.
      linesAbove = outcome.extent.startsFile() ? 0 : linesAbove;
      for (RejectBatch batch : outcome.rejected) {
        run.rejects().add(batch.below(linesAbove));
      }
      linesAbove += outcome.extent.lines();
    }
    return new TableScan<>(
        outcomes.stream().map(Outcome::result).toList(),
        outcomes.stream().map(Outcome::extent).toList());
  }

  private static <P, R> Outcome<R> read(
      List<P> inputs,
      Opener<P> opener,
      TableSource.Scanner<R> scanner,
      @Nullable Workspace rejectsTo) {
    RejectLog log = rejectsTo == null ? null : new RejectLog(rejectsTo);
    ChainedRows<P> rows = new ChainedRows<>(inputs, input -> opener.open(input).rejectingTo(log));
    try {
      // One input is read without the chain, which costs a call for each value.
      R result = scanner.scan(inputs.size() == 1 ? rows.current() : rows);
      return new Outcome<>(result, rows.current().extent(), log == null ? List.of() : log.finish());
    } catch (BadInputException problem) {
      throw rows.current().withPlace(problem);
    } finally {
      rows.current().close();
    }
  }
}
