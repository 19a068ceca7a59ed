package io.graphfeed.loader.internal.cache;

import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Fills shared caches with their most frequent rows, once, when their first loader is built. */
public final class CacheWarmup {
  private final Consumer<Throwable> onFailure;
  private final Consumer<RowCensus> fill;
  private boolean done;

  /** A fill that fails also fails all later fetches, as it leaves slots without their rows. */
  public CacheWarmup(Consumer<Throwable> onFailure, Consumer<RowCensus> fill) {
    this.onFailure = onFailure;
    this.fill = fill;
  }

  /** Other loaders wait here meanwhile. With no census, the caches start empty. */
  public synchronized void runOnce(Supplier<@Nullable RowCensus> presample) {
    if (done) {
      return;
    }
    try (RowCensus census = presample.get()) {
      done = true;
      if (census != null) {
        fill.accept(census);
      }
    } catch (RuntimeException | Error e) {
      if (done) {
        onFailure.accept(e);
      }
      throw e;
    }
  }
}
