package io.graphfeed.loader.internal.cpu;

import io.graphfeed.loader.internal.BatchRecipe;
import io.graphfeed.loader.internal.host.OpenFiles;

/** Samples batches from mapped files, on one thread. */
public final class HostSampler implements AutoCloseable {
  private final OpenFiles files;
  private final BatchMaker maker;

  public HostSampler(BatchRecipe recipe, OpenFiles files) {
    this.files = files;
    this.maker = new BatchMaker(recipe, new MappedSources(recipe, files));
  }

  public void fill(HostBatch batch) {
    files.checkUnchanged();
    maker.fill(batch);
    files.checkUnchanged();
  }

  @Override
  public void close() {
    maker.close();
  }
}
