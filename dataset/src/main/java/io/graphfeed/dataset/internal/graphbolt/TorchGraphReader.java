package io.graphfeed.dataset.internal.graphbolt;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.internal.format.ArrayRegion;
import io.graphfeed.dataset.internal.format.CheckedFile;
import io.graphfeed.dataset.internal.format.Manifest;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Finds the tensors of a {@code FusedCSCSamplingGraph} in the zip file that {@code torch.save}
 * wrote, without PyTorch.
 */
final class TorchGraphReader {
  private static final String GRAPH =
      "dgl.graphbolt.impl.fused_csc_sampling_graph.FusedCSCSamplingGraph";
  private static final String TENSOR = "torch._utils._rebuild_tensor_v2";
  private static final String PICKLE = "data.pkl";
  private static final Map<String, DType> INTEGERS =
      Map.of(
          "torch.ByteStorage", DType.UINT8,
          "torch.CharStorage", DType.INT8,
          "torch.ShortStorage", DType.INT16,
          "torch.IntStorage", DType.INT32,
          "torch.LongStorage", DType.INT64);
  private static final Set<String> GLOBALS = globals();

  private final Path file;
  private final Map<String, CheckedFile> entries;
  private final String folder;
  private final Map<String, Object> groups;

  TorchGraphReader(Path file) {
    this.file = file;
    entries = entriesOf(file);
    // As in PyTorch, the first entry names the folder that holds them all.
    String first = entries.keySet().stream().findFirst().orElse("");
    folder = first.substring(0, first.indexOf('/') + 1);
    if (entries.containsKey(folder + "byteorder")
        && !new String(content("byteorder"), US_ASCII).equals("little")) {
      throw DatasetException.damaged(file, "its tensors are not little-endian");
    }
    PickleReader.Call graph = call(PickleReader.parse(file, content(PICKLE), GLOBALS), GRAPH);
    Object inner = as(PickleReader.Dict.class, graph.state).values.get("_c_csc_graph");
    groups =
        as(PickleReader.Dict.class, items(call(inner, "torch.ScriptObject").state, 2).get(0))
            .values;
  }

  /** Where each entry's bytes are in the zip file, and their CRC-32, by name. */
  private static Map<String, CheckedFile> entriesOf(Path file) {
    Map<String, CheckedFile> entries = new LinkedHashMap<>();
    try (FileChannel channel = FileChannel.open(file);
        ZipFile zip = openZip(file, channel)) {
      for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
        long bytes = entry.getSize();
        if (entry.getMethod() != ZipArchiveEntry.STORED
            || entry.getGeneralPurposeBit().usesEncryption()
            || bytes != entry.getCompressedSize()) {
          throw DatasetException.damaged(
              file,
              "it is compressed or encrypted, so it cannot be mapped; save it again with torch.save");
        }
        if (bytes > channel.size() - entry.getDataOffset()) {
          throw DatasetException.damaged(file, "a zip entry runs past the end of the file");
        }
        var sums = new Manifest.FileEntry(bytes, new long[] {entry.getCrc()});
        var checked = new CheckedFile(file, channel.size(), entry.getDataOffset(), sums, bytes);
        if (entries.put(entry.getName(), checked) != null) {
          throw DatasetException.damaged(file, "two zip entries have one name");
        }
      }
    } catch (IOException e) {
      throw DatasetException.ofRead(file, e);
    }
    return entries;
  }

  // The builder that later releases prefer is not in Spark 3.5's copy of the library.
  private static ZipFile openZip(Path file, FileChannel channel) {
    try {
      return new ZipFile(channel);
    } catch (IOException | RuntimeException e) {
      throw DatasetException.damaged(
          file, "it is cut short, or is not the zip file that torch.save writes");
    }
  }

  private static Set<String> globals() {
    Set<String> names = new HashSet<>(INTEGERS.keySet());
    names.addAll(List.of(GRAPH, TENSOR, "torch.ScriptObject", "collections.OrderedDict"));
    Stream.of("Bool", "Half", "BFloat16", "Float", "Double")
        .forEach(type -> names.add("torch." + type + "Storage"));
    return Set.copyOf(names);
  }

  Collection<CheckedFile> entries() {
    return entries.values();
  }

  /** The names of a group's tensors: none if there is no such group. */
  Set<String> names(String group) {
    return group(group).keySet();
  }

  /** A vector of integers, or a scalar as a vector of one. */
  ArrayRegion vector(String group, String name) {
    if (!names(group).contains(name)) {
      throw DatasetException.damaged(file, "the graph has no tensor '" + name + "'");
    }
    // The storage, the offset in it, the sizes and the strides.
    List<Object> tensor = call(group(group).get(name), TENSOR).arguments;
    require(tensor.size() >= 4);
    List<Object> storage = items(tensor.get(0), 5);
    DType dtype = INTEGERS.get(as(PickleReader.Global.class, storage.get(1)).name());
    List<Object> sizes = as(PickleReader.Items.class, tensor.get(2)).values;
    List<Object> strides = items(tensor.get(3), sizes.size());
    long length = sizes.isEmpty() ? 1 : as(Long.class, sizes.get(0));
    if (dtype == null || sizes.size() > 1 || (length > 1 && as(Long.class, strides.get(0)) != 1)) {
      throw DatasetException.damaged(
          file, "its tensor '" + name + "' is not a contiguous vector of integers");
    }
    CheckedFile data = entry("data/" + as(String.class, storage.get(2)));
    long skipped = as(Long.class, tensor.get(1));
    if (skipped < 0 || length < 0 || length > data.entry().bytes() / dtype.bytes() - skipped) {
      throw DatasetException.damaged(file, "its tensor '" + name + "' is larger than its data");
    }
    return new ArrayRegion(
        data, dtype, new long[] {length}, data.start() + skipped * dtype.bytes(), null);
  }

  private Map<String, Object> group(String name) {
    return groups.containsKey(name)
        ? as(PickleReader.Dict.class, groups.get(name)).values
        : Map.of();
  }

  private CheckedFile entry(String name) {
    CheckedFile entry = entries.get(folder + name);
    if (entry == null) {
      throw DatasetException.damaged(file, "it has no zip entry " + name);
    }
    return entry;
  }

  private byte[] content(String name) {
    CheckedFile entry = entry(name);
    if (entry.entry().bytes() > PickleReader.MAX_BYTES) {
      throw DatasetException.damaged(file, "its " + name + " is over 16 MiB");
    }
    byte[] bytes = new byte[(int) entry.entry().bytes()];
    entry.read(
        entry.start(),
        bytes.length,
        (chunk, offset) -> chunk.get(bytes, (int) offset, chunk.remaining()));
    return bytes;
  }

  private PickleReader.Call call(@Nullable Object value, String name) {
    PickleReader.Call call = as(PickleReader.Call.class, value);
    require(call.name.equals(name));
    return call;
  }

  private List<Object> items(Object value, int count) {
    List<Object> items = as(PickleReader.Items.class, value).values;
    require(items.size() == count);
    return items;
  }

  private <T> T as(Class<T> type, @Nullable Object value) {
    require(type.isInstance(value));
    return requireNonNull(type.cast(value));
  }

  private void require(boolean condition) {
    if (!condition) {
      throw DatasetException.damaged(file, "it holds no FusedCSCSamplingGraph as DGL 2 saves one");
    }
  }
}
