package io.graphfeed.loader;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * {@code docs/sampling.md} with collections and the JDK's SplitMix64. It shares no product code.
 */
record NaiveSampler(
    TestGraph graph, int batchSize, int[] fanouts, long seed, @Nullable NaiveLabor labor) {
  /** Uniform sampling. */
  NaiveSampler(TestGraph graph, int batchSize, int[] fanouts, long seed) {
    this(graph, batchSize, fanouts, seed, null);
  }

  Map<String, long[]> batch(int epoch, long number) {
    long epochKey = hash(hash(seed, 0), epoch);
    long[] items =
        LongStream.range(number * batchSize, Math.min(graph.seeds.length, (number + 1) * batchSize))
            .map(index -> shuffled(hash(epochKey, 0), index))
            .toArray();
    long[] seeds = Arrays.stream(items).map(item -> graph.seeds[(int) item]).toArray();
    Map<Integer, Integer> positions = new LinkedHashMap<>();
    Map<String, long[]> batch = new LinkedHashMap<>();
    batch.put("seeds", seeds);
    batch.put("labels", Arrays.stream(items).map(TestGraph::label).toArray());
    batch.put("seed_positions", Arrays.stream(seeds).map(s -> place(positions, (int) s)).toArray());
    long batchesSoFar = epoch * ((graph.seeds.length + batchSize - 1L) / batchSize) + number;
    for (int hop = 0; hop < fanouts.length; hop++) {
      long hopKey = hash(hash(hash(hash(epochKey, 1), number), hop), 0);
      List<Integer> frontier = new ArrayList<>(positions.keySet());
      List<Integer> indices = new ArrayList<>();
      long[] indptr = new long[frontier.size() + 1];
      for (int entry = 0; entry < frontier.size(); entry++) {
        int[] column = graph.sources[frontier.get(entry)];
        List<Integer> chosen =
            labor == null
                ? choose(hash(hopKey, entry), column.length, fanouts[hop])
                : labor.choose(seed, batchesSoFar, hop, column, fanouts[hop]);
        for (int offset : chosen) {
          indices.add(place(positions, column[offset]));
        }
        indptr[entry + 1] = indices.size();
      }
      batch.put("indptr_" + hop, indptr);
      batch.put("indices_" + hop, indices.stream().mapToLong(i -> i).toArray());
    }
    batch.put("nodes", positions.keySet().stream().mapToLong(i -> i).toArray());
    graph.features.forEach(
        (name, rows) ->
            batch.put(
                name, positions.keySet().stream().flatMapToLong(n -> unsigned(rows[n])).toArray()));
    return batch;
  }

  private static LongStream unsigned(byte[] row) {
    return IntStream.range(0, row.length).mapToLong(i -> row[i] & 0xFF);
  }

  private static int place(Map<Integer, Integer> positions, int node) {
    positions.putIfAbsent(node, positions.size());
    return positions.get(node);
  }

  private static List<Integer> choose(long key, int degree, int fanout) {
    if (fanout < 0 || degree <= fanout) {
      return IntStream.range(0, degree).boxed().toList();
    }
    Set<Integer> chosen = new LinkedHashSet<>();
    for (int j = 0; j < fanout; j++) {
      int last = degree - fanout + j;
      BigInteger fraction = BigInteger.valueOf(hash(key, j) >>> 1);
      if (!chosen.add(fraction.multiply(BigInteger.valueOf(last + 1L)).shiftRight(63).intValue())) {
        chosen.add(last);
      }
    }
    return List.copyOf(chosen);
  }

  private long shuffled(long key, long index) {
    long half = 8;
    while (half * half < graph.seeds.length) {
      half *= 2;
    }
    long[] sides = {index / half, index % half};
    for (long round = 0; round < 8; round++) {
      long mask = Math.floorMod(hash(key, (round << 32) + sides[1]), half);
      sides = new long[] {sides[1], sides[0] ^ mask};
    }
    long value = sides[0] * half + sides[1];
    return value < graph.seeds.length ? value : shuffled(key, value);
  }

  static long hash(long key, long counter) {
    return new SplittableRandom(key + counter * 0x9E3779B97F4A7C15L).nextLong();
  }
}
