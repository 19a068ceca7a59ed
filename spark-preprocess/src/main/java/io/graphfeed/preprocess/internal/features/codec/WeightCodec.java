package io.graphfeed.preprocess.internal.features.codec;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.DType;
import io.graphfeed.preprocess.internal.features.Codec;
import io.graphfeed.preprocess.internal.features.ElementBytes;
import io.graphfeed.preprocess.internal.features.ValueColumn;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.NumberSink;
import io.graphfeed.preprocess.internal.read.Rows;
import java.util.List;
import java.util.Map;
import org.apache.orc.Reader;
import org.jspecify.annotations.Nullable;

/** Stores an edge's weight as a float32, which samplers need to be finite and not negative. */
record WeightCodec(String column) implements CopyingCodec {
  private static final String KIND = "weight";

  @Override
  public Field field() {
    return Field.numbers(List.of(column));
  }

  @Override
  public Reader reader() {
    return new WeightReader();
  }

  private static final class WeightReader implements Reader, NumberSink {
    private float weight;
    private int count;

    @Override
    public int read(Rows rows, int field, ValueColumn out) {
      count = 0;
      rows.numbers(field, this);
      if (count != 1) {
        throw rows.error(field, "a weight is one number, not " + count);
      }
      ElementBytes.putReal(DType.FLOAT32, weight, out);
      out.endRow();
      return 1;
    }

    @Override
    public @Nullable String acceptReal(double value) {
      count++;
      // Negative zero becomes zero.
      weight = Math.abs((float) value);
      if (value < 0 || !Double.isFinite(value)) {
        return "is not a weight, which is finite and not negative";
      }
      boolean lost = Float.isInfinite(weight) || (weight == 0 && value > 0);
      return lost ? "does not fit float32; rescale the weights" : null;
    }
  }

  @Override
  public Codec withWidth(int width) {
    return this;
  }

  @Override
  public Codec replaying(Map<String, Object> state) {
    String earlier = String.valueOf(state.get("kind"));
    require(KIND.equals(earlier), "the earlier dataset has %s where this has %s", earlier, KIND);
    return this;
  }

  @Override
  public Map<String, Object> state() {
    return Map.of("kind", KIND);
  }

  @Override
  public Object definition() {
    return KIND;
  }

  @Override
  public DType dtype() {
    return DType.FLOAT32;
  }

  @Override
  public long[] rowShape() {
    return new long[] {1};
  }
}
