package io.graphfeed.loader.internal.graph;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.StoredArray;
import org.jspecify.annotations.Nullable;

/**
 * The CSC that a loader samples: the dataset's own, or a {@link TimeOrderedTopology}. Each array
 * but the offsets has an element per edge, and may be made when it is first asked for.
 */
public interface Topology {
  StoredArray indptr();

  StoredArray sources();

  /** Null if there is one edge type. */
  @Nullable StoredArray types();

  /** Null if an edge's id is its position. */
  @Nullable StoredArray ids();

  StoredArray times();

  StoredArray weights();

  /** The dataset's arrays as they are. */
  record Stored(GraphDataset dataset) implements Topology {
    @Override
    public StoredArray indptr() {
      return dataset.indptr();
    }

    @Override
    public StoredArray sources() {
      return dataset.indices();
    }

    @Override
    public @Nullable StoredArray types() {
      return dataset.edgeTypeIndices().orElse(null);
    }

    @Override
    public @Nullable StoredArray ids() {
      return dataset.edgeIds().orElse(null);
    }

    @Override
    public StoredArray times() {
      return dataset.times().orElseThrow();
    }

    @Override
    public StoredArray weights() {
      return dataset.weights().orElseThrow();
    }
  }
}
