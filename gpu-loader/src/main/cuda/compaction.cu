// The end of each stage: numbers the nodes that its items were the first to claim.
#include "batch.cuh"
#include "scan.cuh"

__device__ i64 is_first_claim(const Stage& s, int item) {
  return s.table.values[s.positions[item]] == NodeTable::claim_of(item);
}

__device__ void add_node(const Stage& s, i64 position, u32 cell) {
  s.table.values[cell] = position;
  const i64 key = s.table.node_in(cell), stamp = key >> s.node_bits;
  s.nodes.set(position, key - (stamp << s.node_bits));
  if (s.stamps) {
    s.stamps[position] = stamp;
    s.node_times[position] = s.seed_times[stamp];
  }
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
          add_node(s, known + before, s.positions[item]);
        }
      });
  if (holds_scan_total()) {
    const bool fits = known + added <= s.node_capacity &&
                      s.counts->items == s.counts->wanted_items &&
                      s.counts->segments == s.counts->wanted_segments;
    s.counts->wanted_nodes = known + added;
    s.counts->nodes = fits ? known + added : 0;
  }
}
