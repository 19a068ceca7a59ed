package io.graphfeed.djl.internal.batch;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.NDScope;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import com.sun.jna.Pointer;
import io.graphfeed.dataset.DType;
import io.graphfeed.djl.internal.engine.TorchEngine;
import io.graphfeed.djl.internal.engine.TorchOps;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.Tensor;
import java.util.function.Function;

/** Copies a batch's tensors into DJL arrays, or wraps them without a copy. */
public final class BatchConverter {
  /** PyTorch's own alignment. Its kernels may round differently at another. */
  private static final int ALIGNMENT = 64;

  private BatchConverter() {}

  /** Copies that belong to the manager, and outlive the batch and its loader. */
  public static NDList copy(Minibatch batch, NDManager manager) {
    return named(batch, tensor -> copy(tensor, manager));
  }

  /** Gives a function views of the batch, and closes every array that this thread makes in it. */
  public static <R> R borrow(Minibatch batch, Function<NDList, R> use) {
    // Another thread that closes the loader waits for this lock before it frees the buffers.
    synchronized (batch) {
      try (NDManager manager = TorchEngine.newManager();
          NDScope scope = new NDScope()) {
        scope.suppressNotUsedWarning();
        R result = use.apply(named(batch, tensor -> view(tensor, manager)));
        // Throws if the function gave the buffers back, so that its result is not trusted.
        var unused = batch.seedCount();
        return result;
      }
    }
  }

  private static NDList named(Minibatch batch, Function<Tensor, NDArray> convert) {
    NDList arrays = new NDList();
    batch
        .tensors()
        .forEach(
            (name, tensor) -> {
              NDArray array = convert.apply(tensor);
              array.setName(name);
              arrays.add(array);
            });
    return arrays;
  }

  private static NDArray view(Tensor tensor, NDManager manager) {
    boolean widened = tensor.dtype() == DType.INT16 || tensor.dtype() == DType.BFLOAT16;
    if (widened || tensor.onGpu() || tensor.length() == 0 || tensor.address() % ALIGNMENT != 0) {
      return copy(tensor, manager);
    }
    Shape shape = new Shape(tensor.shape());
    DataType type = typeFor(tensor.dtype());
    TorchOps.requireAddressable(shape, type);
    return manager.create(
        new Pointer(tensor.address()).getByteBuffer(0, tensor.bytes()), shape, type);
  }

  private static NDArray copy(Tensor tensor, NDManager manager) {
    return TorchOps.filled(
        manager,
        new Shape(tensor.shape()),
        typeFor(tensor.dtype()),
        target -> {
          switch (tensor.dtype()) {
            case BFLOAT16 -> target.asFloatBuffer().put(tensor.toFloatArray());
            case INT16 -> {
              for (long value : tensor.toLongArray()) {
                target.putInt((int) value);
              }
            }
            default -> tensor.copyTo(0, target);
          }
        });
  }

  private static DataType typeFor(DType dtype) {
    return switch (dtype) {
      case BOOL -> DataType.BOOLEAN;
      case UINT8 -> DataType.UINT8;
      case INT8 -> DataType.INT8;
      case INT16, INT32 -> DataType.INT32;
      case INT64 -> DataType.INT64;
      case FLOAT16 -> DataType.FLOAT16;
      case BFLOAT16, FLOAT32 -> DataType.FLOAT32;
      case FLOAT64 -> DataType.FLOAT64;
    };
  }
}
