package io.graphfeed.loader.internal.cuda.sample;

import static io.graphfeed.loader.internal.cuda.driver.Driver.check;

import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.cuda.driver.Driver;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.plan.FeatureGroup;
import io.graphfeed.loader.internal.sample.BatchKeys;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/**
 * The few words that cross the bus for each batch, in pinned memory and on the device. They are the
 * {@code BatchKeys} of {@code batch.cuh}; its {@code Counts}, one that stays zero and one for each
 * stage; and the {@link Tally}. The host keeps what comes back apart from the zeros that it sends.
 */
final class ControlBlock {
  private static final long RECORD_BYTES = 56;
  private static final long TICKET_BYTES = 72;
  private static final long INPUT_BYTES = TICKET_BYTES + RECORD_BYTES;
  private static final long SPAN_BYTES = 16;
  private static final int NODES = 1;
  private static final int WANTED_ITEMS = 2;
  private static final int WANTED_NODES = 3;
  private static final int UNCACHED_COLUMNS = 4;
  private static final int WANTED_SEGMENTS = 6;

  private final BatchRecipe recipe;
  private final long stageBytes;
  private final long resultBytes;
  private final long host;
  private final long results;
  private final long device;

  ControlBlock(Gpu gpu, Scope owner, BatchRecipe recipe) {
    this.recipe = recipe;
    stageBytes = (recipe.hops() + 1) * RECORD_BYTES;
    resultBytes = stageBytes + (long) Long.BYTES * recipe.tally.words();
    host = owner.own(GpuMemory.pinned(gpu, INPUT_BYTES + 2 * resultBytes)).hostAddress();
    results = host + INPUT_BYTES + resultBytes;
    long deviceBytes = INPUT_BYTES + resultBytes + SPAN_BYTES * recipe.groups().size();
    device = owner.own(gpu.space().demand(deviceBytes, "a batch")).address();
  }

  void write(BatchKeys ticket) {
    Memory.putLong(host, 0, ticket.seedCount);
    Memory.putLong(host, 1, ticket.firstItem);
    Memory.putLong(host, 2, ticket.shuffleKey);
    Memory.putLong(host, 3, ticket.sampleKey);
    Memory.putLong(host, 4, ticket.fixedKey);
    Memory.putLong(host, 5, ticket.periodKey);
    Memory.putLong(host, 6, ticket.nextPeriodKey);
    Memory.putLong(host, 7, ticket.cosine);
    Memory.putLong(host, 8, ticket.sine);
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
            Driver.host(results), Driver.device(countsAddress(0)), resultBytes, stream),
        "cuMemcpyDtoHAsync");
  }

  long ticketAddress() {
    return device;
  }

  long seedCountAddress() {
    return device;
  }

  long countsAddress(int stage) {
    return device + INPUT_BYTES + stage * RECORD_BYTES;
  }

  long nodesAddress(int stage) {
    return countsAddress(stage) + Long.BYTES * (long) NODES;
  }

  long tallyAddress(int word) {
    return countsAddress(0) + stageBytes + (long) Long.BYTES * word;
  }

  /** See {@link DeviceSample#rowSpanAddress}. */
  long spanAddress(int group) {
    return countsAddress(0) + resultBytes + SPAN_BYTES * group;
  }

  long wantedItems(int stage) {
    return Memory.getLong(results + stage * RECORD_BYTES, WANTED_ITEMS);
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

  long tally(int word) {
    return Memory.getLong(results + stageBytes, word);
  }

  long wantedRows(int group) {
    FeatureGroup features = recipe.groups().get(group);
    return tally(recipe.tally.endRow(features)) - tally(recipe.tally.firstRow(features));
  }
}
