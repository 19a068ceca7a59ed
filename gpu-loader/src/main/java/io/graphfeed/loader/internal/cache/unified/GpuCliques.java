package io.graphfeed.loader.internal.cache.unified;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;

/** Divides GPUs into groups whose members can all read each other. */
public final class GpuCliques {
  // Without a switch, a GPU can have only eight peers.
  private static final int MAX_SIZE = 8;

  private GpuCliques() {}

  /** In order of ordinal, each GPU joins the first group that it can. This is {@code gpu}'s. */
  public static List<Integer> of(int gpu, List<Integer> pool, BiPredicate<Integer, Integer> reads) {
    List<List<Integer>> cliques = new ArrayList<>();
    for (int next : pool.stream().sorted().toList()) {
      cliques.stream()
          .filter(clique -> clique.size() < MAX_SIZE)
          .filter(
              clique -> clique.stream().allMatch(g -> reads.test(g, next) && reads.test(next, g)))
          .findFirst()
          .ifPresentOrElse(
              clique -> clique.add(next), () -> cliques.add(new ArrayList<>(List.of(next))));
    }
    return cliques.stream()
        .filter(clique -> clique.contains(gpu))
        .findAny()
        .map(List::copyOf)
        .orElse(List.of(gpu));
  }
}
