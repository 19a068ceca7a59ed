package io.graphfeed.loader.internal.backend;

import io.graphfeed.dataset.GraphFeedException;
import java.util.ArrayDeque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The threads that sample and fetch whole batches. It is a monitor because executors and their
 * locks allocate for every task.
 */
public final class WorkerPool<J extends WorkerSlot<J>> {
  /** One thread's steps and scratch memory. */
  public interface Worker<J> extends AutoCloseable {
    void sample(J job);

    /** The part of a fetch that runs for one job at a time, in the order of the fetches. */
    void plan(J job);

    /** The rest of that fetch. Other loaders may depend on it, so it always follows the plan. */
    void finish(J job);

    @Override
    void close();
  }

  private final ArrayDeque<J> toSample = new ArrayDeque<>();
  private final ArrayDeque<J> toFetch = new ArrayDeque<>();
  private final Thread[] threads;
  private final Runnable diagnosis;
  private boolean planning;
  private @Nullable Throwable failure;
  private boolean stopped;

  /** After a failure, {@code diagnosis} may throw a better explanation. */
  public WorkerPool(int count, Supplier<Worker<J>> factory, Runnable diagnosis) {
    this.diagnosis = diagnosis;
    this.threads = new Thread[count];
    for (int i = 0; i < count; i++) {
      threads[i] = new Thread(() -> work(factory), "graphfeed-worker-" + i);
      threads[i].setDaemon(true);
      // The JVM reports a fault in a mapped file late, at any point in the thread.
      threads[i].setUncaughtExceptionHandler((thread, error) -> fail(error));
      threads[i].start();
    }
  }

  private void work(Supplier<Worker<J>> factory) {
    try (Worker<J> worker = factory.get()) {
      for (J job = next(); job != null; job = next()) {
        if (job.sampling) {
          worker.sample(job);
          sampled(job);
        } else {
          worker.plan(job);
          planned();
          worker.finish(job);
          fetched(job);
        }
      }
    } catch (InterruptedException e) {
      fail(e);
    }
  }

  // Fetches come first, as the consumer needs them sooner.
  private synchronized @Nullable J next() throws InterruptedException {
    while (!stopped) {
      if (!planning && !toFetch.isEmpty() && isReady(toFetch.element())) {
        planning = true;
        return toFetch.remove();
      }
      if (!toSample.isEmpty()) {
        return toSample.remove();
      }
      wait();
    }
    return null;
  }

  private boolean isReady(J job) {
    for (int i = 0; i < job.upcoming.size(); i++) {
      if (job.upcoming.get(i).sampling) {
        return false;
      }
    }
    return !job.sampling;
  }

  private synchronized void sampled(J job) {
    job.sampling = false;
    notifyAll();
  }

  private synchronized void planned() {
    planning = false;
    notifyAll();
  }

  private synchronized void fetched(J job) {
    job.fetching = false;
    notifyAll();
  }

  private synchronized void fail(Throwable error) {
    if (failure == null) {
      failure = error;
    }
    stopped = true;
    notifyAll();
  }

  public synchronized void sample(J job) {
    job.sampling = true;
    toSample.add(job);
    notifyAll();
  }

  public synchronized void fetch(J job) {
    job.fetching = true;
    toFetch.add(job);
    notifyAll();
  }

  public synchronized void await(J job) throws InterruptedException {
    while ((job.sampling || job.fetching) && failure == null) {
      wait();
    }
    if ((job.sampling || job.fetching) && failure != null) {
      diagnosis.run();
      throw failure instanceof GraphFeedException known
          ? known
          : new GraphFeedException("a loader thread failed: " + failure, failure);
    }
  }

  /** Drops the job's steps that have not begun, and waits for the others. */
  public synchronized void cancel(J job) {
    job.fetching &= !toFetch.remove(job);
    job.sampling &= !toSample.remove(job);
    notifyAll();
    uninterruptibly(() -> await(job));
  }

  /** Returns once no worker touches a slot any more. */
  public void stop() {
    synchronized (this) {
      stopped = true;
      notifyAll();
    }
    for (Thread thread : threads) {
      uninterruptibly(thread::join);
    }
  }

  private interface Wait {
    void run() throws InterruptedException;
  }

  // These waits last one batch at most, and memory must not be reused or freed before they end.
  private static void uninterruptibly(Wait wait) {
    try {
      wait.run();
    } catch (InterruptedException e) {
      try {
        uninterruptibly(wait);
      } finally {
        Thread.currentThread().interrupt();
      }
    }
  }
}
