package io.graphfeed.preprocess.internal.features.codec;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.io.ArrayTarget;
import io.graphfeed.dataset.internal.io.FilePiece;
import io.graphfeed.dataset.internal.io.PartWriter;
import io.graphfeed.preprocess.internal.features.Codec;
import io.graphfeed.preprocess.internal.features.ElementBytes;
import io.graphfeed.preprocess.internal.features.ValueColumn;
import io.graphfeed.preprocess.internal.features.category.CategoryTokens;
import io.graphfeed.preprocess.internal.features.category.Vocabulary;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds a codec's stored rows one at a time, and streams them to their array. */
public final class RowWriter {
  /** The row that an encoder gets in place of an absent one. */
  static final int ABSENT = -1;

  /** Builds one row. */
  public interface Encoder {
    void encode(int row, RowWriter out);
  }

  private final DType dtype;
  private final int rowBytes;
  private final ValueColumn built = new ValueColumn();
  private final ValueColumn one = new ValueColumn();

  private RowWriter(Codec codec) {
    dtype = codec.dtype();
    rowBytes = rowBytes(codec);
    ElementBytes.putInteger(dtype, true, 1, one);
  }

  private static int rowBytes(Codec codec) {
    return Math.toIntExact(
        Arrays.stream(codec.rowShape()).reduce(codec.dtype().bytes(), Math::multiplyExact));
  }

  /** Writes rows whose raw bytes are already the stored ones. */
  static List<FilePiece> copy(
      Codec codec, ValueColumn raw, int[] rows, ArrayTarget target, long firstRow) {
    byte[] zeros = new byte[rowBytes(codec)];
    try (PartWriter part = target.openAtRow(firstRow)) {
      for (int row : rows) {
        if (row < 0 || raw.isAbsent(row)) {
          part.put(zeros, 0, zeros.length);
        } else {
          part.put(raw.bytes(), raw.start(row), raw.length(row));
        }
      }
      return part.finish();
    }
  }

  public static List<FilePiece> encode(
      Codec codec, ValueColumn raw, int[] rows, ArrayTarget target, long firstRow, Encoder each) {
    RowWriter out = new RowWriter(codec);
    try (PartWriter part = target.openAtRow(firstRow)) {
      for (int row : rows) {
        out.built.truncate(0);
        each.encode(row < 0 || raw.isAbsent(row) ? ABSENT : row, out);
        part.put(out.built.bytes(), 0, out.rowBytes);
      }
      return part.finish();
    }
  }

  /** Where an encoder appends the row's elements, unless it starts from {@link #zeros}. */
  public ValueColumn elements() {
    return built;
  }

  void putIndex(long index) {
    ElementBytes.putInteger(dtype, true, index, built);
  }

  void zeros() {
    built.extend(rowBytes);
    Arrays.fill(built.bytes(), 0, rowBytes, (byte) 0);
  }

  /** Writes a row with a one for each known category. An absent row has no tokens. */
  void putMultiHot(Vocabulary vocabulary, @Nullable CategoryTokens tokens) {
    zeros();
    while (tokens != null && tokens.next()) {
      int code = vocabulary.codeOf(tokens.text());
      if (code != Vocabulary.UNKNOWN) {
        setOne(code);
      }
    }
  }

  void setOne(int element) {
    System.arraycopy(one.bytes(), 0, built.bytes(), element * dtype.bytes(), dtype.bytes());
  }
}
