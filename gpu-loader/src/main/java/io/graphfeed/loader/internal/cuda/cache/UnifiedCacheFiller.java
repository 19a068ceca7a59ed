package io.graphfeed.loader.internal.cuda.cache;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.cache.RowFrequencies;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.cache.unified.GpuSlotAssigner;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import io.graphfeed.loader.internal.features.RowGather;
import io.graphfeed.loader.internal.placement.FeatureCaches.Source;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;

/** Writes one feature group's rows and directories to the GPUs of a unified cache. */
final class UnifiedCacheFiller implements AutoCloseable {
  private static final long CHUNK_BYTES = 32 << 20;

  private final List<Gpu> gpus;
  private final List<GpuRowCache> caches;
  private final List<Source> sources;
  private final int group;
  private final int chunkRows;
  private final Scope scope = new Scope();
  private final RowGather gather = new RowGather();
  // A chunk's rows that any GPU takes, their data, and one GPU's part of that.
  private final long chosen;
  private final long staged;
  private final long picked;
  // By GPU: the chunk's directory, and the places among the chosen rows of its own.
  private final long[] directories;
  private final long[] picks;

  UnifiedCacheFiller(List<Gpu> gpus, List<GpuRowCache> caches, List<Source> sources, int group) {
    this.gpus = gpus;
    this.caches = caches;
    this.sources = sources;
    this.group = group;
    long widest =
        ownSources()
            .mapToLong(i -> sources.get(i).array().rowBytes())
            .reduce(Long.BYTES, Math::max);
    chunkRows = (int) Math.max(1, CHUNK_BYTES / widest);
    chosen = buffer(Long.BYTES);
    staged = buffer(widest);
    picked = buffer(widest);
    directories = gpus.stream().mapToLong(gpu -> buffer(Long.BYTES)).toArray();
    picks = gpus.stream().mapToLong(gpu -> buffer(Integer.BYTES)).toArray();
  }

  private IntStream ownSources() {
    return IntStream.range(0, sources.size()).filter(i -> sources.get(i).group() == group);
  }

  private long buffer(long rowBytes) {
    return scope.own(new HostBuffer(rowBytes * chunkRows)).address();
  }

  /** Each row is read once, however many GPUs take it. */
  void run(RowFrequencies frequencies, GpuSlotAssigner dealer, SourceReader reader) {
    LongUnaryOperator ranks = frequencies.ranks();
    for (long begin = 0; begin < frequencies.rowCount(); begin += chunkRows) {
      RowFrequencies.checkNotInterrupted();
      long[] firstSlots = IntStream.range(0, gpus.size()).mapToLong(dealer::used).toArray();
      int length = (int) Math.min(chunkRows, frequencies.rowCount() - begin);
      RowList rows = deal(begin, length, ranks, dealer, firstSlots);
      for (int gpu = 0; gpu < gpus.size(); gpu++) {
        GpuRowCache.Part part = caches.get(gpu).part(group);
        long bytes = part.slots() == 0 ? 0 : (long) Long.BYTES * length;
        upload(gpu, directories[gpu], part.cells() + Long.BYTES * begin, bytes);
      }
      ownSources().forEach(source -> store(source, rows, reader, dealer, firstSlots));
    }
  }

  private RowList deal(
      long begin, int length, LongUnaryOperator ranks, GpuSlotAssigner dealer, long[] firstSlots) {
    int count = 0;
    for (int i = 0; i < length; i++) {
      boolean held = dealer.deal(begin + i, ranks.applyAsLong(begin + i));
      for (int gpu = 0; gpu < firstSlots.length; gpu++) {
        Memory.putLong(directories[gpu], i, dealer.location(gpu));
        if (dealer.holds(gpu)) {
          Memory.putInt(picks[gpu], dealer.used(gpu) - 1 - firstSlots[gpu], count);
        }
      }
      if (held) {
        Memory.putLong(chosen, count++, begin + i);
      }
    }
    return new RowList(true).view(chosen, true, count);
  }

  private void store(
      int source, RowList rows, SourceReader reader, GpuSlotAssigner dealer, long[] firstSlots) {
    long rowBytes = sources.get(source).array().rowBytes();
    reader.read(sources.get(source), rows, staged);
    for (int gpu = 0; gpu < firstSlots.length; gpu++) {
      int count = (int) (dealer.used(gpu) - firstSlots[gpu]);
      if (count > 0) {
        gather.copy(staged, rowBytes, picks[gpu], false, count, picked);
        long slots = caches.get(gpu).rows(source).address();
        upload(gpu, picked, slots + firstSlots[gpu] * rowBytes, count * rowBytes);
      }
    }
  }

  private void upload(int gpu, long host, long device, long bytes) {
    try (Gpu.Entered unused = gpus.get(gpu).enter()) {
      GpuMemory.upload(host, device, bytes);
    }
  }

  @Override
  public void close() {
    scope.close();
  }
}
