package io.graphfeed.loader.internal.cuda;

import static io.graphfeed.loader.internal.cuda.Driver.check;
import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.internal.Scope;
import io.graphfeed.loader.internal.BatchCounters;
import io.graphfeed.loader.internal.cache.Moves;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.host.DiskFetch;
import io.graphfeed.loader.internal.host.RowGather;
import java.util.ArrayList;
import java.util.List;
import jcuda.driver.CUevent;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;

/** Fetches the features of one batch at a time, and holds them until they are released. */
final class Fetcher {
  private final CudaBackend backend;
  private final FetchLane lane;
  private final FetchRequest request;
  private final CUevent began;
  private final CUevent asked;
  private final CUevent done;
  private final CUevent released;
  private final Scope graphsOwner;
  private final List<RowList> upcoming = new ArrayList<>();
  private final float[] milliseconds = new float[1];
  private @Nullable FetchGraphs graphs;
  private long turn;

  Fetcher(CudaBackend backend, Scope owner) {
    this.backend = backend;
    this.lane = backend.lane;
    request = new FetchRequest(backend.gpu, owner);
    began = Queues.timedEvent(backend.gpu, owner);
    asked = Queues.event(backend.gpu, owner);
    done = Queues.timedEvent(backend.gpu, owner);
    released = Queues.event(backend.gpu, owner);
    graphsOwner = owner.own(new Scope());
  }

  /** Makes room for this many nodes. */
  FetchGraphs reserve(long nodes) {
    if (graphs == null || graphs.capacity < nodes) {
      Queues.await(released);
      graphs = null;
      graphsOwner.close();
      graphs = new FetchGraphs(backend, graphsOwner, request, backend.roomFor(nodes));
    }
    return graphs;
  }

  /** While it is idle; see {@link Replay#record}. */
  void record() {
    if (graphs != null) {
      graphs.first.record();
      if (graphs.served != null) {
        graphs.served.delivery().record();
      }
    }
  }

  /** Queues the whole fetch or, where the host serves the misses, its lookup. */
  void planAsync(CudaSlot slot) {
    FetchGraphs current = reserve(slot.sample.nodeCapacity());
    upcoming.clear();
    for (int i = 0; i < slot.upcoming.size(); i++) {
      upcoming.add(slot.upcoming.get(i).rows);
    }
    synchronized (lane) {
      slot.precede(lane.stream);
      for (int i = 0; i < slot.upcoming.size(); i++) {
        slot.upcoming.get(i).precede(lane.stream);
      }
      if (current.served == null) {
        Queues.follow(lane.stream, released);
      }
      Queues.record(began, lane.stream);
      try {
        turn = lane.deliveries.take();
        lane.window.advance(slot.rows, upcoming);
        request.write(slot, slot.upcoming, lane.window);
        current.first.launchAsync(lane.stream);
        Queues.record(current.served == null ? done : asked, lane.stream);
        if (current.served == null) {
          lane.deliveries.pass();
        }
      } catch (RuntimeException | Error e) {
        lane.fail(e);
        throw e;
      }
    }
  }

  /**
   * Serves the misses if the host must, on one of its threads, and queues the rest of the fetch.
   */
  void serve(CudaSlot slot, Moves fromDisk, DiskFetch disk, RowGather gather) {
    FetchGraphs.Served served = requireNonNull(graphs).served;
    if (served == null) {
      return;
    }
    try {
      Queues.await(asked);
      lane.ramLookups.await(turn);
      slot.sample.showNodes(slot.rows);
      for (int i = 0; i < slot.upcoming.size(); i++) {
        slot.upcoming.get(i).sample.showNodes(upcoming.get(i));
      }
      served.host().lookUp(request.misses(), slot.rows, upcoming, fromDisk);
      lane.ramLookups.pass();
      served.host().stage(fromDisk, disk, gather, slot.counters());
      lane.deliveries.await(turn);
      Queues.follow(lane.stream, released);
      served.delivery().launchAsync(lane.stream);
      Queues.record(done, lane.stream);
      lane.deliveries.pass();
    } catch (RuntimeException | Error e) {
      lane.fail(e);
      throw e;
    }
  }

  void await() {
    Queues.await(done);
  }

  /** Of a fetch that has been awaited. */
  void count(int nodes, BatchCounters counters) {
    if (backend.fetchesAcrossTheBus) {
      counters.gpuLookups = nodes;
      counters.gpuMisses = request.misses();
    }
    check(JCudaDriver.cuEventElapsedTime(milliseconds, began, done), "cuEventElapsedTime");
    counters.fetchNanos = (long) (milliseconds[0] * 1e6);
  }

  void releaseAfter(CUstream consumer) {
    Queues.record(released, consumer);
  }

  long feature(int index) {
    return requireNonNull(graphs).features.get(index).address();
  }
}
