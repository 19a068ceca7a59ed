package io.graphfeed.djl.internal.model;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.MappedArray;
import io.graphfeed.loader.Expand;
import io.graphfeed.loader.Minibatch;
import java.util.Arrays;
import java.util.stream.IntStream;

/** GraphSAGE on a batch of {@link Communities}, a node at a time and in double precision. */
final class NaiveSage {
  private final Minibatch batch;
  private final Expand expand;
  private final ModelShape shape;
  private final long firstUser;
  private final long[] nodes;
  private final double[][] inputs;
  private double[] weights = {};
  private int next;

  NaiveSage(GraphDataset data, Minibatch batch, Expand expand, ModelShape shape) {
    this.batch = batch;
    this.expand = expand;
    this.shape = shape;
    firstUser = data.nodeOffset("user");
    nodes = batch.nodes().toLongArray();
    try (MappedArray x = data.nodeFeatures("user").get("x").map()) {
      inputs =
          Arrays.stream(nodes)
              .mapToObj(
                  node ->
                      node < firstUser
                          ? degreeOfItem(node)
                          : IntStream.range(0, 3)
                              .mapToDouble(i -> x.getDouble(3 * (node - firstUser) + i))
                              .toArray())
              .toArray(double[][]::new);
    }
  }

  private static double[] degreeOfItem(long item) {
    double[] columns = new double[NodeInputSpec.DEGREE_COLUMNS];
    if (item != 7) {
      columns[0] = 1;
      columns[1] = 1;
      columns[2] = Math.log(5) / Math.log(2) - 2;
    }
    return columns;
  }

  /** A row for each seed. */
  double[][] outputs(double[] allWeights) {
    weights = allWeights;
    next = 0;
    int hidden = shape.hidden();
    double[][] state = inputs.clone();
    if (firstUser > 0) {
      double[][][] items = {take(hidden, NodeInputSpec.DEGREE_COLUMNS), take(hidden, 1)};
      double[][][] users = {take(hidden, 3), take(hidden, 1)};
      Arrays.setAll(state, i -> affine(nodes[i] < firstUser ? items : users, inputs[i]));
    }
    for (int hop = batch.hops() - 1; hop >= 0; hop--) {
      state = layer(state, hop);
    }
    int width = shape.output().width();
    double[][][] head = {take(width, hidden), take(width, 1)};
    double[][] last = state;
    return Arrays.stream(batch.seedPositions().toLongArray())
        .mapToObj(seed -> affine(head, last[(int) seed]))
        .toArray(double[][]::new);
  }

  private double[][] layer(double[][] state, int hop) {
    int width = state[0].length;
    double[][][] own = {take(shape.hidden(), width), take(shape.hidden(), 1)};
    double[][] others = take(shape.hidden(), width);
    double[][] means = new double[batch.nodeCount(hop)][width];
    // As in PyG, a layer has the edges of all hops up to its own where only new nodes expand.
    for (int from = expand == Expand.NEW ? 0 : hop; from <= hop; from++) {
      long[] offsets = batch.indptr(from).toLongArray();
      long[] sources = batch.indices(from).toLongArray();
      for (int node = 0; node + 1 < offsets.length; node++) {
        for (long edge = offsets[node]; edge < offsets[node + 1]; edge++) {
          for (int i = 0; i < width; i++) {
            means[node][i] +=
                state[(int) sources[(int) edge]][i] / (offsets[node + 1] - offsets[node]);
          }
        }
      }
    }
    double[][] result = new double[means.length][];
    for (int node = 0; node < result.length; node++) {
      double[] sum = affine(own, state[node]);
      for (int i = 0; i < sum.length; i++) {
        sum[i] += dot(others[i], means[node]);
      }
      double mean = Arrays.stream(sum).sum() / sum.length;
      double variance = Arrays.stream(sum).map(v -> (v - mean) * (v - mean)).sum() / sum.length;
      result[node] =
          Arrays.stream(sum)
              .map(v -> Math.max(0, (v - mean) / Math.sqrt(variance + 1e-5)))
              .toArray();
    }
    return result;
  }

  double loss(double[] allWeights) {
    OutputSpec spec = shape.output();
    double[][] outputs = outputs(allWeights);
    float[] labels = batch.labels().toFloatArray();
    double loss = 0;
    for (int i = 0; i < labels.length; i++) {
      double output =
          outputs[spec.kind() == TaskKind.CLASSIFICATION ? i : i / spec.width()][i % spec.width()];
      loss +=
          switch (spec.kind()) {
            case CLASSIFICATION ->
                Math.log(Arrays.stream(outputs[i]).map(Math::exp).sum())
                    - outputs[i][(int) labels[i]];
            case MULTI_LABEL ->
                Math.log1p(Math.exp(labels[i] == 1 ? -output : output)) / spec.width();
            case REGRESSION ->
                Math.pow(output - (labels[i] - spec.means()[0]) / spec.deviations()[0], 2);
          };
    }
    return loss;
  }

  private double[][] take(int rows, int columns) {
    double[][] matrix = new double[rows][];
    for (int row = 0; row < rows; row++, next += columns) {
      matrix[row] = Arrays.copyOfRange(weights, next, next + columns);
    }
    return matrix;
  }

  private static double[] affine(double[][][] matrixAndBias, double[] input) {
    double[] result = new double[matrixAndBias[0].length];
    Arrays.setAll(result, i -> dot(matrixAndBias[0][i], input) + matrixAndBias[1][i][0]);
    return result;
  }

  private static double dot(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += a[i] * b[i];
    }
    return sum;
  }
}
