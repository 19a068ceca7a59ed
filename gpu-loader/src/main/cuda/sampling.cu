// Seeds, uniform and layer-neighbour sampling, and compaction.
//
// A batch is a series of stages: the seeds, then each hop. A stage produces items, which are seeds
// or edges, and each item claims a node. Three kernels then number the new nodes. Counts stay on
// the device. A count that exceeds its buffer is reported and replaced by 0, which idles what
// follows; the host grows the buffers and runs the batch again.
#include "graph_cache.cuh"
#include "node_table.cuh"
#include "random.cuh"
#include "scan.cuh"
#include "smallest.cuh"

// Both mirrored by ControlBlock.java.
struct Ticket {
  u64 shuffle_key;
  u64 sample_key;
  i64 first_item;
  i64 seed_count;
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
};

// These four are mirrored by SamplingGraph.java.
struct Stage {
  const Ticket* ticket;
  Counts* counts;  // counts[-1] is the previous stage's; all start at zero
  i64* run_totals;
  NodeTable table;
  Indexes nodes;
  i64 node_capacity;
  u32* positions;  // per item: its cell, and in the end its node's position
};

struct Seeds {
  Stage stage;
  Indexes source;  // no data if every node is a seed
  i64 source_size;
  i64 shuffle_half_bits;  // 0 keeps the stored order
  i64* items;
  Indexes seeds;
};

struct Hop {
  Stage stage;
  Indexes graph_indptr;
  Indexes graph_indices;
  GraphCache cache;
  i64 number;
  i64 fanout;
  i64 edge_capacity;
  Column* columns;  // per node of the batch, kept from hop to hop
  int* indptr;
};

struct LayerHop {
  Hop hop;
  i64 variate_layer;
  const int* quantiles;
  // Two candidates per edge, or null if the fanout is at most half of kSharedCandidates.
  u32* candidate_variates;
  i64* candidate_sources;
};

constexpr u64 kOnlyEdgeType = 0;

// Every kernel reads the graph's sources through this.
__device__ inline i64 source_at(const Hop& p, const Column& column, i64 offset) {
  return (column.cached() ? p.cache.edges : p.graph_indices).get(column.place() + offset);
}

__device__ inline void add_edge(const Hop& p, int edge, i64 source) {
  p.stage.positions[edge] = p.stage.table.claim(source, edge);
}

// A thread per seed.
KERNEL pick_seeds(const Seeds p) {
  const Ticket ticket = *p.stage.ticket;
  for (i64 i = thread_index(); i < ticket.seed_count; i += thread_count()) {
    i64 item = ticket.first_item + i;
    if (p.shuffle_half_bits) {
      item = shuffled_item(ticket.shuffle_key, p.source_size, p.shuffle_half_bits, item);
    }
    const i64 seed = p.source.data ? p.source.get(item) : item;
    p.items[i] = item;
    p.seeds.set(i, seed);
    p.stage.positions[i] = p.stage.table.claim(seed, i);
  }
  if (thread_index() == 0) p.stage.counts->items = p.stage.counts->wanted_items = ticket.seed_count;
}

// The nodes whose columns earlier hops have read.
__device__ inline i64 known_columns(const Hop& p) {
  return p.number ? p.stage.counts[-2].nodes : 0;
}

// A thread per frontier node. The graph may be across the bus, so each column is read only once.
KERNEL count_edges(const Hop p) {
  const i64 known = known_columns(p);
  sum_runs(p.stage.counts[-1].nodes, p.stage.run_totals, [&](int entry) {
    if (entry >= known) {
      const i64 node = p.stage.nodes.get(entry);
      Column column;
      if (!p.cache.find(node, column)) {
        column.begin = p.graph_indptr.get(node);
        column.degree = p.graph_indptr.get(node + 1) - column.begin;
      }
      p.columns[entry] = column;
    }
    return min(p.columns[entry].degree, p.fanout);
  });
}

// A warp reads the column once, in aligned runs, with several loads in flight to hide the bus's
// latency. All its lanes call use(inside the column, offset, source) together, in stored order.
template <class Use>
__device__ void read_column(const Hop& p, const Column& column, Use use) {
  constexpr int kLoads = 4;
  const int lane = threadIdx.x % kWarp;
  const auto inside = [&](i64 offset) { return offset >= 0 && offset < column.degree; };
  for (i64 first = -(column.place() % kWarp); first < column.degree; first += kLoads * kWarp) {
    i64 sources[kLoads];
#pragma unroll
    for (int load = 0; load < kLoads; load++) {
      const i64 offset = first + load * kWarp + lane;
      sources[load] = inside(offset) ? source_at(p, column, offset) : 0;
    }
#pragma unroll
    for (int load = 0; load < kLoads; load++) {
      const i64 run = first + load * kWarp;
      if (run >= column.degree) break;
      use(inside(run + lane), run + lane, sources[load]);
    }
  }
}

// Runs only with a graph cache, before the hop draws, so that a column crosses the bus once. Each
// lane visits a new frontier node, and the whole warp then copies each column that is due.
ROOMY_KERNEL cache_columns(const Hop p) {
  const int lane = threadIdx.x % kWarp;
  const i64 frontier = p.stage.counts[-1].nodes;
  for (i64 entry = known_columns(p) + thread_index(); entry - lane < frontier;
       entry += thread_count()) {
    const bool missed = entry < frontier && !p.columns[entry].cached();
    const Column column = missed ? p.columns[entry] : Column{};
    const i64 node = missed ? p.stage.nodes.get(entry) : 0;
    const i64 place = missed ? p.cache.visit(node, column.degree) : -1;
    const u64 misses = __popc(__ballot_sync(~0u, missed));
    if (lane == 0 && misses) atomicAdd(&p.stage.counts->uncached_columns, misses);
    for (u32 due = __ballot_sync(~0u, place >= 0); due; due &= due - 1) {
      const int owner = __ffs(due) - 1;
      const i64 begin = __shfl_sync(~0u, column.begin, owner);
      const i64 degree = __shfl_sync(~0u, column.degree, owner);
      const i64 target = __shfl_sync(~0u, place, owner);
      read_column(p, {begin, degree}, [&](bool inside, i64 offset, i64 source) {
        if (inside) p.cache.edges.set(target + offset, source);
      });
    }
    __threadfence();
    __syncwarp();
    if (place >= 0) {
      p.cache.publish(node, place, column.degree);
      p.columns[entry].begin = ~place;
    }
  }
}

