package io.graphfeed.loader;

import io.graphfeed.dataset.internal.util.Hash;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/** Hashes a batch with two different CRCs, which give 64 bits at the speed of memory. */
final class BatchChecksum {
  private static final ThreadLocal<ByteBuffer> CHUNK =
      ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(1 << 20));

  private BatchChecksum() {}

  static long of(Minibatch batch) {
    long hash = Hash.at(Hash.at(0, batch.epoch()), batch.number());
    ByteBuffer chunk = CHUNK.get();
    for (Tensor tensor : batch.tensors().values()) {
      CRC32 high = new CRC32();
      CRC32C low = new CRC32C();
      for (long offset = 0; offset < tensor.bytes(); offset += chunk.limit()) {
        tensor.copyTo(offset, chunk.clear());
        high.update(chunk.flip());
        low.update(chunk.rewind());
      }
      hash = Hash.at(Hash.at(hash, tensor.bytes()), (high.getValue() << 32) | low.getValue());
    }
    return hash;
  }
}
