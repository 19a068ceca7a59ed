package io.graphfeed.preprocess.internal.blocks;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/** A Spark shuffle that moves whole blocks of rows, each addressed to a numbered part. */
public final class BlockShuffle {
  private BlockShuffle() {}

  /** Turns all blocks for a part, which come in any order, into one result. */
  public interface Receiver<B, R> extends Serializable {
    R receive(int part, List<B> blocks);
  }

  /** One partition per part, each with one result, also where no block was sent. */
  public static <B, R> JavaRDD<R> deliver(
      JavaRDD<Tuple2<Integer, B>> sent, int parts, Receiver<B, R> receiver) {
    return deliver(sent, parts, part -> 1, 1, receiver);
  }

  /**
   * A result for each part, in order. Neighbours share a task while they weigh at most the limit.
   */
  public static <B, R> JavaRDD<R> deliver(
      JavaRDD<Tuple2<Integer, B>> sent,
      int parts,
      ToLongFunction<Integer> weight,
      long limit,
      Receiver<B, R> receiver) {
    List<List<Integer>> tasks = batches(IntStream.range(0, parts).boxed().toList(), weight, limit);
    int[] firstPart =
        IntStream.concat(tasks.stream().mapToInt(own -> own.get(0)), IntStream.of(parts)).toArray();
    int[] taskOf = new int[parts];
    for (int task = 0; task < tasks.size(); task++) {
      Arrays.fill(taskOf, firstPart[task], firstPart[task + 1], task);
    }
    return sent.mapToPair(pair -> new Tuple2<>(taskOf[pair._1()], new JavaSerialized<>(pair)))
        .partitionBy(new HashPartitioner(tasks.size()))
        .values()
        .map(JavaSerialized::value)
        .mapPartitionsWithIndex(
            (task, pairs) -> receive(firstPart[task], firstPart[task + 1], pairs, receiver), false);
  }

  private static <B, R> Iterator<R> receive(
      int firstPart, int endPart, Iterator<Tuple2<Integer, B>> pairs, Receiver<B, R> receiver) {
    List<List<B>> blocks = new ArrayList<>();
    IntStream.range(firstPart, endPart).forEach(part -> blocks.add(new ArrayList<>()));
    pairs.forEachRemaining(pair -> blocks.get(pair._1() - firstPart).add(pair._2()));
    return IntStream.range(firstPart, endPart)
        .mapToObj(part -> receiver.receive(part, blocks.get(part - firstPart)))
        .toList()
        .iterator();
  }

  /**
   * Deletes the files of a shuffle whose results are no longer needed. Spark would keep them until
   * a garbage collection, and the system would write them to the disk meanwhile.
   */
  public static void discard(JavaRDD<?> delivered) {
    delivered.rdd().cleanShuffleDependencies(false);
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
