package io.graphfeed.loader.internal.cache;

import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.Scope;
import io.graphfeed.dataset.internal.disk.DiskArray;
import io.graphfeed.dataset.internal.disk.DiskReader;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.loader.CachePolicy;
import java.util.List;

/**
 * Rows of the features on disk, off-heap. One policy serves all those features, so a slot holds a
 * row of each. Its user keeps lookups apart, and moves each one's rows in the same order.
 */
public final class RamCache implements AutoCloseable {
  private static final int WARM_CHUNK_ROWS = 1 << 18;

  private final List<DiskArray> features;
  private final int slots;
  private final Scope scope = new Scope();
  private final Policy policy;
  private final List<HostBuffer> rows;

  public RamCache(List<DiskArray> features, CachePolicy kind, int slots) {
    this.features = features;
    this.slots = slots;
    policy = scope.own(Policy.create(kind, features.get(0).stored().rows(), slots));
    rows = scope.orClose(() -> features.stream().map(array -> allocate(array.stored())).toList());
  }

  private HostBuffer allocate(StoredArray feature) {
    return scope.own(new HostBuffer(slots * feature.rowBytes()));
  }

  public Policy policy() {
    return policy;
  }

  /** The slots of the feature at this index among those on disk. */
  public HostBuffer rows(int feature) {
    return rows.get(feature);
  }

  /** Fills a new cache with the most frequent rows, after those that a faster tier takes. */
  public void warm(Frequencies frequencies, long skipped) {
    policy.expect(frequencies);
    RowList chunk = new RowList(this);
    try (DiskReader reader = new DiskReader();
        HostBuffer found = new HostBuffer(Integer.BYTES * (long) WARM_CHUNK_ROWS);
        HostBuffer kept = new HostBuffer(Integer.BYTES * (long) WARM_CHUNK_ROWS)) {
      frequencies.band(
          skipped,
          slots,
          WARM_CHUNK_ROWS,
          (begin, end, wanted, count) -> {
            // There is an empty slot for every row, so each one is kept.
            policy.access(chunk.view(wanted, true, count), found.address(), kept.address());
            for (int i = 0; i < features.size(); i++) {
              reader.read(features.get(i), wanted, kept.address(), count, rows.get(i).address());
            }
          });
    }
  }

  @Override
  public void close() {
    scope.close();
  }
}
