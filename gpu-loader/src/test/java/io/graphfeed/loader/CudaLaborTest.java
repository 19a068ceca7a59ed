package io.graphfeed.loader;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("gpu")
@ExtendWith(NeedsGpu.class)
class CudaLaborTest {
  @Nested
  class GraphOnTheGpu extends LaborContract {
    @Override
    LoaderBuilder place(LoaderBuilder builder) {
      return builder.graphOn(Placement.GPU);
    }
  }

  @Nested
  class GraphPinnedWithBuffersThatOverflow extends LaborContract {
    @Override
    LoaderBuilder place(LoaderBuilder builder) {
      return builder.graphOn(Placement.PINNED).firstGpuBufferBytes(4000);
    }
  }
}
