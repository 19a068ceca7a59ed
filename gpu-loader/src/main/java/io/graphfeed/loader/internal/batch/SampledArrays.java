package io.graphfeed.loader.internal.batch;

import io.graphfeed.loader.internal.plan.BatchArray;
import io.graphfeed.loader.internal.plan.BatchCountLayout;
import io.graphfeed.loader.internal.plan.BatchPlan;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.plan.FeatureGroup;

/** The counts and addresses of a sampled batch: all of it but its features. */
public interface SampledArrays {
  BatchRecipe recipe();

  /** The nodes reached after this many hops. */
  int nodeCount(int hops);

  /** Of one of the {@linkplain BatchPlan#firstList edge lists}. */
  int edgeCount(int list);

  /** The count at this place in the {@link BatchCountLayout}. */
  long count(int word);

  long address(BatchArray part);

  long indptr(int list);

  long indices(int list);

  /**
   * Lists the column of each of a CSC's edges as int32, and waits. Each {@code view}, a small
   * number, has a buffer of its own.
   */
  long destinations(int view, long indptr, int columns, int edges);

  default long nodes() {
    return address(BatchArray.NODES);
  }

  /** The list of a feature group's rows. */
  default long rows(int group) {
    FeatureGroup rows = recipe().groups().get(group);
    BatchCountLayout layout = recipe().layout;
    return address(layout.listOf(rows)) + count(layout.firstRow(rows)) * rows.ids().bytes();
  }

  default int rowCount(int group) {
    FeatureGroup rows = recipe().groups().get(group);
    BatchCountLayout layout = recipe().layout;
    return (int) (count(layout.endRow(rows)) - count(layout.firstRow(rows)));
  }
}
