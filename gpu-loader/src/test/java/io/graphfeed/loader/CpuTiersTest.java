package io.graphfeed.loader;

import org.junit.jupiter.api.Nested;

class CpuTiersTest extends TierContract {
  @Override
  Device device() {
    return Device.CPU;
  }

  @Nested
  class WithNoCache extends LoaderContract {
    @Override
    LoaderBuilder place(LoaderBuilder builder) {
      return builder.device(Device.CPU).threads(2).featuresOn(Placement.DISK);
    }
  }

  @Nested
  class BehindALookaheadCache extends LoaderContract {
    @Override
    LoaderBuilder place(LoaderBuilder builder) {
      return builder.device(Device.CPU).threads(4).cpuCache(CacheSize.rows(50)).lookahead(3);
    }
  }

  @Nested
  class BehindAClassicCache extends LoaderContract {
    @Override
    LoaderBuilder place(LoaderBuilder builder) {
      return builder
          .device(Device.CPU)
          .threads(3)
          .cpuCache(CacheSize.rows(90))
          .cpuCachePolicy(CachePolicy.S3_FIFO);
    }
  }
}
