package io.graphfeed.loader.internal.cuda;

import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.disk.DiskReader;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.cache.Moves;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.host.OpenFiles;
import io.graphfeed.loader.internal.host.RowGather;
import io.graphfeed.loader.internal.place.Layout;
import java.util.List;

/** Reads the features behind the GPU cache on the host, wherever they are, to warm that cache. */
final class WarmSource implements GpuRowCache.Source, AutoCloseable {
  interface Factory {
    WarmSource open();
  }

  private final List<Layout.Placed> features;
  private final ResidentArrays resident;
  private final OpenFiles files;
  private final DiskReader reader = new DiskReader();
  private final Moves moves = new Moves();
  private final RowGather gather = new RowGather();

  WarmSource(Layout layout, ResidentArrays resident, OpenFiles files) {
    this.features = layout.featuresOffGpu();
    this.resident = resident;
    this.files = files;
  }

  @Override
  public void read(int feature, long rows, int count, long target) {
    StoredArray array = features.get(feature).array();
    Placement on = features.get(feature).on();
    if (on == Placement.DISK) {
      moves.of(new RowList(this).view(rows, true, count));
      reader.read(files.onDisk(array), moves.from(), moves.to(), count, target);
    } else if (on == Placement.PINNED) {
      gather.copy(resident.of(array).hostAddress(), array.rowBytes(), rows, true, count, target);
    } else {
      files.checkUnchanged();
      gather.copy(files.mapped(array).address(), array.rowBytes(), rows, true, count, target);
      files.checkUnchanged();
    }
  }

  @Override
  public void close() {
    reader.close();
    moves.close();
  }
}
