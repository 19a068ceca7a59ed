package io.graphfeed.preprocess.internal.values;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.memory.Halves;
import io.graphfeed.preprocess.internal.source.Field;
import io.graphfeed.preprocess.internal.source.NumberSink;
import io.graphfeed.preprocess.internal.source.Rows;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A feature with no transform. */
final class PlainCodec extends FeatureCodec implements CopyingCodec {
  private static final long serialVersionUID = 1;

  PlainCodec(FeatureSpec spec, int width) {
    super(spec, width);
  }

  @Override
  public Field field() {
    return Field.numbers(spec.columns());
  }

  @Override
  public Reader reader() {
    return new PlainReader();
  }

  private final class PlainReader implements Reader, NumberSink {
    private final DType dtype = dtype();
    private final boolean mayRound = spec.chosenType() != null;
    private ValueColumn out = new ValueColumn();

    @Override
    public int read(Rows rows, int field, ValueColumn column) {
      out = column;
      rows.numbers(field, this);
      int count = checkedWidth(out.pending() / dtype.bytes(), rows, field);
      out.endRow();
      return count;
    }

    @Override
    public @Nullable String acceptInteger(long value) {
      return Elements.putInteger(dtype, mayRound, value, out);
    }

    @Override
    public @Nullable String acceptReal(double value) {
      return Elements.putReal(dtype, value, out);
    }

    // The caller can only name a refused value that it passed alone.
    @Override
    public boolean acceptFloats(float[] values, int count) {
      return switch (dtype) {
        case FLOAT32 -> {
          Elements.putFloats(values, count, out);
          yield true;
        }
        case FLOAT16, BFLOAT16 -> Elements.putHalves(Halves.of(dtype), values, count, out);
        default -> false;
      };
    }
  }

  @Override
  public Codec withWidth(int width) {
    return new PlainCodec(spec, width);
  }

  @Override
  Codec restored(int earlierWidth, Map<String, Object> state) {
    return withWidth(earlierWidth);
  }

  @Override
  public long[] rowShape() {
    return new long[] {width()};
  }
}
