// Turns the sizes of a subgraph's segments into their starts, and finds whether the edges fit.
#include "subgraph.cuh"

KERNEL sum_sizes(const Subgraph p) {
  sum_ranges(p.segment_count(), p.block_totals, [&](i64 segment) { return p.sizes[segment]; });
}

KERNEL scan_sizes(const Subgraph p) {
  const i64 total = scan_ranges(
      p.segment_count(), p.block_totals, [&](i64 segment) { return p.sizes[segment]; },
      [&](i64 segment, i64, i64 before) { p.starts[segment] = before; });
  if (holds_scan_total()) {
    const bool fits = total <= p.edge_capacity;
    p.starts[p.segment_count()] = total;
    p.counts->wanted_ids = total;
    p.counts->ids = fits ? total : 0;
    p.counts->nodes = fits ? p.counts[-1].nodes : 0;
  }
}
