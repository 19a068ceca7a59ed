package io.graphfeed.preprocess.internal.edges;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.write.EdgeRun;
import io.graphfeed.dataset.internal.write.TopologyTarget;
import io.graphfeed.dataset.internal.write.TopologyWriter;
import io.graphfeed.preprocess.internal.EdgeSpec;
import io.graphfeed.preprocess.internal.Exchange;
import io.graphfeed.preprocess.internal.Run;
import io.graphfeed.preprocess.internal.Stored;
import io.graphfeed.preprocess.internal.Workspace;
import io.graphfeed.preprocess.internal.edges.EdgeFile.Edge;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import scala.Tuple2;

/** Sorts the edges and writes the topology. */
public final class CscStage {
  private record Sorted(Stored<long[]> keys, int count) implements Serializable {}

  private record Placed(int range, Stored<long[]> keys, long firstEdge) implements Serializable {}

  private CscStage() {}

  public static void run(
      Run run, String edgeType, List<EdgeFile> files, long nodes, DType ids, EdgeSpec spec) {
    run.stage("Sorting edges");
    Workspace workspace = run.workspace();
    EdgeRanges ranges = new EdgeRanges(samples(files, spec), nodes, workspace.taskRows());
    List<Sorted> sorted =
        Exchange.deliver(
                run.taskPer(files).flatMap(file -> route(file.edges().load(), ranges, spec)),
                ranges.count(),
                (range, blocks) -> sort(blocks, spec, workspace))
            .collect();
    files.forEach(file -> file.edges().delete());

    // Only now, after deduplication, is it known where each range starts.
    run.stage("Writing the topology");
    List<Placed> placed = new ArrayList<>();
    long edges = 0;
    for (Sorted range : sorted) {
      placed.add(new Placed(placed.size(), range.keys, edges));
      edges += range.count;
    }
    run.writer().edgeType(edgeType, edges);
    TopologyTarget target = run.writer().topology(ids, run.forDgl(), false, false);
    run.writer()
        .wroteTopology(run.taskPer(placed).map(range -> write(range, ranges, target)).collect());
  }

  private static List<Edge> samples(List<EdgeFile> files, EdgeSpec spec) {
    List<Edge> samples = new ArrayList<>();
    for (EdgeFile file : files) {
      for (Edge edge : file.sample()) {
        samples.add(edge);
        if (spec.undirected()) {
          samples.add(new Edge(/* source= */ edge.destination(), /* destination= */ edge.source()));
        }
      }
    }
    return samples;
  }

  private static Iterator<Tuple2<Integer, long[]>> route(
      EdgeBlock edges, EdgeRanges ranges, EdgeSpec spec) {
    if (spec.undirected()) {
      edges.addReverses();
    }
    return Exchange.send(
        edges.size(),
        ranges.count(),
        edge -> ranges.rangeOf(edges.source(edge), edges.destination(edge)),
        (range, own) -> {
          long[] keys = new long[own.length];
          for (int i = 0; i < own.length; i++) {
            keys[i] = ranges.key(range, edges.source(own[i]), edges.destination(own[i]));
          }
          return keys;
        });
  }

  private static Sorted sort(List<long[]> blocks, EdgeSpec spec, Workspace workspace) {
    long[] keys = new long[Math.toIntExact(blocks.stream().mapToLong(b -> b.length).sum())];
    int filled = 0;
    for (long[] block : blocks) {
      System.arraycopy(block, 0, keys, filled, block.length);
      filled += block.length;
    }
    blocks.clear();
    keys = RadixSort.sort(keys);
    keys = spec.dedup() ? distinct(keys) : keys;
    return new Sorted(workspace.store(keys), keys.length);
  }

  private static long[] distinct(long[] sorted) {
    int kept = 0;
    for (long key : sorted) {
      if (kept == 0 || key != sorted[kept - 1]) {
        sorted[kept++] = key;
      }
    }
    return Arrays.copyOf(sorted, kept);
  }

  private static TopologyWriter.Part write(Placed part, EdgeRanges ranges, TopologyTarget target) {
    long[] keys = part.keys.load();
    long[] sources = Arrays.stream(keys).map(ranges::source).toArray();
    Arrays.setAll(keys, i -> ranges.destination(part.range, keys[i]));
    return target.write(
        ranges.firstNode(part.range),
        ranges.firstNode(part.range + 1),
        part.firstEdge,
        List.of(new EdgeRun.Plain(0, part.firstEdge, sources, keys)));
  }
}
