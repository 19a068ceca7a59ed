package io.graphfeed.loader.internal.cuda.driver;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.graphfeed.loader.NeedsGpu;
import jcuda.driver.CUstream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("gpu")
@ExtendWith(NeedsGpu.class)
class KernelsTest {
  private static final String KERNEL = "list_destinations";

  @ParameterizedTest
  @ValueSource(ints = {0, 3, 5})
  void aStructOfAnotherLengthIsRefused(int fields) {
    try (Gpu gpu = Gpu.open(0);
        Gpu.Entered unused = gpu.enter()) {
      assertThatIllegalArgumentException()
          .isThrownBy(
              () -> gpu.kernels().launchAsync(KERNEL, 1, 1, new CUstream(), new long[fields]))
          .withMessage("%s takes 32 bytes, and was given %d", KERNEL, Long.BYTES * fields);
    }
  }
}
