package io.graphfeed.preprocess.internal.features.auto;

import io.graphfeed.preprocess.internal.features.Fit;
import io.graphfeed.preprocess.internal.features.ValueColumn;
import io.graphfeed.preprocess.internal.read.notation.Notation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Profiles all of a table's columns in one pass. */
final class AutoFit implements Fit {
  private static final long serialVersionUID = 1;
  private static final int NAMES_OF_COLUMN = 10_000;
  // About 40 MB of a task's memory, if the names are short.
  private static final int NAMES_OF_TABLE = 400_000;

  private final AutoTable table;
  // Made at the first row, since a pass has a fit for each table in every task.
  private @Nullable List<ColumnProfile> profiles;
  private transient @Nullable Cells cells;

  AutoFit(AutoTable table) {
    this.table = table;
  }

  List<ColumnProfile> profiles() {
    if (profiles == null) {
      int names = Math.min(NAMES_OF_COLUMN, NAMES_OF_TABLE / table.columns().size());
      Notation notation = table.notation();
      profiles = table.columns().stream().map(c -> new ColumnProfile(c, notation, names)).toList();
    }
    return profiles;
  }

  @Override
  public void add(ValueColumn raw, int row) {
    offer(raw, row, true, TIMELESS);
  }

  @Override
  public void offer(ValueColumn raw, int row, boolean fitted, long time) {
    if (cells == null) {
      cells = new Cells(table.notation());
    }
    cells.open(raw, row);
    for (ColumnProfile profile : profiles()) {
      cells.next();
      profile.add(cells, fitted, time);
    }
  }

  @Override
  public Fit merge(Fit fit) {
    List<ColumnProfile> others = ((AutoFit) fit).profiles;
    for (int c = 0; others != null && c < others.size(); c++) {
      profiles().get(c).merge(others.get(c));
    }
    return this;
  }
}
