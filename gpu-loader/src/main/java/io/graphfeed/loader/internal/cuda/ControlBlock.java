package io.graphfeed.loader.internal.cuda;

import static io.graphfeed.loader.internal.cuda.Driver.check;

import io.graphfeed.dataset.internal.Scope;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.loader.internal.Ticket;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/**
 * The few words that cross the bus for each batch, in pinned memory and on the device. They are the
 * {@code Ticket} of {@code sampling.cu}, and then its {@code Counts}: one that stays zero, and one
 * for each stage. The host keeps the counts that come back apart from the zeros that it sends.
 */
final class ControlBlock {
  private static final long RECORD_BYTES = 40;
  private static final long TICKET_BYTES = 64;
  private static final long INPUT_BYTES = TICKET_BYTES + RECORD_BYTES;
  private static final int ITEMS = 0;
  private static final int NODES = 1;
  private static final int WANTED_ITEMS = 2;
  private static final int WANTED_NODES = 3;
  private static final int UNCACHED_COLUMNS = 4;

  private final long countBytes;
  private final long host;
  private final long results;
  private final long device;

  ControlBlock(Gpu gpu, Scope owner, int stages) {
    countBytes = stages * RECORD_BYTES;
    host = owner.own(GpuMemory.pinned(gpu, INPUT_BYTES + 2 * countBytes)).hostAddress();
    results = host + INPUT_BYTES + countBytes;
    device = owner.own(gpu.space().demand(INPUT_BYTES + countBytes, "a batch")).address();
  }

  void write(Ticket ticket) {
    Memory.putLong(host, 0, ticket.shuffleKey);
    Memory.putLong(host, 1, ticket.sampleKey);
    Memory.putLong(host, 2, ticket.firstItem);
    Memory.putLong(host, 3, ticket.seedCount);
    Memory.putLong(host, 4, ticket.periodKey);
    Memory.putLong(host, 5, ticket.nextPeriodKey);
    Memory.putLong(host, 6, ticket.cosine);
    Memory.putLong(host, 7, ticket.sine);
  }

  void uploadAsync(CUstream stream) {
    check(
        JCudaDriver.cuMemcpyHtoDAsync(
            Driver.device(device), Driver.host(host), INPUT_BYTES + countBytes, stream),
        "cuMemcpyHtoDAsync");
  }

  void downloadAsync(CUstream stream) {
    check(
        JCudaDriver.cuMemcpyDtoHAsync(
            Driver.host(results), Driver.device(countsAddress(0)), countBytes, stream),
        "cuMemcpyDtoHAsync");
  }

  long ticketAddress() {
    return device;
  }

  long countsAddress(int stage) {
    return device + INPUT_BYTES + stage * RECORD_BYTES;
  }

  long itemsAddress(int stage) {
    return countsAddress(stage) + Long.BYTES * (long) ITEMS;
  }

  long nodesAddress(int stage) {
    return countsAddress(stage) + Long.BYTES * (long) NODES;
  }

  long wantedItems(int stage) {
    return Memory.getLong(results + stage * RECORD_BYTES, WANTED_ITEMS);
  }

  long uncachedColumns(int stage) {
    return Memory.getLong(results + stage * RECORD_BYTES, UNCACHED_COLUMNS);
  }

  long wantedNodes(int stage) {
    return Memory.getLong(results + stage * RECORD_BYTES, WANTED_NODES);
  }
}
