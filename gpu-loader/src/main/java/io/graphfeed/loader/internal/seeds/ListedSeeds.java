package io.graphfeed.loader.internal.seeds;

import static io.graphfeed.dataset.InvalidOptionException.require;
import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.ScratchArray;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.graph.TypeChoice;
import java.io.Serializable;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A caller's seeds of one type. No array here is changed once it is given.
 *
 * @param ends the nodes, or the edges' sources and destinations
 */
public record ListedSeeds(
    @Nullable String type,
    List<ListedNodes> ends,
    @Nullable Labels labels,
    @Nullable GivenTimes times,
    @Nullable Negatives negatives)
    implements Serializable {

  /** A class per seed if {@code width} is 0, or else that many float32, as their bits. */
  public record Labels(long[] values, int width) implements Serializable {}

  public record Negatives(ListedNodes nodes, int perSeed) implements Serializable {}

  public ListedSeeds {
    int count = ends.get(0).size();
    requireEach(count, "destinations", ends.get(ends.size() - 1).size());
    if (labels != null) {
      requireEach(count, "labels", labels.values().length / Math.max(1, labels.width()));
    }
    if (times != null) {
      requireEach(count, "times", times.values().length);
    }
    if (negatives != null) {
      require(ends.size() == 2, "only seeds that are edges have negatives");
      requireEach(count, "lists of negatives", negatives.nodes().size() / negatives.perSeed());
    }
  }

  private static void requireEach(int seeds, String what, int given) {
    require(seeds == given, "there are %d seeds, but %d %s", seeds, given, what);
  }

  public boolean edges() {
    return ends.size() == 2;
  }

  /** What the seeds of all types must have in common, in words. */
  public String form() {
    return (edges() ? "edges" : "nodes")
        + (labels == null
            ? ""
            : labels.width() == 0 ? ", classes" : ", labels of " + labels.width())
        + (times == null ? "" : ", times")
        + (negatives == null ? "" : ", " + negatives.perSeed() + " negatives each");
  }

  /** The same seeds with their type named, and by rows that are known to exist. */
  public ListedSeeds findIn(GraphDataset dataset) {
    String named = TypeChoice.choose(dataset, edges(), type);
    List<String> endTypes = TypeChoice.ends(dataset, edges(), named);
    return new ListedSeeds(
        named,
        IntStream.range(0, ends.size())
            .<ListedNodes>mapToObj(end -> ends.get(end).find(dataset, endTypes.get(end)))
            .toList(),
        labels,
        times,
        negatives == null
            ? null
            : new Negatives(negatives.nodes().find(dataset, endTypes.get(1)), negatives.perSeed()));
  }

  /** Writes what {@link #findIn} returned to temporary files. */
  public SeedArrays store(GraphDataset dataset, Scope owner) {
    DType ids = dataset.indices().dtype();
    int columns = ends.size();
    long[][] rows = ends.stream().map(ListedSeeds::rows).toArray(long[][]::new);
    return new SeedArrays(
        requireNonNull(type),
        store(owner, ids, edges() ? 2 : 0, i -> rows[i % columns][i / columns]),
        labels == null
            ? null
            : store(
                owner,
                labels.width() == 0 ? DType.INT64 : DType.FLOAT32,
                labels.width(),
                in(labels.values())),
        times == null ? null : store(owner, DType.INT64, 0, in(times.in(dataset))),
        times != null && times.unit() == null,
        negatives == null
            ? null
            : store(owner, ids, negatives.perSeed(), in(rows(negatives.nodes()))));
  }

  private StoredArray store(Scope owner, DType dtype, int width, IntToLongFunction values) {
    int count = ends.get(0).size();
    ScratchArray array =
        owner.own(
            width == 0
                ? ScratchArray.create(dtype, count)
                : ScratchArray.create(dtype, count, width));
    long address = array.address();
    int length = Math.multiplyExact(count, Math.max(1, width));
    for (int i = 0; i < length; i++) {
      Memory.putIndex(address, i, dtype == DType.INT64, values.applyAsLong(i));
    }
    return array.finishTemporary();
  }

  private static long[] rows(ListedNodes found) {
    return ((ListedNodes.ByRow) found).rows();
  }

  private static IntToLongFunction in(long[] values) {
    return i -> values[i];
  }
}
