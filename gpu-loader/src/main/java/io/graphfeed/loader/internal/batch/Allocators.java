package io.graphfeed.loader.internal.batch;

import io.graphfeed.dataset.HostAllocator;
import org.jspecify.annotations.Nullable;

/**
 * Where batches get their memory.
 *
 * @param device null if a loader on a GPU reuses buffers of its own
 */
public record Allocators(HostAllocator host, @Nullable DeviceAllocator device) {}
