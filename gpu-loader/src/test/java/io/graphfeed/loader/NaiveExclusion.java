package io.graphfeed.loader;

import io.graphfeed.loader.NaiveGraph.InEdge;
import io.graphfeed.loader.NaiveSeeds.Seed;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The edges that the reference leaves out of one batch. */
final class NaiveExclusion {
  private static final String ANY_TYPE = "";

  private record Link(int source, int destination, String type) {}

  private final Set<Link> links = new HashSet<>();

  private final boolean keepsHistory;

  NaiveExclusion(NaiveSampler sampler, List<Seed> seeds) {
    Scenario scenario = sampler.scenario;
    boolean byDefault = sampler.seeds.wouldSeeOwnEdges();
    keepsHistory = scenario.temporal() && !scenario.has(Word.EXCLUDE) && !scenario.has(Word.AS_OF);
    String kind = scenario.text(Word.EXCLUDE, byDefault ? "seeds_and_reverses" : "none");
    for (Seed seed : kind.equals("none") ? List.<Seed>of() : seeds) {
      links.add(new Link(seed.ends().get(0), seed.ends().get(1), seed.type()));
      if (kind.equals("seeds_and_reverses")) {
        String type =
            scenario.has(Word.REVERSE) && seed.type().contains(":r0:")
                ? sampler.graph.edgeType(scenario.text(Word.REVERSE, ""))
                : ANY_TYPE;
        links.add(new Link(seed.ends().get(1), seed.ends().get(0), type));
      }
    }
  }

  boolean excludes(InEdge edge, long seedTime) {
    if (keepsHistory && edge.time() < seedTime) {
      return false;
    }
    return links.contains(new Link(edge.source(), edge.destination(), edge.type()))
        || links.contains(new Link(edge.source(), edge.destination(), ANY_TYPE));
  }

  boolean concerns(int destination) {
    return links.stream().anyMatch(link -> link.destination == destination);
  }
}
