package io.graphfeed.loader.internal.cuda.sample;

import static io.graphfeed.loader.internal.cuda.driver.Structs.fields;
import static io.graphfeed.loader.internal.cuda.driver.Structs.flag;
import static io.graphfeed.loader.internal.cuda.driver.Structs.join;
import static java.util.Objects.requireNonNullElse;

import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.util.Sizes;
import io.graphfeed.loader.Exclusion;
import io.graphfeed.loader.internal.graph.NodeTimes;
import io.graphfeed.loader.internal.plan.BatchArray;
import io.graphfeed.loader.internal.plan.BatchCountLayout;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.seeds.SeedPlan;
import io.graphfeed.loader.internal.seeds.Shuffle;
import java.util.stream.LongStream;
import jcuda.driver.CUstream;

/** The scratch memory and launches of {@code seeds.cu}, whose structs it mirrors. */
final class SeedKernels {
  private final SamplingWorkspace scratch;
  private final BatchRecipe recipe;
  private final SeedPlan plan;
  private final long seeds;
  private final long runStarts;
  private final long runs;
  private final long picked;
  private final long pickedRuns;
  private final long places;
  private final long seedRuns;
  private final long timeCellCount;
  private final long timeCells;
  private final long seedStamps;
  private final long hiddenCellCount;
  private final long hiddenCells;

  SeedKernels(SamplingWorkspace scratch) {
    this.scratch = scratch;
    recipe = scratch.recipe;
    plan = recipe.plan.seeds;
    seeds = recipe.plan.maxSeeds();
    runStarts = scratch.upload(plan.runs.stream().mapToLong(SeedPlan.Run::firstItem));
    runs = scratch.upload(plan.runs.stream().flatMapToLong(SeedKernels::wordsOf));
    picked = scratch.out.allocate(Long.BYTES * seeds);
    pickedRuns = scratch.out.allocate(Integer.BYTES * seeds);
    places = scratch.allocateIf(recipe.plan.sortsSeeds(), Integer.BYTES * seeds);
    seedRuns = scratch.out.allocate(Integer.BYTES * seeds);
    timeCellCount = 1L << Sizes.bitsFor(2 * seeds);
    timeCells = scratch.allocateIf(recipe.plan.time.temporal(), Integer.BYTES * timeCellCount);
    seedStamps = scratch.allocateIf(recipe.plan.time.temporal(), Integer.BYTES * seeds);
    hiddenCellCount = 4 * timeCellCount;
    hiddenCells = scratch.allocateIf(plan.excludes(), Integer.BYTES * hiddenCellCount);
  }

  private static LongStream wordsOf(SeedPlan.Run run) {
    return LongStream.of(
        run.type(),
        run.sourceOffset(),
        run.destinationOffset(),
        run.destinationCount(),
        run.reverseType());
  }

  void queue(TypeSplitKernels split, CUstream stream) {
    if (places != 0 || recipe.plan.time.temporal() || plan.negatives > 0) {
      queueInSteps(split, stream);
    } else {
      scratch.launch("take_seeds", seeds, stream, seedsStruct());
    }
    if (plan.excludes()) {
      SamplingWorkspace.empty(hiddenCells, Integer.BYTES * hiddenCellCount, stream);
      long reverses = flag(plan.exclusion == Exclusion.SEEDS_AND_REVERSES);
      long[] hiding =
          join(fields(scratch.control.ticketAddress()), hiddenEdges(), fields(reverses));
      scratch.launch("hide_edges", 4 * seeds, stream, hiding);
    }
  }

  private void queueInSteps(TypeSplitKernels split, CUstream stream) {
    long[] struct = seedsStruct();
    scratch.launch("pick_items", seeds, stream, struct);
    if (places != 0) {
      split.queueSeedPlaces(pickedRuns, places, stream);
    }
    scratch.launch("load_seeds", seeds, stream, struct);
    if (recipe.plan.time.temporal()) {
      SamplingWorkspace.empty(timeCells, Integer.BYTES * timeCellCount, stream);
      scratch.launch("stamp_seeds", seeds, stream, struct);
    }
    if (plan.negatives > 0) {
      long team = plan.avoidsTrueEdges ? SamplingWorkspace.WARP_THREADS : 1;
      scratch.launch(
          "pick_negatives", team * seeds * plan.negatives, stream, join(struct, negatives()));
    }
    scratch.launch("claim_seeds", scratch.out.capacity.items(0), stream, struct);
  }

  private long[] seedsStruct() {
    return join(
        scratch.stage(0),
        fields(plan.itemCount, plan.shuffled ? Shuffle.halfBits(plan.itemCount) : 0),
        fields(runStarts, runs, plan.runs.size()),
        fields(picked, pickedRuns, places, scratch.out.items, seedRuns),
        scratch.indexes(recipe.arrays.seeds()),
        fields(plan.width, plan.negatives),
        scratch.indexes(BatchArray.SEEDS),
        fields(
            scratch.address(recipe.arrays.seedTimes()),
            requireNonNullElse(recipe.plan.time.asOf(), 0L)),
        fields(timeCells, timeCellCount - 1, seedStamps));
  }

  private long[] negatives() {
    StoredArray heldOut = recipe.arrays.heldOut();
    NodeTimes nodeTimes = recipe.arrays.nodeTimes();
    return join(
        scratch.indexes(recipe.arrays.negatives()),
        fields(flag(plan.fixedNegatives), flag(plan.avoidsTrueEdges), SeedPlan.NEGATIVE_ATTEMPTS),
        fields(flag(recipe.plan.sortedSources())),
        scratch.graph(),
        fields(scratch.address(heldOut), heldOut == null ? 0 : heldOut.rows() - 1),
        nodeTimes == null
            ? fields(0, 0)
            : fields(scratch.address(nodeTimes.times()), scratch.address(nodeTimes.rowsByTime())),
        fields(scratch.control.tallyAddress(BatchCountLayout.STUCK_ITEM)));
  }

  /** The {@code HiddenEdges} of {@code links.cuh}. */
  long[] hiddenEdges() {
    return join(
        fields(hiddenCells, hiddenCellCount - 1),
        scratch.indexes(BatchArray.SEEDS),
        fields(seedRuns, runs));
  }
}
