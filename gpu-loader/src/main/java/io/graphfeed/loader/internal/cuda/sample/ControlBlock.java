package io.graphfeed.loader.internal.cuda.sample;

import static io.graphfeed.loader.internal.cuda.driver.Driver.check;
import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.cuda.driver.Driver;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.plan.FeatureGroup;
import io.graphfeed.loader.internal.sample.BatchKeys;
import io.graphfeed.loader.internal.seeds.GivenSeeds;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;

/**
 * Carries a batch's keys to the GPU and its counts back. The block holds the {@code BatchKeys} of
 * {@code batch.cuh}; its {@code Counts}, one that stays zero and one for each stage; and the table
 * of {@link BatchCountLayout}. The host keeps what comes back apart from the zeros that it sends.
 */
final class ControlBlock {
  private static final long RECORD_BYTES = 56;
  private static final long KEYS_BYTES = 72;
  private static final long INPUT_BYTES = KEYS_BYTES + RECORD_BYTES;
  private static final long SPAN_BYTES = 16;
  private static final long GIVEN_WORDS = 3;
  private static final int NODES = 1;
  private static final int WANTED_IDS = 2;
  private static final int WANTED_NODES = 3;
  private static final int UNCACHED_COLUMNS = 4;
  private static final int WANTED_SEGMENTS = 6;

  private final BatchRecipe recipe;
  private final long stageBytes;
  private final long resultBytes;
  private final long host;
  private final long results;
  private final long device;
  private final @Nullable GpuMemory givenSeeds;

  ControlBlock(GpuSampler sampler, Scope owner) {
    recipe = sampler.recipe;
    stageBytes = (recipe.plan.endList + 1) * RECORD_BYTES;
    resultBytes = stageBytes + (long) Long.BYTES * recipe.layout.words();
    host = owner.own(GpuMemory.pinned(sampler.gpu, INPUT_BYTES + 2 * resultBytes)).hostAddress();
    results = host + INPUT_BYTES + resultBytes;
    long deviceBytes = INPUT_BYTES + resultBytes + SPAN_BYTES * recipe.groups().size();
    device = sampler.allocate(owner, deviceBytes);
    long givenBytes = GIVEN_WORDS * Long.BYTES * recipe.plan.maxSeeds();
    givenSeeds =
        recipe.plan.seeds.takesGivenSeeds
            ? owner.own(GpuMemory.pinned(sampler.gpu, givenBytes))
            : null;
  }

  void write(BatchKeys keys) {
    Memory.putLong(host, 0, keys.seedCount);
    Memory.putLong(host, 1, keys.given == null ? keys.firstItem : -1);
    Memory.putLong(host, 2, keys.shuffleKey);
    Memory.putLong(host, 3, keys.sampleKey);
    Memory.putLong(host, 4, keys.fixedKey);
    Memory.putLong(host, 5, keys.periodKey);
    Memory.putLong(host, 6, keys.nextPeriodKey);
    Memory.putLong(host, 7, keys.cosine);
    Memory.putLong(host, 8, keys.sine);
    if (keys.given != null) {
      write(keys.given, requireNonNull(givenSeeds).hostAddress());
    }
  }

  private void write(GivenSeeds given, long address) {
    long word = 0;
    for (int run = 0; run < given.rows().length; run++) {
      for (int i = 0; i < given.rows()[run].length; i++) {
        Memory.putLong(address, word++, run);
        Memory.putLong(address, word++, given.rows()[run][i]);
        Memory.putLong(address, word++, recipe.plan.time.temporal() ? given.times()[run][i] : 0);
      }
    }
  }

  /** The {@code GivenSeed}s of {@code seeds.cu}, which the GPU reads across the bus, or 0. */
  long givenSeedsAddress() {
    return givenSeeds == null ? 0 : givenSeeds.address();
  }

  void uploadAsync(CUstream stream) {
    check(
        JCudaDriver.cuMemcpyHtoDAsync(
            Driver.device(device), Driver.host(host), INPUT_BYTES + resultBytes, stream),
        "cuMemcpyHtoDAsync");
  }

  void downloadAsync(CUstream stream) {
    check(
        JCudaDriver.cuMemcpyDtoHAsync(
            Driver.host(results), Driver.device(stageAddress(0)), resultBytes, stream),
        "cuMemcpyDtoHAsync");
  }

  /** The keys start with the number of seeds. */
  long keysAddress() {
    return device;
  }

  long stageAddress(int stage) {
    return device + INPUT_BYTES + stage * RECORD_BYTES;
  }

  long nodesAddress(int stage) {
    return stageAddress(stage) + Long.BYTES * (long) NODES;
  }

  long countAddress(int word) {
    return stageAddress(0) + stageBytes + (long) Long.BYTES * word;
  }

  /** See {@link DeviceSample#rowSpanAddress}. */
  long spanAddress(int group) {
    return stageAddress(0) + resultBytes + SPAN_BYTES * group;
  }

  long wantedIds(int stage) {
    return Memory.getLong(results + stage * RECORD_BYTES, WANTED_IDS);
  }

  long uncachedColumns(int stage) {
    return Memory.getLong(results + stage * RECORD_BYTES, UNCACHED_COLUMNS);
  }

  /** The most of any hop, or 0 where a node has just one. */
  long wantedSegments() {
    long most = 0;
    for (int stage = 1; stage <= recipe.hops(); stage++) {
      most = Math.max(most, Memory.getLong(results + stage * RECORD_BYTES, WANTED_SEGMENTS));
    }
    return most;
  }

  long wantedNodes(int stage) {
    return Memory.getLong(results + stage * RECORD_BYTES, WANTED_NODES);
  }

  long count(int word) {
    return Memory.getLong(results + stageBytes, word);
  }

  long wantedRows(int group) {
    FeatureGroup features = recipe.groups().get(group);
    return count(recipe.layout.endRow(features)) - count(recipe.layout.firstRow(features));
  }
}
