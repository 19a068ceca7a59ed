package io.graphfeed.loader.internal.cuda.cache;

import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.disk.DiskReader;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.cache.RowCopyList;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.features.OpenFiles;
import io.graphfeed.loader.internal.features.RowGather;
import io.graphfeed.loader.internal.placement.FeatureCaches;

/** Reads rows of the features behind a GPU cache into host memory, wherever they are. */
public final class SourceReader implements AutoCloseable {
  private final ResidentArrays resident;
  private final OpenFiles files;
  private final Scope scope = new Scope();
  private final DiskReader reader = scope.own(new DiskReader());
  private final RowCopyList moves = scope.own(new RowCopyList());
  private final RowGather gather = new RowGather();

  public SourceReader(ResidentArrays resident, OpenFiles files) {
    this.resident = resident;
    this.files = files;
  }

  /** The rows are int64, and become consecutive. */
  void read(FeatureCaches.Source source, RowList rows, long target) {
    StoredArray array = source.array();
    if (source.on() == Placement.DISK) {
      moves.of(rows);
      reader.read(files.onDisk(array), moves.from(), moves.to(), rows.count(), target);
    } else if (source.on() == Placement.PINNED) {
      long pinned = resident.of(array).hostAddress();
      gather.copy(pinned, array.rowBytes(), rows.address(), true, rows.count(), target);
    } else {
      files.gather(array, rows, gather, target);
    }
  }

  @Override
  public void close() {
    scope.close();
  }
}
