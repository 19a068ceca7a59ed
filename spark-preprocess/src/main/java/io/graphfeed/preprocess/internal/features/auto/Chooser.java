package io.graphfeed.preprocess.internal.features.auto;

import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.ColumnKind;
import io.graphfeed.preprocess.internal.features.category.Vocabulary;
import io.graphfeed.preprocess.internal.features.stats.MeanAndDeviation;
import io.graphfeed.preprocess.internal.read.Rows;
import io.graphfeed.preprocess.internal.read.SourceColumn;
import io.graphfeed.preprocess.internal.read.notation.Reading;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides from a column's profile how it is encoded, or why it is left out. */
final class Chooser {
  private static final int MOST_FLAGS = 32;
  private static final int NUMBERS_PER_STRAY = 20;
  private static final double[] NONE = {};
  private static final Vocabulary NO_NAMES = Vocabulary.of(List.of());
  private static final String CONSTANT = "it has one value in the rows that are fitted on";
  static final String NO_VALUE = "it has no value";
  private static final String EMPTY = NO_VALUE + " in the rows that are fitted on";

  private final String table;
  private final ColumnProfile profile;
  private final ScalarProfile scalars;
  private final AutoColumn column;
  private final int textWidth;
  private final boolean stated;
  private final boolean missing;

  /** Chooses for each of a table's columns. */
  static Stream<Choice> choose(String table, List<ColumnProfile> profiles, int textWidth) {
    int shown = profiles.stream().mapToInt(p -> p.scalars.showsMark()).reduce(0, (a, b) -> a | b);
    // Where a column leaves the decimal mark open, the others decide, if they agree.
    if (shown != 0 && !(Reading.GROUPED.isIn(shown) && Reading.DECIMAL_COMMA.isIn(shown))) {
      int other =
          Reading.DECIMAL_COMMA.isIn(shown)
              ? Reading.NUMBERS & ~shown
              : Reading.DECIMAL_COMMA.bit();
      profiles.stream()
          .filter(p -> p.scalars.suitsBothMarks() && p.scalars.markMatters)
          .forEach(p -> p.scalars.suiting &= ~other);
    }
    return profiles.stream().map(profile -> new Chooser(table, profile, textWidth).choose());
  }

  private Chooser(String table, ColumnProfile profile, int textWidth) {
    this.table = table;
    this.profile = profile;
    this.textWidth = textWidth;
    scalars = profile.scalars;
    column = profile.column;
    stated = column.kind() != null;
    missing = profile.missing > 0;
  }

  private Choice choose() {
    if (profile.present == 0) {
      return leftOut(profile.hasValues ? EMPTY : NO_VALUE);
    }
    ColumnKind kind = column.kind();
    if (kind == null) {
      return inferred();
    }
    return switch (kind) {
      case CATEGORY -> category(counted(profile.names), "");
      case LIST -> list(counted(profile.elements));
      case VECTOR -> vector();
      case TEXT -> text("");
      default -> {
        Reading reading = ScalarProfile.first(scalars.suiting);
        if (reading == null) {
          throw error("its values are not all written in one way");
        }
        yield scalar(reading);
      }
    };
  }

  private Choice inferred() {
    if (profile.arrays) {
      return profile.numericArrays
          ? vector()
          : isCategorical(profile.elements) ? list(profile.elements) : text("");
    }
    boolean codes = column.namesThings() || scalars.padded;
    int readings = scalars.suiting & ~(scalars.words ? 0 : Reading.BOOLEAN.bit());
    if (column.values() == SourceColumn.Values.TIME) {
      readings = Reading.DATE.bit();
    }
    Reading reading = ScalarProfile.first(codes ? readings & ~Reading.NUMBERS : readings);
    if (reading != null) {
      return scalar(reading);
    }
    String remark =
        profile.numbers > profile.others && profile.notNumber != null
            ? "; most values are numbers, but not " + Rows.quote(profile.notNumber)
            : "";
    if (profile.names.distinct() == 1 && !missing) {
      return leftOut(CONSTANT);
    }
    if (isCategorical(profile.names)) {
      return category(profile.names, remark);
    }
    if (!codes
        && profile.numbers >= NUMBERS_PER_STRAY * profile.others
        && !profile.amongOthers.isEmpty(0)) {
      return despiteStrays();
    }
    return column.namesThings() || profile.hashes || (readings & Reading.NUMBERS) != 0
        ? leftOut("it looks like an identifier, and its values seldom repeat or are too many")
        : text(remark);
  }

  /** As text, a column of prices with one #DIV/0! would be of no use. */
  private Choice despiteStrays() {
    double[] mean = {profile.amongOthers.mean(0)};
    double[] std = {profile.amongOthers.deviation(0)};
    return chosen(
        new Encoding(
            ColumnKind.NUMBER, Reading.NUMBER, mean, std, List.of(), NO_NAMES, 1, true, true),
        "; %d of its cells, such as %s, are none and count as missing"
            .formatted(
                profile.others, Rows.quote(Objects.requireNonNullElse(profile.notNumber, "..."))));
  }

  private static boolean isCategorical(Tally names) {
    return names.distinct() > 0
        && 2 * names.total(names.frequent(Integer.MAX_VALUE)) >= names.total();
  }