KERNEL scan_edges(const Hop p) {
  const int frontier = p.stage.counts[-1].nodes;
  const i64 edges = scan_runs(
      frontier, p.stage.run_totals,
      [&](int entry) { return min(p.columns[entry].degree, p.fanout); },
      [&](int entry, i64, i64 before) { p.indptr[entry] = static_cast<int>(before); });
  if (holds_scan_total()) {
    p.indptr[frontier] = static_cast<int>(edges);
    p.stage.counts->wanted_items = edges;
    p.stage.counts->items = edges <= p.edge_capacity ? edges : 0;
  }
}

// The last entry whose offset is at most the edge.
__device__ int entry_of(const int* __restrict__ indptr, int frontier, int edge) {
  int low = 0;
  for (int high = frontier; high - low > 1;) {
    const int middle = (low + high) / 2;
    (indptr[middle] <= edge ? low : high) = middle;
  }
  return low;
}

// A thread per edge, so a hub costs no more than its share.
KERNEL draw_edges(const Hop p) {
  const int frontier = p.stage.counts[-1].nodes, edges = p.stage.counts->items;
  const u64 key = hash_at(hash_at(p.stage.ticket->sample_key, p.number), kOnlyEdgeType);
  for (i64 edge = thread_index(); edge < edges; edge += thread_count()) {
    const int entry = entry_of(p.indptr, frontier, edge);
    const Column column = p.columns[entry];
    const int j = edge - p.indptr[entry];
    const i64 skipped = column.degree - p.fanout;
    const i64 offset = skipped > 0 ? floyd_offset(hash_at(key, entry), skipped, j) : j;
    add_edge(p, edge, source_at(p, column, offset));
  }
}

// LABOR, in the place of draw_edges. A warp per frontier node.
ROOMY_KERNEL draw_layer_edges(const LayerHop layer) {
  constexpr int kSharedCandidates = 128;
  __shared__ u32 shared_variates[kBlock / kWarp][kSharedCandidates];
  __shared__ i64 shared_sources[kBlock / kWarp][kSharedCandidates];
  const Hop& p = layer.hop;
  const Ticket& ticket = *p.stage.ticket;
  const auto key = [&](u64 period_key) {
    return hash_at(hash_at(period_key, layer.variate_layer), kOnlyEdgeType);
  };
  const Variates variates{key(ticket.period_key), key(ticket.next_period_key), ticket.cosine,
                          ticket.sine, layer.quantiles};
  const int frontier = p.stage.counts->items ? p.stage.counts[-1].nodes : 0;
  const int lane = threadIdx.x % kWarp, warp = threadIdx.x / kWarp;
  for (i64 entry = thread_index() / kWarp; entry < frontier; entry += thread_count() / kWarp) {
    const Column column = p.columns[entry];
    const int first = p.indptr[entry];
    if (column.degree <= p.fanout) {
      for (int j = lane; j < column.degree; j += kWarp) {
        add_edge(p, first + j, source_at(p, column, j));
      }
      continue;
    }
    const bool shared = !layer.candidate_sources;
    i64* sources = shared ? shared_sources[warp] : layer.candidate_sources + 2ll * first;
    Smallest smallest(shared ? shared_variates[warp] : layer.candidate_variates + 2ll * first,
                      sources, shared ? kSharedCandidates : 2 * p.fanout, p.fanout);
    read_column(p, column, [&](bool inside, i64, i64 source) {
      smallest.offer(inside, variates.of(source), source);
    });
    smallest.prune();
    for (int j = lane; j < p.fanout; j += kWarp) add_edge(p, first + j, sources[j]);
    __syncwarp();  // the next node reuses the shared arrays
  }
}

__device__ i64 is_first_claim(const Stage& s, int item) {
  return s.table.values[s.positions[item]] == NodeTable::claim_of(item);
}

KERNEL count_new_nodes(const Stage s) {
  sum_runs(s.counts->items, s.run_totals, [&](int item) { return is_first_claim(s, item); });
}

// A cell is overwritten while other items read it, but neither value can equal their claims.
KERNEL number_new_nodes(const Stage s) {
  const i64 known = s.counts[-1].nodes;
  const i64 added = scan_runs(
      s.counts->items, s.run_totals, [&](int item) { return is_first_claim(s, item); },
      [&](int item, i64 is_new, i64 before) {
        if (is_new && known + before < s.node_capacity) {
          const u32 cell = s.positions[item];
          s.table.values[cell] = known + before;
          s.nodes.set(known + before, s.table.node_in(cell));
        }
      });
  if (holds_scan_total()) {
    s.counts->wanted_nodes = known + added;
    s.counts->nodes = known + added <= s.node_capacity ? known + added : 0;
  }
}

KERNEL resolve_positions(const Stage s) {
  const i64 items = s.counts->items;
  for (i64 item = thread_index(); item < items; item += thread_count()) {
    s.positions[item] = s.table.values[s.positions[item]];
  }
}
