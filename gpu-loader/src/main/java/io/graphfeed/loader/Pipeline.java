package io.graphfeed.loader;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.loader.internal.backend.Backend;
import io.graphfeed.loader.internal.batch.ArrayCopy;
import io.graphfeed.loader.internal.batch.BatchSlot;
import io.graphfeed.loader.internal.epoch.BatchSource;
import io.graphfeed.loader.internal.epoch.StatsMeter;
import io.graphfeed.loader.internal.ids.OriginalIds;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The prefetch queue, and the owner of every slot that is free, in flight or lent as a batch. The
 * consumer's own thread drives it: taking a batch starts the next one.
 */
final class Pipeline implements AutoCloseable {
  final NamedTensors names;
  final OriginalIds ids;

  private final Backend backend;
  private final BatchRecipe recipe;
  private final int retainLimit;
  private final ArrayDeque<BatchSlot> free = new ArrayDeque<>();
  // In order of batch: those whose fetch is queued, and then those that are only being sampled.
  private final ArrayDeque<BatchSlot> fetching = new ArrayDeque<>();
  private final List<BatchSlot> sampling = new ArrayList<>();
  private final StatsMeter stats = new StatsMeter();
  private final List<Minibatch> retained = new ArrayList<>();
  private Consumer<Minibatch> watchers = batch -> {};
  private @Nullable Function<Minibatch, List<List<ArrayCopy>>> outputs;
  private @Nullable Minibatch current;
  private @Nullable Pass pass;
  private boolean closed;

  Pipeline(Backend backend, BatchRecipe recipe, OriginalIds ids, long epochSize, int retainLimit) {
    this.backend = backend;
    this.recipe = recipe;
    this.names = new NamedTensors(recipe.plan);
    this.ids = ids;
    this.retainLimit = retainLimit;
    // Made now, so that a lack of memory shows when the loader is built.
    while (free.size() < Math.min(depth(), epochSize)) {
      free.add(backend.newSlot());
    }
  }

  /** The most batches that it works on at once. */
  int depth() {
    return backend.depths().prefetch() + 1 + backend.depths().sampled();
  }

  /** The slots, before the first epoch. */
  Collection<BatchSlot> idleSlots() {
    return free;
  }

  LoaderStats stats() {
    return stats.snapshot();
  }

  synchronized void watch(Consumer<Minibatch> watcher) {
    watchers = watchers.andThen(watcher);
  }

  synchronized void convertAhead(Function<Minibatch, List<List<ArrayCopy>>> wanted) {
    outputs = wanted;
  }

  private final class Pass implements Iterator<Minibatch> {
    private final BatchSource source;
    private long untaken;

    Pass(BatchSource source) {
      this.source = source;
    }

    @Override
    public boolean hasNext() {
      return untaken > 0 || source.hasNext();
    }

    @Override
    public Minibatch next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      return take(this);
    }
  }

  synchronized Iterator<Minibatch> start(BatchSource source) {
    checkOpen();
    pass = null;
    fetching.addAll(sampling);
    sampling.clear();
    while (!fetching.isEmpty()) {
      fetching.element().cancel();
      free.push(fetching.remove());
    }
    Pass started = new Pass(source);
    fill(started, backend.depths().prefetch());
    pass = started;
    return started;
  }

  private synchronized Minibatch take(Pass from) {
    checkOpen();
    if (from != pass) {
      throw new IllegalStateException("this iterator has failed, or a newer one has replaced it");
    }
    if (current != null) {
      release(current, Minibatch.DEFAULT_STREAM);
    }
    // Left unset if anything below throws, so that a caught error cannot skip a batch.
    pass = null;
    fill(from, backend.depths().prefetch() + 1);
    long asked = System.nanoTime();
    fetching.element().awaitOrThrow();
    stats.add(fetching.element().counters(), asked, System.nanoTime());
    Minibatch batch = new Minibatch(this, backend, recipe, fetching.remove());
    current = batch;
    watchers.accept(batch);
    pass = from;
    from.untaken--;
    return batch;
  }

  private void fill(Pass pass, int depth) {
    Backend.Depths depths = backend.depths();
    while (true) {
      boolean more = pass.source.hasNext();
      if (fetching.size() < depth && sampling.size() > (more ? depths.lookahead() : 0)) {
        BatchSlot slot = sampling.remove(0);
        fetching.add(slot);
        Function<Minibatch, List<List<ArrayCopy>>> wanted = outputs;
        if (wanted != null) {
          slot.convertInFetch(() -> wanted.apply(new Minibatch(this, backend, recipe, slot)));
        }
        slot.fetch(sampling, Math.min(depths.lookahead(), sampling.size()));
      } else if (more && fetching.size() + sampling.size() < depth + depths.sampled()) {
        BatchSlot slot = free.isEmpty() ? backend.newSlot() : free.pop();
        pass.source.describeNext(slot.keys());
        pass.untaken++;
        sampling.add(slot);
        slot.start();
      } else {
        return;
      }
    }
  }

  synchronized void retain(Minibatch batch) {
    batch.checkValid();
    if (batch == current) {
      if (retained.size() >= retainLimit) {
        throw new GraphFeedException(
            "%d batches are retained, which is the limit; release some or raise retainLimit"
                .formatted(retainLimit));
      }
      retained.add(batch);
      current = null;
    }
  }

  synchronized void release(Minibatch batch, long stream) {
    if (batch == current) {
      current = null;
    } else if (!retained.remove(batch)) {
      return;
    }
    BatchSlot slot = batch.invalidate();
    slot.releaseAfter(stream);
    free.push(slot);
  }

  synchronized void checkOpen() {
    if (closed) {
      throw new IllegalStateException("the loader is closed");
    }
  }

  /** Invalidates the lent batches. The back end frees the slots. */
  @Override
  public synchronized void close() {
    closed = true;
    retained.forEach(Minibatch::invalidate);
    retained.clear();
    if (current != null) {
      current.invalidate();
      current = null;
    }
  }
}
