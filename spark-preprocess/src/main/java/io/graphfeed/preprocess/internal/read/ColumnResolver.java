package io.graphfeed.preprocess.internal.read;

import static io.graphfeed.preprocess.internal.read.ColumnNameHint.DESTINATION;
import static io.graphfeed.preprocess.internal.read.ColumnNameHint.EDGE_VALUE;
import static io.graphfeed.preprocess.internal.read.ColumnNameHint.NODE;
import static io.graphfeed.preprocess.internal.read.ColumnNameHint.PERHAPS_DESTINATION;
import static io.graphfeed.preprocess.internal.read.ColumnNameHint.PERHAPS_NODE;
import static io.graphfeed.preprocess.internal.read.ColumnNameHint.PERHAPS_SOURCE;
import static io.graphfeed.preprocess.internal.read.ColumnNameHint.ROW_KEY;
import static io.graphfeed.preprocess.internal.read.ColumnNameHint.SOURCE;

import io.graphfeed.dataset.internal.util.Typos;
import io.graphfeed.preprocess.BadInputException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Turns the columns that a job asks for into positions in a table of any format. A header's names
 * take priority over positions, and a request with two possible readings is an error.
 */
public final class ColumnResolver {
  static final Pattern POSITIONS = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");
  private static final int NAMES_SHOWN = 12;

  private final String table;
  private final int width;
  private final List<String> header;
  private final Map<String, List<Integer>> inAnyCase = new HashMap<>();

  /** The header is empty if there is none. If it is narrower, its last name covers the rest. */
  public ColumnResolver(String table, int width, List<String> header) {
    this.table = table;
    this.width = width;
    this.header = header;
    for (int at = 0; at < header.size(); at++) {
      inAnyCase.computeIfAbsent(fold(header.get(at)), name -> new ArrayList<>()).add(at);
    }
  }

  public ColumnResolver(String table, List<String> header) {
    this(table, header.size(), header);
  }

  /** Each field's positions. */
  public int[][] of(List<Field> fields) {
    int[][] columns = resolve(fields, true);
    // Under the header id,0,1,2, a job with the id 0 and the features 1-3 means positions.
    if (overlap(columns) && fitAsPositions(fields) && !overlap(resolve(fields, false))) {
      columns = resolve(fields, false);
    }
    for (int field = 0; field < columns.length; field++) {
      if (fields.get(field).isDefault()) {
        refuseSecondUse(fields, columns, field);
      }
    }
    return columns;
  }

  private int[][] resolve(List<Field> fields, boolean digitNames) {
    return fields.stream().map(field -> resolve(field, digitNames)).toArray(int[][]::new);
  }

  private int[] resolve(Field field, boolean digitNames) {
    if (field.isDefault()) {
      return new int[] {byDefault(field)};
    }
    int[] positions =
        field.columns().stream().flatMapToInt(column -> resolve(column, digitNames)).toArray();
    if (field.role() != Field.Role.NUMBERS
        && field.role() != Field.Role.TEXTS
        && positions.length != field.columns().size()) {
      throw error(
          "an id, a label or a time is one column, but %s is %d"
              .formatted(field.columns().get(0), positions.length));
    }
    return positions;
  }

  private IntStream resolve(String column, boolean digitNames) {
    Matcher range = POSITIONS.matcher(column);
    if (!range.matches() || (digitNames && inAnyCase.containsKey(column))) {
      return named(column);
    }
    int first = Integer.parseInt(range.group(1));
    int last = last(range);
    if (digitNames
        && first < last
        && IntStream.rangeClosed(first, last).allMatch(n -> inAnyCase.containsKey("" + n))) {
      return IntStream.rangeClosed(first, last).flatMap(n -> named("" + n));
    }
    if (first > last || last >= width) {
      throw error("there is no column %s: it has %d, numbered from 0".formatted(column, width));
    }
    return IntStream.rangeClosed(first, last);
  }

  private static int last(Matcher range) {
    return Integer.parseInt(range.group(range.group(2) == null ? 1 : 2));
  }

  private boolean fitAsPositions(List<Field> fields) {
    return fields.stream()
        .flatMap(field -> field.columns().stream())
        .map(POSITIONS::matcher)
        .allMatch(range -> !range.matches() || last(range) < width);
  }

  /** Whether the first field, which holds ids, shares its column with another. */
  private static boolean overlap(int[][] columns) {
    return Arrays.stream(columns)
        .skip(1)
        .flatMapToInt(IntStream::of)
        .anyMatch(at -> Arrays.stream(columns[0]).anyMatch(id -> id == at));
  }

  private IntStream named(String name) {
    List<Integer> alike = inAnyCase.getOrDefault(fold(name), List.of());
    List<Integer> exact = alike.stream().filter(at -> header.get(at).equals(name)).toList();
    List<Integer> found = exact.isEmpty() ? alike : exact;
    if (found.isEmpty()) {
      throw error(
          "there is no column '%s'; it has %s%s"
              .formatted(name, abbreviated(), Typos.nearest(name, header)));
    }
    if (found.size() > 1) {
      throw error(
          "columns %d and %d are both named '%s'; give a position instead"
              .formatted(found.get(0), found.get(1), name));
    }
    int at = found.get(0);
    return IntStream.range(at, at == header.size() - 1 ? Math.max(width, at + 1) : at + 1);
  }

