package io.graphfeed.loader.internal.cuda.driver;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.util.Sizes;
import java.util.List;
import jcuda.driver.CUstream;

/** Builds and queues a launch of {@code gather.cu}, which copies chosen rows between two arrays. */
public final class GatherKernel {
  private static final long WIDEST_LOAD = 16;
  private static final long LINE_BYTES = 128;
  // A block holds its registers until the gather ends, and these leave half of them to sampling.
  private static final int BLOCKS_PER_MULTIPROCESSOR = 2;
  // This many fill the PCIe bus, as GraphBolt found. More only hold up other kernels.
  private static final long THREADS_ACROSS_THE_BUS = 10_240;
  private static final List<DType> FLOAT_TYPES =
      List.of(DType.FLOAT16, DType.BFLOAT16, DType.FLOAT32, DType.FLOAT64);

  /**
   * One feature of a batch.
   *
   * @param targetPointer the device address that holds the address of its rows in the batch
   * @param rowBytes as stored
   */
  public record Feature(long targetPointer, long rowBytes, DType stored, DType delivered) {}

  private final Gpu gpu;
  private final long countAddress;
  private final long capacity;
  private final long[] caches = new long[4];
  private int cacheFields;
  private long rows;
  private boolean wideRows;
  private long places;
  private long directory;
  private long holders;

  /**
   * Copies the first rows of the source to the first rows of the target.
   *
   * @param countAddress where the number of rows is, as int64
   * @param capacity the most that this number can be
   */
  public GatherKernel(Gpu gpu, long countAddress, long capacity) {
    this.gpu = gpu;
    this.countAddress = countAddress;
    this.capacity = capacity;
  }

  /** Takes the source's rows from an int64 list. */
  public GatherKernel fromRows(long list) {
    rows = list;
    wideRows = true;
    return this;
  }

  /** Takes the source's rows from an int32 list, and leaves out the negative ones. */
  public GatherKernel fromSlots(long list) {
    rows = list;
    wideRows = false;
    return this;
  }

  /** Takes the target's rows from an int32 list. A list at address 0 changes nothing. */
  public GatherKernel toSlots(long list) {
    places = list;
    return this;
  }

  /** Reads each row where a unified cache has it, and leaves out the others. */
  public GatherKernel through(long locations, long slotsByGpu) {
    directory = locations;
    holders = slotsByGpu;
    return this;
  }

  /** Also stores the rows, unconverted, in the slots that an int32 list gives. At most twice. */
  public GatherKernel storingIn(GpuMemory cache, long slotList) {
    caches[cacheFields++] = cache.address();
    caches[cacheFields++] = slotList;
    return this;
  }

  public void queue(GpuMemory source, GpuMemory target, long rowBytes, CUstream stream) {
    queue(source, target, new Feature(0, rowBytes, DType.UINT8, DType.UINT8), stream);
  }

  public void queue(GpuMemory source, Feature feature, CUstream stream) {
    queue(source, GpuMemory.at(0), feature, stream);
  }

  private void queue(GpuMemory source, GpuMemory target, Feature feature, CUstream stream) {
    long unit = Long.lowestOneBit(feature.rowBytes | WIDEST_LOAD);
    long width = feature.rowBytes / unit;
    long line = source.isPinned() && feature.rowBytes >= LINE_BYTES ? LINE_BYTES / unit : 1;
    // Rows start at multiples of this within a line, so one starts at most that far from its end.
    long step = Long.lowestOneBit(width | line);
    int span = Math.toIntExact(Math.max(1, Sizes.roundUp(width + line - step, line)));
    String kernel = (feature.stored == feature.delivered ? "gather_" : "convert_") + unit;
    long most = source.isPinned() || target.isPinned() ? THREADS_ACROSS_THE_BUS : Long.MAX_VALUE;
    int blocks =
        gpu.kernels().blocks(Math.min(most, capacity * span), BLOCKS_PER_MULTIPROCESSOR, kernel);
    long[] struct =
        Structs.join(
            Structs.fields(source.address(), target.address(), feature.targetPointer),
            Structs.fields(rows, Structs.flag(wideRows), places, countAddress),
            Structs.fields(width, span, line - 1, directory, holders),
            caches,
            Structs.fields(
                FLOAT_TYPES.indexOf(feature.stored), FLOAT_TYPES.indexOf(feature.delivered)));
    gpu.kernels().launchAsync(kernel, blocks, 1, stream, struct);
  }
}
