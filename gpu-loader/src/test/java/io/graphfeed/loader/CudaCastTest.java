package io.graphfeed.loader;

import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("gpu")
@ExtendWith(NeedsGpu.class)
class CudaCastTest extends CastContract {
  private static final CacheSize SOME = CacheSize.rows(60);

  @Override
  List<UnaryOperator<LoaderBuilder>> places() {
    return List.of(
        options -> options.device(Device.CUDA).featuresOn(Placement.GPU),
        options -> options.device(Device.CUDA).featuresOn(Placement.PINNED),
        options -> options.device(Device.CUDA).featuresOn(Placement.PINNED).gpuCache(SOME),
        options -> options.device(Device.CUDA).featuresOn(Placement.CPU).graphOn(Placement.CPU),
        options -> options.device(Device.CUDA).gpuCache(SOME).cpuCache(CacheSize.rows(90)));
  }
}
