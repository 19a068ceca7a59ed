package io.graphfeed.djl;

import ai.djl.Device;
import ai.djl.engine.Engine;
import ai.djl.engine.EngineException;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import io.graphfeed.dataset.GraphFeedException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * What DJL's general API lacks. The engine is called by reflection, so that building graphfeed does
 * not download it.
 */
final class Torch {
  private Torch() {}

  /** Only through {@link Djl}, which first turns the network off. */
  static NDManager newManager() {
    // DJL looks for its engine and natives with this loader, which a notebook or pool may not set.
    Thread thread = Thread.currentThread();
    ClassLoader callers = thread.getContextClassLoader();
    thread.setContextClassLoader(Torch.class.getClassLoader());
    try {
      return Engine.getEngine("PyTorch").newBaseManager(Device.cpu());
    } catch (EngineException e) {
      throw new GraphFeedException(
          "cannot start PyTorch: %s (%s); it needs Linux on x86-64, and 450 MB in ~/.cache or in"
                  .formatted(e.getMessage(), e.getCause())
              + " the folder that DJL_CACHE_DIR names",
          e);
    } finally {
      thread.setContextClassLoader(callers);
    }
  }

  /**
   * An array in PyTorch's own memory. Those that DJL makes from Java's values point into a buffer,
   * which is collected once they are closed even if a view still uses it.
   */
  static NDArray filled(NDManager manager, Shape shape, DataType type, Consumer<ByteBuffer> fill) {
    requireAddressable(shape, type);
    NDArray array = manager.create(shape, type);
    if (shape.size() > 0) {
      fill.accept(array.toByteBuffer(true));
    }
    return array;
  }

  static NDArray of(NDManager manager, float[] values, long... shape) {
    return filled(
        manager, new Shape(shape), DataType.FLOAT32, to -> to.asFloatBuffer().put(values));
  }

  static NDArray of(NDManager manager, long[] values, long... shape) {
    return filled(manager, new Shape(shape), DataType.INT64, to -> to.asLongBuffer().put(values));
  }

  /**
   * Use it for every factor. Given a {@code Number}, DJL makes a buffer that can be collected
   * before the backward pass reads it, and the gradient is then silently wrong.
   */
  static NDArray scalar(NDManager manager, double value) {
    return of(manager, new float[] {(float) value});
  }

  static void requireAddressable(Shape shape, DataType type) {
    if (shape.size() * type.getNumOfBytes() > Integer.MAX_VALUE) {
      throw new GraphFeedException(
          "DJL takes arrays under 2 GiB, and this batch needs one of %s %s; lower the batch size or"
                  .formatted(shape, type)
              + " the fanout");
    }
  }

  /** A COO matrix. DJL's {@code createCoo} leaves it pointing into buffers that get collected. */
  static NDArray sparse(NDArray coordinates, NDArray values, Shape shape) {
    return (NDArray) call("createSparseCoo", coordinates, values, shape);
  }

  /** On this thread only. DJL's {@code GradientCollector} allows one thread in a process. */
  static <R> R recordingGradients(Supplier<R> work) {
    Object before = call("isGradMode");
    call("setGradMode", true);
    try {
      return work.get();
    } finally {
      call("setGradMode", before);
    }
  }

  static void backward(NDArray loss) {
    call("backward", loss, loss.onesLike(), false, false);
  }

  /** For the operations that this thread runs. */
  static void useThreads(int count) {
    Djl.newManager().close();
    call("setNumThreads", count);
  }

  private static Object call(String name, Object... arguments) {
    try {
      Method method =
          Arrays.stream(Class.forName("ai.djl.pytorch.jni.JniUtils").getMethods())
              .filter(candidate -> candidate.getName().equals(name))
              .findAny()
              .orElseThrow(() -> new NoSuchMethodException(name));
      return method.invoke(null, arguments);
    } catch (InvocationTargetException e) {
      throw new GraphFeedException("PyTorch failed: " + e.getCause(), e);
    } catch (ReflectiveOperationException e) {
      throw new GraphFeedException("this needs the PyTorch engine of DJL 0.36: " + e, e);
    }
  }
}
