// What the sampling kernels share.
//
// A batch is a series of stages: the seeds, then each hop. A stage produces a list of node ids,
// with repeats: the seeds' nodes, or the sources of the hop's edges. Each claims its node in the
// node table, and compaction.cu then numbers the new nodes. Counts stay on the device. A count that
// exceeds its buffer is reported and replaced by 0, which idles what follows; the host grows the
// buffers and runs the batch again.
#pragma once

#include "node_table.cuh"

// Both mirrored by ControlBlock.java.
struct BatchKeys {
  i64 seed_count;
  i64 first_item;  // negative if the caller gave the seeds
  u64 shuffle_key;
  u64 sample_key;
  u64 fixed_key;
  u64 period_key;
  u64 next_period_key;
  i64 cosine;
  i64 sine;
};

struct Counts {
  i64 ids;
  i64 nodes;
  i64 wanted_ids;
  i64 wanted_nodes;
  u64 uncached_columns;
  i64 segments;  // of the nodes that a hop starts from, where a node can have several
  i64 wanted_segments;
};

// All mirrored by SamplingWorkspace.java.
struct Stage {
  const BatchKeys* keys;
  Counts* counts;  // counts[-1] is the previous stage's; all start at zero
  i64* block_totals;
  NodeTable table;
  Indexes nodes;
  i64 node_capacity;
  u32* positions;  // per id: its cell, and in the end its node's position

  // Where a node can be listed several times, a table's key has a tag above the node; see
  // BatchPlan.java. Each of these arrays is null unless the sampler needs it.
  i64 node_bits;
  u32* tags;
  i64 subgraph_bits;
  int* node_seeds;
  i64* node_times;
  i64* seed_times;

  __device__ void claim(int i, i64 node, u32 tag) const {
    positions[i] = table.claim(node | (i64{tag} << node_bits), i);
  }
};

// The ids of a stage whose nodes have been numbered. The next kernel that always runs gives them
// their positions, since no later claim changes a cell that has one.
struct Claimed {
  const Counts* counts;
  const u32* values;
  u32* positions;

  __device__ void resolve() const {
    const i64 ids = counts->ids;
    for (i64 i = thread_index(); i < ids; i += thread_count()) {
      positions[i] = values[positions[i]];
    }
  }
};

// An edge type's lane is its index among the edge types into its destination. It is no warp lane.
struct Types {
  const i64* offsets;   // per node type, and then the number of nodes
  const i64* incoming;  // per node type and lane: an edge type, or -1
  i64 node_types;
  i64 lanes;

  __device__ int of(i64 node) const { return last_at_most(offsets, node_types, node); }
};
