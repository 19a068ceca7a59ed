package io.graphfeed.loader.internal.python;

import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.Tensor;
import io.graphfeed.loader.internal.batch.ArrayCopy;
import java.util.ArrayList;
import java.util.List;

/** Hands one batch to Python, which first learns its sizes and then says where to write it. */
final class BatchDelivery {
  /**
   * @param nodeCounts for each node type, those reached before each hop and in the end
   * @param rows of each of the batch's tensors
   * @param outputs for each: its bytes and, if it lies in Python's memory, the block and the offset
   */
  record Summary(int epoch, long number, int[][] nodeCounts, long[] rows, long[][] outputs) {}

  final Minibatch batch;

  private final List<Tensor> tensors;
  private final List<List<ArrayCopy>> copies = new ArrayList<>();

  BatchDelivery(Minibatch batch, List<OutputArray> outputs) {
    this.batch = batch;
    tensors = List.copyOf(batch.tensors().values());
    for (OutputArray output : outputs) {
      List<ArrayCopy> steps = output.copies(tensors);
      long made = batch.converted(copies.size());
      long bytes = steps.stream().mapToLong(ArrayCopy::targetBytes).sum();
      copies.add(made == 0 ? steps : List.of(ArrayCopy.ofBytes(made, bytes)));
    }
  }

  /** The steps that make each output. */
  static List<List<ArrayCopy>> steps(Minibatch batch, List<OutputArray> outputs) {
    List<Tensor> tensors = List.copyOf(batch.tensors().values());
    return outputs.stream().map(output -> output.copies(tensors)).toList();
  }

  /** {@code types} is empty if the batch's nodes are counted as one list. */
  Summary summary(List<String> types, PythonMemory memory) {
    return new Summary(
        batch.epoch(),
        batch.number(),
        nodeCounts(types),
        tensors.stream().mapToLong(Tensor::rows).toArray(),
        copies.stream().map(output -> describe(output, memory)).toArray(long[][]::new));
  }

  private static long[] describe(List<ArrayCopy> output, PythonMemory memory) {
    long bytes = output.stream().mapToLong(ArrayCopy::targetBytes).sum();
    if (output.size() != 1 || output.get(0).kind() != ArrayCopy.Kind.BYTES) {
      return new long[] {bytes, 0, 0};
    }
    long block = memory.blockOf(output.get(0).source(), bytes);
    return new long[] {bytes, block, block == 0 ? 0 : output.get(0).source() - block};
  }

  private int[][] nodeCounts(List<String> types) {
    int[][] counts = new int[Math.max(1, types.size())][batch.hops() + 1];
    for (int type = 0; type < counts.length; type++) {
      for (int hop = 0; hop <= batch.hops(); hop++) {
        counts[type][hop] =
            types.isEmpty() ? batch.nodeCount(hop) : batch.nodeCount(hop, types.get(type));
      }
    }
    return counts;
  }

  /** Writes each output whose target is not 0. On a GPU, that is one launch on this stream. */
  void export(long[] targets, long stream) {
    List<ArrayCopy> all = new ArrayList<>();
    for (int output = 0; output < targets.length; output++) {
      long next = targets[output];
      for (ArrayCopy copy : next == 0 ? List.<ArrayCopy>of() : copies.get(output)) {
        all.add(copy.to(next));
        next += copy.targetBytes();
      }
    }
    batch.export(all, stream);
  }
}
