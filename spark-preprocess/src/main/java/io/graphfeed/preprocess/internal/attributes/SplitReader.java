package io.graphfeed.preprocess.internal.attributes;

import io.graphfeed.dataset.Split;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.read.Rows;
import io.graphfeed.preprocess.internal.spec.RowRules;
import io.graphfeed.preprocess.internal.spec.SplitRule;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds each row's split in one task. */
final class SplitReader {
  private static final Map<String, Split> USUAL_NAMES =
      Map.of(
          "train", Split.TRAIN,
          "training", Split.TRAIN,
          "validation", Split.VALIDATION,
          "valid", Split.VALIDATION,
          "val", Split.VALIDATION,
          "dev", Split.VALIDATION,
          "test", Split.TEST);

  private final SplitRule rule;
  private final int field;
  private final Id value = new Id();
  private long validationFrom;
  private long testFrom;

  /** {@code field} holds the rule's column, if it has one. */
  SplitReader(SplitRule rule, RowRules rules, int field) {
    this.rule = rule;
    this.field = field;
    if (rule instanceof SplitRule.ByTime limits) {
      validationFrom = rules.timeOf(SplitRule.ByTime.moment(limits.validationFrom()));
      testFrom = rules.timeOf(SplitRule.ByTime.moment(limits.testFrom()));
    }
  }

  @Nullable Split read(Rows rows, long hash, long time) {
    if (rule instanceof SplitRule.ByColumn column) {
      return rows.id(field, value) ? named(rows, column.values()) : null;
    }
    if (rule instanceof SplitRule.Whole whole) {
      return whole.split();
    }
    if (rule instanceof SplitRule.ByLists lists) {
      return lists.listsTraining() ? null : Split.TRAIN;
    }
    return of(hash, time);
  }

  /** For a rule by ratio or by time. */
  @Nullable Split of(long hash, long time) {
    if (rule instanceof SplitRule.Ratio ratio) {
      return ratio.of(hash);
    }
    return time < validationFrom ? Split.TRAIN : time < testFrom ? Split.VALIDATION : Split.TEST;
  }

  private Split named(Rows rows, Map<String, Split> given) {
    String name = value.toString();
    Split split =
        given.isEmpty() ? USUAL_NAMES.get(name.toLowerCase(Locale.ROOT)) : given.get(name);
    if (split == null) {
      Object valid = given.isEmpty() ? List.of(Split.values()) : given.keySet();
      throw rows.error(field, Rows.quote(name) + " is none of the splits " + valid);
    }
    return split;
  }
}
