package io.graphfeed.preprocess;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.SeedSet;
import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.StoredArray;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;

/** A dataset in terms of its original ids, read from the CSC arrays. */
final class Readback {
  final GraphDataset data;

  Readback(PreprocessResult result) {
    data = Fixtures.verified(result);
  }

  List<String> ids(String type) {
    String[] ids = new String[data.nodeTypes().get(type).intValue()];
    List<Row> rows = IdMaps.read(Fixtures.spark(), data, type).collectAsList();
    rows.forEach(row -> ids[(int) row.getLong(1)] = row.getString(0));
    assertThat(rows).hasSameSizeAs(ids);
    return List.of(ids);
  }

  /** Each edge as {@code source>destination} and then its features, in the order of edge ids. */
  List<String> edges(String type) {
    String[] parts = type.split(":", -1);
    List<String> sources = ids(parts[0]);
    List<String> destinations = ids(parts[2]);
    int index = List.copyOf(data.edgeTypes().keySet()).indexOf(type);
    long[] indptr = Fixtures.longs(data.indptr());
    long[] indices = Fixtures.longs(data.indices());
    long[] types = data.edgeTypeIndices().map(Fixtures::longs).orElse(new long[indices.length]);
    List<List<String>> features =
        data.edgeFeatures(type).values().stream().map(Readback::rows).toList();
    List<String> edges = new ArrayList<>();
    for (int row = 0; row < destinations.size(); row++) {
      int node = (int) data.nodeOffset(parts[2]) + row;
      for (int at = (int) indptr[node]; at < indptr[node + 1]; at++) {
        if (types[at] == index) {
          int id = edges.size();
          edges.add(
              sources.get((int) (indices[at] - data.nodeOffset(parts[0])))
                  + ">"
                  + destinations.get(row)
                  + features.stream().map(f -> " " + f.get(id)).collect(Collectors.joining()));
        }
      }
    }
    assertThat(edges).hasSize(data.edgeTypes().get(type).intValue());
    return edges;
  }

  /** The same for the edges that are stored beside the graph. */
  List<String> history(String type) {
    String[] parts = type.split(":", -1);
    List<String> sources = ids(parts[0]);
    List<String> destinations = ids(parts[2]);
    long[] ends = data.heldOutEdges(type).map(Fixtures::longs).orElse(new long[0]);
    int firstId = data.edgeTypes().get(type).intValue();
    List<List<String>> features =
        data.edgeFeatures(type).values().stream().map(Readback::rows).toList();
    return IntStream.range(0, ends.length / 2)
        .mapToObj(
            i ->
                sources.get((int) ends[2 * i])
                    + ">"
                    + destinations.get((int) ends[2 * i + 1])
                    + features.stream()
                        .map(f -> " " + f.get(firstId + i))
                        .collect(Collectors.joining()))
        .toList();
  }

  /** Each seed as its id or {@code source>destination}, then {@code =label} and {@code @time}. */
  List<String> seeds(String task, Split split, String type) {
    SeedSet set = data.task(task).sets(split).get(type);
    String[] parts = type.split(":", -1);
    List<String> first = ids(parts[0]);
    List<String> second = parts.length == 1 ? first : ids(parts[2]);
    long[] rows = Fixtures.longs(set.seeds());
    Optional<List<String>> labels = set.labels().map(Readback::rows);
    Optional<List<String>> times = set.times().map(Readback::rows);
    return IntStream.range(0, (int) set.seeds().rows())
        .mapToObj(
            i ->
                (parts.length == 1
                        ? first.get((int) rows[i])
                        : first.get((int) rows[2 * i]) + ">" + second.get((int) rows[2 * i + 1]))
                    + labels.map(all -> "=" + all.get(i)).orElse("")
                    + times.map(all -> "@" + all.get(i)).orElse(""))
        .toList();
  }

  List<String> feature(String type, String name) {
    return rows(data.nodeFeatures(type).get(name));
  }

  /** Each row's values, joined by commas, with whole numbers as integers. */
  static List<String> rows(StoredArray array) {
    double[] values = Fixtures.doubles(array);
    int width = (int) (array.rowBytes() / array.dtype().bytes());
    return IntStream.range(0, (int) array.rows())
        .mapToObj(
            row ->
                Arrays.stream(values, row * width, (row + 1) * width)
                    .mapToObj(v -> v == (long) v ? Long.toString((long) v) : Double.toString(v))
                    .collect(Collectors.joining(",")))
        .toList();
  }

  /** The checksums of every file but the id maps, by name. They were verified on opening. */
  Map<String, String> arrays() {
    Map<String, String> sums = new TreeMap<>();
    data.manifest()
        .files()
        .forEach(
            (path, entry) -> {
              if (!path.endsWith(".parquet")) {
                sums.put(
                    Path.of(path).getFileName().toString(),
                    entry.bytes() + Arrays.toString(entry.crc32()));
              }
            });
    return sums;
  }
}
