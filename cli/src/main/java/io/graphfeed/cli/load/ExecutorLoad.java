package io.graphfeed.cli.load;

import io.graphfeed.cli.flags.SparkFlags;
import io.graphfeed.cli.output.EpochProgress;
import io.graphfeed.cli.output.LoadReport;
import io.graphfeed.cli.spark.SparkSessions;
import io.graphfeed.djl.Totals;
import io.graphfeed.loader.Epoch;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.internal.options.EpochRange;
import io.graphfeed.loader.spark.GraphFeedPlugin;
import io.graphfeed.loader.spark.SparkLoader;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.SparkSession;

/**
 * Runs {@code load --executors}. Spark reports only finished tasks, so the bar moves once per
 * epoch.
 */
public final class ExecutorLoad {
  /** One task's share of one epoch. */
  private record Done(
      String executor,
      String device,
      String plan,
      Map<String, String> ignored,
      Totals totals,
      double seconds)
      implements Serializable {}

  private final SparkSession spark;
  private final LoadJob job;
  private final int tasks;
  private Totals total = Totals.NONE;
  private final List<LoadReport.Rates> rates = new ArrayList<>();
  private List<Done> last = List.of();

  private ExecutorLoad(SparkSession spark, LoadJob job, int tasks) {
    this.spark = spark;
    this.job = job;
    this.tasks = tasks;
  }

  static LoadReport run(LoadJob job, SparkFlags sparkOptions, int tasks, boolean barrier) {
    try (SparkSession spark = start("load", sparkOptions, job.options(), tasks)) {
      ExecutorLoad load = new ExecutorLoad(spark, job, tasks);
      if (barrier) {
        load.runInOneStage();
      } else {
        load.runEachEpoch();
      }
      return load.report();
    }
  }

  /** If the tasks will run in this process, it also divides the cores among their loaders. */
  public static SparkSession start(
      String command, SparkFlags sparkOptions, LoaderBuilder options, int tasks) {
    addSettings(sparkOptions.conf);
    SparkSession spark = SparkSessions.start(sparkOptions, command, Integer.toString(tasks), false);
    if (spark.sparkContext().isLocal() && options.threads().isEmpty()) {
      options.threads(Math.max(1, Runtime.getRuntime().availableProcessors() / tasks));
    }
    return spark;
  }

  private static void addSettings(Map<String, String> conf) {
    String others = conf.getOrDefault("spark.plugins", new SparkConf().get("spark.plugins", ""));
    conf.put("spark.plugins", others + "," + GraphFeedPlugin.class.getName());
  }

  private void runEachEpoch() {
    BatchSink sink = job.sink();
    long batches = job.options().batchesPerEpoch();
    for (int number = job.epochs().first(); number < job.epochs().end(); number++) {
      long firstBatch = job.epochs().firstBatchOf(number);
      try (EpochProgress progress = new EpochProgress(job.log(), number, batches - firstBatch)) {
        List<Done> shares =
            SparkLoader.runEpoch(
                spark, job.options(), number, tasks, epoch -> consume(epoch, firstBatch, sink));
        rates.add(progress.show(add(shares)));
      }
    }
  }

  private void runInOneStage() {
    BatchSink sink = job.sink();
    EpochRange range = job.epochs();
    List<List<Done>> byRank =
        SparkLoader.train(
            spark,
            job.options(),
            tasks,
            rank ->
                IntStream.range(range.first(), range.end())
                    .mapToObj(n -> consume(rank.loader().epoch(n), range.firstBatchOf(n), sink))
                    .toList());
    for (int i = 0; i < range.end() - range.first(); i++) {
      int epoch = i;
      List<Done> shares = byRank.stream().map(epochs -> epochs.get(epoch)).toList();
      double slowest = shares.stream().mapToDouble(Done::seconds).max().orElseThrow();
      rates.add(LoadReport.Rates.of(add(shares), slowest));
    }
  }

  private static Done consume(Epoch epoch, long firstBatch, BatchSink sink) {
    long start = System.nanoTime();
    Totals totals = sink.consume(epoch, firstBatch, soFar -> {});
    return new Done(
        SparkEnv.get().executorId(),
        epoch.loader().device().toString(),
        epoch.loader().plan(),
        epoch.loader().ignoredOptions(),
        totals,
        Math.max(1, System.nanoTime() - start) / 1e9);
  }

  /** Counts an epoch's shares, and returns their sum. */
  private Totals add(List<Done> shares) {
    Totals epoch = shares.stream().map(Done::totals).reduce(Totals.NONE, Totals::plus);
    total = total.plus(epoch);
    last = shares;
    return epoch;
  }

  private LoadReport report() {
    last.forEach(
        share -> job.log().println("device of executor " + share.executor + ": " + share.plan));
    last.stream().map(Done::ignored).distinct().forEach(job::reportIgnored);
    return new LoadReport(
        last.stream().map(Done::device).distinct().sorted().collect(Collectors.joining("+")),
        job.sink().checksumOf(total),
        job.epochs().first(),
        rates,
        last.stream()
            .map(d -> new LoadReport.Share(d.executor, d.plan, d.totals.batches()))
            .toList());
  }
}
