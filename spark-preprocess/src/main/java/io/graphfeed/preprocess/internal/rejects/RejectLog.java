package io.graphfeed.preprocess.internal.rejects;

import io.graphfeed.preprocess.internal.blocks.Workspace;
import java.util.ArrayList;
import java.util.List;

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

  public void add(Reject reject) {
    pending.add(reject);
    pendingChars += OVERHEAD_CHARS + reject.reason().length() + reject.row().length();
    pendingChars += reject.value() == null ? 0 : reject.value().length();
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
