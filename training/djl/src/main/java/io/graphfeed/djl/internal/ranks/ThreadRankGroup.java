package io.graphfeed.djl.internal.ranks;

import io.graphfeed.dataset.internal.concurrent.Futures;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.LoaderBuilder;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Ranks in this process, with a thread each. */
public final class ThreadRankGroup<W extends AutoCloseable> implements RankGroup<W> {
  private record Member<W>(ExecutorService thread, W worker) {}

  private final Scope scope = new Scope();
  private final List<Member<W>> ranks = new ArrayList<>();

  public ThreadRankGroup(List<LoaderBuilder> optionsByRank, WorkerFactory<W> workers) {
    for (LoaderBuilder options : optionsByRank) {
      ranks.add(scope.orClose(() -> start(options, workers)));
    }
  }

  private Member<W> start(LoaderBuilder options, WorkerFactory<W> workers) {
    ExecutorService thread = Executors.newSingleThreadExecutor();
    scope.onClose(thread::shutdown);
    RankContext context =
        new RankContext(options, scope.own(options.build()), LoaderBuilder::build, null);
    Scope onThread = new Scope();
    // The worker closes after its last call has ended, even if this thread is interrupted.
    scope.onClose(() -> CompletableFuture.runAsync(onThread::close, thread).join());
    return new Member<>(thread, await(thread.submit(() -> onThread.own(workers.create(context)))));
  }

  @Override
  public <R extends Serializable> List<R> callAll(Call<W, R> call) {
    List<Future<R>> results =
        ranks.stream().map(rank -> rank.thread.submit(() -> call.on(rank.worker))).toList();
    return results.stream().map(ThreadRankGroup::await).toList();
  }

  private static <T> T await(Future<T> result) {
    return Futures.resultOf("training", result::get);
  }

  @Override
  public void close() {
    scope.close();
  }
}
