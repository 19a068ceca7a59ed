package io.graphfeed.preprocess.internal.values;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.write.ArrayTarget;
import io.graphfeed.dataset.internal.write.Piece;
import io.graphfeed.preprocess.internal.source.Field;
import io.graphfeed.preprocess.internal.source.NumberSink;
import io.graphfeed.preprocess.internal.source.Rows;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A feature with no transform. It is read straight into its stored type, so writing is a copy. */
final class PlainCodec extends FeatureCodec {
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

    // Another type can refuse a value, and the caller can only name one that it passed alone.
    @Override
    public boolean acceptFloats(float[] values, int count) {
      if (dtype == DType.FLOAT32) {
        Elements.putFloats(values, count, out);
      }
      return dtype == DType.FLOAT32;
    }
  }

  @Override
  public int compare(ValueColumn a, int rowA, ValueColumn b, int rowB) {
    return Elements.compare(dtype(), a, rowA, b, rowB);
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

  @Override
  public List<Piece> write(ValueColumn raw, int[] rows, ArrayTarget target, long firstRow) {
    return RowWriter.copy(this, raw, rows, target, firstRow);
  }
}
