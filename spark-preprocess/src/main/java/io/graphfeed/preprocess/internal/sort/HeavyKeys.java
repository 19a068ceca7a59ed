package io.graphfeed.preprocess.internal.sort;

import static java.util.Objects.requireNonNull;

import io.graphfeed.preprocess.internal.attributes.Attributes;
import io.graphfeed.preprocess.internal.attributes.RowFlags;
import io.graphfeed.preprocess.internal.blocks.IndexSort;
import io.graphfeed.preprocess.internal.blocks.JavaSerialized;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.edges.EdgeBlock;
import io.graphfeed.preprocess.internal.edges.EdgeInput;
import io.graphfeed.preprocess.internal.edges.EdgeKey;
import io.graphfeed.preprocess.internal.edges.EdgeSchema;
import io.graphfeed.preprocess.internal.spec.AttributeSpec;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntBinaryOperator;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the sort keys that more edges share than one task can hold, such as millions of copies of
 * one edge. Under {@code dedup}, each block sends only those that could stay. Otherwise a key's
 * edges are cut into pieces by their values. It changes no result.
 */
public final class HeavyKeys implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int SAMPLES_PER_TASK = 64;

  /** Edges on their way to be sorted. {@code pieces} is null if none of them is in a heavy key. */
  public record Divided(EdgeBlock edges, int @Nullable [] pieces) {
    public int piece(int edge) {
      return pieces == null ? 0 : pieces[edge];
    }
  }

  /**
   * @param cuts the first edge of each piece but the first
   * @param flags those that its edges have, in the order in which they first come
   */
  private record HeavyKey(EdgeBlock cuts, long[] flags) implements Serializable {}

  /** One block's sample of a heavy key's edges. */
  private record BlockSample(EdgeKey key, EdgeBlock sample, EdgeBlock firsts)
      implements Serializable {}

  /** Of the edges with one key that agree in these, {@code dedup} can keep only the first. */
  private record DedupClass(long flags, long listedTime) {}

  private final EdgeSchema schema;
  private final boolean byTime;
  private final Set<EdgeKey> keys = new HashSet<>();
  private final Map<EdgeKey, HeavyKey> divided = new HashMap<>();

  private HeavyKeys(EdgeSchema schema, boolean byTime) {
    this.schema = schema;
    this.byTime = byTime;
  }

  /** Starts a job only if the samples show a heavy key that must be cut. */
  public static HeavyKeys find(
      JobContext run, List<EdgeInput> inputs, EdgeSchema schema, boolean byTime) {
    Workspace workspace = run.workspace();
    int step = Math.min(SAMPLES_PER_TASK, workspace.taskRows());
    HeavyKeys heavyKeys = new HeavyKeys(schema, byTime);
    EdgeInput.samplesOf(inputs, byTime).stream()
        .collect(Collectors.groupingBy(key -> key, Collectors.counting()))
        .forEach(
            (key, samples) -> {
              if (samples >= step) {
                heavyKeys.keys.add(key);
              }
            });
    if (heavyKeys.keys.stream().anyMatch(key -> !schema.specOf(key.type()).dedup())) {
      JavaSerialized.collect(
              run.sharedTasks(inputs)
                  .flatMap(input -> input.load().iterator())
                  .filter(edges -> !schema.specOf(edges.type()).dedup())
                  .flatMap(edges -> heavyKeys.blockSamples(edges, workspace).iterator()))
          .stream()
          .collect(Collectors.groupingBy(BlockSample::key))
          .forEach(
              (key, blockSamples) ->
                  heavyKeys.divided.put(key, heavyKeys.heavyKeyOf(blockSamples, step)));
    }
    return heavyKeys;
  }

  private List<BlockSample> blockSamples(EdgeBlock edges, Workspace workspace) {
    List<BlockSample> blockSamples = new ArrayList<>();
    members(edges)
        .forEach(
            (key, members) -> {
              EdgeBlock own = edges.select(members);
              EdgeBlock sample = own.select(EdgeInput.sampled(own, workspace));
              blockSamples.add(new BlockSample(key, sample, edges.select(firsts(edges, members))));
            });
    return blockSamples;
  }

  private HeavyKey heavyKeyOf(List<BlockSample> blockSamples, int step) {
    EdgeBlock sample = sorted(blockSamples.stream().map(BlockSample::sample).toList());
    EdgeBlock firsts = sorted(blockSamples.stream().map(BlockSample::firsts).toList());
    return new HeavyKey(
        sample.filter(edge -> edge > 0 && edge % step == 0),
        IntStream.range(0, firsts.size()).mapToLong(firsts::flags).distinct().toArray());
  }

  private EdgeBlock sorted(List<EdgeBlock> blocks) {
    EdgeBlock all = EdgeBlock.joined(blocks);
    int[] indexes = IntStream.range(0, all.size()).toArray();
    IndexSort.sort(indexes, 0, indexes.length, order(all));
    return all.select(indexes);
  }

  private IntBinaryOperator order(EdgeBlock edges) {
    Attributes values = edges.attributes();
    AttributeSpec spec = schema.specOf(edges.type()).attributes();
    return (a, b) -> values == null ? 0 : values.compare(spec, a, b);
  }

  private EdgeKey keyOf(EdgeBlock edges, int edge) {
    EdgeKey key = EdgeKey.of(edges, edge, schema);
    return byTime ? key : key.withoutTime();
  }

  /** For each heavy key, those of the block's edges that are in it. */
  private Map<EdgeKey, int[]> members(EdgeBlock edges) {
    Map<EdgeKey, IntStream.Builder> found = new HashMap<>();
    for (int edge = 0; !keys.isEmpty() && edge < edges.size(); edge++) {
      EdgeKey key = keyOf(edges, edge);
      if (keys.contains(key)) {
        found.computeIfAbsent(key, absent -> IntStream.builder()).add(edge);
      }
    }
    return found.entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, own -> own.getValue().build().toArray()));
  }

  private int[] firsts(EdgeBlock edges, int[] members) {
    IntBinaryOperator order = order(edges);
    Map<DedupClass, Integer> firsts = new HashMap<>();
    for (int edge : members) {
      long flags = edges.flags(edge);
      DedupClass kind =
          new DedupClass(flags, (flags & RowFlags.LISTED) == 0 ? 0 : edges.time(edge));
      Integer first = firsts.get(kind);
      if (first == null || order.applyAsInt(edge, first) < 0) {
        firsts.put(kind, edge);
      }
    }
    return firsts.values().stream().mapToInt(Integer::intValue).toArray();
  }

  /** As {@link EdgeInput#load}. A retry gives each edge the same piece. */
  public List<Divided> load(EdgeInput input) {
    return input.load().stream().map(edges -> divide(edges, input.block().hashCode())).toList();
  }

  private Divided divide(EdgeBlock edges, int salt) {
    Map<EdgeKey, int[]> members = members(edges);
    if (members.isEmpty()) {
      return new Divided(edges, null);
    }
    if (schema.specOf(edges.type()).dedup()) {
      BitSet surplus = new BitSet();
      for (int[] own : members.values()) {
        Arrays.stream(own).forEach(surplus::set);
        Arrays.stream(firsts(edges, own)).forEach(surplus::clear);
      }
      return new Divided(edges.filter(edge -> !surplus.get(edge)), null);
    }
    int[] pieces = new int[edges.size()];
    members.forEach(
        (key, own) -> {
          EdgeBlock cuts = requireNonNull(divided.get(key)).cuts;
          IntBinaryOperator order = order(EdgeBlock.joined(List.of(cuts, edges.select(own))));
          for (int i = 0; i < own.length; i++) {
            int edge = cuts.size() + i;
            int first = countWhile(cuts.size(), cut -> order.applyAsInt(cut, edge) < 0);
            int last = countWhile(cuts.size(), cut -> order.applyAsInt(cut, edge) <= 0);
            // Edges that are alike in everything fit each of these pieces, so they take turns.
            pieces[own[i]] = first + Math.floorMod(salt + i, last - first + 1);
          }
        });
    return new Divided(edges, pieces);
  }

  /** How many indexes pass a test that the first ones pass and the rest fail. */
  private static int countWhile(int size, IntPredicate test) {
    int low = 0;
    for (int high = size; low < high; ) {
      int middle = (low + high) >>> 1;
      if (test.test(middle)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Where each piece but a heavy key's first starts. */
  public List<EdgeKey> cuts() {
    return divided.entrySet().stream()
        .flatMap(
            heavyKey ->
                IntStream.rangeClosed(1, heavyKey.getValue().cuts.size())
                    .mapToObj(heavyKey.getKey()::inPiece))
        .toList();
  }

  /** The flags of all copies of this edge, if other ranges may hold some of them. */
  public long @Nullable [] flagsOfCopies(EdgeBlock edges, int edge) {
    HeavyKey heavyKey = divided.isEmpty() ? null : divided.get(keyOf(edges, edge));
    return heavyKey == null ? null : heavyKey.flags;
  }
}
