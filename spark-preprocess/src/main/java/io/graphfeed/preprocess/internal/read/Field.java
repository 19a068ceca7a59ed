package io.graphfeed.preprocess.internal.read;

import java.io.Serializable;
import java.util.List;

/** Columns that are read as one id, label, time or feature: names, positions or ranges of them. */
public record Field(Role role, List<String> columns) implements Serializable {
  /** Stands for the column of sources where the user chose none. */
  public static final String SOURCE = "(source)";

  /** Stands for the column of destinations where the user chose none. */
  public static final String DESTINATION = "(destination)";

  /** Stands for the column of node ids where the user chose none. */
  public static final String NODE = "(id)";

  /** How the values are read. */
  public enum Role {
    ID,
    /** An id that names a row of another table, whose ids say how to take one like 12.0. */
    REFERENCE,
    LABEL,
    NUMBERS,
    TEXTS,
    TIME
  }

  public static Field id(String column) {
    return new Field(Role.ID, List.of(column));
  }

  public static Field reference(String column) {
    return new Field(Role.REFERENCE, List.of(column));
  }

  public static Field label(String column) {
    return new Field(Role.LABEL, List.of(column));
  }

  public static Field numbers(List<String> columns) {
    return new Field(Role.NUMBERS, columns);
  }

  public static Field texts(List<String> columns) {
    return new Field(Role.TEXTS, columns);
  }

  public static Field time(String column) {
    return new Field(Role.TIME, List.of(column));
  }

  /** Whether the table's header is left to say which column it is. */
  public boolean isDefault() {
    return role == Role.ID && List.of(SOURCE, DESTINATION, NODE).contains(columns.get(0));
  }

  /** The field in a table that has no names. */
  public Field withoutHeader() {
    return isDefault() ? id(columns.get(0).equals(DESTINATION) ? "1" : "0") : this;
  }

  /** The columns that only a header can locate. */
  public List<String> names() {
    return withoutHeader().columns.stream()
        .filter(ColumnResolver.POSITIONS.asMatchPredicate().negate())
        .toList();
  }

  /** Its positions, if it is the only field that is read. See {@link ColumnResolver}. */
  public int[] resolve(String table, int width, List<String> header) {
    return new ColumnResolver(table, width, header).of(List.of(this))[0];
  }
}
