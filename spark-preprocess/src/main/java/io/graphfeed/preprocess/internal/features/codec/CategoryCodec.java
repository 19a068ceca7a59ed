package io.graphfeed.preprocess.internal.features.codec;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.internal.io.ArrayTarget;
import io.graphfeed.dataset.internal.io.FilePiece;
import io.graphfeed.preprocess.internal.features.Codec;
import io.graphfeed.preprocess.internal.features.CodecState;
import io.graphfeed.preprocess.internal.features.FeatureSpec;
import io.graphfeed.preprocess.internal.features.Fit;
import io.graphfeed.preprocess.internal.features.TransformRules;
import io.graphfeed.preprocess.internal.features.TransformStep;
import io.graphfeed.preprocess.internal.features.TransformStep.Op;
import io.graphfeed.preprocess.internal.features.TransformStep.Stage;
import io.graphfeed.preprocess.internal.features.ValueColumn;
import io.graphfeed.preprocess.internal.features.category.CategoryFit;
import io.graphfeed.preprocess.internal.features.category.CategoryTokens;
import io.graphfeed.preprocess.internal.features.category.TokenSink;
import io.graphfeed.preprocess.internal.features.category.Vocabulary;
import io.graphfeed.preprocess.internal.read.CategoryNames;
import io.graphfeed.preprocess.internal.read.Field;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.orc.Reader;
import org.jspecify.annotations.Nullable;

/** Encodes categories: as a one-hot or an index for each column, or as one multi-hot for all. */
final class CategoryCodec extends FeatureCodec {
  private static final long serialVersionUID = 1;
  private static final int MAX_CHARS = 16_000_000;

  /** A column's codes, and the category that stands in for a missing one, if any does. */
  private record Column(Vocabulary vocabulary, String fill) implements Serializable {
    int codeOf(String name) {
      return vocabulary.codeOf(name.isEmpty() ? fill : name);
    }
  }

  private final TransformStep encoder;
  // Empty until they are fitted or replayed.
  private final List<Column> fitted;

  CategoryCodec(FeatureSpec spec) {
    this(spec, ANY_WIDTH, List.of());
  }

  private CategoryCodec(FeatureSpec spec, int width, List<Column> fitted) {
    super(spec, spec.last().op() == Op.MULTI_HOT ? 1 : width);
    this.encoder = spec.last();
    this.fitted = List.copyOf(fitted);
  }

  @Override
  public Field field() {
    return Field.texts(spec.columns());
  }

  @Override
  public Reader reader() {
    TokenSink sink = new TokenSink(encoder.op() == Op.MULTI_HOT, encoder.text(), encoder.size());
    return (rows, field, out) -> {
      sink.read(rows, field, out);
      // A null array is one missing value, however wide the other rows are.
      if (sink.present() == 0 && sink.missing() > 0) {
        out.addAbsent();
        return ANY_WIDTH;
      }
      out.endRow();
      return encoder.op() == Op.MULTI_HOT
          ? ANY_WIDTH
          : checkedWidth(sink.present() + sink.missing(), rows, field);
    };
  }

  @Override
  public int compare(ValueColumn a, int rowA, ValueColumn b, int rowB) {
    return CategoryTokens.compare(a, rowA, b, rowB);
  }

  @Override
  public Codec withWidth(int width) {
    return new CategoryCodec(spec, width, fitted);
  }

  private boolean imputesMostFrequent() {
    return spec.steps().get(0).op() == Op.IMPUTE_MOST_FREQUENT;
  }

  private String constantFill() {
    TransformStep impute = spec.step(Stage.IMPUTE);
    return impute == null || imputesMostFrequent() ? "" : impute.category();
  }

  @Override
  public @Nullable Fit nextFit() {
    if (!fitted.isEmpty() || (encoder.size() != null && !imputesMostFrequent()) || width() == 0) {
      return null;
    }
    String problem =
        ("it has over %d categories, or over %d characters of them; group the rare ones,"
                + " or number them and give the transform a size")
            .formatted(CategoryFit.MAX_CATEGORIES, MAX_CHARS);
    return new CategoryFit(
        width(), new CategoryFit.Limit(MAX_CHARS, "feature '" + spec.name() + "'", problem));
  }

  @Override
  public Codec fitted(Fit merged) {
    CategoryFit fit = (CategoryFit) merged;
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < width(); i++) {
      Set<String> names = new HashSet<>(fit.names(i));
      if (names.isEmpty()) {
        throw nothingToFit(i);
      }
      String fill = imputesMostFrequent() ? fit.mostFrequent(i) : constantFill();
      if (!fill.isEmpty()
          && names.stream().map(CategoryNames::key).noneMatch(CategoryNames.key(fill)::equals)) {
        names.add(fill);
      }
      columns.add(column(Vocabulary.inIdOrder(names), fill));
      String problem =
          spec.storesIndexes() ? TransformRules.ofLargestIndex(spec, names.size()) : null;
      require(problem == null, "feature '%s': %s", spec.name(), String.valueOf(problem));
    }
    return new CategoryCodec(spec, width(), columns);
  }

  private Column column(List<String> names, String fill) {
    Integer size = encoder.size();
    return new Column(size == null ? Vocabulary.of(names) : Vocabulary.integers(size), fill);
  }

  private List<Column> columns() {
    return fitted.isEmpty()
        ? Collections.nCopies(width(), column(List.of(), constantFill()))
        : fitted;
  }

  @Override
  public Map<String, Object> state() {
    Map<String, Object> state = super.state();
    if (encoder.size() == null) {
      state.put("categories", fitted.stream().map(c -> c.vocabulary.names()).toList());
    }
    if (imputesMostFrequent()) {
      state.put("fill", fitted.stream().map(Column::fill).toList());
    }
    return state;
  }

  @Override
  Codec restored(int earlierWidth, Map<String, Object> state) {
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < earlierWidth; i++) {
      List<String> names =
          encoder.size() == null
              ? CodecState.texts(CodecState.list(state, "categories").get(i))
              : List.of();
      Object fill = imputesMostFrequent() ? CodecState.list(state, "fill").get(i) : constantFill();
      columns.add(column(names, fill.toString()));
    }
    return new CategoryCodec(spec, earlierWidth, columns);
  }

  @Override
  public long[] rowShape() {
    return spec.storesIndexes()
        ? new long[] {width()}
        : hotShape(columns().stream().mapToLong(column -> column.vocabulary.size()).sum());
  }

  @Override
  public List<FilePiece> write(ValueColumn raw, int[] rows, ArrayTarget target, long firstRow) {
    List<Column> columns = columns();
    return RowWriter.encode(
        this,
        raw,
        rows,
        target,
        firstRow,
        (row, out) -> {
          CategoryTokens tokens = row == RowWriter.ABSENT ? null : new CategoryTokens(raw, row);
          if (encoder.op() == Op.MULTI_HOT) {
            out.putMultiHot(columns.get(0).vocabulary, tokens);
          } else {
            putColumns(columns, tokens, out);
          }
        });
  }

  private void putColumns(List<Column> columns, @Nullable CategoryTokens tokens, RowWriter out) {
    if (encoder.op() == Op.ONE_HOT) {
      out.zeros();
    }
    int offset = 0;
    for (Column column : columns) {
      int code = column.codeOf(tokens != null && tokens.next() ? tokens.text() : "");
      if (encoder.op() == Op.CATEGORY_INDEX) {
        out.putIndex(code == Vocabulary.UNKNOWN ? column.vocabulary.size() : code);
      } else if (code != Vocabulary.UNKNOWN) {
        out.setOne(offset + code);
      }
      offset += column.vocabulary.size();
    }
  }
}
