package io.graphfeed.dataset.internal.format;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.DType;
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

  /** The elements of {@link #EDGE_TYPES} for this many types, as GraphBolt chooses. */
  public static DType dtypeOfTypes(int count) {
    return count <= 1 << 8 ? DType.UINT8 : count <= 1 << 15 ? DType.INT16 : DType.INT32;
  }

  /** The topology that has these. */
  public static Manifest.Topology entry(
      Map<TopologyArray, Manifest.Array> arrays, long maxInDegree) {
    return new Manifest.Topology(
        requireNonNull(arrays.get(INDPTR)),
        requireNonNull(arrays.get(INDICES)),
        maxInDegree,
        arrays.get(EDGE_TYPES),
        arrays.get(EDGE_IDS),
        arrays.get(WEIGHTS),
        arrays.get(TIMES));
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
