package io.graphfeed.dataset.internal.write;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.TimeRange;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.io.FilePiece;
import io.graphfeed.dataset.internal.time.TimeScale;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Collects the manifest of a run while it is written, starting from that of the run it adds to. */
final class ManifestDraft {
  final List<Manifest.NodeType> nodeTypes = new ArrayList<>();
  final List<Manifest.EdgeType> edgeTypes = new ArrayList<>();
  // By domain, type and name.
  final Map<List<String>, Manifest.Feature> features = new LinkedHashMap<>();
  final Map<String, Manifest.Task> tasks = new LinkedHashMap<>();
  final Map<String, Manifest.FileEntry> files = new TreeMap<>();
  Manifest.@Nullable Topology topology;
  @Nullable String rejects;
  long rejectedRows;
  @Nullable TimeUnit timeUnit;
  @Nullable TimeRange timeRange;

  void startFrom(Manifest base) {
    nodeTypes.addAll(base.nodeTypes());
    edgeTypes.addAll(base.edgeTypes());
    base.features().forEach(f -> features.put(List.of(f.domain(), f.type(), f.name()), f));
    base.tasks().forEach(task -> tasks.put(task.name(), task));
    files.putAll(base.files());
    topology = base.topology();
    rejects = base.rejects();
    rejectedRows = base.rejectedRows();
    timeUnit = base.unit().orElse(null);
    timeRange = base.timeRange();
  }

  /** Always of the newest format, whatever the base's was. */
  Manifest build(String runId, String name, Map<String, Object> job) {
    return new Manifest(
        Manifest.FORMAT_VERSION,
        runId,
        name,
        nodeTypes,
        edgeTypes,
        requireNonNull(topology),
        List.copyOf(features.values()),
        List.copyOf(tasks.values()),
        timeUnit == null ? null : TimeScale.name(timeUnit),
        timeRange,
        rejectedRows,
        rejects,
        job,
        FilePiece.BLOCK_BYTES,
        files);
  }
}
