// Puts seeds, nodes and edges in order of type, as SeedPicker.java and TypeSplitter.java do, and
// closes the batch. BatchCountLayout.java lays out the table of counts, which starts at zero.
#include "batch.cuh"
#include "scan.cuh"
#include "segment_info.cuh"

// All mirrored by TypeSplitKernels.java.
struct Partition {
  const i64* count;
  int* classes;
  i64 class_count;
  i64* block_totals;
  int* places;
  i64* starts;  // per class, and then the count
  // For each edge list up to the last, and each class: its start, plus its items among the nodes
  // that the list leads to. BatchPlan.java numbers the lists.
  const Counts* stages;
  i64 end_list;
  i64* list_ends;
};

struct Split {
  Partition nodes;
  i64 first_list;
  Types types;
  Indexes ids;
  const i64* times;  // null unless sampling is temporal
  Indexes typed_ids;
  i64* typed_times;
  const int* node_seeds;  // null unless sampling is disjoint
  int* typed_node_seeds;
  const int* seed_positions;
  Indexes typed_seeds;
  int* typed_seed_positions;
  i64* column_starts;
  i64* block_starts;
  int* columns;  // as the blocks' offsets: zero, then each one's edges, then all edges before it
  int* indptr;

  __device__ int place_of(int position) const {
    return nodes.places[position] - nodes.starts[nodes.classes[position]];
  }

  __device__ i64 lists() const { return nodes.end_list - first_list; }

  __device__ i64 blocks_per_lane() const { return types.node_types * lists(); }

  __device__ i64 lane_length() const { return column_starts[blocks_per_lane()]; }

  __device__ i64 column_of(i64 list, const SegmentInfo& segment) const {
    const int position = segment.position, lane = segment.lane;
    return lane * lane_length() +
           column_starts[nodes.classes[position] * lists() + list - first_list] +
           place_of(position);
  }

  // A batch that overflowed ends with no nodes, and its earlier stages then count as empty too.
  __device__ Counts counts_at(i64 stage) const {
    return *nodes.count ? nodes.stages[stage] : Counts{};
  }
};

struct SplitList {
  Split split;
  i64 number;
  const SegmentInfo* infos;  // null if there is a segment for every node and lane
  const int* offsets;
  const int* sources;
  Indexes edge_ids;  // no data if batches have none
  int* block_sources;
  Indexes block_edge_ids;
  const int* visit_counts;  // null if batches have none
  int* block_visit_counts;

  __device__ i64 segment_count() const {
    return split.types.lanes == 1 || !infos ? split.counts_at(number).nodes * split.types.lanes
                                            : split.counts_at(number + 1).segments;
  }

  __device__ i64 column_of(int segment) const {
    const int lanes = split.types.lanes;
    return split.column_of(number,
                           infos ? infos[segment] : SegmentInfo{segment / lanes, segment % lanes});
  }
};

struct GroupWords {
  i64 first, end, capacity;
};

struct Closing {
  Claimed last_hop;
  const Counts* stages;
  i64 first_list, end_list;
  i64* counts;
  i64 nodes_word, edges_word;
  const GroupWords* groups;
  i64 group_count;
  i64* spans;
};

struct Destinations {
  const int* indptr;
  i64 columns, edges;
  int* out;
};

// A stable partition is one scan over each class's copy of the items.
KERNEL count_classes(const Partition p) {
  const i64 count = *p.count;
  sum_ranges(count * p.class_count, p.block_totals,
             [&](i64 i) { return p.classes[i % count] == i / count; });
}

KERNEL place_classes(const Partition p) {
  const i64 count = *p.count;
  scan_ranges(
      count * p.class_count, p.block_totals,
      [&](i64 i) { return p.classes[i % count] == i / count; },
      [&](i64 i, i64 own, i64 before) {
        const i64 type = i / count, item = i - type * count;
        if (own) p.places[item] = before;
        if (item + 1 == count) p.starts[type + 1] = before + own;
        for (int list = 0; list < p.end_list; list++) {
          if (item + 1 == p.stages[list].nodes)
            p.list_ends[list * p.class_count + type] = before + own;
        }
      });
}

KERNEL classify_nodes(const Split p) {
  for (i64 position = thread_index(); position < *p.nodes.count; position += thread_count()) {
    p.nodes.classes[position] = p.types.of(p.ids.get(position));
  }
}

