package io.graphfeed.preprocess.internal.attributes;

import io.graphfeed.dataset.Split;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.ids.IdList;
import io.graphfeed.preprocess.internal.spec.AttributeSpec;
import io.graphfeed.preprocess.internal.spec.RowRules;
import io.graphfeed.preprocess.internal.spec.SplitRule;

/** Splits nodes again whose ids or times were not known while they were read. */
public final class LateSplits {
  private LateSplits() {}

  /** Changes the flags of {@code values}, which has a row for each id. */
  public static void assign(AttributeSpec spec, RowRules rules, IdList ids, Attributes values) {
    Id id = new Id();
    for (int task = 0; task < spec.tasks().size(); task++) {
      SplitRule rule = spec.tasks().get(task).split();
      if (!(rule instanceof SplitRule.Ratio || rule instanceof SplitRule.ByTime)) {
        continue;
      }
      SplitReader reader = new SplitReader(rule, rules, AttributeFields.NOT_READ);
      for (int row = 0; row < values.size(); row++) {
        long time = values.hasTimes() ? values.times().get(row) : 0;
        Split split =
            SeedRows.lacksLabel(spec, values, task, row)
                ? null
                : reader.of(AttributeReader.hashOf(ids.get(row, id), rules), time);
        values.flags().set(row, RowFlags.withSplit(values.flags().get(row), task, split));
      }
    }
  }
}
