package io.graphfeed.loader;

import static io.graphfeed.loader.NaiveHash.hash;
import static io.graphfeed.loader.NaiveHash.scale;

import io.graphfeed.loader.NaiveGraph.InEdge;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The reference's random walks, which it takes one after another. */
record NaiveWalks(
    Scenario scenario, IntFunction<List<InEdge>> pastEdges, Predicate<InEdge> excluded) {
  /** The neighbours in their order, with their visit counts. */
  Map<Integer, Integer> mostVisited(int start, long key, int fanout) {
    int walks = scenario.numbers(Word.WALKS)[0];
    Map<Integer, Integer> byNumber = new TreeMap<>();
    for (int walk = 0; walk < walks; walk++) {
      Optional<Integer> node = Optional.of(start);
      for (int step = 0; step < scenario.numbers(Word.WALKS)[1]; step++) {
        int number = step * walks + walk;
        node = node.flatMap(from -> step(pastEdges.apply(from), hash(key, number)));
        node.filter(to -> to != start).ifPresent(to -> byNumber.put(number, to));
      }
    }
    Map<Integer, Integer> counts = new LinkedHashMap<>();
    byNumber.values().forEach(node -> counts.merge(node, 1, Integer::sum));
    Map<Integer, Integer> most = new LinkedHashMap<>();
    counts.entrySet().stream()
        .sorted(Comparator.comparingInt(entry -> -entry.getValue()))
        .limit(fanout < 0 ? counts.size() : fanout)
        .forEachOrdered(entry -> most.put(entry.getKey(), entry.getValue()));
    return most;
  }

  private Optional<Integer> step(List<InEdge> edges, long key) {
    List<InEdge> allowed = edges.stream().filter(excluded.negate()).toList();
    if (allowed.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        IntStream.range(0, 8)
            .mapToObj(attempt -> edges.get(scale(hash(key, attempt), edges.size())))
            .filter(excluded.negate())
            .findFirst()
            .orElse(allowed.get(scale(hash(key, 8), allowed.size())))
            .source());
  }
}
