package io.graphfeed.preprocess.internal.spec;

import io.graphfeed.dataset.Split;
import io.graphfeed.preprocess.internal.read.TableSource;
import io.graphfeed.preprocess.internal.read.frame.FrameSource;
import java.util.List;

/**
 * A table that lists the rows in one split of a task.
 *
 * @param task its position among the tasks of the table that is split
 * @param id the column of node ids; edges are listed in the columns that their table has
 */
public record SplitList(int task, Split split, TableSource source, String id) {
  List<Object> identity() {
    TableSource table = source.plain();
    return List.of(task, split, table instanceof FrameSource ? table : table.name());
  }
}
