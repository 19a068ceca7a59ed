package io.graphfeed.preprocess.internal.ids;

import io.graphfeed.preprocess.internal.blocks.SpillFile;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import java.io.Serializable;

/**
 * The distinct ids of one scanned block, spilled to the scratch folder. Its sample is for cutting
 * the id order into ranges.
 */
public record IdBlock(SpillFile<IdList> ids, int size, int textBytes, IdList sample)
    implements Serializable {
  public static boolean isFull(Workspace workspace, IdList ids) {
    return ids.size() >= workspace.taskIds() || ids.textBytes() >= workspace.taskBytes();
  }

  public static IdBlock store(Workspace workspace, IdList ids) {
    // An owner sorts its ids, so it gets half a block's worth, and fewer still if they are long.
    long weight = 2 + ids.textBytes() / (16L * Math.max(1, ids.size()));
    int partSize = (int) Math.max(1, workspace.taskIds() / weight);
    IdList sample = ids.select(Workspace.sample(ids.size(), partSize).toArray());
    return new IdBlock(workspace.store(ids), ids.size(), ids.textBytes(), sample);
  }
}
