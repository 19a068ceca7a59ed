package io.graphfeed.preprocess.internal.spec;

import io.graphfeed.dataset.Split;
import io.graphfeed.preprocess.internal.notation.NotatedSource;
import io.graphfeed.preprocess.internal.source.FrameSource;
import io.graphfeed.preprocess.internal.source.Source;
import java.util.List;

/**
 * A table that lists the rows in one split of a task.
 *
 * @param task its position among the tasks of the table that is split
 * @param id the column of node ids; edges are listed in the columns that their table has
 */
public record SplitList(int task, Split split, Source source, String id) {
  List<Object> identity() {
    Source table = source instanceof NotatedSource notated ? notated.table() : source;
    return List.of(task, split, table instanceof FrameSource ? table : table.name());
  }
}
