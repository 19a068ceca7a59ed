package io.graphfeed.preprocess.internal.features.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.format.EdgeIdFeature;
import io.graphfeed.dataset.internal.io.ArrayTarget;
import io.graphfeed.dataset.internal.io.FilePiece;
import io.graphfeed.preprocess.internal.features.Codec;
import io.graphfeed.preprocess.internal.features.ElementBytes;
import io.graphfeed.preprocess.internal.features.Fit;
import io.graphfeed.preprocess.internal.features.ValueColumn;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.read.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Stores edges' ids as {@link EdgeIdFeature} says. A raw row is a zero byte and an int64, or else
 * text, which has no zero byte.
 *
 * @param text whether ids that spell integers are text too
 * @param layout null until all ids have been seen
 */
record EdgeIdCodec(String column, boolean text, @Nullable Layout layout) implements Codec {
  private static final String KIND = "id";

  /** Finds whether any id is text, and the longest spelling. */
  static final class Layout implements Fit {
    private static final long serialVersionUID = 1;

    private boolean hasText;
    private int textBytes;
    private long least;
    private long greatest;

    @Override
    public void add(ValueColumn raw, int row) {
      if (isNumber(raw, row)) {
        least = Math.min(least, number(raw, row));
        greatest = Math.max(greatest, number(raw, row));
      } else if (!raw.isAbsent(row)) {
        hasText = true;
        textBytes = Math.max(textBytes, raw.length(row));
      }
    }

    @Override
    public Fit merge(Fit merged) {
      Layout other = (Layout) merged;
      hasText |= other.hasText;
      textBytes = Math.max(textBytes, other.textBytes);
      least = Math.min(least, other.least);
      greatest = Math.max(greatest, other.greatest);
      return this;
    }

    int longestSpelling() {
      return Math.max(textBytes, Math.max(spelling(least).length, spelling(greatest).length));
    }
  }

  private static boolean isNumber(ValueColumn raw, int row) {
    return !raw.isAbsent(row) && raw.bytes()[raw.start(row)] == 0;
  }

  private static long number(ValueColumn raw, int row) {
    return ElementBytes.bits(DType.INT64, raw.bytes(), raw.start(row) + 1);
  }

  private static byte[] spelling(long number) {
    return Long.toString(number).getBytes(UTF_8);
  }

  @Override
  public Field field() {
    return Field.id(column);
  }

  @Override
  public boolean isId() {
    return true;
  }

  @Override
  public Reader reader() {
    Id id = new Id();
    return (rows, field, out) -> {
      if (!rows.id(field, id)) {
        throw rows.error(field, "the edge's id is missing");
      }
      if (id.isNumber() && !text) {
        ElementBytes.putBits(DType.UINT8, 0, out);
        ElementBytes.putBits(DType.INT64, id.number(), out);
        out.endRow();
      } else {
        String spelling = id.toText();
        if (spelling.indexOf(0) >= 0) {
          throw rows.error(field, "an edge's id cannot hold the character NUL");
        }
        out.add(spelling.getBytes(UTF_8));
      }
      return ANY_WIDTH;
    };
  }

  @Override
  public int compare(ValueColumn a, int rowA, ValueColumn b, int rowB) {
    return isNumber(a, rowA) && isNumber(b, rowB)
        ? Long.compare(number(a, rowA), number(b, rowB))
        : Arrays.compareUnsigned(
            a.bytes(), a.start(rowA), a.end(rowA), b.bytes(), b.start(rowB), b.end(rowB));
  }

  @Override
  public Codec withWidth(int width) {
    return this;
  }

  @Override
  public @Nullable Fit nextFit() {
    return layout == null ? new Layout() : null;
  }

  @Override
  public Codec fitted(Fit merged) {
    return new EdgeIdCodec(column, text, (Layout) merged);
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
    return requireNonNull(layout).hasText ? DType.UINT8 : DType.INT64;
  }

  @Override
  public long[] rowShape() {
    return new long[] {dtype() == DType.INT64 ? 1 : requireNonNull(layout).longestSpelling()};
  }

  @Override
  public List<FilePiece> write(ValueColumn raw, int[] rows, ArrayTarget target, long firstRow) {
    boolean integers = dtype() == DType.INT64;
    return RowWriter.encode(
        this,
        raw,
        rows,
        target,
        firstRow,
        (row, out) -> {
          if (integers) {
            out.putIndex(number(raw, row));
          } else {
            byte[] id = isNumber(raw, row) ? spelling(number(raw, row)) : raw.raw(row);
            out.zeros();
            System.arraycopy(id, 0, out.elements().bytes(), 0, id.length);
          }
        });
  }
}
