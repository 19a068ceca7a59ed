package io.graphfeed.preprocess.internal;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/** A Spark shuffle of blocks, each addressed to a numbered part. */
public final class Exchange {
  private Exchange() {}

  /** Turns all blocks for a part, which come in any order, into one result. */
  public interface Receiver<B, R> extends Serializable {
    R receive(int part, List<B> blocks);
  }

  /** One partition per part, each with one result, also where no block was sent. */
  public static <B, R> JavaRDD<R> deliver(
      JavaRDD<Tuple2<Integer, B>> sent, int parts, Receiver<B, R> receiver) {
    return sent.mapToPair(pair -> new Tuple2<>(pair._1(), new Boxed<>(pair._2())))
        .partitionBy(new HashPartitioner(parts))
        .mapPartitionsWithIndex(
            (part, pairs) -> {
              List<B> blocks = new ArrayList<>();
              pairs.forEachRemaining(pair -> blocks.add(pair._2().value()));
              return List.of(receiver.receive(part, blocks)).iterator();
            },
            false);
  }

  /** Joins neighbouring items until they weigh about a task's worth, so small ones share a task. */
  public static <T> List<List<T>> batches(List<T> items, ToLongFunction<T> weight, long limit) {
    List<List<T>> batches = new ArrayList<>();
    long filled = 0;
    for (T item : items) {
      if (batches.isEmpty() || filled + weight.applyAsLong(item) > limit) {
        batches.add(new ArrayList<>());
        filled = 0;
      }
      batches.get(batches.size() - 1).add(item);
      filled += weight.applyAsLong(item);
    }
    return batches;
  }
}