KERNEL copy_nodes(const Split p) {
  const auto row_of = [&](i64 position) {
    return p.ids.get(position) - p.types.offsets[p.nodes.classes[position]];
  };
  for (i64 position = thread_index(); position < *p.nodes.count; position += thread_count()) {
    p.typed_ids.set(p.nodes.places[position], row_of(position));
    if (p.times) p.typed_times[p.nodes.places[position]] = p.times[position];
    if (p.node_seeds) p.typed_node_seeds[p.nodes.places[position]] = p.node_seeds[position];
  }
  const i64 seed_nodes = p.counts_at(0).ids;
  for (i64 i = thread_index(); i < seed_nodes; i += thread_count()) {
    p.typed_seeds.set(i, row_of(p.seed_positions[i]));
    p.typed_seed_positions[i] = p.place_of(p.seed_positions[i]);
  }
}

// One thread. It turns list_ends into counts, and finds where each block's offsets start.
KERNEL lay_out_columns(const Split p) {
  i64* start = p.column_starts;
  for (int type = 0; threadIdx.x == 0 && type < p.types.node_types; type++) {
    for (int list = 0; list < p.nodes.end_list; list++) {
      i64& count = p.nodes.list_ends[list * p.types.node_types + type];
      count -= p.nodes.starts[type];
      if (list < p.first_list) continue;
      start[1] = start[0] + count + 1;
      start++;
    }
  }
}

KERNEL count_columns(const SplitList p) {
  const i64 segments = p.segment_count();
  for (i64 segment = thread_index(); segment < segments; segment += thread_count()) {
    p.split.columns[p.column_of(segment)] = p.offsets[segment + 1] - p.offsets[segment];
  }
}

KERNEL sum_columns(const Split p) {
  sum_ranges(p.types.lanes * p.lane_length(), p.nodes.block_totals,
             [&](i64 column) { return p.columns[column]; });
}

KERNEL scan_columns(const Split p) {
  const i64 edges = scan_ranges(
      p.types.lanes * p.lane_length(), p.nodes.block_totals,
      [&](i64 column) { return p.columns[column]; },
      [&](i64 column, i64, i64 before) { p.columns[column] = before; });
  if (holds_scan_total()) p.block_starts[p.types.lanes * p.blocks_per_lane()] = edges;
}

KERNEL write_offsets(const Split p) {
  const i64 length = p.lane_length();
  for (i64 column = thread_index(); column < p.types.lanes * length; column += thread_count()) {
    const i64 lane = column / length;
    const int block = last_at_most(p.column_starts, p.blocks_per_lane(), column - lane * length);
    const i64 first = lane * length + p.column_starts[block];
    p.indptr[column] = p.columns[column] - p.columns[first];
    if (column == first) p.block_starts[lane * p.blocks_per_lane() + block] = p.columns[first];
  }
}

// The first block tells the fetch where each feature group's rows are.
KERNEL close_batch(const Closing p) {
  p.last_hop.resolve();
  if (blockIdx.x > 0) return;
  if (threadIdx.x == 0 && p.stages[p.end_list].nodes) {
    p.counts[p.nodes_word] = p.stages[p.end_list].nodes;
    for (int stage = p.first_list + 1; stage <= p.end_list; stage++)
      p.counts[p.edges_word] += p.stages[stage].ids;
  }
  __syncthreads();
  for (i64 group = threadIdx.x; group < p.group_count; group += kBlock) {
    const GroupWords words = p.groups[group];
    const i64 rows = p.counts[words.end] - p.counts[words.first];
    p.spans[2 * group] = p.counts[words.first];
    p.spans[2 * group + 1] = rows <= words.capacity ? rows : 0;
  }
}

// A thread per edge. It follows close_batch, which gives the last hop its positions.
ROOMY_KERNEL copy_edges(const SplitList p) {
  const Split& s = p.split;
  const i64 segments = p.segment_count();
  const i64 edges = s.counts_at(p.number + 1).ids;
  i64 earlier = 0;
  for (int stage = s.first_list + 1; stage <= p.number; stage++)
    earlier += s.nodes.stages[stage].ids;
  for (i64 edge = thread_index(); edge < edges; edge += thread_count()) {
    const int segment = last_at_most(p.offsets, segments, edge);
    const i64 place = s.columns[p.column_of(segment)] + edge - p.offsets[segment];
    p.block_sources[place] = s.place_of(p.sources[edge]);
    if (p.edge_ids.data) p.block_edge_ids.set(place, p.edge_ids.get(earlier + edge));
    if (p.visit_counts) p.block_visit_counts[place] = p.visit_counts[earlier + edge];
  }
}

// Runs only when the consumer asks for COO.
KERNEL list_destinations(const Destinations p) {
  for (i64 edge = thread_index(); edge < p.edges; edge += thread_count()) {
    p.out[edge] = last_at_most(p.indptr, p.columns, edge);
  }
}
