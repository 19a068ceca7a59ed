package io.graphfeed.preprocess.internal.topology;

import io.graphfeed.preprocess.internal.attributes.RowFlags;
import io.graphfeed.preprocess.internal.attributes.SeedRows;
import io.graphfeed.preprocess.internal.blocks.JavaSerialized;
import io.graphfeed.preprocess.internal.blocks.LongList;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.edges.EdgeBlock;
import io.graphfeed.preprocess.internal.edges.EdgeSchema;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.LongStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.broadcast.Broadcast;

/**
 * Samples the pairs of nodes that some edge types have, then counts each sampled pair exactly, both
 * ways round, in all of those types. So the overlap of a small type with a large one is measured
 * well too.
 */
final class PairCensus {
  /** Where a pair occurs. */
  enum Role {
    GRAPH,
    HISTORY,
    /** As a validation or test seed of a task that holds those out. */
    HELD_OUT_SEED
  }

  private record Group(int type, boolean heldOutOnly) implements Serializable {}

  private record Place(int type, Role role, long key) implements Serializable {}

  private interface Visitor {
    void visit(int type, Role role, long key);
  }

  private final Map<Group, PairSample> samples;
  private final Map<Place, Long> counts;

  PairCensus(JobContext run, EdgeSchema schema, List<SortedRange> ranges, Set<Integer> types) {
    JavaRDD<SortedRange> tasks = run.taskPer(ranges);
    samples = gather(tasks, range -> sample(range, schema, types), PairSample::merge);
    Broadcast<long[]> wanted =
        run.context()
            .broadcast(
                samples.values().stream()
                    .flatMapToLong(PairSample::keys)
                    .flatMap(key -> LongStream.of(key, PairSample.turned(key)))
                    .sorted()
                    .toArray());
    counts = gather(tasks, range -> countPairs(range, schema, types, wanted.value()), Long::sum);
    wanted.unpersist();
  }

  /** The keys of a sample of all of a type's pairs. */
  LongStream pairs(int type) {
    return samples.getOrDefault(new Group(type, false), new PairSample()).keys();
  }

  LongStream heldOutPairs(int type) {
    return samples.getOrDefault(new Group(type, true), new PairSample()).keys();
  }

  /** How often a sampled pair, or one turned round, occurs in these roles. */
  long count(int type, long key, Role... roles) {
    return Arrays.stream(roles)
        .mapToLong(role -> counts.getOrDefault(new Place(type, role, key), 0L))
        .sum();
  }

  private interface Merger<V> extends BinaryOperator<V>, Serializable {}

  private static <K, V> Map<K, V> gather(
      JavaRDD<SortedRange> ranges, Function<SortedRange, Map<K, V>> own, Merger<V> merger) {
    return ranges
        .map(range -> new JavaSerialized<>(own.call(range)))
        .treeReduce(
            (a, b) -> {
              b.value().forEach((key, value) -> a.value().merge(key, value, merger));
              return a;
            })
        .value();
  }

  private static Map<Group, PairSample> sample(
      SortedRange range, EdgeSchema schema, Set<Integer> types) {
    Map<Group, PairSample> samples = new HashMap<>();
    visit(
        range,
        schema,
        types,
        (type, role, key) -> {
          samples.computeIfAbsent(new Group(type, false), none -> new PairSample()).add(key);
          if (role == Role.HELD_OUT_SEED) {
            samples.computeIfAbsent(new Group(type, true), none -> new PairSample()).add(key);
          }
        });
    return samples;
  }

  private static Map<Place, Long> countPairs(
      SortedRange range, EdgeSchema schema, Set<Integer> types, long[] wanted) {
    Map<Place, Long> counts = new HashMap<>();
    visit(
        range,
        schema,
        types,
        (type, role, key) -> {
          if (Arrays.binarySearch(wanted, key) >= 0) {
            counts.merge(new Place(type, role, key), 1L, Long::sum);
          }
        });
    return counts;
  }

  private static void visit(
      SortedRange range, EdgeSchema schema, Set<Integer> types, Visitor visitor) {
    SortedRange.Blocks blocks = range.blocks().load();
    visit(blocks.graph(), Role.GRAPH, types, visitor);
    visit(blocks.history(), Role.HISTORY, types, visitor);
    for (SeedRows.Part part : range.seeds()) {
      int type = schema.indexOf(part.type());
      if (types.contains(type)
          && schema.specOf(type).attributes().tasks().stream()
              .anyMatch(task -> task.holdsOut() && task.name().equals(part.task()))) {
        SeedRows seeds = part.seeds().load();
        List<LongList> ends = seeds.ends();
        for (int i = 0; i < seeds.splits().size(); i++) {
          if (RowFlags.isHeldOut(seeds.splits().get(i), 0)) {
            long key = PairSample.key(ends.get(0).get(i), ends.get(1).get(i));
            visitor.visit(type, Role.HELD_OUT_SEED, key);
          }
        }
      }
    }
  }

  private static void visit(
      List<EdgeBlock> blocks, Role role, Set<Integer> types, Visitor visitor) {
    for (EdgeBlock block : blocks) {
      int size = types.contains(block.type()) ? block.size() : 0;
      for (int i = 0; i < size; i++) {
        long key = PairSample.key(block.sources().get(i), block.destinations().get(i));
        visitor.visit(block.type(), role, key);
      }
    }
  }
}
