package io.graphfeed.preprocess.internal.features.codec;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.DType;
import io.graphfeed.preprocess.internal.features.ElementBytes;
import io.graphfeed.preprocess.internal.features.LabelCodec;
import io.graphfeed.preprocess.internal.features.ValueColumn;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.NumberSink;
import io.graphfeed.preprocess.internal.read.Rows;
import java.util.List;
import org.apache.orc.Reader;
import org.jspecify.annotations.Nullable;

/**
 * Stores labels as rows of float32: the targets of a regression, or {@code flags} of 0 and 1. A row
 * that lacks any of its values has no label.
 */
record VectorLabelCodec(
    List<String> columns, boolean flags, int width, @Nullable Integer earlierWidth)
    implements LabelCodec, CopyingCodec {

  VectorLabelCodec {
    if (earlierWidth != null && width != ANY_WIDTH) {
      requireEarlierWidth(columns, width, earlierWidth);
    }
  }

  static void requireEarlierWidth(List<String> columns, int width, int earlierWidth) {
    require(
        width == earlierWidth,
        "%s: a label has %d values, but %d in the earlier dataset; give the task a new name",
        ClassCodec.place(columns),
        width,
        earlierWidth);
  }

  @Override
  public Field field() {
    return Field.numbers(columns);
  }

  @Override
  public Reader reader() {
    return new VectorReader();
  }

  private final class VectorReader implements Reader, NumberSink {
    private ValueColumn out = new ValueColumn();
    private boolean missing;

    @Override
    public int read(Rows rows, int field, ValueColumn column) {
      out = column;
      missing = false;
      rows.numbers(field, this);
      int count = out.pending() / Float.BYTES;
      if (missing || count == 0) {
        out.addAbsent();
        return ANY_WIDTH;
      }
      out.endRow();
      return count;
    }

    @Override
    public @Nullable String acceptReal(double value) {
      if (Double.isNaN(value)) {
        return acceptMissing();
      }
      if (flags && value != 0 && value != 1) {
        return "is not 0 or 1; if the columns hold classes, give the task a separator";
      }
      if (Float.isInfinite((float) value)) {
        return "is not a label, which is a finite float32";
      }
      return ElementBytes.putReal(DType.FLOAT32, flags ? Math.abs(value) : value, out);
    }

    @Override
    public @Nullable String acceptMissing() {
      missing = true;
      return null;
    }
  }

  @Override
  public LabelCodec withWidth(int found) {
    if (found == ANY_WIDTH) {
      throw ClassCodec.noLabel(columns);
    }
    return new VectorLabelCodec(columns, flags, found, earlierWidth);
  }

  @Override
  public @Nullable Integer classCount() {
    return flags ? width : null;
  }

  @Override
  public List<String> classes() {
    return List.of();
  }

  @Override
  public LabelCodec knowing(@Nullable Integer classCount, List<String> classes) {
    require(
        classes.isEmpty(),
        "%s: the earlier dataset's task has named classes; give this one a new name",
        ClassCodec.place(columns));
    return flags ? new VectorLabelCodec(columns, true, width, classCount) : this;
  }

  @Override
  public String definition() {
    return flags ? "flags" : "regression";
  }

  @Override
  public DType dtype() {
    return DType.FLOAT32;
  }

  @Override
  public long[] rowShape() {
    return new long[] {width};
  }
}
