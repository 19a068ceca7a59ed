// What the samplers of stored in-edges share: how many edges a segment takes, and adding them.
#pragma once

#include "edge_scan.cuh"

__device__ inline i64 edges_taken(const Hop& p, int segment) {
  if (p.from_new_nodes && segment < p.known_segments()) return 0;
  const SegmentInfo own = p.info_of(segment);
  const i64 fanout = p.fanouts[own.type];
  const i64 eligible = p.filters(own) ? own.eligible : p.segments[segment].degree;
  if (fanout < 0 || eligible == 0) return eligible;
  return p.replace ? fanout : min(eligible, fanout);
}

// One segment that takes edges.
struct Draw {
  const Hop& p;
  const int segment, position, first, take;
  const Column column;
  const SegmentInfo info;
  const i64 fanout;

  __device__ Draw(const Hop& hop, int index) : Draw(hop, index, hop.offsets + index) {}

  __device__ Draw(const Hop& hop, int index, const int* offsets)
      : p(hop),
        segment(index),
        position(hop.position_of(index)),
        first(offsets[0]),
        take(offsets[1] - first),
        column(hop.segments[index]),
        info(hop.info_of(index)),
        fanout(hop.fanouts[info.type]) {}

  __device__ u64 key() const { return p.segment_key(info.type, position); }

  __device__ bool at_random() const {
    return fanout >= 0 && (p.replace || column.degree > fanout) && (!p.most_recent || info.untimed);
  }

  // Unless it is at_random, it then draws among the most recent edges.
  __device__ bool replaces() const { return p.replace && fanout >= 0; }

  __device__ void add_source(int j, i64 source) const { p.add_source(first + j, source, position); }

  __device__ void add(int j, i64 offset) const {
    add_source(j, p.source_at(column, offset));
    if (!p.describes_edges()) return;
    const i64 edge = p.earlier_edges() + first + j;
    if (p.edge_ids.data) p.edge_ids.set(edge, p.edges_of(column).id(column.place() + offset));
    if (p.edge_types) p.edge_types[edge] = p.type_at(column, info, offset);
  }
};
