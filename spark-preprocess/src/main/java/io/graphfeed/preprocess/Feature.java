package io.graphfeed.preprocess;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.util.Internal;
import io.graphfeed.preprocess.internal.features.Codec;
import io.graphfeed.preprocess.internal.features.FeatureSpec;
import io.graphfeed.preprocess.internal.features.FitRows;
import io.graphfeed.preprocess.internal.features.TransformStep;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/**
 * How some columns become one stored array. It is immutable: each option returns a new feature, or
 * throws {@link io.graphfeed.dataset.InvalidOptionException} if it does not go with the others.
 */
public final class Feature implements Serializable {
  private static final long serialVersionUID = 1;

  private final FeatureSpec spec;

  private Feature(FeatureSpec spec) {
    this.spec = spec.checked();
  }

  /**
   * Stores numbers, arrays and vectors side by side, as float32. An integer that float32 would
   * round is an error.
   *
   * @param columns names, positions from 0, or ranges of positions such as {@code 1-1433}
   */
  public static Feature of(String name, String... columns) {
    return new Feature(
        new FeatureSpec(name, List.of(columns), null, List.of(), FitRows.PAST, Codec.ANY_WIDTH));
  }

  /** The stored type. A floating-point one may round. Default: float32, or int64 for indexes. */
  public Feature dtype(DType dtype) {
    return new Feature(
        new FeatureSpec(name(), columns(), dtype, spec.steps(), spec.fitRows(), spec.width()));
  }

  /** Applies these transforms in order, after any that were given before. */
  public Feature transform(Transform... transforms) {
    List<TransformStep> steps =
        Stream.concat(spec.steps().stream(), Stream.of(transforms).map(Transform::step)).toList();
    return new Feature(
        new FeatureSpec(name(), columns(), spec.chosenType(), steps, spec.fitRows(), spec.width()));
  }

  /**
   * Takes statistics and categories from the training split alone. By default they come from every
   * row, or, in a job with a split by time, from those that are earlier than validation.
   */
  public Feature fitOnTrain() {
    return fitOn(FitRows.TRAIN);
  }

  /** Takes statistics and categories from every stored row, even those of the future. */
  public Feature fitOnAll() {
    return fitOn(FitRows.ALL);
  }

  private Feature fitOn(FitRows rows) {
    return new Feature(
        new FeatureSpec(name(), columns(), spec.chosenType(), spec.steps(), rows, spec.width()));
  }

  /** The number of values that a row has before any transform. Any other row is a bad row. */
  public Feature width(int width) {
    require(width > 0, "feature '%s': a width is at least 1, not %d", name(), width);
    return new Feature(
        new FeatureSpec(name(), columns(), spec.chosenType(), spec.steps(), spec.fitRows(), width));
  }

  public String name() {
    return spec.name();
  }

  public List<String> columns() {
    return spec.columns();
  }

  /**
   * For graphfeed's own modules.
   *
   * @hidden
   */
  @Internal
  public FeatureSpec spec() {
    return spec;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Feature feature && spec.equals(feature.spec);
  }

  @Override
  public int hashCode() {
    return spec.hashCode();
  }

  @Override
  public String toString() {
    return name() + columns() + (spec.steps().isEmpty() ? "" : " " + spec.steps());
  }
}
