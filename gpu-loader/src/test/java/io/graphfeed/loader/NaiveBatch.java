package io.graphfeed.loader;

import static io.graphfeed.loader.NaiveHash.hash;
import static io.graphfeed.loader.NaiveHash.scale;

import io.graphfeed.loader.NaiveGraph.InEdge;
import io.graphfeed.loader.NaiveSeeds.Seed;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** The reference's sampling of one batch. */
final class NaiveBatch {
  /** The time is 0 unless sampling is temporal, and the last two are 0 unless it is disjoint. */
  record Entry(int node, long time, int seed, int subgraph) {
    Entry reaching(int source) {
      return new Entry(source, time, seed, subgraph);
    }
  }

  /** A seed, with the positions of its ends and negatives. */
  record Placed(Seed seed, List<Integer> ends, List<Integer> negatives) {}

  /** An edge, with the positions of its ends. Only walks have visits. */
  record Sampled(InEdge edge, int source, int destination, int visits) {}

  /** {@code entries} counts those before the hop. */
  record Hop(int entries, List<Sampled> edges) {}

  final List<Placed> seeds = new ArrayList<>();
  final List<Entry> entries = new ArrayList<>();
  final List<Hop> hops = new ArrayList<>();

  /** The edge lists that the batch shows, by the ends of their tensors' names. */
  final Map<String, Hop> lists = new LinkedHashMap<>();

  private final Map<Entry, Integer> positions = new HashMap<>();
  private final NaiveSampler sampler;
  private final Scenario scenario;
  private final long key;
  private final long batchesSoFar;
  private final NaiveExclusion exclusion;

  NaiveBatch(NaiveSampler sampler, int epoch, long number) {
    this.sampler = sampler;
    scenario = sampler.scenario;
    long epochKey = hash(scenario.seed(), 0, epoch);
    key = hash(epochKey, 1, number);
    batchesSoFar = epoch * sampler.seeds.batchCount() + number;
    List<Seed> items = sampler.seeds.batch(epochKey, number);
    exclusion = new NaiveExclusion(sampler, items);
    List<List<Integer>> ends =
        IntStream.range(0, items.size())
            .mapToObj(i -> start(items.get(i).ends(), items.get(i), i))
            .toList();
    for (int i = 0; i < items.size(); i++) {
      Seed seed = items.get(i);
      seeds.add(
          new Placed(seed, ends.get(i), start(sampler.seeds.negatives(seed, key, i), seed, i)));
    }
    for (int hop = 0; hop < scenario.fanouts().length; hop++) {
      hops.add(sampleHop(hop));
    }
    NaiveSubgraph subgraph = new NaiveSubgraph(sampler, entries, exclusion);
    if (scenario.hasOneList()) {
      lists.put("", scenario.has(Word.INDUCED) ? subgraph.induced() : subgraph.bidirectional(hops));
    } else {
      IntStream.range(0, hops.size()).forEach(hop -> lists.put("_" + hop, hops.get(hop)));
    }
  }

  private List<Integer> start(List<Integer> nodes, Seed seed, int place) {
    long time = scenario.temporal() ? seed.time() : 0;
    boolean disjoint = scenario.has(Word.DISJOINT);
    return nodes.stream()
        .map(
            node ->
                place(
                    disjoint
                        ? new Entry(node, time, place, entries.size())
                        : new Entry(node, time, 0, 0)))
        .toList();
  }

  private int place(Entry entry) {
    if (positions.putIfAbsent(entry, entries.size()) == null) {
      entries.add(entry);
    }
    return positions.get(entry);
  }

