package io.graphfeed.djl;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.djl.internal.model.ModelShape;
import io.graphfeed.djl.internal.model.SageNetwork;
import io.graphfeed.loader.Minibatch;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Runs a trained {@link GraphSage} on batches of one dataset, for one thread at a time. */
public final class Predictor implements AutoCloseable {
  /**
   * The model's results for one seed.
   *
   * @param embedding the last layer's values, as many as the hidden size
   * @param outputs a logit for each class or label, or the predicted values of a regression
   */
  public record Prediction(float[] embedding, float[] outputs) {}

  private final ModelShape shape;
  private final float[] weights;
  private final SageNetwork network;

  Predictor(ModelShape shape, float[] weights, GraphDataset dataset) {
    this.shape = shape;
    this.weights = weights;
    this.network = new SageNetwork(shape, dataset);
  }

  /**
   * One for each seed. The batch needs the features and the number of hops of training, and must be
   * sampled by time if the training batches were.
   */
  public List<Prediction> predict(Minibatch batch) {
    InvalidOptionException.require(
        batch.seeds().shape().length == 1, "the model takes seeds that are nodes, not edges");
    shape.requireFits(batch.hops(), batch.tensors().keySet().stream());
    if (batch.seedCount() == 0) {
      return List.of();
    }
    SageNetwork.SeedOutputs rows = network.predict(batch, weights);
    return IntStream.range(0, batch.seedCount())
        .mapToObj(
            seed ->
                new Prediction(
                    row(rows.embeddings(), seed, shape.hidden()),
                    row(rows.predictions(), seed, shape.output().width())))
        .toList();
  }

  private static float[] row(float[] matrix, int row, int width) {
    return Arrays.copyOfRange(matrix, row * width, (row + 1) * width);
  }

  @Override
  public void close() {
    network.close();
  }
}
