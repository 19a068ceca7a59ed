package io.graphfeed.preprocess.internal.features.codec;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.DType;
import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.features.Codec;
import io.graphfeed.preprocess.internal.features.CodecState;
import io.graphfeed.preprocess.internal.features.FeatureSpec;
import io.graphfeed.preprocess.internal.features.FitRows;
import io.graphfeed.preprocess.internal.features.TransformStep;
import io.graphfeed.preprocess.internal.features.TransformSyntax;
import io.graphfeed.preprocess.internal.read.Rows;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The base of the feature codecs, which checks widths and that a replayed feature is unchanged. */
abstract class FeatureCodec implements Codec {
  private static final long serialVersionUID = 1;

  final FeatureSpec spec;
  private final int width;

  FeatureCodec(FeatureSpec spec, int width) {
    this.spec = spec;
    this.width = width == ANY_WIDTH ? spec.width() : width;
  }

  /** The same feature with the statistics of a state that has passed the checks. */
  abstract Codec restored(int earlierWidth, Map<String, Object> state);

  /** The number of values that a row is read from. */
  final int width() {
    if (width == ANY_WIDTH) {
      throw error("no row has a value to tell how wide it is; give it a width");
    }
    return width;
  }

  /** Returns a row's count of values, unless the user declared another. */
  final int checkedWidth(int count, Rows rows, int field) {
    if (spec.width() != ANY_WIDTH && count != spec.width()) {
      throw rows.error(
          field,
          "feature '%s' has %d values here, but its width is %d"
              .formatted(spec.name(), count, spec.width()));
    }
    return count;
  }

  final long[] hotShape(long elements) {
    if (elements > TransformStep.MAX_HOT_WIDTH) {
      throw error(
          "a row would have %d elements, and the limit is %d; store indexes instead"
              .formatted(elements, TransformStep.MAX_HOT_WIDTH));
    }
    return new long[] {elements};
  }

  final BadInputException error(String problem) {
    return new BadInputException("feature '" + spec.name() + "'", problem);
  }

  final BadInputException nothingToFit(int column) {
    return error(
        "no %s has a value%s to fit %s on"
            .formatted(
                spec.fitRows() == FitRows.TRAIN ? "training row" : "row",
                width > 1 ? " at position " + column : "",
                spec.steps()));
  }

  @Override
  public final FitRows fitRows() {
    return spec.fitRows();
  }

  @Override
  public final DType dtype() {
    return spec.dtype();
  }

  @Override
  public final Object definition() {
    return List.of(spec.name(), dtype(), spec.steps(), spec.fitRows(), spec.width());
  }

  @Override
  public Map<String, Object> state() {
    Map<String, Object> state = new LinkedHashMap<>();
    state.put("steps", spec.steps().stream().map(TransformSyntax::of).toList());
    state.put("dtype", dtype().toString());
    state.put("width", width());
    return state;
  }

  @Override
  public final Codec replaying(Map<String, Object> state) {
    List<TransformStep> steps =
        CodecState.list(state, "steps").stream().map(TransformSyntax::parse).toList();
    int earlierWidth = (int) CodecState.number(state.get("width"));
    requireSame("the transforms", steps, spec.steps());
    requireSame("the type", String.valueOf(state.get("dtype")), dtype().toString());
    requireSame("a width of", earlierWidth, width == ANY_WIDTH ? earlierWidth : width);
    return restored(earlierWidth, state);
  }

  private void requireSame(String what, Object earlier, Object now) {
    require(
        earlier.equals(now),
        "feature '%s' has %s %s, but %s in the earlier dataset;"
            + " define it as before, or give it a new name to fit it afresh",
        spec.name(),
        what,
        now,
        earlier);
  }
}
