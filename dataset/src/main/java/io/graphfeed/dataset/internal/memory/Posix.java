package io.graphfeed.dataset.internal.memory;

import com.sun.jna.LastErrorException;
import com.sun.jna.Native;
import com.sun.jna.Platform;
import io.graphfeed.dataset.internal.util.Sizes;

/**
 * Calls the C library through JNA. Java 17 itself maps at most 2 GiB at once, gives no advice and
 * has no AIO.
 */
final class Posix {
  static final int O_RDONLY = 0;
  static final int O_RDWR = 2;
  static final long PAGE = 4096;
  static final long HUGE_PAGE = 2 << 20;

  private static final int O_CLOEXEC = Platform.isLinux() ? 0x80000 : 0x1000000;
  private static final int PROT_NONE = 0;
  private static final int PROT_READ = 1;
  private static final int PROT_WRITE = 2;
  private static final int MAP_SHARED = 1;
  private static final int MAP_PRIVATE = 2;
  private static final int MAP_ANONYMOUS = Platform.isLinux() ? 0x20 : 0x1000;
  private static final int MADV_RANDOM = 1;
  static final int MADV_WILLNEED = 3;
  private static final int MADV_DONTFORK = 10;
  private static final int MADV_HUGEPAGE = 14;
  static final int MADV_COLLAPSE = 25;

  static {
    LibraryFolder.offerAs("jna.tmpdir");
    Native.register(Platform.C_LIBRARY_NAME);
  }

  private Posix() {}

  static long mapFile(int descriptor, long bytes, boolean random) {
    long address = mmap(0, bytes, PROT_READ, MAP_SHARED, descriptor, 0);
    if (!random) {
      return preferHugePages(address, bytes);
    }
    madvise(address, bytes, MADV_RANDOM);
    return address;
  }

  static long mapForWriting(int descriptor, long bytes) {
    return mmap(0, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  }

  /** Linux aligns a mapping to huge pages only if its size is a multiple of them. */
  static long inWholePages(long bytes) {
    return Sizes.roundUp(bytes, bytes < HUGE_PAGE ? PAGE : HUGE_PAGE);
  }

  static long mapAnonymous(long bytes) {
    long address = mmap(0, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return keepFromForks(preferHugePages(address, bytes), bytes);
  }

  /** Addresses that nothing else will be mapped at, and that cannot be used yet. */
  static long reserve(long bytes) {
    return mmap(0, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  }

  // A fork would copy pinned pages, and could leave a direct read writing to the child's page.
  static long keepFromForks(long address, long bytes) {
    if (Platform.isLinux()) {
      madvise(address, bytes, MADV_DONTFORK);
    }
    return address;
  }

  // Sampling and gathering are random reads, and with small pages most of them miss the TLB.
  static long preferHugePages(long address, long bytes) {
    if (Platform.isLinux()) {
      madvise(address, bytes, MADV_HUGEPAGE);
    }
    return address;
  }

  /** A program that this process starts does not get the descriptor. */
  static int open(String path, int flags) {
    return open(path, flags | O_CLOEXEC, 0);
  }

  private static native int open(String path, int flags, int mode) throws LastErrorException;

  static native int close(int descriptor);

  static native int flock(int descriptor, int operation) throws LastErrorException;

  static native int geteuid();

  static native int getrusage(int who, long[] usage);

  static native long pread(int descriptor, long address, long bytes, long offset);

  static native long syscall(
      long number, long first, long second, long third, long fourth, long fifth);

  static native String strerror(int errno);

  static native int munmap(long address, long bytes);

  static native int shmdt(long address);

  static native int shmget(int key, long bytes, int flags) throws LastErrorException;

  static native long shmat(int id, long address, int flags) throws LastErrorException;

  static native int shmctl(int id, int command, long argument);

  private static native long mmap(
      long address, long bytes, int protection, int flags, int descriptor, long offset)
      throws LastErrorException;

  static native int madvise(long address, long bytes, int advice);
}
