package io.graphfeed.loader;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.util.Internal;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.graph.TypeChoice;
import io.graphfeed.loader.internal.seeds.GivenTimes;
import io.graphfeed.loader.internal.seeds.ListedNodes;
import io.graphfeed.loader.internal.seeds.ListedSeeds;
import io.graphfeed.loader.internal.seeds.SeedArrays;
import java.io.Serializable;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Nodes or edges to sample from, in place of a task's. Order and repeats are kept.
 *
 * <pre>{@code
 * Seeds.nodesById(List.of("ann", "bob")).type("user").and(Seeds.nodesByRow(0, 7).type("item"))
 * }</pre>
 *
 * <p>A row counts within its node type. An id is text or an integer, and matches by its spelling;
 * where a dataset has no id map, the ids are the rows. Each method returns a copy.
 */
public final class Seeds implements Serializable {
  private static final long serialVersionUID = 1;

  private record Found(String runId, List<ListedSeeds> parts) implements Serializable {}

  private final List<ListedSeeds> parts;
  // Serialized too, so that executors do not each read the id map again.
  private volatile @Nullable Found found;

  private Seeds(List<ListedSeeds> parts) {
    this.parts = parts;
  }

  /**
   * For graphfeed's own modules.
   *
   * @hidden
   */
  @Internal
  public static Seeds of(ListedSeeds part) {
    return new Seeds(List.of(part));
  }

  private static Seeds of(ListedNodes... ends) {
    return of(new ListedSeeds(null, List.of(ends), null, null, null));
  }

  public static Seeds nodesByRow(long... rows) {
    return of(new ListedNodes.ByRow(rows.clone()));
  }

  public static Seeds nodesById(List<?> ids) {
    return of(ListedNodes.ById.of(ids.stream()));
  }

  /** Pairs of nodes, which need not be edges of the graph. */
  public static Seeds edgesByRow(long[] sources, long[] destinations) {
    return of(new ListedNodes.ByRow(sources.clone()), new ListedNodes.ByRow(destinations.clone()));
  }

  public static Seeds edgesById(List<?> sources, List<?> destinations) {
    return of(ListedNodes.ById.of(sources.stream()), ListedNodes.ById.of(destinations.stream()));
  }

  /** The node or edge type. It is needed where the dataset has several. */
  public Seeds type(String type) {
    ListedSeeds part = only();
    return of(new ListedSeeds(type, part.ends(), part.labels(), part.times(), part.negatives()));
  }

  /** A class per seed: int64 (N) in a batch. By default, nodes have the labels of their task. */
  public Seeds labels(long... classes) {
    return with(new ListedSeeds.Labels(classes.clone(), 0));
  }

  /** The same number of values for each seed: float32 (N, k) in a batch. */
  public Seeds labels(float[][] values) {
    int width = width("labels", Arrays.stream(values).mapToInt(row -> row.length));
    long[] bits = new long[Math.multiplyExact(values.length, width)];
    Arrays.setAll(bits, i -> Float.floatToRawIntBits(values[i / width][i % width]));
    return with(new ListedSeeds.Labels(bits, width));
  }

  /** A time per seed, in the unit of the dataset's times. Times make the sampler temporal. */
  public Seeds times(long... times) {
    return with(new GivenTimes(times.clone(), null));
  }

  /** The same, for a dataset that knows the unit of its times. */
  public Seeds times(List<Instant> times) {
    return with(GivenTimes.of(times.toArray(Instant[]::new)));
  }

  /** The same, as counts of a unit from 1970 UTC. */
  public Seeds times(TimeUnit unit, long... sinceEpoch) {
    return with(new GivenTimes(sinceEpoch.clone(), unit));
  }

  /** For each edge, the same number of other destinations to rank it against. */
  public Seeds negativesByRow(long[][] rows) {
    return with(
        new ListedSeeds.Negatives(
            new ListedNodes.ByRow(Arrays.stream(rows).flatMapToLong(Arrays::stream).toArray()),
            width("negatives", Arrays.stream(rows).mapToInt(row -> row.length))));
  }

  public Seeds negativesById(List<? extends List<?>> ids) {
    return with(
        new ListedSeeds.Negatives(
            ListedNodes.ById.of(ids.stream().flatMap(List::stream)),
            width("negatives", ids.stream().mapToInt(List::size))));
  }

  /** These and the seeds of other types. An epoch has the types in the dataset's order. */
  public Seeds and(Seeds others) {
    String form = parts.get(0).form();
    String otherForm = others.parts.get(0).form();
    require(
        form.equals(otherForm),
        "the seeds of all types have one form, but some are (%s) and others (%s)",
        form,
        otherForm);
    return new Seeds(Stream.concat(parts.stream(), others.parts.stream()).toList());
  }

  private Seeds with(ListedSeeds.Labels labels) {
    ListedSeeds part = only();
    return of(new ListedSeeds(part.type(), part.ends(), labels, part.times(), part.negatives()));
  }

  private Seeds with(GivenTimes times) {
    ListedSeeds part = only();
    return of(new ListedSeeds(part.type(), part.ends(), part.labels(), times, part.negatives()));
  }

  private Seeds with(ListedSeeds.Negatives negatives) {
    ListedSeeds part = only();
    return of(new ListedSeeds(part.type(), part.ends(), part.labels(), part.times(), negatives));
  }

  private ListedSeeds only() {
    require(parts.size() == 1, "describe each type's seeds before joining them with and()");
    return parts.get(0);
  }

  private static int width(String what, IntStream lengths) {
    int[] distinct = lengths.distinct().limit(2).toArray();
    require(
        distinct.length == 0 || (distinct.length == 1 && distinct[0] > 0),
        "every seed has the same number of %s, 1 or more, not %s",
        what,
        Arrays.toString(distinct));
    return distinct.length == 0 ? 1 : distinct[0];
  }

  /** A list per type, in the dataset's order, in temporary files that close with the owner. */
  List<SeedArrays> open(GraphDataset dataset, Scope owner) {
    Found known = found;
    if (known == null || !known.runId().equals(dataset.runId())) {
      known = new Found(dataset.runId(), findIn(dataset));
      found = known;
    }
    return known.parts().stream().map(p -> p.store(dataset, owner)).toList();
  }

  private List<ListedSeeds> findIn(GraphDataset dataset) {
    boolean edges = parts.get(0).edges();
    List<String> types =
        parts.stream().map(p -> TypeChoice.choose(dataset, edges, p.type())).toList();
    require(
        types.stream().distinct().count() == types.size(),
        "the seeds have the types %s; give each type's in one list",
        types);
    List<String> order = TypeChoice.all(dataset, edges);
    return parts.stream()
        .map(part -> part.findIn(dataset))
        .sorted(Comparator.comparingInt(part -> order.indexOf(part.type())))
        .toList();
  }
}
