// Finds each node's first occurrence in a batch. All its bytes are 0xFF when the batch starts.
#pragma once

#include "common.cuh"

// A cell's value is the node's position in the batch or, until it has one, the claim of the
// node's earliest occurrence in the stage. Claims compare above positions, and below the empty
// value.
struct NodeTable {
  u32* values;
  u64* keys;  // null if there is a cell per node of the graph
  i64 mask;   // cells - 1 of a hashed table, which never fills

  __device__ static u32 claim_of(int i) { return 0x80000000u | i; }

  // Returns the node's cell.
  __device__ u32 claim(i64 node, int i) const {
    const u32 cell = keys ? find_or_add(node) : static_cast<u32>(node);
    atomicMin(values + cell, claim_of(i));
    return cell;
  }

  __device__ i64 node_in(u32 cell) const { return keys ? keys[cell] : cell; }

  // Once all its nodes are numbered: a node's position, or -1.
  __device__ int find(u64 node) const {
    if (!keys) return values[node];
    u64 cell = home(node) & mask;
    while (keys[cell] != kEmpty && keys[cell] != node) cell = (cell + 1) & mask;
    return values[cell];
  }

 private:
  static constexpr u64 kEmpty = ~0ull;

  __device__ static u64 home(u64 node) { return (node * 0x9E3779B97F4A7C15ull) >> 32; }

  __device__ u32 find_or_add(u64 node) const {
    for (u64 cell = home(node);; cell++) {
      cell &= mask;
      const u64 found = atomicCAS(keys + cell, kEmpty, node);
      if (found == kEmpty || found == node) return static_cast<u32>(cell);
    }
  }
};
