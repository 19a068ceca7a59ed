package io.graphfeed.loader.internal.cuda.driver;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.loader.FatalGpuException;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import jcuda.driver.CUresult;
import org.jspecify.annotations.Nullable;

/**
 * Recognises the CUDA errors after which the process cannot use the GPU again, and remembers the
 * first. It never starts the driver.
 */
public final class FatalErrors {
  // These two codes are newer than JCuda.
  private static final int CONTAINED = 226;
  private static final int TENSOR_MEMORY_LEAK = 721;

  // Those of which cuda.h says that the process must be relaunched, and broken memory or links.
  private static final Set<Integer> STICKY =
      Set.of(
          CUresult.CUDA_ERROR_ECC_UNCORRECTABLE,
          CUresult.CUDA_ERROR_NVLINK_UNCORRECTABLE,
          CUresult.CUDA_ERROR_ILLEGAL_ADDRESS,
          CUresult.CUDA_ERROR_LAUNCH_TIMEOUT,
          CUresult.CUDA_ERROR_ASSERT,
          CUresult.CUDA_ERROR_HARDWARE_STACK_ERROR,
          CUresult.CUDA_ERROR_ILLEGAL_INSTRUCTION,
          CUresult.CUDA_ERROR_MISALIGNED_ADDRESS,
          CUresult.CUDA_ERROR_INVALID_ADDRESS_SPACE,
          CUresult.CUDA_ERROR_INVALID_PC,
          CUresult.CUDA_ERROR_LAUNCH_FAILED,
          CUresult.CUDA_ERROR_MPS_CLIENT_TERMINATED,
          CUresult.CUDA_ERROR_EXTERNAL_DEVICE,
          CONTAINED,
          TENSOR_MEMORY_LEAK);

  private static final AtomicReference<@Nullable FatalGpuException> FIRST = new AtomicReference<>();

  private FatalErrors() {}

  static GraphFeedException classify(int result, String message) {
    if (!STICKY.contains(result)) {
      return new GraphFeedException(message);
    }
    FatalGpuException fatal = new FatalGpuException(message);
    FIRST.compareAndSet(null, fatal);
    return fatal;
  }

  /** The first in this process, on any thread, even if it was caught. */
  public static @Nullable FatalGpuException first() {
    return FIRST.get();
  }
}
