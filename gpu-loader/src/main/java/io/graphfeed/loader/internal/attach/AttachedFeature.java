package io.graphfeed.loader.internal.attach;

import static io.graphfeed.dataset.InvalidOptionException.require;
import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.dataset.internal.format.ArrayRegion;
import io.graphfeed.loader.internal.graph.TypeChoice;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A {@code .npy} file that a loader fetches as a node feature.
 *
 * @param name {@code type/name} where there are several node types
 * @param bfloat16 whether its int16 elements hold such bits
 */
public record AttachedFeature(String name, String path, boolean bfloat16) implements Serializable {
  // Loaders share copies and caches by an array's identity, so one version of a file is one array.
  private record Known(StoredArray array) implements AutoCloseable {
    @Override
    public void close() {}
  }

  /** Checks the files' headers and sizes, and gives the arrays keyed as node features are. */
  public static Map<String, StoredArray> open(GraphDataset dataset, List<AttachedFeature> all) {
    Map<String, StoredArray> arrays = new LinkedHashMap<>();
    for (AttachedFeature attachment : all) {
      String type = attachment.typeIn(dataset);
      String name = attachment.name();
      String bare = name.startsWith(type + "/") ? name.substring(type.length() + 1) : name;
      require(!bare.isEmpty(), "the feature attached from %s needs a name", attachment.path());
      String key = dataset.nodeTypes().size() > 1 ? type + "/" + bare : bare;
      require(
          !dataset.features().containsKey(key) && !arrays.containsKey(key),
          "there is already a feature '%s'; attach %s under another name",
          key,
          attachment.path());
      arrays.put(key, attachment.open(dataset, type));
    }
    return arrays;
  }

  private String typeIn(GraphDataset dataset) {
    List<String> types = TypeChoice.all(dataset, false);
    if (types.size() == 1) {
      return types.get(0);
    }
    require(
        name.contains("/"),
        "attach '%s' as type/name, since the dataset has the node types %s",
        name,
        types);
    return TypeChoice.choose(dataset, false, name.substring(0, name.indexOf('/')));
  }

  private StoredArray open(GraphDataset dataset, String type) {
    Path file = Path.of(path);
    BasicFileAttributes version = attributes(file);
    ArrayRegion region = ArrayRegion.ofPlainNpy(file);
    long nodes = requireNonNull(dataset.nodeTypes().get(type));
    if (region.shape()[0] != nodes || region.layout().rowBytes() == 0) {
      throw DatasetException.damaged(
          file,
          "it holds %s, but '%s' needs a row of values for each of the %d nodes of type '%s'"
              .formatted(region.layout().describe(), name, nodes, type));
    }
    DType dtype = bfloat16 && region.dtype() == DType.INT16 ? DType.BFLOAT16 : region.dtype();
    StoredArray array =
        StoredArray.temporary(
            new ArrayRegion(region.file(), dtype, region.shape(), region.dataOffset(), null));
    Object key =
        Arrays.asList(this, version.fileKey(), version.lastModifiedTime(), array.toString());
    try (SharedResources.Lease shared = dataset.resources().lease()) {
      Known known = shared.get(key, Known.class, () -> new Known(array));
      shared.keep();
      return known.array();
    }
  }

  private static BasicFileAttributes attributes(Path file) {
    if (!Files.isRegularFile(file)) {
      throw DatasetException.damaged(
          file,
          Files.exists(file)
              ? "it is not a regular file; attach one .npy file"
              : Files.exists(LayerFile.partial(file))
                  ? "this layer's output is not finished; write every row, then call finish()"
                  : "the file is missing; every process that loads must see it at this path");
    }
    try {
      return Files.readAttributes(file, BasicFileAttributes.class);
    } catch (IOException e) {
      throw DatasetException.ofRead(file, e);
    }
  }
}
