// Counts each segment's edges and draws them uniformly, as NeighborDraws.java does.
#include "draw.cuh"

KERNEL count_edges(const Hop p) {
  sum_shares(p, [&](int segment) {
    if (!p.has_columns && segment >= p.known()) {
      p.columns[segment] = p.column_of(p.stage.nodes.get(segment));
    }
    return edges_taken(p, segment);
  });
  p.previous.resolve();
}

// Runs only where scan_and_draw_edges does not.
KERNEL scan_edges(const Hop p) {
  scan_shares(p, [&](int segment) { return edges_taken(p, segment); }, [](const Tile&) {});
}

// ranked.cu draws for the segments that have weights or excluded edges.
__device__ void draw_edge(const Draw& draw, int edge) {
  if (draw.p.filters(draw.info)) return;
  const int j = edge - draw.first;
  const i64 degree = draw.column.degree, skipped = max(0ll, degree - draw.take);
  if (draw.replaces()) {
    const i64 first = draw.at_random() ? 0 : skipped;
    draw.add(j, first + below(hash_at(draw.key(), j), degree - first));
  } else {
    draw.add(j, draw.at_random() ? floyd_offset(draw.key(), skipped, j) : skipped + j);
  }
}

// For small fanouts: a block draws the edges of the segments that it scans, with a thread per edge.
ROOMY_KERNEL scan_and_draw_edges(const Hop p) {
  __shared__ int offsets[kBlock + 1];
  const auto taken = [&](int segment) { return edges_taken(p, segment); };
  scan_shares(p, taken, [&](const Tile& tile) {
    offsets[threadIdx.x] = tile.own_offset;
    if (threadIdx.x == 0) offsets[kBlock] = tile.end_offset;
    __syncthreads();
    for (int edge = offsets[0] + threadIdx.x; edge < tile.end_offset; edge += kBlock) {
      const int i = last_at_most(offsets, tile.segments, edge);
      draw_edge(Draw(p, tile.first_segment + i, offsets + i), edge);
    }
  });
}

// For any fanout: the whole grid shares the edges, so a hub costs no more than its share.
ROOMY_KERNEL draw_edges(const Hop p) {
  const int edges = p.stage.counts->ids;
  for (i64 edge = thread_index(); edge < edges; edge += thread_count()) {
    draw_edge(Draw(p, last_at_most(p.offsets, p.segment_count(), edge)), edge);
  }
}
