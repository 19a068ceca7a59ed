package io.graphfeed.preprocess.internal.rejects;

import io.graphfeed.preprocess.internal.blocks.SpillFile;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;

/**
 * Some rejected rows, kept in a file of the job's scratch folder.
 *
 * @param linesAbove the lines of their input file that come before their task's input
 */
public record RejectBatch(SpillFile<Reject[]> stored, int rows, long linesAbove)
    implements Serializable {
  public RejectBatch below(long lines) {
    return new RejectBatch(stored, rows, lines);
  }

  /** The rows, with the line numbers that they have in their files. */
  public List<Reject> load() {
    return Arrays.stream(stored.load()).map(reject -> reject.below(linesAbove)).toList();
  }

  /** A batch of the rows at these positions. */
  public RejectBatch select(List<Integer> positions, Workspace workspace) {
    Reject[] all = stored.load();
    Reject[] chosen = positions.stream().sorted().map(at -> all[at]).toArray(Reject[]::new);
    return new RejectBatch(workspace.store(chosen), chosen.length, linesAbove);
  }
}
