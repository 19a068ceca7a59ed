package io.graphfeed.loader;

import java.util.List;
import java.util.function.UnaryOperator;

class CpuCastTest extends CastContract {
  @Override
  List<UnaryOperator<LoaderBuilder>> places() {
    return List.of(
        options -> options.featuresOn(Placement.CPU),
        options -> options.featuresOn(Placement.DISK),
        options -> options.cpuCache(CacheSize.rows(90)));
  }
}
