package io.graphfeed.loader.internal.plan;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.Task;
import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.graph.DerivedArray;
import io.graphfeed.loader.internal.graph.EdgeWeights;
import io.graphfeed.loader.internal.graph.GraphTypes;
import io.graphfeed.loader.internal.graph.MirrorIds;
import io.graphfeed.loader.internal.graph.NodeTimes;
import io.graphfeed.loader.internal.graph.TimeOrderedTopology;
import io.graphfeed.loader.internal.graph.Topology;
import io.graphfeed.loader.internal.seeds.SeedArrays;
import io.graphfeed.loader.internal.seeds.SeedPlan;
import io.graphfeed.loader.internal.settings.SamplerOptions;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The arrays that sampling reads. Each is null unless the recipe needs it.
 *
 * @param seeds with the other arrays of the items, a row per item; null if every node is a seed
 */
public record SamplingArrays(
    StoredArray indptr,
    Edges edges,
    @Nullable StoredArray seeds,
    @Nullable StoredArray labels,
    @Nullable StoredArray seedTimes,
    @Nullable StoredArray negatives,
    @Nullable StoredArray heldOut,
    @Nullable NodeTimes nodeTimes,
    @Nullable StoredArray mirrorIds) {

  /**
   * Those with an element per edge, which the GPU's graph cache copies.
   *
   * @param idType null unless batches have edge ids, which are positions if {@code ids} is null
   */
  public record Edges(
      StoredArray sources,
      @Nullable StoredArray types,
      @Nullable StoredArray times,
      @Nullable StoredArray weights,
      @Nullable StoredArray ids,
      @Nullable DType idType) {
    /** The size of an element of each of the five, or 0. */
    public long[] widths() {
      return LongStream.concat(
              Stream.of(sources, types, times, weights)
                  .mapToLong(array -> array == null ? 0 : array.rowBytes()),
              LongStream.of(idType == null ? 0 : idType.bytes()))
          .toArray();
    }

    public long bytesPerEdge() {
      return Arrays.stream(widths()).sum();
    }
  }

  private record HeldOutKey(Task task) {}

  private record JoinedKey(List<StoredArray> parts) {}

  /**
   * Makes the arrays that the dataset lacks. {@code owner} gets those that are not to be shared.
   */
  public static SamplingArrays open(BatchPlan plan, SharedResources.Lease shared, Scope owner) {
    SeedPlan seeds = plan.seeds;
    Function<List<StoredArray>, @Nullable StoredArray> join = parts -> join(parts, shared, owner);
    HeldOutLeakCheck.check(plan);
    Topology topology = new Topology.Stored(plan.dataset);
    if (plan.time.temporal()) {
      SeedTimes.check(plan);
      topology =
          TimeOrderedTopology.of(plan.dataset, plan.types, SeedTimes.historyEnd(plan), shared);
    }
    StoredArray negatives = join.apply(seeds.parts("negatives", SeedArrays::negatives));
    return new SamplingArrays(
        topology.indptr(),
        edges(plan, topology, shared),
        join.apply(seeds.parts("seeds", SeedArrays::seeds)),
        join.apply(seeds.parts("labels", SeedArrays::labels)),
        plan.time.temporal() && plan.time.asOf() == null
            ? join.apply(seeds.parts("times", SeedArrays::times))
            : null,
        negatives,
        heldOut(plan, shared),
        negatives == null && needsNodeTimes(plan)
            ? NodeTimes.of(plan.dataset, plan.types, shared)
            : null,
        // PyG gives no ids for a type that has a twin, whose edges therefore need not match.
        plan.bidirectional && plan.edgeIds && !seeds.takesGivenSeeds
            ? MirrorIds.of(plan.dataset, plan.types, plan.reverses(), shared)
            : null);
  }

  private static boolean needsNodeTimes(BatchPlan plan) {
    GraphTypes types = plan.types;
    return plan.time.temporal()
        && plan.seeds.negatives > 0
        && plan.seeds.runs.stream()
            .map(run -> types.nodeNames().get(types.destination(run.type())))
            .anyMatch(type -> plan.dataset.nodeTimes(type).isPresent());
  }

  private static Edges edges(BatchPlan plan, Topology topology, SharedResources.Lease shared) {
    SamplerOptions sampler = plan.hops.options;
    boolean typesNeeded =
        plan.types.lanes() > 1
            && (plan.hops.typedSegments
                || plan.time.temporal()
                || plan.seeds.avoidsTrueEdges
                || plan.induced);
    typesNeeded |= !plan.hops.typedSegments && (plan.edgeTypes || plan.seeds.excludes());
    return new Edges(
        topology.sources(),
        typesNeeded ? topology.types() : null,
        plan.time.temporal() ? topology.times() : null,
        sampler.weightFeature != null
            ? EdgeWeights.of(plan.dataset, topology, sampler.weightFeature, sampler.masked, shared)
            : sampler.weighted ? topology.weights() : null,
        plan.edgeIds ? topology.ids() : null,
        plan.edgeIds ? plan.types.edgeIdType() : null);
  }

  private static @Nullable StoredArray heldOut(BatchPlan plan, SharedResources.Lease shared) {
    Task task = plan.seeds.choice.task();
    if (task == null || !plan.seeds.choice.isHeldOut() || !plan.seeds.avoidsTrueEdges) {
      return null;
    }
    long[] shape = HeldOutEdgeTable.shape(task, plan);
    return DerivedArray.shared(
        shared,
        new HeldOutKey(task),
        DType.INT64,
        shape,
        table -> HeldOutEdgeTable.fill(table, shape[0], task, plan));
  }

  private static @Nullable StoredArray join(
      List<StoredArray> parts, SharedResources.Lease shared, Scope owner) {
    if (parts.size() <= 1) {
      return parts.isEmpty() ? null : parts.get(0);
    }
    long[] shape = parts.get(0).shape();
    shape[0] = parts.stream().mapToLong(StoredArray::rows).sum();
    DType dtype = parts.get(0).dtype();
    LongConsumer fill = all -> copy(parts, all);
    return parts.get(0).isTemporary()
        ? DerivedArray.owned(owner, dtype, shape, fill)
        : DerivedArray.shared(shared, new JoinedKey(parts), dtype, shape, fill);
  }

  private static void copy(List<StoredArray> parts, long address) {
    long next = address;
    for (StoredArray part : parts) {
      long start = next;
      part.read(
          (chunk, offset) ->
              Memory.copy(Memory.addressOf(chunk), start + offset, chunk.remaining()));
      next += part.bytes();
    }
  }

  /** The offsets and the sources come first. */
  public List<StoredArray> all() {
    return Stream.of(
            indptr,
            edges.sources,
            edges.types,
            edges.times,
            edges.weights,
            edges.ids,
            seeds,
            labels,
            seedTimes,
            negatives,
            heldOut,
            mirrorIds,
            nodeTimes == null ? null : nodeTimes.times(),
            nodeTimes == null ? null : nodeTimes.rowsByTime())
        .filter(Objects::nonNull)
        .toList();
  }
}
