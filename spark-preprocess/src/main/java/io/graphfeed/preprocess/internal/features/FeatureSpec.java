package io.graphfeed.preprocess.internal.features;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.DType;
import io.graphfeed.preprocess.internal.features.TransformStep.Stage;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A feature as the user defined it.
 *
 * @param width the number of values that each row must have, or {@link Codec#ANY_WIDTH}
 */
public record FeatureSpec(
    String name,
    List<String> columns,
    @Nullable DType chosenType,
    List<TransformStep> steps,
    FitRows fitRows,
    int width)
    implements Serializable {

  public FeatureSpec {
    require(!name.isEmpty(), "a feature needs a name");
    require(!columns.isEmpty(), "feature '%s' needs columns after its name", name);
    columns = List.copyOf(columns);
    steps = List.copyOf(steps);
  }

  /** Returns this, unless its parts do not go together. */
  public FeatureSpec checked() {
    String problem = TransformRules.problemOf(this);
    require(problem == null, "feature '%s': %s", name, String.valueOf(problem));
    return this;
  }

  public @Nullable TransformStep step(Stage stage) {
    return steps.stream().filter(step -> step.op().stage == stage).findFirst().orElse(null);
  }

  public boolean has(Stage stage) {
    return step(stage) != null;
  }

  public TransformStep last() {
    return steps.get(steps.size() - 1);
  }

  /** Whether its values are read as names rather than as numbers. */
  public boolean isCategorical() {
    return has(Stage.ENCODE) && !has(Stage.BUCKET);
  }

  public boolean storesIndexes() {
    return !steps.isEmpty()
        && (last().op() == TransformStep.Op.CATEGORY_INDEX || last().op().stage == Stage.BUCKET);
  }

  public DType dtype() {
    if (chosenType != null) {
      return chosenType;
    }
    return storesIndexes() ? DType.INT64 : DType.FLOAT32;
  }
}
