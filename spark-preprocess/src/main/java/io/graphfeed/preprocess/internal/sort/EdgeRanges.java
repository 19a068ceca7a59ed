package io.graphfeed.preprocess.internal.sort;

import io.graphfeed.dataset.internal.util.Sizes;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import io.graphfeed.preprocess.internal.edges.EdgeBlock;
import io.graphfeed.preprocess.internal.edges.EdgeKey;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Cuts the sorted order of edges into ranges of about equal size, one for each task. A cut may fall
 * inside a hub's column.
 */
public final class EdgeRanges implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int GUIDE_BITS = 12;

  // The first edge of each range but the first.
  private final List<EdgeKey> cuts;
  private final long[] destinations;
  // For each coarse band of destinations, the range in which it starts.
  private final int[] guide = new int[1 << GUIDE_BITS];
  private final int guideShift;

  /** {@code pieces} are further cuts, which lie within heavy keys. */
  public EdgeRanges(List<EdgeKey> samples, List<EdgeKey> pieces, long nodes, int rangeEdges) {
    cuts = Workspace.cuts(samples, EdgeKey.ORDER, rangeEdges);
    cuts.addAll(pieces);
    cuts.sort(EdgeKey.ORDER);
    destinations =
        LongStream.concat(cuts.stream().mapToLong(EdgeKey::destination), LongStream.of(nodes))
            .toArray();
    guideShift = Math.max(0, Sizes.bitsFor(nodes - 1) - GUIDE_BITS);
    for (int band = 1; band < guide.length; band++) {
      guide[band] = firstNotBefore(guide[band - 1], Math.min(nodes, (long) band << guideShift));
    }
  }

  public int count() {
    return cuts.size() + 1;
  }

  private int firstNotBefore(int from, long destination) {
    int range = from;
    while (destinations[range] < destination) {
      range++;
    }
    return range;
  }

  /** The range of each edge. {@code offset} is where the destinations' type starts. */
  public int[] rangesOf(HeavyKeys.Divided block, long offset, boolean byTime) {
    EdgeBlock edges = block.edges();
    int[] ranges = new int[edges.size()];
    for (int i = 0; i < ranges.length; i++) {
      long destination = offset + edges.destinations().get(i);
      int range = firstNotBefore(guide[(int) (destination >>> guideShift)], destination);
      if (destinations[range] == destination) {
        long time = byTime ? edges.time(i) : 0;
        EdgeKey key =
            new EdgeKey(destination, edges.type(), time, edges.sources().get(i), block.piece(i));
        int found = Collections.binarySearch(cuts, key, EdgeKey.ORDER);
        range = found >= 0 ? found + 1 : -found - 1;
      }
      ranges[i] = range;
    }
    return ranges;
  }
}
