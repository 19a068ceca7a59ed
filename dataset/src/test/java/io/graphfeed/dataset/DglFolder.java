package io.graphfeed.dataset;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.graphfeed.dataset.internal.format.NpyHeader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Three users and two items, laid out as DGL does. A test may change any part before writing. */
final class DglFolder {
  static final String GRAPH = "preprocessed/graph.pt";
  static final String METADATA = "preprocessed/metadata.yaml";
  static final String PICKLE = "g/data.pkl";
  static final String INDPTR = "g/data/indptr";
  static final String INDICES = "g/data/indices";

  private static final String YAML =
      """
      dataset_name: shop
      graph_topology: {type: FusedCSCSamplingGraph, path: preprocessed/graph.pt}
      feature_data:
      - {domain: node, type: user, name: age, format: numpy, path: age.npy}
      - {domain: edge, type: 'user:buys:item', name: price, format: numpy, path: price.npy}
      - {domain: graph, name: year, format: numpy, path: age.npy}
      tasks:
      - name: "churn"
        num_classes: 2
        test_set:
        - type: user
          data:
          - {name: seeds, format: numpy, path: seeds.npy}
          - {name: labels, format: numpy, path: labels.npy}
      - name: links
        train_set:
        - type: user:buys:item
          data: [{name: seeds, format: numpy, path: pairs.npy}]
      """;

  final Map<String, byte[]> entries = new LinkedHashMap<>();
  final Map<String, byte[]> files = new LinkedHashMap<>();

  DglFolder() {
    entries.put(PICKLE, new byte[0]);
    String groups =
        group(
                "independent_tensors",
                tensor("version_number", DType.INT64, 6199)
                    + tensor("indptr", DType.INT32, 0, 3, 4, 4, 5, 5)
                    + tensor("indices", DType.INT32, 4, 2, 3, 2, 0)
                    + tensor("node_type_offset", DType.INT32, 0, 2, 5)
                    + tensor("type_per_edge", DType.UINT8, 1, 1, 1, 1, 0))
            + group(
                "node_type_to_id", tensor("user", DType.INT64, 1) + tensor("item", DType.INT64, 0))
            + group(
                "edge_type_to_id",
                tensor("item:sold:user", DType.INT64, 0) + tensor("user:buys:item", DType.INT64, 1))
            + group("edge_attributes", tensor("_ORIGINAL_EDGE_ID", DType.INT32, 0, 2, 3, 1, 0));
    String pickle =
        "\u0080\u0002cdgl.graphbolt.impl.fused_csc_sampling_graph\nFusedCSCSamplingGraph\n)\u0081}"
            + (text("_c_csc_graph") + "ctorch\nScriptObject\n)\u0081}q\u0001(" + groups + "u")
            + (text("class") + "\u0086bsb.");
    entries.put(PICKLE, pickle.getBytes(ISO_8859_1));
    files.put(METADATA, YAML.getBytes(ISO_8859_1));
    files.put("age.npy", npy(DType.INT16, new long[] {3}, 20, 30, 40));
    files.put("price.npy", npy(DType.INT64, new long[] {4, 1}, 5, 6, 7, 8));
    files.put("seeds.npy", npy(DType.INT64, new long[] {2}, 2, 0));
    files.put("labels.npy", npy(DType.INT64, new long[] {2}, 1, 0));
    files.put("pairs.npy", npy(DType.INT32, new long[] {2, 2}, 2, 1, 0, 0));
  }

  private static String text(String text) {
    return "X" + (char) text.length() + "\0\0\0" + text;
  }

  private static String group(String name, String tensors) {
    return text(name) + "}(" + tensors + "u";
  }

  private String tensor(String name, DType dtype, long... values) {
    entries.put("g/data/" + name, RawDataset.bytes(dtype, values));
    String storage = dtype == DType.INT64 ? "Long" : dtype == DType.INT32 ? "Int" : "Byte";
    String length = "K" + (char) values.length;
    return (text(name) + "ctorch._utils\n_rebuild_tensor_v2\n((" + text("storage"))
        + ("ctorch\n" + storage + "Storage\n" + text(name) + text("cpu") + length + "tQ")
        + ("K\0" + length + "\u0085K\u0001\u0085\u0089ccollections\nOrderedDict\n)RtR");
  }

  static byte[] npy(DType dtype, long[] shape, long... values) {
    return RawDataset.npy(new NpyHeader(dtype, shape, false, 128), values);
  }

  static void replace(Map<String, byte[]> parts, String name, String old, String replacement) {
    String text = new String(parts.get(name), ISO_8859_1);
    parts.put(name, text.replace(old, replacement).getBytes(ISO_8859_1));
  }

  byte[] zip() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, byte[]> part : entries.entrySet()) {
        CRC32 crc = new CRC32();
        crc.update(part.getValue());
        ZipEntry entry = new ZipEntry(part.getKey());
        entry.setMethod(ZipEntry.STORED);
        entry.setTime(1_000_000_000_000L);
        entry.setSize(part.getValue().length);
        entry.setCrc(crc.getValue());
        zip.putNextEntry(entry);
        zip.write(part.getValue());
      }
    }
    return bytes.toByteArray();
  }

  Path write(Path directory) throws IOException {
    Files.createDirectories(directory.resolve("preprocessed"));
    Files.write(directory.resolve(GRAPH), zip());
    for (Map.Entry<String, byte[]> file : files.entrySet()) {
      Files.write(directory.resolve(file.getKey()), file.getValue());
    }
    return directory;
  }
}
