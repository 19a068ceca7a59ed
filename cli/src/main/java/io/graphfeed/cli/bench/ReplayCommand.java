package io.graphfeed.cli.bench;

import static io.graphfeed.cli.output.Output.format;
import static io.graphfeed.dataset.InvalidOptionException.require;
import static java.util.Objects.requireNonNullElse;

import io.graphfeed.cli.flags.DatasetFlags;
import io.graphfeed.cli.flags.LoadOptions;
import io.graphfeed.cli.flags.OptionFlags;
import io.graphfeed.cli.flags.StoreFlags;
import io.graphfeed.cli.output.Output;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.loader.CachePolicy;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.internal.cache.LookaheadWindow;
import io.graphfeed.loader.internal.cache.policy.AccessTrace;
import io.graphfeed.loader.internal.cache.policy.EvictionPolicy;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

@Command(
    name = "replay",
    description = "Prints each cache policy's miss rate by cache size, beside the offline optimum.")
public final class ReplayCommand implements Runnable {
  private static final int MAX_BATCHES = 4096;

  @Mixin private DatasetFlags dataset;
  @Mixin private StoreFlags store;

  @Mixin private final CommandSpec loaderFlags = OptionFlags.of(LoadOptions.OF_SUBGRAPHS);

  @Option(
      names = "--shares",
      split = ",",
      paramLabel = "X",
      description = "Try caches that hold these shares of the rows. Default: 0.1,0.2,0.4,0.7.")
  private double[] shares = {0.1, 0.2, 0.4, 0.7};

  @Option(
      names = "--warm-up",
      paramLabel = "N",
      description = "Fill the caches with N batches that are not counted. Default: 32.")
  private int warmUp = 32;

  @Option(names = "--batches", paramLabel = "N", description = "Count N batches. Default: 64.")
  private int batches = 64;

  @Option(
      names = "--lookahead",
      paramLabel = "N",
      description = "Look N batches ahead. Default: 8 or more, by the cache's size.")
  private @Nullable Integer lookahead;

  @Mixin private Output output;

  /** {@code missRates} has each policy's, and then {@code optimum}. */
  record Size(double share, long rows, Map<String, Double> missRates) {}

  record Report(long batches, double nodesPerBatch, List<Size> sizes) implements Output.Report {
    @Override
    public String text() {
      StringBuilder text =
          new StringBuilder(format("%,d batches of %,.0f nodes%n%ncached", batches, nodesPerBatch));
      sizes.get(0).missRates.keySet().forEach(name -> text.append(format("%11s", name)));
      for (Size size : sizes) {
        text.append(format("%n%5.1f%%", 100 * size.share));
        size.missRates.values().forEach(rate -> text.append(format("%11.3f", rate)));
      }
      return text.toString();
    }
  }

  @Override
  public void run() {
    require(
        Arrays.stream(shares).allMatch(x -> x > 0 && x <= 1), "--shares are above 0 and at most 1");
    require(warmUp >= 0 && warmUp <= MAX_BATCHES, "--warm-up is 0 to %d", MAX_BATCHES);
    require(batches > 0 && batches <= MAX_BATCHES, "--batches is 1 to %d", MAX_BATCHES);
    require(
        lookahead == null || (lookahead >= 0 && lookahead <= LookaheadWindow.MAX_BATCHES),
        "--lookahead is 0 to %d",
        LookaheadWindow.MAX_BATCHES);
    LoadOptions load =
        LoadOptions.of(OptionFlags.typed(loaderFlags, LoadOptions.OF_SUBGRAPHS), output.log());
    try (GraphDataset data = dataset.open(store.conf, output.log());
        AccessTrace trace = new AccessTrace(data.nodeCount())) {
      record(load.subgraphBuilder(data, store.conf), trace);
      List<Size> sizes =
          Arrays.stream(shares).mapToObj(share -> replay(trace, share, data.nodeCount())).toList();
      output.print(new Report(batches, (double) trace.lookups(warmUp) / batches, sizes));
    }
  }

  private void record(LoaderBuilder options, AccessTrace trace) {
    require(options.batchesPerEpoch() > 0, "the dataset has no seeds to sample from");
    try (Loader loader = options.build()) {
      int left = warmUp + batches;
      for (int epoch = 0; left > 0; epoch++) {
        for (Iterator<Minibatch> next = loader.epoch(epoch).iterator();
            left > 0 && next.hasNext();
            left--) {
          trace.add(next.next().nodes().toLongArray());
        }
      }
    }
  }

  private Size replay(AccessTrace trace, double share, long nodes) {
    int slots = (int) Math.max(1, Math.min(EvictionPolicy.MAX_SLOTS, Math.round(share * nodes)));
    double lookups = (double) trace.lookups(warmUp);
    Map<String, Double> rates = new LinkedHashMap<>();
    int window =
        requireNonNullElse(lookahead, LookaheadWindow.batchesFor(slots, (long) lookups / batches));
    Arrays.stream(CachePolicy.values())
        .parallel()
        .map(policy -> Map.entry(policy.toString(), trace.misses(policy, slots, window, warmUp)))
        .forEachOrdered(misses -> rates.put(misses.getKey(), misses.getValue() / lookups));
    rates.put("optimum", trace.fewestMisses(slots, warmUp) / lookups);
    return new Size(share, slots, rates);
  }
}
