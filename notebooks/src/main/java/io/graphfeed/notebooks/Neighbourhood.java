package io.graphfeed.notebooks;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.dataset.internal.util.Sizes;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.Tensor;
import io.graphfeed.loader.internal.ids.OriginalIds;
import io.graphfeed.notebooks.Diagram.Box;
import io.graphfeed.notebooks.Diagram.Link;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Draws what a batch sampled around its first seeds, with a column for each layer of a GNN. A node
 * stays in the next column, since a later hop may sample from it again.
 */
final class Neighbourhood {
  static final int MAX_HOPS = 4;
  static final int MAX_ROWS = 36;

  private static final int MAX_EDGES_READ = 100;
  private static final int MAX_TYPE_CHARS = 10;

  private final Minibatch batch;
  private final OriginalIds ids;
  private final List<Map.Entry<String, Long>> types;
  private final @Nullable Tensor times;
  private final int hops;
  private final Diagram diagram;
  private final ByteBuffer entry =
      ByteBuffer.allocateDirect(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
  // The last column's boxes, by their position in the batch's nodes.
  private Map<Long, Box> layer = new LinkedHashMap<>();

  private Neighbourhood(GraphDataset data, Minibatch batch, OriginalIds ids) {
    this.batch = batch;
    this.ids = ids;
    types = List.copyOf(data.nodeTypes().entrySet());
    times = batch.tensors().get("node_times");
    hops = Math.min(batch.hops(), MAX_HOPS);
    int boxWidth = 100 + (types.size() > 1 ? 50 : 0) + (times == null ? 0 : 80);
    diagram = new Diagram("Sampled neighbourhood in batch " + batch.number(), boxWidth);
  }

  static Diagram of(GraphDataset data, Minibatch batch, int seeds) {
    try (SharedResources.Lease lease = data.resources().lease()) {
      return new Neighbourhood(data, batch, OriginalIds.of(data, lease)).draw(seeds);
    }
  }

  private Diagram draw(int seeds) {
    diagram.notes.add(
        "An arrow is a sampled edge. A dotted box repeats a node of the column before.");
    addSeeds(seeds);
    for (int hop = 0; hop < hops; hop++) {
      addHop(hop);
    }
    if (hops < batch.hops()) {
      diagram.notes.add("The first " + Text.part(hops, batch.hops(), "hop") + ".");
    }
    return diagram;
  }

  // Each column leaves room for the later hops.
  private int rowsOfLastColumn() {
    return MAX_ROWS * diagram.columns.size() / (hops + 1);
  }

  private void addSeeds(int wanted) {
    diagram.addColumn("Seeds");
    Tensor positions = batch.seedPositions();
    int ends = positions.shape().length == 1 ? 1 : 2;
    int seeds = Math.min(Math.min(wanted, batch.seedCount()), rowsOfLastColumn() / ends);
    for (long i = 0; i < (long) seeds * ends; i++) {
      layer.computeIfAbsent(read(positions, i), position -> addBox(position, false));
    }
    if (seeds < batch.seedCount() || ends == 2 || seeds == 0) {
      diagram.notes.add(
          (ends == 2 ? "Both ends of " : "Around ")
              + Text.part(seeds, batch.seedCount(), ends == 2 ? "seed edge" : "seed")
              + (batch.hasNegatives() ? ", without the negatives." : "."));
    }
  }

  private void addHop(int hop) {
    Map<Long, Box> destinations = layer;
    layer = new LinkedHashMap<>();
    diagram.addColumn("Hop " + hop);
    long sampled = destinations.keySet().stream().mapToLong(node -> degree(hop, node)).sum();
    int room = rowsOfLastColumn() - destinations.size();
    boolean crowded = sampled > room;
    int waiting = destinations.size();
    int drawn = 0;
    for (long node : destinations.keySet()) {
      Box destination = requireNonNull(destinations.get(node));
      if (hop < hops - 1) {
        Box repeated = layer.computeIfAbsent(node, absent -> addBox(node, true));
        diagram.links.add(new Link(repeated, destination, true));
      }
      // Shared out, so that one hub does not take the whole column.
      int roomForOthers = crowded ? room - (int) Sizes.ceilDiv(room, waiting--) : 0;
      long first = read(batch.indptr(hop), node);
      long end = first + Math.min(degree(hop, node), MAX_EDGES_READ);
      for (long edge = first; edge < end; edge++) {
        long source = read(batch.indices(hop), edge);
        boolean repeats = destinations.containsKey(source);
        boolean isNew = !repeats && !layer.containsKey(source);
        if (!isNew || room > roomForOthers) {
          room -= isNew ? 1 : 0;
          Box box = layer.computeIfAbsent(source, absent -> addBox(source, repeats));
          diagram.links.add(new Link(box, destination, false));
          drawn++;
        }
      }
    }
    if (drawn < sampled) {
      diagram.notes.add(
          "Hop "
              + hop
              + " shows "
              + Text.part(drawn, sampled, "edge")
              + " into the column before.");
    }
  }

  private long degree(int hop, long position) {
    return read(batch.indptr(hop), position + 1) - read(batch.indptr(hop), position);
  }

  private Box addBox(long position, boolean repeated) {
    long node = read(batch.nodes(), position);
    int type = 0;
    for (long row = node; row >= types.get(type).getValue(); type++) {
      row -= types.get(type).getValue();
    }
    String label =
        (types.size() > 1 ? Text.brief(types.get(type).getKey(), MAX_TYPE_CHARS) + " " : "")
            + ids.get(new long[] {node}, 0).get(0)
            + (times == null ? "" : " @ " + read(times, position));
    return diagram.addBox(label, Picture.color(type), repeated);
  }

  private long read(Tensor tensor, long index) {
    int bytes = tensor.dtype().bytes();
    tensor.copyTo(index * bytes, entry.clear().limit(bytes));
    return bytes == Long.BYTES ? entry.getLong(0) : entry.getInt(0);
  }
}
