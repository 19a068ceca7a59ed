package io.graphfeed.dataset.internal.format;

import java.util.EnumMap;
import java.util.Map;

/** The arrays of a topology, with their names as files and in GraphBolt's graph. */
public enum TopologyArray {
  INDPTR("indptr", "indptr"),
  INDICES("indices", "indices"),
  EDGE_TYPES("edge-types", "type_per_edge"),
  EDGE_IDS("edge-ids", "_ORIGINAL_EDGE_ID"),
  WEIGHTS("weights", "weight"),
  TIMES("times", "timestamp");

  public final String fileName;
  public final String graphBoltName;

  TopologyArray(String fileName, String graphBoltName) {
    this.fileName = fileName;
    this.graphBoltName = graphBoltName;
  }

  public boolean isEdgeAttribute() {
    return this == EDGE_IDS || this == WEIGHTS || this == TIMES;
  }

  /** Those that the topology has. */
  public static Map<TopologyArray, Manifest.Array> of(Manifest.Topology topology) {
    Map<TopologyArray, Manifest.Array> arrays = new EnumMap<>(TopologyArray.class);
    for (TopologyArray role : values()) {
      Manifest.Array array =
          switch (role) {
            case INDPTR -> topology.indptr();
            case INDICES -> topology.indices();
            case EDGE_TYPES -> topology.edgeTypes();
            case EDGE_IDS -> topology.edgeIds();
            case WEIGHTS -> topology.weights();
            case TIMES -> topology.times();
          };
      if (array != null) {
        arrays.put(role, array);
      }
    }
    return arrays;
  }
}
