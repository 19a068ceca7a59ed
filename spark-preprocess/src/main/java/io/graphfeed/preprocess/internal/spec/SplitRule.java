package io.graphfeed.preprocess.internal.spec;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.internal.time.Moment;
import io.graphfeed.dataset.internal.util.Hash;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How a task's rows are divided. A row's split never depends on other rows. */
public sealed interface SplitRule extends Serializable {
  SplitRule DEFAULT = new Ratio(List.of(0.8, 0.1, 0.1));

  /** The rule as the manifest records it. Later runs compare this text. */
  String describe(long seed);

  /** By a hash of the seed and the original ids. */
  record Ratio(List<Double> shares) implements SplitRule {
    private static final double TOLERANCE = 1e-9;

    public Ratio {
      double sum = shares.stream().mapToDouble(Double::doubleValue).sum();
      require(
          shares.stream().allMatch(share -> share >= 0) && sum > 0 && sum <= 1 + TOLERANCE,
          "split shares are 0 or more and add up to at most 1, such as 0.8,0.1,0.1; not %s",
          shares);
    }

    @Override
    public String describe(long seed) {
      return "ratio " + shares + " with seed " + seed;
    }

    public @Nullable Split of(long hash) {
      // The tolerance keeps shares that add up to 1 only before rounding from losing a row.
      double point = Hash.unit(hash) * (1 - TOLERANCE);
      double end = 0;
      for (int split = 0; split < shares.size(); split++) {
        end += shares.get(split);
        if (point < end) {
          return Split.values()[split];
        }
      }
      return null;
    }
  }

  /** By a column's value. With no {@code values}, it holds the splits' usual names. */
  record ByColumn(String column, Map<String, Split> values) implements SplitRule {
    @Override
    public String describe(long seed) {
      return "column '" + column + "'" + (values.isEmpty() ? "" : " " + values);
    }
  }

  /** By the table's time. The limits are integers or ISO-8601 text. */
  record ByTime(String validationFrom, String testFrom) implements SplitRule {
    private static final Pattern DESCRIPTION = Pattern.compile("time from (.+) and (.+)");

    public ByTime {
      Moment first = moment(validationFrom);
      Moment second = moment(testFrom);
      require(
          first.calendar == second.calendar && first.value <= second.value,
          "a split by time has two integers or two dates in ascending order, not %s and %s",
          validationFrom,
          testFrom);
    }

    @Override
    public String describe(long seed) {
      return "time from " + validationFrom + " and " + testFrom;
    }

    /** The rule that {@link #describe} gave this text, if it is by time. */
    static Optional<ByTime> described(String text) {
      Matcher limits = DESCRIPTION.matcher(text);
      return limits.matches()
          ? Optional.of(new ByTime(limits.group(1), limits.group(2)))
          : Optional.empty();
    }

    public static Moment moment(String text) {
      Moment moment = new Moment();
      require(
          Moment.parse(text, moment),
          "a time is an integer or an ISO-8601 date such as 2024-03-01, not '%s'",
          text);
      return moment;
    }
  }

  /** All of a table's rows are in one split. */
  record Whole(Split split) implements SplitRule {
    @Override
    public String describe(long seed) {
      return "table";
    }
  }

  /** By lists in other tables. Rows that none lists are for training if no list is. */
  record ByLists(boolean listsTraining) implements SplitRule {
    @Override
    public String describe(long seed) {
      return listsTraining ? "lists" : "lists, and the rest for training";
    }
  }
}
