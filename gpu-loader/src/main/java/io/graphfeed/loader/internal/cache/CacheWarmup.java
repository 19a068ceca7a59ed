package io.graphfeed.loader.internal.cache;

import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Fills shared caches once, before their first lookup, for the first loader that is built. */
public final class CacheWarmup {
  private final CacheWriteSequencer turns;
  private final Consumer<RowCensus> fill;
  private boolean done;

  /** A fill that fails also fails the caches' turns, as it leaves slots without their rows. */
  public CacheWarmup(CacheWriteSequencer turns, Consumer<RowCensus> fill) {
    this.turns = turns;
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
        turns.fail(e);
      }
      throw e;
    }
  }
}