  private Hop sampleHop(int hop) {
    List<String> types = List.copyOf(sampler.graph.edgeTypes.keySet());
    Hop sampled = new Hop(entries.size(), new ArrayList<>());
    int first = hop > 0 && scenario.has(Word.NEW) ? hops.get(hop - 1).entries : 0;
    for (int position = first; position < sampled.entries; position++) {
      Entry entry = entries.get(position);
      if (scenario.has(Word.WALKS)) {
        addVisited(hop, position, sampled.edges);
        continue;
      }
      for (int index = 0; index < (scenario.perType() ? types.size() : 1); index++) {
        String type = types.get(index);
        List<InEdge> all =
            sampler.edges.into(entry.node).stream()
                .filter(edge -> !scenario.perType() || edge.type().equals(type))
                .toList();
        boolean timed = !all.isEmpty() && all.get(0).time() != TypedGraph.NO_TIME;
        List<InEdge> segment = all.stream().filter(e -> isInTime(e, entry.time, timed)).toList();
        NaiveRanks ranks =
            new NaiveRanks(scenario, batchesSoFar, hop, hash(key, hop, index, position), segment);
        for (int offset : choose(ranks, entry, scenario.fanouts(type)[hop], timed)) {
          InEdge edge = segment.get(offset);
          sampled.edges.add(new Sampled(edge, place(entry.reaching(edge.source())), position, 0));
        }
      }
    }
    return sampled;
  }

  private void addVisited(int hop, int position, List<Sampled> edges) {
    Entry start = entries.get(position);
    // It names the edges only where the graph has one type.
    String type = sampler.graph.edgeTypes.firstKey();
    new NaiveWalks(
            scenario,
            node -> pastEdges(node, start.time),
            edge -> exclusion.excludes(edge, start.time))
        .mostVisited(start.node, hash(key, hop, 0, position), scenario.fanouts()[hop])
        .forEach(
            (node, visits) -> {
              InEdge edge = new InEdge(node, start.node, type, -1, 1, start.time);
              edges.add(new Sampled(edge, place(start.reaching(node)), position, visits));
            });
  }

  private List<InEdge> pastEdges(int node, long time) {
    Map<String, Boolean> timed = new HashMap<>();
    List<InEdge> all = sampler.edges.into(node);
    all.forEach(edge -> timed.putIfAbsent(edge.type(), edge.time() != TypedGraph.NO_TIME));
    return all.stream().filter(edge -> isInTime(edge, time, timed.get(edge.type()))).toList();
  }

  private boolean isInTime(InEdge edge, long time, boolean timed) {
    if (!scenario.temporal()) {
      return true;
    }
    BigInteger age = BigInteger.valueOf(time).subtract(BigInteger.valueOf(edge.time()));
    return sampler.seeds.isPast(edge.time(), time)
        && !(timed
            && sampler.graph.growsOld(edge.type())
            && scenario.has(Word.WINDOW)
            && age.compareTo(BigInteger.valueOf(scenario.number(Word.WINDOW, 0))) > 0);
  }

  private List<Integer> choose(NaiveRanks ranks, Entry entry, int fanout, boolean timed) {
    List<InEdge> segment = ranks.segment();
    List<Integer> eligible =
        IntStream.range(0, segment.size())
            .filter(
                at ->
                    segment.get(at).weight() > 0
                        && !exclusion.excludes(segment.get(at), entry.time))
            .boxed()
            .toList();
    if (fanout == 0 || eligible.isEmpty()) {
      return List.of();
    }
    if (fanout == -1 || (eligible.size() <= fanout && !scenario.has(Word.REPLACE))) {
      return eligible;
    }
    if (scenario.has(Word.FIRST_EDGES)) {
      return eligible.subList(0, fanout);
    }
    if (scenario.has(Word.RECENT) && timed) {
      List<Integer> last = eligible.subList(Math.max(0, eligible.size() - fanout), eligible.size());
      return scenario.has(Word.REPLACE)
          ? IntStream.range(0, fanout)
              .mapToObj(j -> last.get(scale(hash(ranks.segmentKey(), j), last.size())))
              .toList()
          : last;
    }
    if (scenario.has(Word.LABOR)
        || scenario.has(Word.WEIGHT)
        || scenario.has(Word.MASK)
        || exclusion.concerns(entry.node)) {
      return ranks.choose(eligible, fanout);
    }
    if (scenario.has(Word.REPLACE)) {
      return IntStream.range(0, fanout)
          .mapToObj(j -> scale(hash(ranks.segmentKey(), j), segment.size()))
          .toList();
    }
    Set<Integer> chosen = new LinkedHashSet<>();
    for (int j = 0; j < fanout; j++) {
      int last = segment.size() - fanout + j;
      if (!chosen.add(scale(hash(ranks.segmentKey(), j), last + 1))) {
        chosen.add(last);
      }
    }
    return List.copyOf(chosen);
  }
}
