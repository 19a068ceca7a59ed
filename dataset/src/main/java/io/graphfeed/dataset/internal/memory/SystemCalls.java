package io.graphfeed.dataset.internal.memory;

import com.sun.jna.Native;
import com.sun.jna.Platform;

/**
 * The system calls that read a file. Each returns a negated {@code errno} on failure, as the kernel
 * does. All but {@link #pread} give {@link #ENOSYS} except on Linux for x86-64 and AArch64. Tests
 * override them to inject faults.
 */
public class SystemCalls {
  public static final int EINTR = 4;
  public static final int EAGAIN = 11;
  public static final int EINVAL = 22;
  public static final int ENOSYS = 38;

  private static final boolean X86 = Platform.ARCH.equals("x86-64");
  private static final boolean KNOWN =
      Platform.isLinux() && (X86 || Platform.ARCH.equals("aarch64"));

  private static final int FCNTL = X86 ? 72 : 25;
  private static final int FSTATFS = X86 ? 138 : 44;
  private static final int FADVISE = X86 ? 221 : 223;
  private static final int IO_SETUP = X86 ? 206 : 0;
  private static final int IO_DESTROY = X86 ? 207 : 1;
  private static final int IO_GETEVENTS = X86 ? 208 : 4;
  private static final int IO_SUBMIT = X86 ? 209 : 2;

  private static final int F_SETFL = 4;
  private static final int O_DIRECT = X86 ? 0x4000 : 0x10000;
  private static final int FADV_RANDOM = 1;
  private static final int FADV_WILLNEED = 3;
  private static final int STATFS_BYTES = 120;

  /** The magic number of the file's file system, as in {@code linux/magic.h}. */
  public long fileSystemType(int descriptor) {
    try (HostBuffer statfs = new HostBuffer(STATFS_BYTES)) {
      long result = call(FSTATFS, descriptor, statfs.address(), 0, 0);
      return result < 0 ? result : Memory.getLong(statfs.address(), 0);
    }
  }

  public long pread(int descriptor, long address, long bytes, long offset) {
    return orErrno(Posix.pread(descriptor, address, bytes, offset));
  }

  /** Turns {@code O_DIRECT} on or off. Unlike opening again, this cannot find another file. */
  public long setDirect(int descriptor, boolean direct) {
    return call(FCNTL, descriptor, F_SETFL, direct ? O_DIRECT : 0, 0);
  }

  public long disableReadahead(int descriptor) {
    return call(FADVISE, descriptor, 0, 0, FADV_RANDOM);
  }

  /** Starts to read a range into the page cache, and does not wait for it. */
  public long prefetch(int descriptor, long offset, long bytes) {
    return call(FADVISE, descriptor, offset, bytes, FADV_WILLNEED);
  }

  /** Writes the new context to {@code contextAddress}, which must hold zero. */
  public long ioSetup(int depth, long contextAddress) {
    return call(IO_SETUP, depth, contextAddress, 0, 0);
  }

  public long ioSubmit(long context, int count, long controlBlockPointers) {
    return call(IO_SUBMIT, context, count, controlBlockPointers, 0);
  }

  public long ioGetEvents(long context, int atLeast, int atMost, long events) {
    return call(IO_GETEVENTS, context, atLeast, atMost, events);
  }

  /** Returns once no request of the context is in flight. */
  public long ioDestroy(long context) {
    return call(IO_DESTROY, context, 0, 0, 0);
  }

  /** The C library's words for a failed call's result. */
  public static String describe(long result) {
    return Posix.strerror((int) -result);
  }

  private static long call(int number, long first, long second, long third, long fourth) {
    // The fifth argument is io_getevents' timeout: none.
    return KNOWN ? orErrno(Posix.syscall(number, first, second, third, fourth, 0)) : -ENOSYS;
  }

  private static long orErrno(long result) {
    return result < 0 ? -Native.getLastError() : result;
  }
}
