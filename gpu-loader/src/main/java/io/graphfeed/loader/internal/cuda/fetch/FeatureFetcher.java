package io.graphfeed.loader.internal.cuda.fetch;

import static io.graphfeed.loader.internal.cuda.driver.Driver.check;
import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.batch.BatchCounters;
import io.graphfeed.loader.internal.cuda.CudaBackend;
import io.graphfeed.loader.internal.cuda.CudaSlot;
import io.graphfeed.loader.internal.cuda.driver.CudaGraph;
import io.graphfeed.loader.internal.cuda.driver.CudaStreams;
import io.graphfeed.loader.internal.features.DiskRowSource;
import io.graphfeed.loader.internal.features.RowGather;
import java.util.function.IntToLongFunction;
import jcuda.driver.CUevent;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;

/** Fetches the features of one batch at a time, and holds them until they are released. */
public final class FeatureFetcher {
  private final CudaBackend backend;
  private final FetchQueue lane;
  private final FetchRequest request;
  private final CUevent began;
  private final CUevent asked;
  private final CUevent done;
  private final FeatureBuffers buffers;
  private final Scope graphsOwner;
  private final long[] capacities;
  private final float[] milliseconds = new float[1];
  private @Nullable FetchGraphs graphs;
  private long turn;

  public FeatureFetcher(CudaBackend backend, Scope owner) {
    this.backend = backend;
    this.lane = backend.lane;
    request = new FetchRequest(backend.gpu, owner, backend.layout(), lane.place);
    capacities = new long[backend.layout().groups().size()];
    began = CudaStreams.timedEvent(backend.gpu, owner);
    asked = CudaStreams.event(backend.gpu, owner);
    done = CudaStreams.timedEvent(backend.gpu, owner);
    buffers = new FeatureBuffers(backend, owner);
    graphsOwner = owner.own(new Scope());
  }

  /** Makes room for this many rows of each of the recipe's groups. */
  public FetchGraphs reserve(IntToLongFunction rows) {
    boolean grown = false;
    for (int group = 0; group < capacities.length; group++) {
      int inRecipe = backend.layout().groups().get(group).inRecipe();
      if (capacities[group] < rows.applyAsLong(inRecipe)) {
        capacities[group] = backend.roomFor(inRecipe, rows.applyAsLong(inRecipe));
        grown = true;
      }
    }
    if (graphs == null || grown) {
      graphs = null;
      buffers.discard();
      backend.retire(graphsOwner);
      graphs = new FetchGraphs(backend, graphsOwner, request, capacities);
    }
    buffers.reserve(capacities);
    return graphs;
  }

  /** While it is idle; see {@link CudaGraph#record}. */
  public void record() {
    if (graphs != null) {
      graphs.record();
    }
  }

  /** Queues the whole fetch or, where the host serves the misses, its lookup. */
  public void planAsync(CudaSlot slot) {
    FetchGraphs current = reserve(slot.rowCapacities);
    CUstream first = current.lookup == null ? lane.rowStream : lane.lookupStream;
    synchronized (lane) {
      slot.precede(first);
      for (int i = 0; i < slot.upcoming.size(); i++) {
        slot.upcoming.get(i).precede(first);
      }
      try {
        turn = lane.deliveries.take();
        lane.window.advance(slot.rows, slot.upcomingRows);
        request.write(slot, lane.window, current.lookups, buffers.addresses);
        CudaStreams.record(began, first);
        if (current.lookup != null) {
          current.lookup.launchAsync(first);
          CudaStreams.record(asked, first);
        }
        if (current.host == null) {
          deliverAsync(current);
        }
      } catch (RuntimeException | Error e) {
        lane.fail(e);
        throw e;
      }
    }
  }

  /** In this fetch's turn. */
  private void deliverAsync(FetchGraphs current) {
    if (current.lookup != null) {
      CudaStreams.follow(lane.rowStream, asked);
    }
    CudaStreams.follow(lane.rowStream, buffers.free);
    current.delivery.launchAsync(lane.rowStream);
    CudaStreams.record(done, lane.rowStream);
    lane.deliveries.pass();
  }

  /**
   * Serves the misses if the host must, on one of its threads, and queues the rest of the fetch.
   */
  public void serve(CudaSlot slot, DiskRowSource disk, RowGather gather) {
    FetchGraphs current = requireNonNull(graphs);
    HostMissService host = current.host;
    if (host == null) {
      return;
    }
    try {
      CudaStreams.await(asked);
      lane.ramLookups.await(turn);
      host.lookUp(request, slot, disk);
      lane.ramLookups.pass();
      host.stage(disk, gather, slot.counters());
      lane.deliveries.await(turn);
      deliverAsync(current);
    } catch (RuntimeException | Error e) {
      lane.fail(e);
      throw e;
    }
  }

  public void await() {
    CudaStreams.await(done);
  }

  /** Of a fetch that has been awaited. */
  public void count(BatchCounters counters) {
    for (int group = 0; group < backend.layout().caches().groupCount(); group++) {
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
