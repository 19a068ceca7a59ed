package io.graphfeed.preprocess.internal.ids;

import io.graphfeed.preprocess.internal.Stored;
import io.graphfeed.preprocess.internal.Workspace;
import java.io.Serializable;

/** The ids of one scanned block. Its sample is for cutting the id order into ranges. */
public record IdBlock(Stored<IdList> ids, int size, int textBytes, IdList sample)
    implements Serializable {
  public static boolean isFull(Workspace workspace, IdList ids) {
    return ids.size() >= workspace.taskIds() || ids.textBytes() >= workspace.taskBytes();
  }

  public static IdBlock store(Workspace workspace, IdList ids) {
    // Long ids are sampled more densely, which gives their owners fewer of them.
    long weight = 1 + ids.textBytes() / (32L * Math.max(1, ids.size()));
    int partSize = (int) Math.max(1, workspace.taskIds() / weight);
    IdList sample = ids.select(Workspace.sample(ids.size(), partSize).toArray());
    return new IdBlock(workspace.store(ids), ids.size(), ids.textBytes(), sample);
  }
}
