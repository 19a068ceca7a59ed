package io.graphfeed.djl.internal.engine;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.pytorch.engine.PtNDArray;
import ai.djl.pytorch.jni.JniUtils;
import io.graphfeed.dataset.GraphFeedException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The PyTorch operations that DJL's general API lacks, or offers only in an unsafe form. */
public final class TorchOps {
  private TorchOps() {}

  /**
   * An array in PyTorch's own memory, which {@code fill} writes. An array that DJL makes from Java
   * values points into a Java buffer, which can be collected while a view still uses it.
   */
  public static NDArray filled(
      NDManager manager, Shape shape, DataType type, Consumer<ByteBuffer> fill) {
    requireAddressable(shape, type);
    NDArray array = manager.create(shape, type);
    if (shape.size() > 0) {
      fill.accept(array.toByteBuffer(true));
    }
    return array;
  }

  public static NDArray of(NDManager manager, float[] values, long... shape) {
    return filled(
        manager, new Shape(shape), DataType.FLOAT32, to -> to.asFloatBuffer().put(values));
  }

  public static NDArray of(NDManager manager, long[] values, long... shape) {
    return filled(manager, new Shape(shape), DataType.INT64, to -> to.asLongBuffer().put(values));
  }

  /**
   * A scalar to multiply or divide by. Given a {@code Number}, DJL makes a buffer that can be
   * collected before the backward pass reads it, and the gradient is then silently wrong.
   */
  public static NDArray scalar(NDManager manager, double value) {
    return of(manager, new float[] {(float) value});
  }

  public static void requireAddressable(Shape shape, DataType type) {
    if (shape.size() * type.getNumOfBytes() > Integer.MAX_VALUE) {
      throw new GraphFeedException(
          "DJL takes arrays under 2 GiB, and this batch needs one of %s %s; lower the batch size or"
                  .formatted(shape, type)
              + " the fanout");
    }
  }

  /** A COO matrix. DJL's {@code createCoo} leaves it pointing into buffers that get collected. */
  public static NDArray sparse(NDArray coordinates, NDArray values, Shape shape) {
    return JniUtils.createSparseCoo((PtNDArray) coordinates, (PtNDArray) values, shape);
  }

  /**
   * Records gradients on this thread while the work runs. DJL's {@code GradientCollector} refuses a
   * second thread, and the ranks of one process learn at the same time.
   */
  public static <R> R recordingGradients(Supplier<R> work) {
    boolean before = JniUtils.isGradMode();
    JniUtils.setGradMode(true);
    try {
      return work.get();
    } finally {
      JniUtils.setGradMode(before);
    }
  }

  public static void backward(NDArray loss) {
    JniUtils.backward((PtNDArray) loss, (PtNDArray) loss.onesLike(), false, false);
  }

  /** Sets how many threads PyTorch uses for the operations that this thread calls. */
  public static void useThreads(int count) {
    TorchEngine.newManager().close();
    JniUtils.setNumThreads(count);
  }
}
