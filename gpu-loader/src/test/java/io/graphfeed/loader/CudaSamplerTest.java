package io.graphfeed.loader;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("gpu")
@ExtendWith(NeedsGpu.class)
class CudaSamplerTest extends SamplerContract {
  private static final List<UnaryOperator<LoaderBuilder>> KERNELS =
      List.of(
          builder -> builder.graphOn(Placement.GPU),
          builder -> builder.graphOn(Placement.PINNED).featuresOn(Placement.PINNED),
          builder -> builder.graphOn(Placement.PINNED).gpuGraphCache(300),
          builder -> builder.graphOn(Placement.GPU).firstGpuBufferBytes(0),
          builder ->
              builder.graphOn(Placement.PINNED).gpuGraphCache(20_000).firstGpuBufferBytes(4000));

  private static final List<UnaryOperator<LoaderBuilder>> UPLOADS =
      List.of(
          builder -> builder.device(Device.CUDA).graphOn(Placement.CPU).threads(2),
          builder -> builder.device(Device.CUDA).graphOn(Placement.CPU).firstGpuBufferBytes(0));

  @Override
  LoaderBuilder place(LoaderBuilder builder) {
    return builder.graphOn(Placement.GPU);
  }

  /** The simulator is slow, so a scenario runs in every place only if asked to. */
  @Override
  List<UnaryOperator<LoaderBuilder>> places(int turn) {
    if (Boolean.getBoolean("graphfeed.everyPlace")) {
      return Stream.concat(KERNELS.stream(), UPLOADS.stream()).toList();
    }
    return List.of(KERNELS.get(turn % KERNELS.size()), UPLOADS.get(turn % UPLOADS.size()));
  }

  @Override
  int randomCombinations() {
    return 15;
  }

  @Nested
  class Neighbors extends NeighborCases {
    @Override
    LoaderBuilder place(LoaderBuilder builder) {
      return builder.graphOn(Placement.GPU);
    }
  }

  @Nested
  class Walks extends WalkCases {
    @Override
    LoaderBuilder place(LoaderBuilder builder) {
      return builder.graphOn(Placement.PINNED).gpuGraphCache(300);
    }
  }

  @Nested
  class Links extends LinkCases {
    @Override
    LoaderBuilder place(LoaderBuilder builder) {
      return builder.graphOn(Placement.PINNED);
    }
  }
}
