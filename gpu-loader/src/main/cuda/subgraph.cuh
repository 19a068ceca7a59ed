// The one edge list of a bidirectional or induced subgraph, as SubgraphEdges.java makes it. It is a
// stage after the last hop, and has a segment for every node and lane.
#pragma once

#include "batch.cuh"
#include "links.cuh"
#include "scan.cuh"

// Mirrored by SubgraphKernels.java.
struct Subgraph {
  Counts* counts;
  i64* block_totals;
  Indexes nodes;
  Types types;
  ExcludedEdges excluded;
  i64 edge_capacity;
  int* sizes;    // per segment
  int* starts;   // their prefix sum, and then the total
  int* offsets;  // the same for the finished list
  int* indptr;
  int* indices;
  Indexes edge_ids;  // no data if batches have none
  int* edge_types;

  __device__ i64 segment_count() const { return counts[-1].nodes * types.lanes; }

  // After scan_sizes: none if the edges do not fit.
  __device__ i64 fitting_segments() const { return counts->nodes * types.lanes; }

  __device__ i64 node_of(u32 segment) const {
    return nodes.get(segment / static_cast<u32>(types.lanes));
  }

  // The edge type, or -1.
  __device__ int type_of(u32 segment) const {
    const u32 lanes = types.lanes;
    return types.incoming[types.of(node_of(segment)) * lanes + segment % lanes];
  }

  __device__ bool excludes(i64 source, i64 destination, int type) const {
    return excluded.cells && excluded.contains(source, destination, type);
  }

  __device__ void set_offset(u32 segment, int offset) const {
    const u32 lanes = types.lanes;
    offsets[segment] = offset;
    if (segment % lanes == 0) indptr[segment / lanes] = offset;
  }
};
