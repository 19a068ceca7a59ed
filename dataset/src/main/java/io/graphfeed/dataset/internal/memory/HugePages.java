package io.graphfeed.dataset.internal.memory;

import com.sun.jna.Platform;
import com.sun.management.OperatingSystemMXBean;
import io.graphfeed.dataset.internal.util.Sizes;
import java.lang.management.ManagementFactory;

/** Makes random reads of a caller's own memory as quick as those of a mapped dataset. */
public final class HugePages {
  // The TLB covers about this much in small pages.
  private static final long LEAST_BYTES = 16 << 20;

  private HugePages() {}

  /** Asks Linux 6.1 or later to move it into huge pages. Its address and contents stay. */
  public static void collapse(long address, long bytes) {
    // An array that is larger may be a mapped file, which this could read whole.
    if (Platform.isLinux() && bytes >= LEAST_BYTES && bytes <= totalMemory() / 2) {
      long first = Sizes.roundUp(address, Posix.HUGE_PAGE);
      long whole = (address + bytes - first) / Posix.HUGE_PAGE * Posix.HUGE_PAGE;
      Posix.madvise(first, whole, Posix.MADV_COLLAPSE);
    }
  }

  private static long totalMemory() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
  }
}
