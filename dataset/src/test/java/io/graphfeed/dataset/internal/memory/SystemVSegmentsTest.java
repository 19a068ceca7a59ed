package io.graphfeed.dataset.internal.memory;

import static io.graphfeed.dataset.internal.memory.Posix.HUGE_PAGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

@EnabledIf("io.graphfeed.dataset.internal.memory.SharedMemoryTest#isAvailable")
class SystemVSegmentsTest {
  private static final long BYTES = 5 << 20;
  private static final int MADV_COLLAPSE = 25;

  private final String name = UUID.randomUUID().toString();

  private SharedMemory open() {
    return SharedMemory.open(name, BYTES, at -> Memory.fill(at, BYTES, (byte) 1));
  }

  @Test
  void everyHolderHasALargeSegmentOnHugePageBoundaries() {
    try (SharedMemory made = open();
        SharedMemory found = open()) {
      assertThat(found.capacity()).isEqualTo(3 * HUGE_PAGE);
      assertThat(List.of(made.address() % HUGE_PAGE, found.address() % HUGE_PAGE)).containsOnly(0L);
    }
  }

  @Test
  void everyHolderGetsHugePagesWhereLinuxCanCollapse() throws IOException {
    try (SharedMemory made = open();
        SharedMemory found = open()) {
      for (long offset = 0; offset < BYTES; offset += HUGE_PAGE) {
        assertThat(Memory.getInt(found.address() + offset, 0)).isEqualTo(0x01010101);
      }
      List<Long> huge =
          List.of(
              Mapping.at(made.address()).sharedHugeBytes(),
              Mapping.at(found.address()).sharedHugeBytes());
      assumeTrue(Posix.madvise(made.address(), made.capacity(), MADV_COLLAPSE) == 0);
      assertThat(huge).containsOnly(made.capacity());
    }
  }
}
