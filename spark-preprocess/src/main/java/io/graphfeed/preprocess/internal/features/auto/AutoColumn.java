package io.graphfeed.preprocess.internal.features.auto;

import io.graphfeed.preprocess.ColumnKind;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.SourceColumn;
import java.io.Serializable;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column that is read to be encoded.
 *
 * @param kind what the user chose for it, if anything
 */
public record AutoColumn(String name, SourceColumn.Values values, @Nullable ColumnKind kind)
    implements Serializable {
  private static final Pattern IDENTIFIER =
      Pattern.compile(
          "(?i:(^|[_ .-])(id|key|uuid|guid|zip|zipcode|postcode|code|phone))$"
              + "|[a-z](Id|ID|Key|Code)$");

  /** Whether its name says that its values name things, so that their size means nothing. */
  boolean namesThings() {
    return kind == null
        && (values == SourceColumn.Values.TEXT || values == SourceColumn.Values.INTEGER)
        && IDENTIFIER.matcher(name).find();
  }

  /** Typed numbers and times skip being spelt, unless they are wanted as something else. */
  Field field() {
    List<String> column = List.of(name);
    return switch (values) {
      case INTEGER, REAL ->
          isOpenTo(ColumnKind.NUMBER) && !namesThings()
              ? Field.numbers(column)
              : Field.texts(column);
      case NUMBERS -> isOpenTo(ColumnKind.VECTOR) ? Field.numbers(column) : Field.texts(column);
      case TIME -> isOpenTo(ColumnKind.TIMESTAMP) ? Field.time(name) : Field.texts(column);
      default -> Field.texts(column);
    };
  }

  boolean holdsArrays() {
    return values == SourceColumn.Values.NUMBERS || values == SourceColumn.Values.TEXTS;
  }

  boolean isOpenTo(ColumnKind wanted) {
    return kind == null || kind == wanted;
  }
}
