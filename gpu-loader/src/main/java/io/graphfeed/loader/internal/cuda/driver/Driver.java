package io.graphfeed.loader.internal.cuda.driver;

import io.graphfeed.dataset.internal.memory.LibraryFolder;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.UUID;
import jcuda.JCudaVersion;
import jcuda.LibUtils;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;

/** Starts the driver, checks its results, and converts addresses and handles for JCuda. */
public final class Driver {
  // JCuda links each function on first use, and one that the driver lacks ends the process. The
  // newest that is used is cuGraphInstantiateWithFlags, of CUDA 11.4.
  private static final int OLDEST_VERSION = 11_040;

  private static final @Nullable String UNAVAILABLE = start();

  private Driver() {}

  public static void requireStarted() {
    if (UNAVAILABLE != null) {
      throw new NoGpuException(UNAVAILABLE);
    }
  }

  private static @Nullable String start() {
    try {
      if (!loadBinding()) {
        return "CUDA is supported on Linux x86-64 only";
      }
      int result = JCudaDriver.cuInit(0);
      return result == CUresult.CUDA_SUCCESS
          ? tooOld()
          : "the driver reports " + CUresult.stringFor(result);
    } catch (LinkageError e) {
      return String.valueOf(e.getMessage()).contains("libcuda.so.1: cannot open")
          ? "the NVIDIA driver's libcuda.so.1 was not found"
          : "JCuda did not load: "
              + e.toString().lines().filter(l -> l.contains("Error:")).reduce("", (a, b) -> b);
    } catch (IOException e) {
      return "JCuda could not be unpacked to XDG_CACHE_HOME, ~/.cache or java.io.tmpdir: " + e;
    }
  }

  private static @Nullable String tooOld() {
    int[] version = new int[1];
    JCudaDriver.cuDriverGetVersion(version);
    return version[0] >= OLDEST_VERSION
        ? null
        : "the driver is for CUDA %d.%d, and 11.4 or newer is needed"
            .formatted(version[0] / 1000, version[0] % 1000 / 10);
  }

  // JCuda loads whatever has its library's name in java.io.tmpdir: another user's file, or half of
  // one from a killed process. So it is shown a private folder, which holds the whole library.
  private static boolean loadBinding() throws IOException {
    String name =
        LibUtils.createLibraryFileName(
            LibUtils.createPlatformLibraryName("JCudaDriver-" + JCudaVersion.get()));
    try (InputStream packed = LibUtils.class.getResourceAsStream("/lib/" + name)) {
      if (packed == null) {
        return false;
      }
      ensureContents(LibraryFolder.get().resolve(name), packed.readAllBytes());
    }
    String temporary = System.setProperty("java.io.tmpdir", LibraryFolder.get().toString());
    try {
      // Any call loads it, and this one changes nothing.
      JCudaDriver.cuDriverGetVersion(new int[1]);
    } finally {
      System.setProperty("java.io.tmpdir", temporary);
    }
    return true;
  }

  private static void ensureContents(Path file, byte[] bytes) throws IOException {
    if (!Files.isReadable(file) || !Arrays.equals(Files.readAllBytes(file), bytes)) {
      Path staged = file.resolveSibling(file.getFileName() + "." + UUID.randomUUID());
      try {
        Files.move(Files.write(staged, bytes), file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(staged);
      }
    }
  }

  public static void check(int result, String call) {
    if (result != CUresult.CUDA_SUCCESS) {
      throw FatalErrors.classify(result, call + " failed with " + CUresult.stringFor(result));
    }
  }

  public static CUdeviceptr device(long address) {
    return new CUdeviceptr().withByteOffset(address);
  }

  /**
   * Pass this and never a Java array, for which JCuda blocks garbage collection during the call.
   */
  public static Pointer host(long address) {
    return new RawPointer(address);
  }

  static long addressOf(Pointer pointer) {
    return new RawPointer(pointer).address();
  }

  /** Wraps another library's stream handle. JCuda has no public way to. */
  public static CUstream stream(long handle) {
    if (handle == 0) {
      return new CUstream();
    }
    try {
      Constructor<CUstream> constructor = CUstream.class.getDeclaredConstructor(long.class);
      constructor.setAccessible(true);
      return constructor.newInstance(handle);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this JCuda cannot wrap a stream handle", e);
    }
  }

  private static final class RawPointer extends Pointer {
    RawPointer(long address) {
      super(address);
    }

    RawPointer(Pointer other) {
      super(other);
    }

    long address() {
      return getNativePointer() + getByteOffset();
    }
  }
}
