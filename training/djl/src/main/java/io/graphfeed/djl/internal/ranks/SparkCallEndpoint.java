package io.graphfeed.djl.internal.ranks;

import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.rpc.RpcCallContext;
import org.apache.spark.rpc.RpcEndpoint;
import org.apache.spark.rpc.RpcEndpointRef;
import org.apache.spark.rpc.RpcEnv;
import org.apache.spark.util.RpcUtils;
import org.jspecify.annotations.Nullable;
import scala.PartialFunction;
import scala.concurrent.Await;
import scala.concurrent.duration.Duration;
import scala.reflect.ClassTag$;
import scala.runtime.AbstractPartialFunction;
import scala.runtime.BoxedUnit;

/**
 * Carries the driver's calls to the ranks, and their results back, over Spark's RPC.
 *
 * <p>A rank sends its last result and waits for the reply, which is the next call. So a rank that
 * Spark starts again gets the call that its predecessor left unanswered. {@code allGather} is no
 * alternative: it sleeps for a second each time.
 */
final class SparkCallEndpoint implements RpcEndpoint {
  private static final Duration KILL_CHECK_INTERVAL = Duration.create(200, TimeUnit.MILLISECONDS);
  private static final long NO_CALL = 0;

  /** A rank's request for the next call. It has several if a killed task's is still open. */
  private record OpenRequest(int rank, RpcCallContext context) {}

  private final String name = "graphfeed-train-" + UUID.randomUUID();
  private final RpcEnv rpc;
  private final int ranks;
  private final List<OpenRequest> open = new ArrayList<>();
  private long callNumber = NO_CALL;
  private byte[] call = {};
  private List<CompletableFuture<byte[]>> results = List.of();
  private boolean dismissed;
  private @Nullable Throwable failure;

  private SparkCallEndpoint(RpcEnv rpc, int ranks) {
    this.rpc = rpc;
    this.ranks = ranks;
  }

  static SparkCallEndpoint register(RpcEnv rpc, int ranks) {
    SparkCallEndpoint endpoint = new SparkCallEndpoint(rpc, ranks);
    rpc.setupEndpoint(endpoint.name, endpoint);
    return endpoint;
  }

  /** In a rank's task: answers the calls of the named endpoint until it dismisses the ranks. */
  static void serveCalls(String name, int rank, UnaryOperator<byte[]> answer) throws Exception {
    RpcEndpointRef driver =
        RpcUtils.makeDriverRef(name, SparkEnv.get().conf(), SparkEnv.get().rpcEnv());
    List<?> next = ask(driver, List.of(rank, NO_CALL, new byte[0]));
    while (!next.isEmpty()) {
      next = ask(driver, List.of(rank, next.get(0), answer.apply((byte[]) next.get(1))));
    }
  }

  /** Sends (rank, call number, result). Returns (call number, call), or nothing at the end. */
  private static List<?> ask(RpcEndpointRef driver, List<?> message) throws Exception {
    var reply = driver.ask(message, RpcUtils.INFINITE_TIMEOUT(), ClassTag$.MODULE$.Object());
    while (true) {
      // Spark kills a task by setting a flag, which does not end a wait.
      TaskContext.get().killTaskIfInterrupted();
      try {
        return (List<?>) Await.result(reply, KILL_CHECK_INTERVAL);
      } catch (TimeoutException notYet) {
        // The driver or another rank is still working.
      }
    }
  }

  String name() {
    return name;
  }

  /** Gives every rank this call, and returns a future for each rank's result. */
  synchronized List<CompletableFuture<byte[]>> post(byte[] next) {
    callNumber++;
    call = next;
    results = Stream.generate(CompletableFuture<byte[]>::new).limit(ranks).toList();
    if (failure != null) {
      fail(failure);
    }
    open.removeIf(this::reply);
    return results;
  }

  /** Ends the wait for results, now and in later calls, because the ranks are gone for good. */
  synchronized void fail(Throwable cause) {
    failure = cause;
    results.forEach(result -> result.completeExceptionally(cause));
  }

  /** Tells each rank that the run is over, when it next asks for a call. */
  synchronized void dismissRanks() {
    dismissed = true;
    open.removeIf(this::reply);
  }

  private synchronized void accept(List<?> message, RpcCallContext context) {
    int rank = (Integer) message.get(0);
    if (callNumber != NO_CALL && (Long) message.get(1) == callNumber) {
      results.get(rank).complete((byte[]) message.get(2));
    }
    open.add(new OpenRequest(rank, context));
    open.removeIf(this::reply);
  }

  /** False if there is nothing to tell this rank yet. */
  private boolean reply(OpenRequest request) {
    boolean due = dismissed || (callNumber != NO_CALL && !results.get(request.rank).isDone());
    if (due) {
      request.context.reply(dismissed ? List.of() : List.of(callNumber, call));
    }
    return due;
  }

  @Override
  public RpcEnv rpcEnv() {
    return rpc;
  }

  @Override
  public PartialFunction<Object, BoxedUnit> receiveAndReply(RpcCallContext context) {
    return new AbstractPartialFunction<>() {
      @Override
      public boolean isDefinedAt(Object message) {
        return true;
      }

      @Override
      public BoxedUnit apply(Object message) {
        accept((List<?>) message, context);
        return BoxedUnit.UNIT;
      }
    };
  }
}
