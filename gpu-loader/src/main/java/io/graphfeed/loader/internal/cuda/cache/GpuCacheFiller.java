package io.graphfeed.loader.internal.cuda.cache;

import static io.graphfeed.loader.internal.cuda.cache.GpuRowCache.CELL_BYTES;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.loader.internal.cache.RowFrequencies;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import io.graphfeed.loader.internal.placement.FeatureCaches.Source;
import java.util.List;

/** Fills a new GPU cache from the host, wherever the features behind it are. */
public final class GpuCacheFiller implements AutoCloseable {
  private static final int USES_SHIFT = 48;
  private static final long CHUNK_BYTES = 64 << 20;

  private final GpuRowCache cache;
  private final List<Source> sources;
  private final SourceReader reader;
  private final HostBuffer staging = new HostBuffer(CHUNK_BYTES);

  public GpuCacheFiller(GpuRowCache cache, List<Source> sources, SourceReader reader) {
    this.cache = cache;
    this.sources = sources;
    this.reader = reader;
  }

  /** Gives a group that has slots its most frequent rows. */
  public void warm(int group, RowFrequencies frequencies) {
    GpuRowCache.Part part = cache.part(group);
    long widest =
        sources.stream()
            .filter(source -> source.group() == group)
            .mapToLong(source -> source.array().rowBytes())
            .reduce(CELL_BYTES, Math::max);
    long host = staging.reserve(widest, 0);
    long[] used = {0};
    frequencies.band(
        0,
        part.slots(),
        (int) Math.max(1, CHUNK_BYTES / widest),
        (begin, end, chosen, count) -> {
          for (long row = begin; row < end; row++) {
            Memory.putLong(host, row - begin, (long) frequencies.of(row) << USES_SHIFT);
          }
          for (int i = 0; i < count; i++) {
            Memory.putInt(host, 2 * (Memory.getLong(chosen, i) - begin), (int) (used[0] + i + 1));
          }
          GpuMemory.upload(host, part.cells() + begin * CELL_BYTES, (end - begin) * CELL_BYTES);
          GpuMemory.upload(chosen, part.owners() + used[0] * Long.BYTES, (long) count * Long.BYTES);
          store(group, new RowList(true).view(chosen, true, count), used[0]);
          used[0] += count;
        });
    Memory.putLong(host, 0, used[0]);
    GpuMemory.upload(host, part.hand(), Long.BYTES);
    GpuMemory.awaitDefaultStream();
  }

  private void store(int group, RowList rows, long firstSlot) {
    for (int i = 0; i < sources.size(); i++) {
      if (sources.get(i).group() == group) {
        long rowBytes = sources.get(i).array().rowBytes();
        reader.read(sources.get(i), rows, staging.address());
        long slots = cache.rows(i).address() + firstSlot * rowBytes;
        GpuMemory.upload(staging.address(), slots, rows.count() * rowBytes);
      }
    }
  }

  @Override
  public void close() {
    staging.close();
  }
}
