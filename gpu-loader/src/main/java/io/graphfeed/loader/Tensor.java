package io.graphfeed.loader;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.memory.Elements;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.loader.internal.backend.Backend;
import java.nio.ByteBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.LongFunction;

/**
 * A contiguous, row-major, little-endian array of a {@link Minibatch}, valid as long as the batch.
 * Frameworks wrap its {@link #address}; the other accessors copy.
 */
public final class Tensor {
  private final Minibatch batch;
  private final Backend backend;
  private final long address;
  private final DType dtype;
  private final long[] shape;

  Tensor(Minibatch batch, Backend backend, long address, DType dtype, long[] shape) {
    this.batch = batch;
    this.backend = backend;
    this.address = address;
    this.dtype = dtype;
    this.shape = shape;
  }

  public DType dtype() {
    return dtype;
  }

  public long[] shape() {
    return shape.clone();
  }

  public long rows() {
    return shape[0];
  }

  /** The number of elements. */
  public long length() {
    long length = 1;
    for (long size : shape) {
      length *= size;
    }
    return length;
  }

  public long bytes() {
    return length() * dtype.bytes();
  }

  public boolean onGpu() {
    return backend.onGpu();
  }

  /** A host address or, if {@link #onGpu}, a device pointer in the GPU's primary context. */
  public long address() {
    batch.checkValid();
    return address;
  }

  /** Copies bytes from {@code offset} on, until the direct buffer is full or the tensor ends. */
  public void copyTo(long offset, ByteBuffer target) {
    Objects.checkFromToIndex(offset, bytes(), bytes());
    if (target.isReadOnly()) {
      throw new ReadOnlyBufferException();
    }
    int count = (int) Math.min(target.remaining(), bytes() - offset);
    synchronized (batch) {
      backend.copyToHost(address() + offset, Memory.addressOf(target), count);
    }
    target.position(target.position() + count);
  }

  /** The elements of an integer tensor. */
  public long[] toLongArray() {
    long[] values = new long[Math.toIntExact(length())];
    return onHost(
        host -> {
          Arrays.setAll(values, i -> Elements.getLong(dtype, host, i));
          return values;
        });
  }

  /** The elements, rounded to float if need be. */
  public float[] toFloatArray() {
    float[] values = new float[Math.toIntExact(length())];
    return onHost(
        host -> {
          for (int i = 0; i < values.length; i++) {
            values[i] = (float) Elements.getDouble(dtype, host, i);
          }
          return values;
        });
  }

  private <T> T onHost(LongFunction<T> reader) {
    synchronized (batch) {
      if (!onGpu()) {
        return reader.apply(address());
      }
      try (HostBuffer copy = new HostBuffer(bytes())) {
        backend.copyToHost(address(), copy.address(), bytes());
        return reader.apply(copy.address());
      }
    }
  }

  @Override
  public String toString() {
    return dtype + Arrays.toString(shape) + (onGpu() ? " on cuda" : " on cpu");
  }
}
