package io.graphfeed.dataset.internal.graphbolt;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.internal.format.ArrayRegion;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.memory.Elements;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Typos;
import io.graphfeed.dataset.internal.yaml.YamlNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads and checks the CSC arrays of a graph that DGL saved, and counts its nodes and edges by
 * type.
 */
final class DglTopology {
  static final String EDGE_IDS = "_ORIGINAL_EDGE_ID";
  static final String EDGE_ATTRIBUTES = "edge_attributes";

  private static final String MAIN = "independent_tensors";
  private static final long STATE_VERSION = 6199;

  final ArrayRegion indptr;
  final ArrayRegion indices;
  final @Nullable ArrayRegion types;
  final @Nullable ArrayRegion ids;
  final List<Manifest.NodeType> nodeTypes = new ArrayList<>();
  final List<Manifest.EdgeType> edgeTypes = new ArrayList<>();
  long maxInDegree;

  private final Path file;
  private final TorchGraphReader graph;
  private long lastOffset = -1;

  DglTopology(Path file, TorchGraphReader graph) {
    this.file = file;
    this.graph = graph;
    require(
        values(MAIN, "version_number", 1)[0] == STATE_VERSION,
        "a release of DGL with another graph format wrote it");
    indptr = graph.vector(MAIN, "indptr");
    long nodes = indptr.shape()[0] - 1;
    indices = graph.vector(MAIN, "indices").below("node", nodes);
    long edges = indices.shape()[0];
    require(isIndex(indptr) && isIndex(indices), "its indptr and indices are not int32 or int64");
    require(nodes <= Integer.MAX_VALUE || indices.dtype() == DType.INT64, "int32 ids are too few");
    // The samplers trust these offsets. Their CRC keeps them the same at every later read.
    forEach(indptr, this::acceptOffset);
    require(lastOffset == edges, "its indptr does not end at its " + edges + " edges");
    types = perEdge(MAIN, "type_per_edge");
    ids = perEdge(EDGE_ATTRIBUTES, EDGE_IDS);
    countNodes(nodes);
    countEdges(edges);
  }

  static boolean isIndex(ArrayRegion array) {
    return array.dtype() == DType.INT32 || array.dtype() == DType.INT64;
  }

  /** The type of an entry of the metadata, which may leave it out if there is only one. */
  String typeOf(YamlNode entry, boolean ofNodes) {
    List<String> names =
        ofNodes
            ? nodeTypes.stream().map(Manifest.NodeType::name).toList()
            : edgeTypes.stream().map(Manifest.EdgeType::name).toList();
    YamlNode type = entry.get("type");
    String name = names.size() == 1 ? type.textOr(names.get(0)) : type.text();
    if (!names.contains(name)) {
      throw type.error(
          "it is '%s', which the graph lacks%s".formatted(name, Typos.nearest(name, names)));
    }
    return name;
  }

  private void acceptOffset(long offset) {
    if (lastOffset < 0) {
      require(offset == 0, "its indptr does not start at 0");
    } else {
      require(offset >= lastOffset, "its indptr does not ascend");
      maxInDegree = Math.max(maxInDegree, offset - lastOffset);
    }
    lastOffset = offset;
  }

  private @Nullable ArrayRegion perEdge(String group, String name) {
    return graph.names(group).contains(name) ? vector(group, name, indices.shape()[0]) : null;
  }

  private void countNodes(long nodes) {
    String[] names = namesById("node_type_to_id");
    if (names.length == 0) {
      require(!graph.names(MAIN).contains("node_type_offset"), "its node types have no names");
      nodeTypes.add(new Manifest.NodeType("node", nodes, List.of()));
      return;
    }
    long[] offsets = values(MAIN, "node_type_offset", names.length + 1);
    require(
        offsets[0] == 0 && offsets[names.length] == nodes,
        "its node types do not cover its " + nodes + " nodes");
    for (int type = 0; type < names.length; type++) {
      require(offsets[type] <= offsets[type + 1], "its node_type_offset does not ascend");
      nodeTypes.add(
          new Manifest.NodeType(names[type], offsets[type + 1] - offsets[type], List.of()));
    }
  }

  private void countEdges(long edges) {
    String[] names = namesById("edge_type_to_id");
    if (types == null) {
      require(names.length <= 1 && nodeTypes.size() == 1, "it has types but no type_per_edge");
      String node = nodeTypes.get(0).name();
      edgeTypes.add(
          new Manifest.EdgeType(names.length == 0 ? node + ":edge:" + node : names[0], edges));
      return;
    }
    long[] counts = new long[names.length];
    forEach(types.below("edge type", names.length), type -> counts[(int) type]++);
    for (int type = 0; type < names.length; type++) {
      edgeTypes.add(new Manifest.EdgeType(names[type], counts[type]));
    }
  }

  private String[] namesById(String group) {
    String[] names = new String[graph.names(group).size()];
    for (String name : graph.names(group)) {
      long id = values(group, name, 1)[0];
      require(
          id >= 0 && id < names.length && names[(int) id] == null,
          "its " + group + " does not number the types from 0");
      names[(int) id] = name;
    }
    return names;
  }

  private ArrayRegion vector(String group, String name, long length) {
    ArrayRegion array = graph.vector(group, name);
    require(
        array.shape()[0] == length,
        "its tensor '%s' has %d entries, not %d".formatted(name, array.shape()[0], length));
    return array;
  }

  private long[] values(String group, String name, int length) {
    LongStream.Builder values = LongStream.builder();
    forEach(vector(group, name, length), values);
    return values.build().toArray();
  }

  private static void forEach(ArrayRegion array, LongConsumer action) {
    DType dtype = array.dtype();
    array.read(
        (chunk, offset) -> {
          long data = Memory.addressOf(chunk);
          for (int i = 0, count = chunk.remaining() / dtype.bytes(); i < count; i++) {
            action.accept(Elements.getLong(dtype, data, i));
          }
        });
  }

  private void require(boolean condition, String cause) {
    if (!condition) {
      throw DatasetException.damaged(file, cause);
    }
  }
}
