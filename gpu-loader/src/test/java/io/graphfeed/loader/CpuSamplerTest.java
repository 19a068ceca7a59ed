package io.graphfeed.loader;

import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Nested;

class CpuSamplerTest extends SamplerContract {
  @Override
  List<UnaryOperator<LoaderBuilder>> places(int turn) {
    return List.of(builder -> place(builder).threads(1), this::place);
  }

  @Override
  int randomCombinations() {
    return 100;
  }

  @Nested
  class Neighbors extends NeighborCases {}

  @Nested
  class Walks extends WalkCases {}

  @Nested
  class Links extends LinkCases {}
}
