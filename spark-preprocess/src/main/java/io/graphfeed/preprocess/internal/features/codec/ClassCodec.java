package io.graphfeed.preprocess.internal.features.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.io.ArrayTarget;
import io.graphfeed.dataset.internal.io.FilePiece;
import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.features.Fit;
import io.graphfeed.preprocess.internal.features.LabelCodec;
import io.graphfeed.preprocess.internal.features.ValueColumn;
import io.graphfeed.preprocess.internal.features.category.CategoryFit;
import io.graphfeed.preprocess.internal.features.category.CategoryTokens;
import io.graphfeed.preprocess.internal.features.category.TokenSink;
import io.graphfeed.preprocess.internal.features.category.Vocabulary;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.read.Field;
import java.util.List;
import org.apache.orc.Reader;
import org.jspecify.annotations.Nullable;

/**
 * Encodes class labels: one class as its code, or {@code several} as a multi-hot row.
 *
 * @param literal whether the user said that a label such as -1 is a class
 */
record ClassCodec(
    List<String> columns,
    boolean several,
    @Nullable String separator,
    boolean literal,
    Vocabulary earlier,
    @Nullable ClassCodes codes)
    implements LabelCodec {

  ClassCodec(List<String> columns, boolean several, @Nullable String separator, boolean literal) {
    this(columns, several, separator, literal, Vocabulary.integers(0), null);
  }

  static String place(List<String> columns) {
    return (columns.size() == 1 ? "column " : "columns ") + String.join(", ", columns);
  }

  static BadInputException noLabel(List<String> columns) {
    return new BadInputException(place(columns), "no row has a label");
  }

  @Override
  public Field field() {
    return several ? Field.texts(columns) : Field.label(columns.get(0));
  }

  @Override
  public Reader reader() {
    return several ? listReader() : classReader();
  }

  private static Reader classReader() {
    Id id = new Id();
    return (rows, field, out) -> {
      if (rows.id(field, id)) {
        byte[] name = id.toString().getBytes(UTF_8);
        CategoryTokens.put(name, 0, name.length, out);
      }
      out.endRow();
      return ANY_WIDTH;
    };
  }

  private Reader listReader() {
    TokenSink sink = new TokenSink(true, separator, null);
    return (rows, field, out) -> {
      sink.read(rows, field, out);
      if (sink.missing() > 0 && (separator == null || sink.present() == 0)) {
        out.addAbsent();
      } else {
        // An empty list is a label with no class, and must not look absent.
        if (out.pending() == 0) {
          CategoryTokens.putMissing(out);
        }
        out.endRow();
      }
      return ANY_WIDTH;
    };
  }

  @Override
  public int compare(ValueColumn a, int rowA, ValueColumn b, int rowB) {
    return CategoryTokens.compare(a, rowA, b, rowB);
  }

  @Override
  public LabelCodec withWidth(int width) {
    return this;
  }

  @Override
  public @Nullable Fit nextFit() {
    return codes != null
        ? null
        : new CategoryFit(
            1, new CategoryFit.Limit(Long.MAX_VALUE, place(columns), ClassCodes.TOO_MANY));
  }

  @Override
  public LabelCodec fitted(Fit merged) {
    CategoryFit fit = (CategoryFit) merged;
    if (fit.names(0).isEmpty()) {
      throw noLabel(columns);
    }
    boolean arrays = several && separator == null;
    if (!literal) {
      MissingLabelCheck.refuse(columns, fit.names(0), earlier, arrays);
    }
    ClassCodes found =
        arrays
            ? ClassCodes.ofArrays(columns, fit, earlier)
            : ClassCodes.ofClasses(columns, fit.names(0), earlier);
    return new ClassCodec(columns, several, separator, literal, earlier, found);
  }

  /** The result has yet to be fitted, since the rows may hold new classes. */
  @Override
  public LabelCodec knowing(@Nullable Integer classCount, List<String> classes) {
    Vocabulary known =
        classes.isEmpty()
            ? Vocabulary.integers(classCount == null ? 0 : classCount)
            : Vocabulary.of(classes);
    return new ClassCodec(columns, several, separator, literal, known, null);
  }

  @Override
  public Integer classCount() {
    return requireNonNull(codes).vocabulary().size();
  }

  @Override
  public List<String> classes() {
    return requireNonNull(codes).vocabulary().names();
  }

  @Override
  public Object definition() {
    return List.of(several ? "multi_label" : "classes", separator == null ? "" : separator);
  }

  @Override
  public DType dtype() {
    return several ? DType.FLOAT32 : DType.INT64;
  }

  @Override
  public long[] rowShape() {
    return several ? new long[] {classCount()} : new long[0];
  }

  @Override
  public List<FilePiece> write(ValueColumn raw, int[] rows, ArrayTarget target, long firstRow) {
    ClassCodes known = requireNonNull(codes);
    RowWriter.Encoder encoder =
        (row, out) -> {
          if (row == RowWriter.ABSENT) {
            out.zeros();
            return;
          }
          CategoryTokens tokens = new CategoryTokens(raw, row);
          if (known.flags()) {
            out.zeros();
            for (int i = 0; tokens.next(); i++) {
              if (ClassCodes.isOne(tokens.text())) {
                out.setOne(i);
              }
            }
          } else if (several) {
            out.putMultiHot(known.vocabulary(), tokens);
          } else {
            tokens.next();
            out.putIndex(known.vocabulary().codeOf(tokens.text()));
          }
        };
    return RowWriter.encode(this, raw, rows, target, firstRow, encoder);
  }
}
