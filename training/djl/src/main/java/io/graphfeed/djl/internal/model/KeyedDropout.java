package io.graphfeed.djl.internal.model;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.DataType;
import io.graphfeed.dataset.internal.util.Hash;
import io.graphfeed.djl.internal.engine.TorchOps;
import io.graphfeed.loader.Minibatch;
import java.io.Serializable;
import java.nio.ByteBuffer;

/**
 * Dropout whose masks depend only on a key, the batch and the layer. DJL's draws from one generator
 * that all threads share and that cannot be saved, so ranks in one process would change each
 * other's masks, and a resumed run would draw new ones.
 */
public record KeyedDropout(double rate, long key) implements Serializable {
  static final KeyedDropout NONE = new KeyedDropout(0, 0);

  NDArray apply(NDArray values, Minibatch batch, int layer) {
    if (rate == 0) {
      return values;
    }
    long stream = Hash.at(Hash.at(Hash.at(key, batch.epoch()), batch.number()), layer);
    NDArray kept =
        TorchOps.filled(
            values.getManager(), values.getShape(), DataType.UINT8, to -> draw(stream, to));
    return values.mul(kept).muli(TorchOps.scalar(values.getManager(), 1 / (1 - rate)));
  }

  // One hash gives four draws of 16 bits.
  private void draw(long stream, ByteBuffer mask) {
    int highestDropped = (int) Math.round(rate * (1 << 16)) - 1;
    long bits = 0;
    for (int i = 0, size = mask.limit(); i < size; i++) {
      bits = (i & 3) == 0 ? Hash.at(stream, i) : bits >>> 16;
      mask.put(i, (byte) oneIfGreater((int) (bits & 0xffff), highestDropped));
    }
  }

  // Branch-free, because comparisons of random numbers are mispredicted.
  private static int oneIfGreater(int a, int b) {
    return (b - a) >>> 31;
  }
}
