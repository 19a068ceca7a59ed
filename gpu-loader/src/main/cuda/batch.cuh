// What the sampling kernels share.
//
// A batch is a series of stages: the seeds, then each hop. A stage produces items, which are seeds
// or edges, and each item claims a node. compaction.cu then numbers the new nodes. Counts stay on
// the device. A count that exceeds its buffer is reported and replaced by 0, which idles what
// follows; the host grows the buffers and runs the batch again.
#pragma once

#include "node_table.cuh"

// Both mirrored by ControlBlock.java.
struct Ticket {
  i64 seed_count;
  i64 first_item;
  u64 shuffle_key;
  u64 sample_key;
  u64 fixed_key;
  u64 period_key;
  u64 next_period_key;
  i64 cosine;
  i64 sine;
};

struct Counts {
  i64 items;
  i64 nodes;
  i64 wanted_items;
  i64 wanted_nodes;
  u64 uncached_columns;
  i64 segments;  // of the nodes that a hop starts from, where a node can have several
  i64 wanted_segments;
};

// All mirrored by SamplingScratch.java.
struct Stage {
  const Ticket* ticket;
  Counts* counts;  // counts[-1] is the previous stage's; all start at zero
  i64* run_totals;
  NodeTable table;
  Indexes nodes;
  i64 node_capacity;
  u32* positions;  // per item: its cell, and in the end its node's position

  // In temporal sampling a table's key has a stamp above the node: a seed with the entry's time.
  // Otherwise these arrays are null.
  i64 node_bits;
  u32* stamps;
  i64* node_times;
  i64* seed_times;

  __device__ void claim(int item, i64 node, u32 stamp) const {
    positions[item] = table.claim(node | (i64{stamp} << node_bits), item);
  }
};

// The items of a stage whose nodes have been numbered. The next kernel that always runs gives them
// their positions, since no later claim changes a cell that has one.
struct Claimed {
  const Counts* counts;
  const u32* values;
  u32* positions;

  __device__ void resolve() const {
    const i64 items = counts->items;
    for (i64 item = thread_index(); item < items; item += thread_count()) {
      positions[item] = values[positions[item]];
    }
  }
};

struct Types {
  const i64* offsets;   // per node type, and then the number of nodes
  const i64* incoming;  // per node type and lane: an edge type, or -1
  i64 node_types;
  i64 lanes;

  __device__ int of(i64 node) const { return last_at_most(offsets, node_types, node); }
};
