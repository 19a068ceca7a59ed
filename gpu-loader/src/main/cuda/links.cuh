// Seed edges: their types, and the edges that they exclude from sampling.
#pragma once

#include "random.cuh"

constexpr int kAnyType = -1;
constexpr u32 kEmptyCell = ~0u;

// Both mirrored by SeedKernels.java.
struct SeedRun {
  i64 type;
  i64 source_offset;
  i64 destination_offset;
  i64 destination_count;
  i64 reverse_type;
};

// The set of ExcludedEdges.java. A cell names one of a seed's four records: its edge and its
// reverse, and a mark for the destination of each.
struct ExcludedEdges {
  u32* cells;  // null if nothing is excluded
  i64 mask;
  Indexes seeds;
  const int* seed_runs;
  const SeedRun* runs;

  static constexpr u32 kRecordsPerSeed = 4;

  __device__ static bool is_reverse(u32 record) { return record & 1; }

  __device__ void add(u32 record) const {
    const Edge edge = edge_of(record);
    for (u64 cell = home(edge);; cell++) {
      const u32 found = atomicCAS(cells + (cell & mask), kEmptyCell, record);
      if (found == kEmptyCell || covers(found, edge)) return;
    }
  }

  __device__ bool end_at(i64 destination) const {
    return contains(kAnySource, destination, kAnyType);
  }

  __device__ bool contains(i64 source, i64 destination, int type) const {
    const Edge edge{source, destination, type};
    for (u64 cell = home(edge);; cell++) {
      const u32 found = cells[cell & mask];
      if (found == kEmptyCell) return false;
      if (covers(found, edge)) return true;
    }
  }

 private:
  static constexpr i64 kAnySource = -1;

  struct Edge {
    i64 source, destination, type;
  };

  __device__ static u64 home(const Edge& edge) {
    return hash_at(static_cast<u64>(edge.source) << 32, edge.destination);
  }

  __device__ Edge edge_of(u32 record) const {
    const i64 seed = record / kRecordsPerSeed;
    const bool reverse = is_reverse(record);
    const i64 destination = seeds.get(2 * seed + !reverse);
    if (record & 2) return {kAnySource, destination, kAnyType};
    const SeedRun& run = runs[seed_runs[seed]];
    return {seeds.get(2 * seed + reverse), destination, reverse ? run.reverse_type : run.type};
  }

  __device__ bool covers(u32 record, const Edge& edge) const {
    const Edge own = edge_of(record);
    return own.source == edge.source && own.destination == edge.destination &&
           (own.type == edge.type || own.type == kAnyType);
  }
};

// The table of HeldOutEdgeTable.java.
struct HeldOutEdges {
  const i64* cells;  // null if there are none
  i64 mask;

  __device__ bool contains(i64 type, i64 source, i64 destination) const {
    for (u64 at = hash_at(hash_at(source, destination), type); cells; at++) {
      const i64* cell = cells + 3 * (at & mask);
      if (cell[0] == 0) break;
      if (cell[0] == type + 1 && cell[1] == source && cell[2] == destination) return true;
    }
    return false;
  }
};
