package io.graphfeed.preprocess.internal.rejects;

import io.graphfeed.preprocess.internal.blocks.Workspace;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects a task's rejected rows, of which it holds one small batch at a time. */
public final class RejectLog {
  private static final int BATCH_CHARS = 2 << 20;
  private static final int OVERHEAD_CHARS = 100;

  private final Workspace workspace;
  private final List<RejectBatch> batches = new ArrayList<>();
  private final List<Reject> pending = new ArrayList<>();
  private long pendingChars;

  public RejectLog(Workspace workspace) {
    this.workspace = workspace;
  }

  /** A row whose line is not known. */
  public void add(
      String file, @Nullable String column, @Nullable String value, String reason, String row) {
    add(file, 0, column, value, reason, row);
  }

  public void add(
      String file,
      long line,
      @Nullable String column,
      @Nullable String value,
      String reason,
      String row) {
    pending.add(new Reject(file, line == 0 ? null : line, column, value, reason, row));
    pendingChars += OVERHEAD_CHARS + reason.length() + row.length();
    pendingChars += value == null ? 0 : value.length();
    if (pendingChars >= BATCH_CHARS) {
      flush();
    }
  }

  public List<RejectBatch> finish() {
    if (!pending.isEmpty()) {
      flush();
    }
    return new ArrayList<>(batches);
  }

  private void flush() {
    batches.add(
        new RejectBatch(workspace.store(pending.toArray(Reject[]::new)), pending.size(), 0));
    pending.clear();
    pendingChars = 0;
  }
}
