package io.graphfeed.dataset.internal.memory;

import static io.graphfeed.dataset.internal.memory.Posix.HUGE_PAGE;

import com.sun.jna.LastErrorException;
import io.graphfeed.dataset.internal.util.Sizes;

/**
 * Makes and attaches System V segments, in huge pages where Linux gives them. Advice alone does not
 * get those, since {@code shmem_enabled} is {@code never} on most hosts.
 */
final class SystemVSegments {
  private static final int IPC_PRIVATE = 0;
  private static final int IPC_RMID = 0;
  private static final int OWNER_ONLY = 0600;
  private static final int SHM_HUGETLB_2MB = 04000 | (21 << 26);
  private static final int SHM_REMAP = 040000;
  private static final int MADV_POPULATE_WRITE = 23;

  private SystemVSegments() {}

  /** The address of a new one, which goes with its last holder. */
  static long create(long bytes) {
    long address = bytes < HUGE_PAGE ? 0 : fromReservedPages(bytes);
    if (address == 0) {
      address = create(bytes, 0);
      collapse(address, bytes);
    }
    return address;
  }

  /** 0 unless the host has set enough huge pages aside, and this process may have them. */
  private static long fromReservedPages(long bytes) {
    long address;
    try {
      address = create(bytes, SHM_HUGETLB_2MB);
    } catch (LastErrorException e) {
      return 0;
    }
    // Past a container's limit on such pages, a write would kill the process, where this fails.
    if (Posix.madvise(address, bytes, MADV_POPULATE_WRITE) != 0) {
      Posix.shmdt(address);
      return 0;
    }
    return address;
  }

  // Needs Linux 6.1, and a small page in each huge one. Before the fill there is nothing to copy.
  private static void collapse(long address, long bytes) {
    for (long offset = 0; offset + HUGE_PAGE <= bytes; offset += HUGE_PAGE) {
      Memory.putLong(address + offset, 0, 0);
      Posix.madvise(address + offset, HUGE_PAGE, Posix.MADV_COLLAPSE);
    }
  }

  // Linux still lets others attach a segment that is marked for removal.
  private static long create(long bytes, int flags) {
    int id = Posix.shmget(IPC_PRIVATE, bytes, OWNER_ONLY | flags);
    try {
      return attach(id, bytes);
    } finally {
      Posix.shmctl(id, IPC_RMID, 0);
    }
  }

  static long attach(int id, long bytes) {
    long address = bytes < HUGE_PAGE ? Posix.shmat(id, 0, 0) : attachAligned(id, bytes);
    return Posix.keepFromForks(Posix.preferHugePages(address, bytes), bytes);
  }

  // Left to itself, Linux aligns a segment to huge pages only if shmem_enabled allows them.
  private static long attachAligned(int id, long bytes) {
    long room = Posix.reserve(bytes + HUGE_PAGE);
    long address = Sizes.roundUp(room, HUGE_PAGE);
    try {
      Posix.shmat(id, address, SHM_REMAP);
    } catch (LastErrorException e) {
      Posix.munmap(room, bytes + HUGE_PAGE);
      throw e;
    }
    if (address > room) {
      Posix.munmap(room, address - room);
    }
    Posix.munmap(address + bytes, room + HUGE_PAGE - address);
    return address;
  }
}
