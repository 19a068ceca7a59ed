package io.graphfeed.dataset;

import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.format.ManifestFile;
import io.graphfeed.dataset.internal.format.NpyHeader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;

/**
 * A typed dataset written with no writer, so that a test can make it wrong and still checksummed.
 */
final class RawDataset {
  static final long NO_TIME = Long.MIN_VALUE;

  /** Items are the nodes 0 and 1, and users 2 to 4. */
  final Map<String, long[]> arrays =
      new LinkedHashMap<>(
          Map.of(
              "indptr", new long[] {0, 4, 5, 5, 6, 6},
              "indices", new long[] {1, 4, 2, 3, 2, 0},
              "types", new long[] {0, 2, 2, 2, 2, 1},
              "ids", new long[] {0, 0, 1, 2, 3, 0},
              "times", new long[] {NO_TIME, 5, 7, 7, 1, NO_TIME},
              "weights", new long[] {1, 0, 2, 3, 4, 1},
              "price", new long[] {5, 6, 7, 8},
              "pairs", new long[] {2, 1, 0, 0},
              "users", new long[] {2, 0},
              "labels", new long[] {1, 0}));

  private final Map<String, Manifest.FileEntry> files = new LinkedHashMap<>();
  private final Path directory;

  RawDataset(Path directory) {
    this.directory = directory;
  }

  static byte[] bytes(DType dtype, long... values) {
    byte[] bytes = new byte[values.length * dtype.bytes()];
    for (int i = 0; i < bytes.length; i++) {
      long value = values[i / dtype.bytes()];
      long bits = dtype == DType.FLOAT32 ? Float.floatToIntBits((float) value) : value;
      bytes[i] = (byte) (bits >> (8 * (i % dtype.bytes())));
    }
    return bytes;
  }

  static byte[] npy(NpyHeader header, long... values) {
    byte[] data = bytes(header.dtype(), values);
    return ByteBuffer.allocate(header.dataOffset() + data.length)
        .put(header.encode())
        .put(data)
        .array();
  }

  private Manifest.Array array(String name, DType dtype, int columns) throws IOException {
    long[] values = arrays.get(name);
    long[] shape =
        columns == 0 ? new long[] {values.length} : new long[] {values.length / columns, columns};
    byte[] bytes = npy(NpyHeader.padded(dtype, shape), values);
    String path = "data/" + name + ".npy";
    Files.write(directory.resolve(path), bytes);
    CRC32 crc = new CRC32();
    crc.update(bytes);
    files.put(path, new Manifest.FileEntry(bytes.length, new long[] {crc.getValue()}));
    return new Manifest.Array(path, dtype, shape);
  }

  Path write() throws IOException {
    Files.createDirectories(directory.resolve("data"));
    arrays.put("items", new long[] {1});
    arrays.put("size", new long[] {0x3fc0, 0xc000});
    Manifest.Array labels = array("labels", DType.INT64, 0);
    List<Manifest.SeedSet> nodeSets =
        List.of(
            new Manifest.SeedSet(Split.TRAIN, "item", array("items", DType.INT32, 0), null, null),
            new Manifest.SeedSet(
                Split.TRAIN, "user", array("users", DType.INT32, 0), labels, null));
    Manifest.SeedSet pairs =
        new Manifest.SeedSet(
            Split.TEST, "user:buys:item", array("pairs", DType.INT32, 2), null, labels);
    Manifest manifest =
        new Manifest(
            Manifest.FORMAT_VERSION,
            "run",
            "shop",
            List.of(
                new Manifest.NodeType("item", 2, List.of()),
                new Manifest.NodeType("user", 3, List.of())),
            List.of(
                new Manifest.EdgeType("item:like:item", 1),
                new Manifest.EdgeType("item:sold:user", 1),
                new Manifest.EdgeType("user:buys:item", 4)),
            new Manifest.Topology(
                array("indptr", DType.INT32, 0),
                array("indices", DType.INT32, 0),
                4,
                array("types", DType.UINT8, 0),
                array("ids", DType.INT32, 0),
                array("weights", DType.FLOAT32, 0),
                array("times", DType.INT64, 0)),
            List.of(
                new Manifest.Feature("node", "item", "x", array("size", DType.BFLOAT16, 1), null),
                new Manifest.Feature(
                    "edge", "user:buys:item", "x", array("price", DType.INT64, 1), null)),
            List.of(
                new Manifest.Task("kind", "node_classification", 2, List.of("a", "b"), nodeSets),
                new Manifest.Task("links", "link_prediction", null, List.of(), List.of(pairs))),
            null,
            null,
            0,
            null,
            Map.of(),
            1 << 20,
            files);
    Files.write(directory.resolve(ManifestFile.NAME), ManifestFile.encode(manifest));
    return directory;
  }
}
