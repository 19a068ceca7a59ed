// The graph's arrays with an element per edge.
#pragma once

#include "common.cuh"

constexpr i64 kLastTime = 0x7FFFFFFFFFFFFFFFll;
constexpr i64 kNoTime = -kLastTime - 1;

// Mirrored by Structs.java. All but the sources are null unless sampling needs them.
struct Edges {
  Indexes sources;
  unsigned char* types;
  i64 type_bytes;
  i64* times;
  float* weights;
  Indexes ids;  // with no data, an edge's id is its position

  __device__ int type(i64 edge) const {
    const unsigned char* at = types + edge * type_bytes;
    if (type_bytes == 1) return *at;
    if (type_bytes == 2) return *reinterpret_cast<const unsigned short*>(at);
    return *reinterpret_cast<const int*>(at);
  }

  __device__ i64 id(i64 edge) const { return ids.data ? ids.get(edge) : edge; }

  // The first of these edges whose type, or time, is at least the given one, or their end.
  __device__ i64 first_of_type(i64 begin, i64 end, int least) const {
    return first_not(begin, end, [&](i64 edge) { return type(edge) < least; });
  }

  __device__ i64 first_at_time(i64 begin, i64 end, i64 least) const {
    return first_not(begin, end, [&](i64 edge) { return times[edge] < least; });
  }

  // All but the source.
  __device__ void copy_attributes(i64 edge, const Edges& target, i64 place) const {
    for (int i = 0; types && i < type_bytes; i++) {
      target.types[place * type_bytes + i] = types[edge * type_bytes + i];
    }
    if (times) target.times[place] = times[edge];
    if (weights) target.weights[place] = weights[edge];
    if (target.ids.data) target.ids.set(place, id(edge));
  }
};
