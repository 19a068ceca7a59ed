// The end of each stage: numbers the nodes that it was the first to claim.
#include "batch.cuh"
#include "scan.cuh"

__device__ i64 is_first_claim(const Stage& s, int i) {
  return s.table.values[s.positions[i]] == NodeTable::claim_of(i);
}

__device__ void add_node(const Stage& s, i64 position, u32 cell) {
  s.table.values[cell] = position;
  const i64 key = s.table.node_in(cell), tag = key >> s.node_bits;
  s.nodes.set(position, key - (tag << s.node_bits));
  if (!s.tags) return;
  const u32 seed = static_cast<u32>(tag) >> s.subgraph_bits;
  s.tags[position] = tag;
  if (s.node_seeds) s.node_seeds[position] = seed;
  if (s.node_times) s.node_times[position] = s.seed_times[seed];
}

KERNEL count_new_nodes(const Stage s) {
  sum_ranges(s.counts->ids, s.block_totals, [&](int i) { return is_first_claim(s, i); });
}

// A cell is overwritten while other threads read it, but neither value can equal their claims.
ROOMY_KERNEL number_new_nodes(const Stage s) {
  const i64 known = s.counts[-1].nodes;
  const i64 added = scan_ranges(
      s.counts->ids, s.block_totals, [&](int i) { return is_first_claim(s, i); },
      [&](int i, i64 is_new, i64 before) {
        if (is_new && known + before < s.node_capacity) {
          add_node(s, known + before, s.positions[i]);
        }
      });
  if (holds_scan_total()) {
    const bool fits = known + added <= s.node_capacity && s.counts->ids == s.counts->wanted_ids &&
                      s.counts->segments == s.counts->wanted_segments;
    s.counts->wanted_nodes = known + added;
    s.counts->nodes = fits ? known + added : 0;
  }
}
