package io.graphfeed.preprocess.internal.values;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.DType;
import io.graphfeed.preprocess.internal.values.Step.Stage;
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
    List<Step> steps,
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
    String problem = ChainRules.problemOf(this);
    require(problem == null, "feature '%s': %s", name, String.valueOf(problem));
    return this;
  }

  @Nullable Step step(Stage stage) {
    return steps.stream().filter(step -> step.op().stage == stage).findFirst().orElse(null);
  }

  boolean has(Stage stage) {
    return step(stage) != null;
  }

  Step last() {
    return steps.get(steps.size() - 1);
  }

  /** Whether its values are read as names rather than as numbers. */
  boolean isCategorical() {
    return has(Stage.ENCODE) && !has(Stage.BUCKET);
  }

  boolean storesIndexes() {
    return !steps.isEmpty()
        && (last().op() == Step.Op.CATEGORY_INDEX || last().op().stage == Stage.BUCKET);
  }

  DType dtype() {
    if (chosenType != null) {
      return chosenType;
    }
    return storesIndexes() ? DType.INT64 : DType.FLOAT32;
  }
}
