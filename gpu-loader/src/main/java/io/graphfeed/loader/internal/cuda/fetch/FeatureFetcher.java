package io.graphfeed.loader.internal.cuda.fetch;

import static io.graphfeed.loader.internal.cuda.driver.Driver.check;
import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.batch.BatchCounters;
import io.graphfeed.loader.internal.cuda.driver.CudaGraph;
import io.graphfeed.loader.internal.cuda.driver.CudaStreams;
import io.graphfeed.loader.internal.cuda.sample.BatchCapacity;
import java.util.function.IntToLongFunction;
import jcuda.driver.CUevent;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;

/**
 * Fetches one batch's features at a time into GPU memory, and holds them until they are released.
 */
public final class FeatureFetcher {
  private final FetchContext context;
  private final FetchQueue queue;
  private final FetchRequest request;
  private final CUevent began;
  private final CUevent lookedUp;
  private final CUevent done;
  private final FeatureBuffers buffers;
  private final Scope graphsOwner;
  private final long[] capacities;
  private final float[] milliseconds = new float[1];
  private @Nullable FetchGraphs graphs;
  private long turn;

  public FeatureFetcher(FetchContext context, Scope owner) {
    this.context = context;
    this.queue = context.queue();
    request = new FetchRequest(context.gpu(), owner, context.placement(), queue.poolIndex);
    capacities = new long[context.placement().groups().size()];
    began = CudaStreams.timedEvent(context.gpu(), owner);
    lookedUp = CudaStreams.event(context.gpu(), owner);
    done = CudaStreams.timedEvent(context.gpu(), owner);
    buffers = new FeatureBuffers(context, owner);
    graphsOwner = owner.own(new Scope());
  }

  /** Makes room for this many rows of each of the recipe's groups. */
  public void reserve(IntToLongFunction rows) {
    boolean grown = false;
    for (int group = 0; group < capacities.length; group++) {
      int inRecipe = context.placement().groups().get(group).inRecipe();
      if (capacities[group] < rows.applyAsLong(inRecipe)) {
        capacities[group] = roomFor(inRecipe, rows.applyAsLong(inRecipe));
        grown = true;
      }
    }
    if (graphs == null || grown) {
      graphs = null;
      buffers.discard();
      context.retire().accept(graphsOwner);
      graphs = new FetchGraphs(context, graphsOwner, request, capacities);
    }
    buffers.reserve(capacities);
  }

  // The counts of a batch that kernels sample have spare room already, and the CPU's are exact.
  private long roomFor(int group, long rows) {
    return context.placement().graphOn() == Placement.CPU
        ? Math.max(rows, Math.min(context.recipe().mostRows(group), BatchCapacity.withSpare(rows)))
        : rows;
  }

  /** Call it only while the fetcher is idle; see {@link CudaGraph#record}. */
  public void record() {
    if (graphs != null) {
      graphs.record();
    }
  }

  /** Queues the whole fetch or, where the host serves the misses, its lookup. */
  public void planAsync(FetchableBatch batch, IntToLongFunction rows) {
    reserve(rows);
    FetchGraphs current = requireNonNull(graphs);
    CUstream first = current.lookup == null ? queue.rowStream : queue.lookupStream;
    synchronized (queue) {
      batch.precede(first);
      for (int i = 0; i < batch.upcoming().size(); i++) {
        batch.upcoming().get(i).precede(first);
      }
      try {
        turn = queue.deliveries.take();
        queue.window.advance(batch.rows(), batch.upcomingRows());
        request.write(batch, queue.window, current.lookups, buffers.addresses);
        CudaStreams.record(began, first);
        if (current.lookup != null) {
          current.lookup.launchAsync(first);
          CudaStreams.record(lookedUp, first);
        }
        if (current.host == null) {
          deliverAsync(current);
        }
      } catch (RuntimeException | Error e) {
        queue.fail(e);
        throw e;
      }
    }
  }

  /** Call it in this fetch's turn. */
  private void deliverAsync(FetchGraphs current) {
    if (current.lookup != null) {
      CudaStreams.follow(queue.rowStream, lookedUp);
    }
    CudaStreams.follow(queue.rowStream, buffers.free);
    current.delivery.launchAsync(queue.rowStream);
    CudaStreams.record(done, queue.rowStream);

    queue.deliveries.pass();
  }

  /**
   * Serves the misses if the host must, on one of its threads, and queues the rest of the fetch.
   */
  public void serve(FetchableBatch batch, HostMissService.Sources sources) {
    FetchGraphs current = requireNonNull(graphs);
    HostMissService host = current.host;
    if (host == null) {
      return;
    }
    try {
      CudaStreams.await(lookedUp);
      queue.ramLookups.await(turn);
      host.begin(batch);
      queue.ramLookups.pass();
      host.plan(request, batch, sources);
      host.stage(sources, batch.counters());
      queue.deliveries.await(turn);
      deliverAsync(current);
    } catch (RuntimeException | Error e) {
      queue.fail(e);
      throw e;
    }
  }

  public void await() {
    CudaStreams.await(done);
  }

  /** Adds the counts of a fetch that has been awaited. */
  public void count(BatchCounters counters) {
    for (int group = 0; group < context.placement().caches().groupCount(); group++) {
      counters.gpuLookups += request.rows(group);
      counters.gpuMisses += request.misses(group);
      counters.peerHits += request.peerHits(group);
    }
    check(JCudaDriver.cuEventElapsedTime(milliseconds, began, done), "cuEventElapsedTime");
    counters.fetchNanos = (long) (milliseconds[0] * 1e6);
  }

  public void releaseAfter(CUstream consumer) {
    buffers.releaseAfter(consumer);
  }

  public long feature(int index) {
    return buffers.addresses[index];
  }
}
