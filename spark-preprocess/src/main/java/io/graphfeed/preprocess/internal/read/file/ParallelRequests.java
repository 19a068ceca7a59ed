package io.graphfeed.preprocess.internal.read.file;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Iterator;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Runs the driver's file requests in parallel, since each is a round trip to an object store. */
public final class ParallelRequests {
  private static final int THREADS = 16;

  private ParallelRequests() {}

  /** Passes the answers to {@code take} in order, on this thread, and holds only a few at once. */
  public static <T, R> void ask(
      Collection<T> inputs, Function<T, R> request, BiConsumer<T, R> take) {
    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    try {
      Queue<CompletableFuture<R>> answers = new ArrayDeque<>();
      Iterator<T> unasked = inputs.iterator();
      for (T input : inputs) {
        while (unasked.hasNext() && answers.size() < 2 * THREADS) {
          T next = unasked.next();
          answers.add(CompletableFuture.supplyAsync(() -> request.apply(next), pool));
        }
        take.accept(input, answers.remove().join());
      }
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException own ? own : e;
    } finally {
      pool.shutdownNow();
    }
  }
}
