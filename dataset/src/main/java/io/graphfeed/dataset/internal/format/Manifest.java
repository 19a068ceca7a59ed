package io.graphfeed.dataset.internal.format;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.Split;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The content of {@code graphfeed.json}. Paths are relative to the dataset's folder. */
public record Manifest(
    int formatVersion,
    String runId,
    String name,
    List<NodeType> nodeTypes,
    List<EdgeType> edgeTypes,
    Topology topology,
    List<Feature> features,
    List<Task> tasks,
    long rejectedRows,
    @Nullable String rejects,
    Map<String, Object> job,
    int checksumBlockBytes,
    Map<String, FileEntry> files) {

  /** The newest version that this release reads. */
  public static final int FORMAT_VERSION = 2;

  /** The key of {@link #timeUnitOf} in {@code job}. */
  public static final String TIME_UNIT = "time_unit";

  /** {@code idMap} lists Parquet files, or none if the ids are the rows. */
  public record NodeType(String name, long count, List<String> idMap) {}

  /**
   * {@code name} is {@code source:relation:destination}, and {@code fingerprint} a hash of the
   * edges that does not depend on their order.
   */
  public record EdgeType(String name, long count, @Nullable Long fingerprint) {}

  /** The optional arrays have an element for each of {@code indices}. */
  public record Topology(
      Array indptr,
      Array indices,
      long maxInDegree,
      @Nullable Array edgeTypes,
      @Nullable Array edgeIds,
      @Nullable Array weights,
      @Nullable Array times) {}

  /** {@code domain} is {@code node} or {@code edge}, and {@code transform} the fitted state. */
  public record Feature(
      String domain,
      String type,
      String name,
      Array array,
      @Nullable Map<String, Object> transform) {}

  /**
   * {@code classes} gives each code's original label, or nothing if labels kept their values. A
   * task of no {@code kind} is a node task.
   */
  public record Task(
      String name,
      @Nullable String kind,
      @Nullable Integer numClasses,
      List<String> classes,
      List<SeedSet> sets) {

    public List<Array> arrays() {
      return sets.stream()
          .flatMap(set -> Stream.of(set.seeds, set.labels, set.times))
          .filter(Objects::nonNull)
          .toList();
    }
  }

  /** {@code seeds} has the shape (N,) for a node {@code type}, and (N, 2) for an edge type. */
  public record SeedSet(
      Split split, String type, Array seeds, @Nullable Array labels, @Nullable Array times) {}

  public record Array(String path, DType dtype, long[] shape) implements Serializable {}

  /** The CRC-32 of each block of the file, header included. */
  public record FileEntry(long bytes, long[] crc32) {}

  public static boolean isTyped(List<NodeType> nodeTypes, List<EdgeType> edgeTypes) {
    return nodeTypes.size() > 1 || edgeTypes.size() > 1;
  }

  /** The unit in which a {@code job} stored dates, if it stated one. */
  public static @Nullable TimeUnit timeUnitOf(Map<String, Object> job) {
    return job.get(TIME_UNIT) instanceof String unit
        ? TimeUnit.valueOf(unit.toUpperCase(Locale.ROOT))
        : null;
  }

  /** Whether the job added each edge's reverse to this same type. */
  public boolean holdsOwnReverses(String edgeType) {
    String[] parts = edgeType.split(":", -1);
    return parts[0].equals(parts[2])
        && job.get("edges") instanceof List<?> tables
        && tables.stream()
            .anyMatch(
                entry ->
                    entry instanceof Map<?, ?> table
                        && Objects.equals(table.get("undirected"), true)
                        && !table.containsKey("reverse")
                        && matches(String.valueOf(table.get("type")).split(":", -1), parts));
  }

  private static boolean matches(String[] pattern, String[] parts) {
    return pattern.length == parts.length
        && IntStream.range(0, parts.length)
            .allMatch(i -> pattern[i].equals("*") || pattern[i].equals(parts[i]));
  }

  /** This manifest, marked with the oldest version whose readers would read it rightly. */
  public Manifest inLowestVersion() {
    return new Manifest(
        fitsVersion1() ? 1 : 2,
        runId,
        name,
        nodeTypes,
        edgeTypes,
        topology,
        features,
        tasks,
        rejectedRows,
        rejects,
        job,
        checksumBlockBytes,
        files);
  }

  private boolean fitsVersion1() {
    return !isTyped(nodeTypes, edgeTypes)
        && topology.weights == null
        && topology.times == null
        && features.stream()
            .allMatch(f -> f.domain.equals("node") && f.array.dtype != DType.BFLOAT16)
        && tasks.stream()
            .noneMatch(task -> "node_multi_label".equals(task.kind) && !task.classes.isEmpty())
        && tasks.stream()
            .flatMap(task -> task.sets.stream())
            .allMatch(set -> set.seeds.shape.length == 1 && set.times == null);
  }
}
