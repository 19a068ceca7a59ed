package io.graphfeed.preprocess.internal.features.auto;

import static io.graphfeed.dataset.InvalidOptionException.require;
import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.format.CategoryCounts;
import io.graphfeed.dataset.internal.io.ArrayTarget;
import io.graphfeed.dataset.internal.io.FilePiece;
import io.graphfeed.preprocess.ColumnKind;
import io.graphfeed.preprocess.internal.features.Codec;
import io.graphfeed.preprocess.internal.features.ElementBytes;
import io.graphfeed.preprocess.internal.features.Fit;
import io.graphfeed.preprocess.internal.features.FitRows;
import io.graphfeed.preprocess.internal.features.ValueColumn;
import io.graphfeed.preprocess.internal.features.codec.RowWriter;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.Rows;
import io.graphfeed.preprocess.internal.read.notation.Notation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The codec of {@code features: auto}. It reads nothing until it is given its table's columns.
 *
 * @param choices for all of the table's columns; null until they are fitted or replayed
 * @param indexes whether it writes the category indexes, and not the floats
 */
public record AutoCodec(
    AutoSpec spec, AutoTable table, @Nullable List<Choice> choices, boolean indexes)
    implements Codec {
  private static final String KIND = "auto";
  private static final String COLUMNS = "columns";

  public static AutoCodec of(AutoSpec spec) {
    return new AutoCodec(spec, new AutoTable("", Notation.NONE, List.of(), List.of()), null, false);
  }

  public AutoCodec on(AutoTable columns) {
    return new AutoCodec(
        spec, columns, columns.columns().isEmpty() ? columns.unread() : null, false);
  }

  /** The columns that went into a stored feature, if this codec made it. */
  public static List<String> columnsIn(Map<String, Object> state) {
    return choicesIn(state).stream().filter(c -> c.encoding() != null).map(Choice::column).toList();
  }

  private static List<Choice> choicesIn(Map<String, Object> state) {
    return KIND.equals(state.get("kind")) && state.get(COLUMNS) instanceof List<?> columns
        ? columns.stream().map(column -> Choice.of((Map<?, ?>) column)).toList()
        : List.of();
  }

  @Override
  public Field field() {
    return Field.texts(table.columns().stream().map(AutoColumn::name).toList());
  }

  @Override
  public List<Field> fields() {
    return table.columns().stream().map(AutoColumn::field).toList();
  }

  @Override
  public List<String> names(String name) {
    return List.of(name, name + "_categories");
  }

  @Override
  public Reader reader() {
    CellReader reader = new CellReader(table.columns());
    if (choices == null && spec.kinds().isEmpty()) {
      return reader;
    }
    Cells cells = new Cells(table.notation());
    @Nullable Encoding[] encodings = encodings();
    int[] readings =
        table.columns().stream()
            .mapToInt(c -> c.kind() == null ? 0 : ColumnProfile.readingsFor(c, table.notation()))
            .toArray();
    // Where a column's kind is known, a cell that does not suit it is a bad row.
    return (rows, field, out) -> {
      int width = reader.read(rows, field, out);
      cells.open(out, out.size() - 1);
      for (int c = 0; c < encodings.length; c++) {
        cells.next();
        String problem = cells.isMissing() ? null : problem(c, encodings[c], readings[c], cells);
        if (problem != null) {
          throw rows.error(field + c, Rows.quote(cells.text()) + " " + problem);
        }
      }
      return width;
    };
  }

  private @Nullable String problem(int c, @Nullable Encoding earlier, int readings, Cells cell) {
    if (earlier != null) {
      String problem = earlier.problemWith(cell);
      return problem == null ? null : problem + ", as the column is in the earlier dataset";
    }
    ColumnKind kind = table.columns().get(c).kind();
    boolean suits =
        kind == ColumnKind.VECTOR
            ? cell.numbers() != null
            : readings == 0 || cell.read(readings) != 0;
    return suits ? null : "is not a " + kind;
  }

  /** One for each column that is read, which is null unless it is known to be used. */
  private @Nullable Encoding[] encodings() {
    Map<String, @Nullable Encoding> byName = new LinkedHashMap<>();
    if (choices != null) {
      choices.forEach(choice -> byName.put(choice.column(), choice.encoding()));
    }
    return table.columns().stream().map(c -> byName.get(c.name())).toArray(Encoding[]::new);
  }

  @Override
  public int compare(ValueColumn a, int rowA, ValueColumn b, int rowB) {
    return Arrays.compare(
        a.bytes(), a.start(rowA), a.end(rowA), b.bytes(), b.start(rowB), b.end(rowB));
  }

  @Override
  public Codec withWidth(int width) {
    return this;
  }

  @Override
  public FitRows fitRows() {
    return spec.fitRows();
  }

  @Override
  public boolean needsValuesToFit() {
    return false;
  }

  @Override
  public @Nullable Fit nextFit() {
    return choices == null ? new AutoFit(table) : null;
  }

  @Override
  public Codec fitted(Fit merged) {
    Stream<Choice> made =
        Chooser.choose(table.name(), ((AutoFit) merged).profiles(), spec.textWidth());
    return new AutoCodec(spec, table, Stream.concat(made, table.unread().stream()).toList(), false);
  }

  @Override
  public Codec replaying(Map<String, Object> state) {
    String remedy = "define it as before, or give it a new name to fit it afresh";
    require(
        KIND.equals(state.get("kind")),
        "feature '%s' is auto, but not in the earlier dataset; %s",
        spec.name(),
        remedy);
    List<Choice> earlier = new ArrayList<>(choicesIn(state));
    for (Choice choice : earlier) {
      String change = changeOf(choice);
      require(
          change == null,
          "column '%s' of %s %s, but the earlier dataset's feature '%s' has it as: %s; %s",
          choice.column(),
          table.name(),
          change,
          spec.name(),
          choice.note(),
          remedy);
    }
    for (AutoColumn column : table.columns()) {
      if (earlier.stream().noneMatch(choice -> choice.column().equals(column.name()))) {
        require(
            column.kind() == null,
            "column '%s' of %s is not in the earlier dataset's feature '%s'; %s",
            column.name(),
            table.name(),
            spec.name(),
            remedy);
        earlier.add(Choice.leftOut(column.name(), "the earlier dataset does not have it"));
      }
    }
    return new AutoCodec(spec, table, List.copyOf(earlier), false);
  }

  /** How the job contradicts an earlier choice, or null. */
  private @Nullable String changeOf(Choice earlier) {
    Encoding encoding = earlier.encoding();
    AutoColumn now =
        table.columns().stream()
            .filter(column -> column.name().equals(earlier.column()))
            .findFirst()
            .orElse(null);
    if (now == null) {
      return encoding == null ? null : "is missing or left out";
    }
    if (encoding == null) {
      return now.kind() == null || earlier.note().contains(Chooser.NO_VALUE)
          ? null
          : "is a " + now.kind();
    }
    if (!now.isOpenTo(encoding.kind())) {
      return "is a " + now.kind();
    }
    return encoding.kind() == ColumnKind.TEXT && encoding.size() != spec.textWidth()
        ? "has a width of %d in place of %d".formatted(spec.textWidth(), encoding.size())
        : null;
  }

  /** The choices that have values in this array, in their order there. */
  private List<Choice> own() {
    return requireNonNull(choices).stream()
        .filter(
            c -> c.encoding() != null && (c.encoding().kind() == ColumnKind.CATEGORY) == indexes)
        .toList();
  }

  private int widthOf(Choice choice) {
    return indexes ? 1 : requireNonNull(choice.encoding()).width();
  }

  @Override
  public Map<String, Codec> arrays(String name) {
    Map<String, Codec> arrays = new LinkedHashMap<>(Map.of(name, this));
    AutoCodec categories = new AutoCodec(spec, table, choices, true);
    if (!categories.own().isEmpty()) {
      arrays.put(names(name).get(1), categories);
    }
    return arrays;
  }

  @Override
  public List<String> notes() {
    List<String> notes = new ArrayList<>();
    notes.add(
        "%s: '%s' has %s"
            .formatted(
                table.name(),
                spec.name(),
                own().isEmpty() ? "only a constant" : "a width of " + rowShape()[0]));
    requireNonNull(choices)
        .forEach(c -> notes.add("  " + Rows.quote(c.column()) + ": " + c.note()));
    return notes;
  }

  @Override
  public Map<String, Object> state() {
    Map<String, Object> state = new LinkedHashMap<>();
    if (indexes) {
      state.put("kind", "auto_categories");
      state.put(COLUMNS, own().stream().map(Choice::column).toList());
      state.put(
          CategoryCounts.KEY,
          own().stream().map(c -> requireNonNull(c.encoding()).indexCount()).toList());
    } else {
      state.put("kind", KIND);
      state.put(COLUMNS, requireNonNull(choices).stream().map(Choice::state).toList());
    }
    return state;
  }

  @Override
  public Object definition() {
    return spec;
  }

  @Override
  public DType dtype() {
    return indexes ? DType.INT64 : DType.FLOAT32;
  }

  @Override
  public long[] rowShape() {
    return new long[] {Math.max(1, own().stream().mapToInt(this::widthOf).sum())};
  }

  @Override
  public List<FilePiece> write(ValueColumn raw, int[] rows, ArrayTarget target, long firstRow) {
    // A replayed table may have its columns in another order.
    List<String> read = field().columns();
    int[] places = new int[read.size()];
    @Nullable Encoding[] encodings = new Encoding[places.length];
    int width = 0;
    for (Choice choice : own()) {
      int c = read.indexOf(choice.column());
      places[c] = width;
      encodings[c] = choice.encoding();
      width += widthOf(choice);
    }
    float blank = width == 0 ? 1 : 0;
    float[] values = new float[Math.max(1, width)];
    int[] codes = new int[width];
    Cells cells = new Cells(table.notation());
    RowWriter.Encoder encoder =
        (row, out) -> {
          Arrays.fill(values, blank);
          cells.open(raw, row);
          for (int c = 0; c < places.length; c++) {
            cells.next();
            Encoding encoding = encodings[c];
            if (encoding != null && indexes) {
              codes[places[c]] = encoding.indexOf(cells);
            } else if (encoding != null) {
              encoding.put(cells, values, places[c]);
            }
          }
          if (!indexes) {
            ElementBytes.putFloats(values, values.length, out.elements());
            return;
          }
          for (int code : codes) {
            ElementBytes.putBits(DType.INT64, code, out.elements());
          }
        };
    return RowWriter.encode(this, raw, rows, target, firstRow, encoder);
  }
}
