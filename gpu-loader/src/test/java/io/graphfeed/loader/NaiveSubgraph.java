package io.graphfeed.loader;

import io.graphfeed.loader.NaiveBatch.Entry;
import io.graphfeed.loader.NaiveBatch.Hop;
import io.graphfeed.loader.NaiveBatch.Sampled;
import io.graphfeed.loader.NaiveGraph.InEdge;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** The reference's one edge list of a bidirectional or induced batch. */
record NaiveSubgraph(NaiveSampler sampler, List<Entry> entries, NaiveExclusion exclusion) {
  Hop induced() {
    List<Sampled> edges = new ArrayList<>();
    for (int destination = 0; destination < entries.size(); destination++) {
      for (InEdge edge : sampler.edges.into(entries.get(destination).node())) {
        int source = entries.indexOf(entries.get(destination).reaching(edge.source()));
        if (source >= 0 && edge.weight() > 0 && !exclusion.excludes(edge, 0)) {
          edges.add(new Sampled(edge, source, destination, 0));
        }
      }
    }
    return new Hop(entries.size(), edges);
  }

  Hop bidirectional(List<Hop> hops) {
    List<Sampled> sampled = hops.stream().flatMap(hop -> hop.edges().stream()).toList();
    List<Sampled> edges = new ArrayList<>();
    for (String type : sampler.graph.edgeTypes.keySet()) {
      List<Sampled> own = new ArrayList<>(ofType(sampled, type));
      Optional<String> reverse = reverseOf(type);
      if (reverse.isPresent()) {
        ofType(sampled, reverse.get()).stream()
            .map(edge -> mirror(edge, type))
            .filter(edge -> !exclusion.excludes(edge.edge(), entries.get(edge.source()).time()))
            .forEach(own::add);
        Set<List<Integer>> seen = new HashSet<>();
        own =
            own.stream()
                .filter(edge -> seen.add(List.of(edge.source(), edge.destination())))
                .sorted(Comparator.comparing(Sampled::source))
                .toList();
      }
      edges.addAll(own);
    }
    edges.sort(Comparator.comparing(Sampled::destination));
    return new Hop(entries.size(), edges);
  }

  private static List<Sampled> ofType(List<Sampled> edges, String type) {
    return edges.stream().filter(edge -> edge.edge().type().equals(type)).toList();
  }

  private Optional<String> reverseOf(String type) {
    String from = TypedGraph.sourceType(type);
    String to = TypedGraph.destinationType(type);
    List<String> back =
        sampler.graph.edgeTypes.keySet().stream()
            .filter(other -> other.matches(to + ":.*:" + from))
            .toList();
    if (relation(type).startsWith("rev_")) {
      return back.stream()
          .filter(other -> relation(type).equals("rev_" + relation(other)))
          .findAny();
    }
    return back.stream()
        .filter(other -> relation(other).equals("rev_" + relation(type)))
        .findAny()
        .or(
            () ->
                from.equals(to)
                    ? Optional.of(type)
                    : back.stream().filter(only -> back.size() == 1).findAny());
  }

  private static String relation(String type) {
    return type.split(":", -1)[1];
  }

  private Sampled mirror(Sampled sampled, String type) {
    InEdge edge = sampled.edge();
    int id = edge.id();
    if (sampler.hasEdgeIds() && !type.equals(edge.type())) {
      TypedGraph.Edge stored = sampler.graph.edges(edge.type()).get(id);
      int rank = idsBetween(edge.type(), stored.source(), stored.destination()).indexOf(id);
      id = idsBetween(type, stored.destination(), stored.source()).get(rank);
    }
    InEdge turned =
        new InEdge(
            /* source= */ edge.destination(),
            /* destination= */ edge.source(),
            type,
            id,
            1,
            edge.time());
    return new Sampled(
        turned, /* source= */ sampled.destination(), /* destination= */ sampled.source(), 0);
  }

  private List<Integer> idsBetween(String type, int from, int to) {
    List<TypedGraph.Edge> all = sampler.graph.edges(type);
    return IntStream.range(0, all.size())
        .filter(id -> all.get(id).source() == from && all.get(id).destination() == to)
        .boxed()
        .toList();
  }
}
