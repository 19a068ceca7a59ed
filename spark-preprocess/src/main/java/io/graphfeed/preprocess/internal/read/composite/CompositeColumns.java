package io.graphfeed.preprocess.internal.read.composite;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.TableSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Resolves an id or a time that names several columns, as {@code bank,account} does. */
public final class CompositeColumns {
  private static final Set<Field.Role> ROLES =
      Set.of(Field.Role.ID, Field.Role.REFERENCE, Field.Role.TIME);

  private CompositeColumns() {}

  /** The columns between the commas, unless the table has one with the whole name. */
  public static List<String> of(TableSource table, String spelling) {
    return !spelling.contains(",") || has(table, spelling)
        ? List.of(spelling)
        : Stream.of(spelling.split(",", -1)).map(String::strip).toList();
  }

  /** Whether the table has a column of this name that can hold ids. */
  public static boolean has(TableSource table, String column) {
    try {
      table.plain().select(List.of(Field.reference(column)));
      return true;
    } catch (BadInputException absent) {
      return false;
    }
  }

  /** The fields, with each column named apart. */
  public static List<Field> spelledOut(TableSource table, List<Field> fields) {
    return fields.stream()
        .map(f -> ROLES.contains(f.role()) ? new Field(f.role(), of(table, f.columns().get(0))) : f)
        .toList();
  }

  /** {@code select} takes only ids and times of one column. */
  public static TableSource.Selected select(
      List<Field> spelledOut, Function<List<Field>, TableSource.Selected> select) {
    List<Field> parts = new ArrayList<>();
    int[] firstParts = new int[spelledOut.size() + 1];
    for (int f = 0; f < spelledOut.size(); f++) {
      parts.addAll(partsOf(spelledOut.get(f)));
      firstParts[f + 1] = parts.size();
    }
    TableSource.Selected table = select.apply(parts);
    return parts.size() == spelledOut.size() ? table : new Joined(table, spelledOut, firstParts);
  }

  private static List<Field> partsOf(Field field) {
    List<String> columns = field.columns();
    if (!ROLES.contains(field.role()) || columns.size() == 1) {
      return List.of(field);
    }
    if (field.role() != Field.Role.TIME) {
      return columns.stream().map(column -> new Field(field.role(), List.of(column))).toList();
    }
    require(
        columns.size() == 2, "a time is one column, or a date and a time of day, not %s", columns);
    return List.of(Field.time(columns.get(0)), Field.texts(List.of(columns.get(1))));
  }

  private record Joined(TableSource.Selected table, List<Field> fields, int[] firstParts)
      implements TableSource.Selected {
    @Override
    public <R> List<R> scan(JobContext run, TableSource.Scanner<R> scanner) {
      List<Field> chosen = fields;
      int[] first = firstParts;
      return table.scan(run, rows -> scanner.scan(new CompositeRows(rows, chosen, first)));
    }
  }
}
