package io.graphfeed.preprocess.internal.graphbolt;

import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.MissingNodes;
import io.graphfeed.preprocess.internal.EdgeSpec;
import io.graphfeed.preprocess.internal.Workspace;
import io.graphfeed.preprocess.internal.edges.EdgeBlock;
import io.graphfeed.preprocess.internal.edges.EdgeFile;
import io.graphfeed.preprocess.internal.edges.EdgeScan;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.npy.NpyInput;
import io.graphfeed.preprocess.internal.source.Rows;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Stores one task's edges, whose ids are rows below a declared count. */
final class DenseEdges {
  private static final int EXAMPLES = 5;

  /** {@code examples} are edges with an end outside the declared nodes. */
  record Part(List<EdgeFile> files, long dropped, List<String> examples) implements Serializable {}

  private final Workspace workspace;
  private final long nodes;
  private final List<EdgeFile> files = new ArrayList<>();
  private final List<String> examples = new ArrayList<>();
  private EdgeBlock block = new EdgeBlock();
  private long dropped;

  DenseEdges(Workspace workspace, long nodes) {
    this.workspace = workspace;
    this.nodes = nodes;
  }

  Part readText(Rows rows, EdgeSpec spec) {
    Id source = new Id();
    Id destination = new Id();
    while (rows.next()) {
      if (!EdgeScan.readEnds(rows, spec, source, destination)) {
        dropped++;
      } else if (source.isNumber() && destination.isNumber()) {
        add(source.number(), destination.number());
      } else {
        throw rows.error(
            source.isNumber() ? EdgeScan.DESTINATION : EdgeScan.SOURCE,
            Rows.quote((source.isNumber() ? destination : source).toString())
                + " is not a node number; use --edges for ids of other kinds");
      }
    }
    return finish();
  }

  /** Reads {@code count} columns of an array with the shape {@code (2, edges)}. */
  Part readArray(Configuration conf, NpyInput array, long first, int count) {
    if (array.header().fortranOrder()) {
      long[] pairs = array.integers(array.readElements(conf, 2 * first, 2 * count));
      for (int i = 0; i < count; i++) {
        add(pairs[2 * i], pairs[2 * i + 1]);
      }
    } else {
      long edges = array.header().shape()[1];
      long[] sources = array.integers(array.readElements(conf, first, count));
      long[] destinations = array.integers(array.readElements(conf, edges + first, count));
      for (int i = 0; i < count; i++) {
        add(sources[i], destinations[i]);
      }
    }
    return finish();
  }

  private void add(long source, long destination) {
    if (source < 0 || source >= nodes || destination < 0 || destination >= nodes) {
      dropped++;
      if (examples.size() < EXAMPLES) {
        examples.add(source + " -> " + destination);
      }
      return;
    }
    block.add(source, destination);
    if (block.size() == workspace.taskRows()) {
      flush();
    }
  }

  private void flush() {
    if (block.size() > 0) {
      files.add(EdgeFile.store(workspace, block, 0));
      block = new EdgeBlock();
    }
  }

  private Part finish() {
    flush();
    return new Part(files, dropped, examples);
  }

  /** Returns how many edges were dropped, or throws if none may be. */
  static long checkDropped(List<Part> parts, String file, long nodes, EdgeSpec spec) {
    long dropped = parts.stream().mapToLong(Part::dropped).sum();
    if (dropped > 0 && spec.missingNodes() != MissingNodes.DROP) {
      List<String> examples =
          parts.stream().flatMap(part -> part.examples.stream()).limit(EXAMPLES).toList();
      throw new BadInputException(
          file,
          "%d edges have an end outside the nodes 0 to %d, such as %s; --missing-nodes drop leaves them out"
              .formatted(dropped, nodes - 1, String.join(", ", examples)));
    }
    return dropped;
  }
}
