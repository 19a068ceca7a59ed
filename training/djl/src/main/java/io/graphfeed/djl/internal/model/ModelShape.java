package io.graphfeed.djl.internal.model;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.Task;
import io.graphfeed.dataset.internal.util.Hash;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.TensorSpec;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The sizes of a GraphSAGE model, and the order of its weights in one flat array.
 *
 * @param temporal whether it learns from batches that were sampled by time
 */
public record ModelShape(
    List<NodeInputSpec> inputs,
    int layers,
    int hidden,
    @JsonProperty("target") OutputSpec output,
    boolean temporal)
    implements Serializable {

  /** Weights and the optimizer's two moments must fit one checkpoint, which is under 2 GiB. */
  private static final int MAX_WEIGHTS = 1 << 27;

  /** A matrix of {@code rows} by {@code columns}, or with no columns a bias. */
  record Parameter(int rows, int columns) {
    long size() {
      return (long) rows * Math.max(1, columns);
    }
  }

  /** The model that learns a task from the batches of these options. */
  public static ModelShape of(LoaderBuilder options, int hidden, Task task) {
    List<String> tensors = options.tensors().stream().map(TensorSpec::name).toList();
    requireHops(tensors);
    boolean temporal = hasTimes(tensors);
    return new ModelShape(
        NodeInputSpec.of(options, temporal), options.hops(), hidden, OutputSpec.of(task), temporal);
  }

  // Only the batches of a temporal loader have this tensor.
  private static boolean hasTimes(List<String> tensors) {
    return tensors.contains("node_times");
  }

  private static void requireHops(List<String> tensors) {
    InvalidOptionException.require(
        tensors.contains("indptr_0"),
        "each layer of the model needs the edges of its own hop, so the subgraph must be directional");
  }

  /** Throws unless the model can predict from batches with these hops and tensors. */
  public void requireFits(int hops, Stream<String> names) {
    List<String> tensors = names.toList();
    requireHops(tensors);
    InvalidOptionException.require(
        hops == layers,
        "the model has %d layers, so it needs as many fanouts, not %d",
        layers,
        hops);
    InvalidOptionException.require(
        !temporal || hasTimes(tensors),
        "the model learned from each seed's past, and these batches would show it the future too;"
            + " take the seeds from its task, or give the time to predict at with asOf");
  }

  /** In order: each node type's projection if there are several types, the layers, and the head. */
  List<Parameter> parameters() {
    List<Parameter> all = new ArrayList<>();
    if (inputs.size() > 1) {
      inputs.forEach(input -> addLinear(all, hidden, input.width()));
    }
    for (int layer = 0; layer < layers; layer++) {
      int width = layer == 0 && inputs.size() == 1 ? inputs.get(0).width() : hidden;
      addLinear(all, hidden, width);
      all.add(new Parameter(hidden, width));
    }
    addLinear(all, output.width(), hidden);
    return all;
  }

  private static void addLinear(List<Parameter> all, int outputs, int inputs) {
    all.add(new Parameter(outputs, inputs));
    all.add(new Parameter(outputs, 0));
  }

  public int weightCount() {
    long count = parameters().stream().mapToLong(Parameter::size).sum();
    InvalidOptionException.require(
        count <= MAX_WEIGHTS,
        "the model would have %,d weights, and the limit is %,d; lower the hidden size",
        count,
        MAX_WEIGHTS);
    return (int) count;
  }

  /** Uniform within 1 / sqrt(fan-in) of 0, as PyTorch initializes a linear layer. */
  public float[] initialWeights(long key) {
    float[] weights = new float[weightCount()];
    int at = 0;
    double bound = 0;
    for (Parameter parameter : parameters()) {
      // A bias keeps the bound of the matrix before it.
      bound = parameter.columns == 0 ? bound : 1 / Math.sqrt(parameter.columns);
      for (long i = 0; i < parameter.size(); i++, at++) {
        weights[at] = (float) (bound * (2 * Hash.unit(Hash.at(key, at)) - 1));
      }
    }
    return weights;
  }
}
