package io.graphfeed.djl;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.djl.internal.checkpoint.Checkpoint;
import io.graphfeed.djl.internal.checkpoint.CheckpointFile;
import io.graphfeed.djl.internal.engine.DjlJars;
import io.graphfeed.djl.internal.model.ModelShape;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.TensorSpec;
import java.io.Serializable;
import java.nio.file.Path;

/**
 * A trained GraphSAGE (Hamilton, Ying and Leskovec, NeurIPS 2017). It is immutable and holds no
 * native memory, so it can be sent to executors.
 *
 * <p>It has a layer for each hop, {@code relu(norm(W own + b + V mean(neighbors)))}, and a linear
 * head. {@code norm} is layer normalization with no weights of its own.
 */
public final class GraphSage implements Serializable {
  private static final long serialVersionUID = 1;

  private final ModelShape shape;
  private final float[] weights;

  GraphSage(ModelShape shape, float[] weights) {
    this.shape = shape;
    this.weights = weights.clone();
  }

  /** The model in a checkpoint, as it was after the last step that was saved. */
  public static GraphSage load(Path checkpoint) {
    Checkpoint<?> saved = CheckpointFile.read(checkpoint, EpochResult.class);
    return new GraphSage(saved.header().shape(), saved.weights());
  }

  /** Runs it on batches of this dataset. The caller closes the result. */
  public Predictor on(GraphDataset dataset) {
    DjlJars.requirePresent();
    return new Predictor(shape, weights, dataset);
  }

  /** Whether it learned from each seed's past, and so needs a time for each seed. */
  public boolean isTemporal() {
    return shape.temporal();
  }

  /** Throws unless these options have the hops of its training, and times if that had them. */
  public void requireFits(LoaderBuilder options) {
    shape.requireFits(options.hops(), options.tensors().stream().map(TensorSpec::name));
  }

  ModelShape shape() {
    return shape;
  }

  /** A copy of all weights: each layer's W, b and V, between any projections and the head. */
  public float[] weights() {
    return weights.clone();
  }
}
