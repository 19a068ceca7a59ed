package io.graphfeed.loader.internal.batch;

/**
 * A framework's GPU memory, in the GPU's primary context. The features of each batch are gathered
 * into new allocations from it, which the framework keeps. Several threads call it at once.
 */
public interface DeviceAllocator {
  /** The {@code CUstream} whose queued work a new allocation may still be in use by. */
  long stream();

  /** An address that is a multiple of 16, or 0 if there is no room. */
  long allocate(long bytes);

  /** The loader has no further use for an allocation, beyond what it has queued on the stream. */
  void free(long address);

  /** Gives the memory that the framework holds but does not use back to the driver. */
  void trim();
}
