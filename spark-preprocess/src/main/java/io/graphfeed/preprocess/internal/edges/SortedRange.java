package io.graphfeed.preprocess.internal.edges;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.internal.Hash;
import io.graphfeed.dataset.internal.write.EdgeRun;
import io.graphfeed.preprocess.internal.Stored;
import io.graphfeed.preprocess.internal.Workspace;
import io.graphfeed.preprocess.internal.attributes.Seeds;
import io.graphfeed.preprocess.internal.spec.AttributeSpec;
import io.graphfeed.preprocess.internal.spec.TaskSpec;
import io.graphfeed.preprocess.internal.values.Codecs;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * A range of the graph's edges in their final order, stored as a block for each type it has.
 *
 * @param lastNode the last edge's destination among all nodes, or -1 if there is none
 */
record SortedRange(
    Stored<ArrayList<EdgeBlock>> blocks, List<Tally> tallies, long lastNode, List<Seeds.Part> seeds)
    implements Serializable {
  /** {@code fingerprint} is a sum over edges, so it does not depend on the ranges. */
  record Tally(
      int type, long edges, long fingerprint, long shadowed, boolean hasTwins, Mirror mirror)
      implements Serializable {
    Tally plus(Tally other) {
      return new Tally(
          type,
          edges + other.edges,
          fingerprint + other.fingerprint,
          shadowed + other.shadowed,
          hasTwins || other.hasTwins,
          mirror.plus(other.mirror));
    }
  }

  static SortedRange finish(
      List<EdgeBlock> sorted, EdgeSchema schema, Crowds crowds, Workspace workspace) {
    ArrayList<EdgeBlock> blocks = new ArrayList<>();
    List<Tally> tallies = new ArrayList<>();
    List<Seeds.Part> seeds = new ArrayList<>();
    long lastNode = -1;
    boolean holdsOut =
        schema.specs().stream()
            .flatMap(spec -> spec.attributes().tasks().stream())
            .anyMatch(TaskSpec::holdsOut);
    for (EdgeBlock edges : sorted) {
      int type = edges.type();
      AttributeSpec spec = schema.specOf(type).attributes();
      ParallelEdges.Outcome outcome = ParallelEdges.resolve(edges, schema.specOf(type), crowds);
      for (int task = 0; task < spec.tasks().size(); task++) {
        Seeds own = outcome.seeds().get(task);
        if (own.splits().size() > 0) {
          String name = spec.tasks().get(task).name();
          seeds.add(own.store(workspace, name, schema.types().get(type).name()));
        }
      }
      EdgeBlock graph = outcome.graph();
      long fingerprint = fingerprint(new Writable(graph, spec.weighted(), 0));
      Mirror mirror = holdsOut ? Mirror.of(edges, outcome.lostRows()) : Mirror.NONE;
      tallies.add(
          new Tally(
              type, graph.size(), fingerprint, outcome.shadowed(), outcome.hasTwins(), mirror));
      if (graph.size() > 0) {
        blocks.add(graph);
        long last = graph.destinations().get(graph.size() - 1);
        lastNode = Math.max(lastNode, schema.destinationOffset(type) + last);
      }
    }
    return new SortedRange(workspace.store(blocks), tallies, lastNode, seeds);
  }

  // Manifests hold it, so it must not change.
  private static long fingerprint(Writable edges) {
    long sum = 0;
    boolean plain = !edges.weighted && !edges.block.hasTimes();
    for (int i = 0; i < edges.size(); i++) {
      long hash = Hash.at(edges.source(i), edges.destination(i));
      sum +=
          plain
              ? hash
              : Hash.at(Hash.at(hash, edges.time(i)), Float.floatToIntBits(edges.weight(i)));
    }
    return sum;
  }

  /** A block as the topology's writer reads it. */
  record Writable(EdgeBlock block, boolean weighted, long firstId) implements EdgeRun {
    @Override
    public int type() {
      return block.type();
    }

    @Override
    public int size() {
      return block.size();
    }

    @Override
    public long source(int edge) {
      return block.sources().get(edge);
    }

    @Override
    public long destination(int edge) {
      return block.destinations().get(edge);
    }

    @Override
    public float weight(int edge) {
      return weighted
          ? Codecs.weightOf(requireNonNull(block.attributes()).columns().get(0), edge)
          : 1;
    }

    @Override
    public long time(int edge) {
      return block.hasTimes() ? block.time(edge) : Long.MIN_VALUE;
    }
  }
}