  private int byDefault(Field field) {
    int position = resolve(field.withoutHeader(), false)[0];
    if (position >= header.size()) {
      return position;
    }
    return field.columns().contains(Field.NODE) ? defaultNode() : defaultEnd(position);
  }

  private int defaultNode() {
    List<Integer> sure = NODE.in(header);
    String first = header.get(0);
    boolean firstMayBeId = PERHAPS_NODE.matches(first) || fold(first).endsWith("id");
    if (sure.contains(0)
        || (sure.isEmpty() && (firstMayBeId || PERHAPS_NODE.in(header).isEmpty()))) {
      return 0;
    }
    if (sure.size() == 1 && !firstMayBeId) {
      return sure.get(0);
    }
    throw doubt("the ids", "--id");
  }

  /** {@code end} is 0 for the source and 1 for the destination. */
  private int defaultEnd(int end) {
    List<Integer> sources = SOURCE.in(header);
    List<Integer> destinations = DESTINATION.in(header);
    // Names far from the front are not trusted: in user,item,from,to the last two may be times.
    if (sources.size() == 1
        && destinations.size() == 1
        && (Math.min(sources.get(0), destinations.get(0)) < 2 || ROW_KEY.matches(header.get(0)))) {
      return (end == 0 ? sources : destinations).get(0);
    }
    List<Integer> own = (end == 0 ? PERHAPS_SOURCE : PERHAPS_DESTINATION).in(header);
    List<Integer> opposite = (end == 0 ? PERHAPS_DESTINATION : PERHAPS_SOURCE).in(header);
    String name = header.get(end);
    boolean holdsOther = width > 2 && (ROW_KEY.matches(name) || EDGE_VALUE.matches(name));
    boolean namedElsewhere = !opposite.isEmpty() && (!own.isEmpty() || opposite.contains(end));
    if (!own.contains(end) && (holdsOther || namedElsewhere)) {
      throw doubt("an edge's ends", "--src and --dst");
    }
    return end;
  }

  private void refuseSecondUse(List<Field> fields, int[][] columns, int field) {
    int at = columns[field][0];
    boolean node = fields.get(field).columns().contains(Field.NODE);
    String name = at < header.size() ? header.get(at) : "";
    boolean named =
        node
            ? PERHAPS_NODE.matches(name)
            : PERHAPS_NODE.matches(name) || SOURCE.matches(name) || DESTINATION.matches(name);
    for (int other = 0; other < columns.length; other++) {
      if (other != field
          && (!named || fields.get(other).role() == Field.Role.ID)
          && Arrays.stream(columns[other]).anyMatch(used -> used == at)) {
        throw error(
            "column %s is the default for %s, but is also read as %s; choose with %s"
                .formatted(
                    shown(at),
                    use(fields, field),
                    use(fields, other),
                    node ? "--id" : "--src and --dst"));
      }
    }
  }

  /** Says which columns are taken as what. */
  public String describe(List<Field> fields) {
    int[][] columns = of(fields);
    return IntStream.range(0, columns.length)
        .mapToObj(field -> use(fields, field) + " from " + shown(columns[field]))
        .collect(Collectors.joining(", "));
  }

  /** Describes the fields of a table that has no header to resolve them against. */
  static String describeAsGiven(List<Field> fields) {
    return IntStream.range(0, fields.size())
        .mapToObj(
            field ->
                use(fields, field)
                    + " from column "
                    + String.join(",", fields.get(field).withoutHeader().columns()))
        .collect(Collectors.joining(", "));
  }

  private static String use(List<Field> fields, int field) {
    boolean edges = fields.size() > 1 && fields.get(1).role() == Field.Role.ID;
    return switch (fields.get(field).role()) {
      case ID -> !edges ? "ids" : field == 0 ? "sources" : field == 1 ? "destinations" : "ids";
      case REFERENCE -> "references";
      case LABEL -> "labels";
      case NUMBERS -> "numbers";
      case TEXTS -> "categories";
      case TIME -> "times";
    };
  }

  private String shown(int[] columns) {
    if (columns.length == 1) {
      return "column " + shown(columns[0]);
    }
    return columns.length <= 4
        ? "columns " + Arrays.stream(columns).mapToObj(this::shown).collect(Collectors.joining(" "))
        : "%d columns, %s to %s"
            .formatted(columns.length, shown(columns[0]), shown(columns[columns.length - 1]));
  }

  private String shown(int at) {
    return at < header.size() ? Rows.quote(header.get(at)) : Integer.toString(at);
  }

  private String abbreviated() {
    List<String> shown =
        header.stream()
            .limit(NAMES_SHOWN)
            .map(Rows::quote)
            .map(quoted -> quoted.substring(1, quoted.length() - 1))
            .toList();
    return shown
        + (header.size() > NAMES_SHOWN ? " and " + (header.size() - NAMES_SHOWN) + " more" : "");
  }

  private BadInputException doubt(String what, String flags) {
    return error(
        "the names %s leave it open where %s are; choose with %s"
            .formatted(abbreviated(), what, flags));
  }

  private BadInputException error(String problem) {
    return new BadInputException(table, problem);
  }

  private static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