  private Tally counted(Tally names) {
    if (names.overflowed()) {
      throw error(
          "it has over %d categories, or one of over %d characters; encode it as text"
              .formatted(names.limit(), Tally.LONGEST));
    }
    return names;
  }

  private Choice scalar(Reading reading) {
    String doubt = doubtAbout(reading);
    if (doubt != null && stated) {
      throw error(doubt);
    }
    MeanAndDeviation moments = scalars.moments;
    int at = reading.ordinal();
    if (doubt != null || moments.isEmpty(at)) {
      return leftOut(doubt != null ? doubt : EMPTY);
    }
    if (reading.isIn(scalars.later) && !stated) {
      return leftOut("it has times after its row's own, so it could show the future");
    }
    boolean marked = missing || scalars.gaps;
    double[] mean = {moments.mean(at)};
    double[] std = {moments.deviation(at)};
    if (std[0] == 0 && !marked && !stated) {
      return leftOut(CONSTANT);
    }
    ColumnKind kind =
        Arrays.stream(ColumnKind.values())
            .filter(candidate -> reading.isIn(Encoding.readingsOf(candidate)))
            .findFirst()
            .orElseThrow();
    List<String> cycles = List.of();
    if (reading.isIn(Reading.DATES)) {
      cycles = reading.isIn(scalars.clocked) ? TimeParts.OF_TIME : TimeParts.OF_DATE;
    } else if (reading == Reading.TIME_OF_DAY) {
      cycles = TimeParts.OF_CLOCK;
    }
    int size = 2 * cycles.size() + (reading == Reading.TIME_OF_DAY ? 0 : 1);
    return chosen(
        new Encoding(kind, reading, mean, std, cycles, NO_NAMES, size, marked, false),
        switch (reading) {
          case GROUPED -> " with thousands separators";
          case DECIMAL_COMMA -> " with a decimal comma";
          case DURATION -> " of seconds";
          case DAY_FIRST -> " with the day first";
          case MONTH_FIRST -> " with the month first";
          case TIME_OF_DAY -> " with no date";
          default -> "";
        });
  }

  private @Nullable String doubtAbout(Reading reading) {
    if (reading == Reading.GROUPED && scalars.suitsBothMarks() && scalars.markMatters) {
      return "its commas could be decimal or separate thousands; state 'thousands'";
    }
    return reading == Reading.DAY_FIRST && Reading.MONTH_FIRST.isIn(scalars.suiting)
        ? "its dates could have the day or the month first; state 'time_format'"
        : null;
  }

  private Choice vector() {
    VectorProfile vectors = profile.vectors;
    MeanAndDeviation positions = vectors.positions;
    if (vectors.length == 0) {
      return leftOut(NO_VALUE);
    }
    MeanAndDeviation moments = positions == null ? vectors.summaries : positions;
    List<String> parts = positions == null ? VectorProfile.SUMMARY : List.of();
    int size = positions == null ? parts.size() : vectors.length;
    return chosen(
        new Encoding(
            ColumnKind.VECTOR,
            null,
            each(moments, size, moments::mean),
            each(moments, size, moments::deviation),
            parts,
            NO_NAMES,
            size,
            missing || vectors.gaps || (vectors.empties && positions != null),
            false),
        positions != null
            ? ""
            : " of varying length or over %d, as its %s"
                .formatted(VectorProfile.LONGEST, String.join(", ", parts)));
  }

  private static double[] each(MeanAndDeviation moments, int size, IntToDoubleFunction statistic) {
    return IntStream.range(0, size)
        .mapToDouble(i -> moments.isEmpty(i) ? 0 : statistic.applyAsDouble(i))
        .toArray();
  }

  private Choice category(Tally names, String remark) {
    List<String> kept = names.frequent(Integer.MAX_VALUE);
    return chosen(named(ColumnKind.CATEGORY, kept, 0, false), pooling(kept, names) + remark);
  }

  private Choice list(Tally elements) {
    List<String> kept = elements.frequent(stated ? Integer.MAX_VALUE : MOST_FLAGS);
    return chosen(named(ColumnKind.LIST, kept, kept.size() + 1, missing), pooling(kept, elements));
  }

  private static String pooling(List<String> kept, Tally all) {
    int rare = all.distinct() - kept.size();
    return " with %d %s".formatted(kept.size(), kept.size() == 1 ? "value" : "values")
        + (rare == 0 ? "" : ", and " + rare + " rarer pooled");
  }

  private Choice text(String remark) {
    return chosen(named(ColumnKind.TEXT, List.of(), textWidth, missing), remark);
  }

  private static Encoding named(ColumnKind kind, List<String> names, int size, boolean marked) {
    return new Encoding(
        kind, null, NONE, NONE, List.of(), Vocabulary.of(names), size, marked, false);
  }

  private Choice chosen(Encoding encoding, String detail) {
    String marks = encoding.marked() ? "; missing values are marked" : "";
    return new Choice(column.name(), encoding, encoding.kind() + detail + marks);
  }

  private Choice leftOut(String reason) {
    return Choice.leftOut(column.name(), reason);
  }

  private BadInputException error(String problem) {
    return new BadInputException(table + ", column " + Rows.quote(column.name()), problem);
  }
}
