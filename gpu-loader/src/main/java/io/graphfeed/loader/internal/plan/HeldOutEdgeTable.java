package io.graphfeed.loader.internal.plan;

import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.SeedSet;
import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.Task;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Hash;
import io.graphfeed.dataset.internal.util.Sizes;
import io.graphfeed.loader.internal.graph.GraphTypes;
import java.util.List;
import java.util.stream.Stream;

/**
 * A task's validation and test edges, as a hash table that both devices can read. A cell is three
 * int64: the edge type plus one, where zero is empty, and the global source and destination. {@code
 * links.cuh} repeats the lookup.
 */
public final class HeldOutEdgeTable {
  private static final int WORDS = 3;

  private HeldOutEdgeTable() {}

  static void fill(long table, long cells, Task task, BatchPlan plan) {
    GraphTypes types = plan.types;
    for (SeedSet set : setsOf(task)) {
      int type = types.edgeType(set.type());
      boolean bothWays = goesBothWays(set, plan);
      try (MappedArray ends = set.seeds().map()) {
        for (long i = 0; i < ends.length(); i += 2) {
          long source = types.offset(types.source(type)) + ends.getLong(i);
          long destination = types.offset(types.destination(type)) + ends.getLong(i + 1);
          add(table, cells, type, source, destination);
          if (bothWays) {
            add(table, cells, type, /* from= */ destination, /* to= */ source);
          }
        }
      }
    }
  }

  // The reverse of a held-out edge left the graph with it, and is no seed.
  private static boolean goesBothWays(SeedSet set, BatchPlan plan) {
    return plan.dataset.manifest().holdsOwnReverses(set.type());
  }

  private static void add(long table, long cells, int type, long from, long to) {
    long cell = find(table, cells, type, from, to);
    Memory.putLong(cell, 0, type + 1L);
    Memory.putLong(cell, 1, from);
    Memory.putLong(cell, 2, to);
  }

  /** The task's validation and test seeds. */
  static List<SeedSet> setsOf(Task task) {
    return Stream.of(Split.VALIDATION, Split.TEST)
        .flatMap(split -> task.sets(split).values().stream())
        .toList();
  }

  /** The table's shape. It is never more than two thirds full. */
  static long[] shape(Task task, BatchPlan plan) {
    long edges =
        setsOf(task).stream()
            .mapToLong(set -> set.seeds().rows() * (goesBothWays(set, plan) ? 2 : 1))
            .sum();
    return new long[] {1L << Sizes.bitsFor(3 * edges / 2 + 1), WORDS};
  }

  public static boolean contains(MappedArray table, int type, long source, long destination) {
    long cell = find(table.address(), table.length() / WORDS, type, source, destination);
    return Memory.getLong(cell, 0) != 0;
  }

  /** The address of the edge's cell, or of the empty one where it would go. */
  private static long find(long table, long cells, int type, long source, long destination) {
    for (long at = Hash.at(Hash.at(source, destination), type); ; at++) {
      long cell = table + (at & (cells - 1)) * WORDS * Long.BYTES;
      long found = Memory.getLong(cell, 0);
      if (found == 0
          || (found == type + 1L
              && Memory.getLong(cell, 1) == source
              && Memory.getLong(cell, 2) == destination)) {
        return cell;
      }
    }
  }
}
