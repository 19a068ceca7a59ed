package io.graphfeed.dataset.internal.graphbolt;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.format.NpyHeader;
import io.graphfeed.dataset.internal.format.TopologyArray;
import io.graphfeed.dataset.internal.graphbolt.GraphPickle.Tensor;
import io.graphfeed.dataset.internal.io.FileTarget;
import io.graphfeed.dataset.internal.io.PartWriter;
import io.graphfeed.dataset.internal.io.RunFiles;
import java.io.IOException;
import java.io.Serializable;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;

/**
 * Writes the {@code .pt} file from which GraphBolt loads its topology, without PyTorch. The large
 * tensors come first, so that tasks can fill them before the rest is known.
 */
public final class TorchGraphWriter implements Serializable {
  static final String NAME = "graph.pt";

  private static final long serialVersionUID = 1;

  private final FileTarget file;
  private final ZipLayout zip = new ZipLayout();
  private final EnumMap<TopologyArray, Tensor> tensors = new EnumMap<>(TopologyArray.class);
  private final EnumMap<TopologyArray, FileTarget> places = new EnumMap<>(TopologyArray.class);
  private int nextKey;

  public TorchGraphWriter(RunFiles files, Manifest.Topology topology) {
    this.file = files.create(NAME, 0);
    TopologyArray.of(topology)
        .forEach(
            (role, array) -> {
              Tensor tensor = new Tensor(nextKey++, array.dtype(), array.shape()[0]);
              tensors.put(role, tensor);
              places.put(role, place(tensor));
            });
    files.resize(file, zip.end());
  }

  /** A new file with the tensors of a committed dataset. */
  public static TorchGraphWriter copyOf(Manifest manifest, RunFiles files) throws IOException {
    TorchGraphWriter graph = new TorchGraphWriter(files, manifest.topology());
    for (Map.Entry<TopologyArray, Manifest.Array> array :
        TopologyArray.of(manifest.topology()).entrySet()) {
      FileTarget tensor = graph.tensor(array.getKey());
      files.copy(manifest, array.getValue().path(), NpyHeader.PADDED_BYTES, tensor);
    }
    return graph;
  }

  /** GraphBolt finds an edge's features by this attribute, even where it is the edge's position. */
  public static boolean needsEdgeIds(boolean typed, List<Manifest.Feature> features) {
    return typed || features.stream().anyMatch(feature -> feature.domain().equals("edge"));
  }

  public FileTarget tensor(TopologyArray role) {
    return requireNonNull(places.get(role));
  }

  /** Completes the file, once {@code files} has every piece of the large tensors. */
  public void finish(
      RunFiles files, List<Manifest.NodeType> nodes, List<Manifest.EdgeType> edges, boolean ids) {
    Tensor indices = requireNonNull(tensors.get(TopologyArray.INDICES));
    if (ids && !tensors.containsKey(TopologyArray.EDGE_IDS)) {
      DType dtype = requireNonNull(tensors.get(TopologyArray.INDPTR)).dtype();
      tensors.put(TopologyArray.EDGE_IDS, write(files, dtype, indices.length(), i -> i));
    }
    Tensor version = write(files, DType.INT64, 1, i -> GraphPickle.STATE_VERSION);
    GraphPickle.Types types = null;
    if (Manifest.isTyped(nodes, edges)) {
      long[] offsets = new long[nodes.size() + 1];
      for (int i = 0; i < nodes.size(); i++) {
        offsets[i + 1] = offsets[i] + nodes.get(i).count();
      }
      types =
          new GraphPickle.Types(
              nodes.stream().map(Manifest.NodeType::name).toList(),
              edges.stream().map(Manifest.EdgeType::name).toList(),
              write(files, indices.dtype(), offsets.length, i -> offsets[(int) i]),
              write(files, DType.INT64, Math.max(nodes.size(), edges.size()), i -> i));
    }
    write(files, "data.pkl", GraphPickle.of(version, tensors, types));
    write(files, "byteorder", "little".getBytes(US_ASCII));
    write(files, "version", "3\n".getBytes(US_ASCII));
    files.add(zip.finish(file, files.piecesOf(file.file())));
    files.resize(file, zip.end());
  }

  private Tensor write(RunFiles files, DType dtype, long length, LongUnaryOperator values) {
    Tensor tensor = new Tensor(nextKey++, dtype, length);
    try (PartWriter out = new PartWriter(List.of(place(tensor)), dtype.bytes())) {
      for (long i = 0; i < length; i++) {
        out.putIndex(values.applyAsLong(i));
      }
      files.add(out.finish());
    }
    return tensor;
  }

  private void write(RunFiles files, String name, byte[] bytes) {
    files.add(place(name, bytes.length).write(bytes));
  }

  private FileTarget place(Tensor tensor) {
    return place("data/" + tensor.key(), tensor.length() * tensor.dtype().bytes());
  }

  private FileTarget place(String name, long bytes) {
    return file.skip(zip.add("graph/" + name, bytes).dataOffset());
  }
}
