package io.graphfeed.djl.internal.model;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDArrays;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.ndarray.types.SparseFormat;
import ai.djl.nn.Activation;
import ai.djl.nn.core.Embedding;
import ai.djl.nn.core.Linear;
import ai.djl.nn.norm.LayerNorm;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.djl.internal.batch.BatchConverter;
import io.graphfeed.djl.internal.batch.MeanAggregator;
import io.graphfeed.djl.internal.engine.TorchOps;
import io.graphfeed.loader.Minibatch;
import java.nio.FloatBuffer;
import java.util.Iterator;
import java.util.List;

/**
 * GraphSAGE's forward and backward passes on a batch with seeds. Each call is given the weights.
 */
public final class SageNetwork implements AutoCloseable {
  /** Two row-major matrices, each with a row for each seed. */
  public record SeedOutputs(float[] embeddings, float[] predictions) {}

  /** The gradient is that of the loss summed over the seeds, in the order of the weights. */
  public record Backpropagation(BatchScore score, float[] gradient) {}

  private record Pass(NDArray embeddings, NDArray outputs) {}

  private static final float EPSILON = 1e-5f;

  private final ModelShape shape;
  private final NodeInputReader inputs;

  public SageNetwork(ModelShape shape, GraphDataset dataset) {
    this.shape = shape;
    this.inputs = new NodeInputReader(dataset, shape.inputs());
  }

  public SeedOutputs predict(Minibatch batch, float[] weights) {
    return BatchConverter.borrow(
        batch,
        arrays -> {
          Pass pass =
              forward(batch, arrays, parameters(weights, arrays.getManager()), KeyedDropout.NONE);
          return new SeedOutputs(
              pass.embeddings.toFloatArray(),
              shape.output().predictions(pass.outputs.toFloatArray()));
        });
  }

  public BatchScore evaluate(Minibatch batch, float[] weights) {
    return BatchConverter.borrow(
        batch,
        arrays -> {
          Pass pass =
              forward(batch, arrays, parameters(weights, arrays.getManager()), KeyedDropout.NONE);
          float[] labels = batch.labels().toFloatArray();
          return score(BatchScore.loss(shape.output(), pass.outputs, labels), pass, labels);
        });
  }

  public Backpropagation learn(Minibatch batch, float[] weights, KeyedDropout dropout) {
    return BatchConverter.borrow(
        batch, arrays -> TorchOps.recordingGradients(() -> learn(batch, arrays, weights, dropout)));
  }

  private Backpropagation learn(
      Minibatch batch, NDList arrays, float[] weights, KeyedDropout dropout) {
    NDList parameters = parameters(weights, arrays.getManager());
    parameters.forEach(parameter -> parameter.setRequiresGradient(true));
    Pass pass = forward(batch, arrays, parameters, dropout);
    float[] labels = batch.labels().toFloatArray();
    NDArray loss = BatchScore.loss(shape.output(), pass.outputs, labels);
    TorchOps.backward(loss);
    FloatBuffer gradient = FloatBuffer.allocate(weights.length);
    parameters.forEach(one -> gradient.put(one.getGradient().toByteBuffer(true).asFloatBuffer()));
    return new Backpropagation(score(loss, pass, labels), gradient.array());
  }

  private BatchScore score(NDArray loss, Pass pass, float[] labels) {
    return BatchScore.of(shape.output(), loss.getFloat(), pass.outputs.toFloatArray(), labels);
  }

  private NDList parameters(float[] weights, NDManager manager) {
    NDList parameters = new NDList();
    int next = 0;
    for (ModelShape.Parameter one : shape.parameters()) {
      int first = next;
      int size = (int) one.size();
      parameters.add(
          TorchOps.filled(
              manager,
              one.columns() == 0 ? new Shape(one.rows()) : new Shape(one.rows(), one.columns()),
              DataType.FLOAT32,
              to -> to.asFloatBuffer().put(weights, first, size)));
      next += size;
    }
    return parameters;
  }

  private Pass forward(Minibatch batch, NDList arrays, NDList all, KeyedDropout dropout) {

    Iterator<NDArray> parameters = all.iterator();
    MeanAggregator aggregator = new MeanAggregator(batch);
    NDArray state = encode(batch, arrays, parameters);
    for (int hop = batch.hops() - 1; hop >= 0; hop--) {
      // Averaging first leaves the fewest rows to multiply with the weights.
      NDArray neighbors = aggregator.mean(hop, arrays.getManager()).matMul(state);
      NDArray own = linear(state.get(":{}", batch.nodeCount(hop)), parameters);
      // PyTorch keeps what the gradient needs, and frees the rest now.
      try (own;
          NDArray others = Linear.linear(neighbors, parameters.next()).head();
          NDArray normal = normalize(own.addi(others))) {
        state = dropout.apply(Activation.relu(normal), batch, hop);
      }
    }
    NDArray embeddings = rows(state, batch.seedPositions().toLongArray());
    return new Pass(embeddings, linear(embeddings, parameters));
  }

  /** A row for each of the batch's nodes. Several types are each projected to the hidden size. */
  private NDArray encode(Minibatch batch, NDList arrays, Iterator<NDArray> parameters) {
    List<NDArray> byType = inputs.of(batch, arrays);
    if (byType.size() == 1) {
      return byType.get(0);
    }
    NDList projected = new NDList();
    byType.forEach(features -> projected.add(linear(features, parameters)));
    return rows(NDArrays.concat(projected), inputs.rowsInTypeOrder(batch));
  }

  private static NDArray linear(NDArray rows, Iterator<NDArray> parameters) {
    return Linear.linear(rows, parameters.next(), parameters.next()).head();
  }

  // Layer normalization lets three layers learn in fewer steps, whatever their initial weights.
  private NDArray normalize(NDArray rows) {
    Shape row = new Shape(shape.hidden());
    NDManager manager = rows.getManager();
    return LayerNorm.layerNorm(rows, row, manager.ones(row), manager.zeros(row), EPSILON).head();
  }

  // An embedding lookup, because the gradient of indexing adds repeated rows in no fixed order.
  private static NDArray rows(NDArray matrix, long[] positions) {
    NDArray at = TorchOps.of(matrix.getManager(), positions, positions.length);
    return Embedding.embedding(at, matrix, SparseFormat.DENSE).head();
  }

  @Override
  public void close() {
    inputs.close();
  }
}
