// Copies chosen rows from one array to another. Either can be in GPU or pinned memory. Each row is
// read once, converted on its way to the target if need be, and stored as it was in any caches.
#include "floats.cuh"
#include "location.cuh"

constexpr int kCaches = 2;

// Mirrored by GatherKernel.java. Sizes are in units: the widest load that divides a source row.
struct Cache {
  void* rows;
  const int* slots;  // per listed row, negative to leave it out; null if there is no cache
};

struct Gather {
  const void* source;
  void* target;
  void* const* target_pointer;  // if not null, it names the target of this launch
  // Each row's index in the source and in the target, or no data for its own place in the list. A
  // row with a negative index is left out.
  Indexes rows;
  const int* places;
  const i64* row_count;
  i64 width;
  // Threads per row, and the units per aligned line minus one. In GPU memory these are the width
  // and 0, so no thread idles. In pinned memory a row gets whole lines, starting at the line that
  // holds its first unit, so that no line is requested twice across the bus.
  i64 span;
  i64 line_mask;
  // A unified cache in place of the source: by row, and by GPU. The host's rows are left out.
  const Location* directory;
  const void* const* holders;
  Cache caches[kCaches];
  FloatType from, to;  // read only by the converting kernels
};

// Consecutive threads take consecutive units. Each thread has several loads in flight, which lets
// a small grid fill the memory system and leaves room for the next batch's sampling.
template <class Unit, class Deliver>
__device__ void gather(const Gather& p, Deliver deliver) {
  constexpr int kInFlight = 4;
  void* const target = p.target_pointer ? *p.target_pointer : p.target;
  __builtin_assume(__isGlobal(target));
  // A batch has at most 2^30 rows, and a span is an int. With wider counters, registers spill.
  const u32 count = *p.row_count, span = p.span, threads = thread_count(), thread = thread_index();
  const u32 width = p.width, row_step = threads / span, lane_step = threads % span;
  u32 row = thread / span, lane = thread % span;
  while (row < count) {
    const Unit* from[kInFlight];
    u32 listed[kInFlight];
    int places[kInFlight], columns[kInFlight];
    Unit units[kInFlight];
#pragma unroll
    for (int k = 0; k < kInFlight; k++) {
      listed[k] = min(row, count - 1);
      const void* source = p.source;
      i64 index = p.rows.data ? p.rows.get(listed[k]) : listed[k];
      if (p.directory) {
        const Location location = p.directory[index];
        if (location.holder()) source = p.holders[location.holder() - 1];
        index = location.holder() ? location.index() : -1;
      }
      const i64 start = index * width;
      const int column = lane - (start & p.line_mask);
      places[k] = p.places ? p.places[listed[k]] : listed[k];
      const bool wanted = row < count && (start | places[k]) >= 0 && u32(column) < width;
      from[k] = static_cast<const Unit*>(source) + start + column;
      columns[k] = wanted ? column : -1;
      row += row_step;
      lane += lane_step;
      if (lane >= span) {
        lane -= span;
        row++;
      }
    }
#pragma unroll
    for (int k = 0; k < kInFlight; k++) {
      if (columns[k] < 0) continue;
      __builtin_assume(__isGlobal(from[k]));
      units[k] = *from[k];
    }
#pragma unroll
    for (int k = 0; k < kInFlight; k++) {
      if (columns[k] < 0) continue;
      deliver(units[k], target, i64{places[k]} * width + columns[k]);
#pragma unroll
      for (const Cache& cache : p.caches) {
        const i64 slot = cache.slots ? cache.slots[listed[k]] : -1;
        if (slot >= 0) static_cast<Unit*>(cache.rows)[slot * width + columns[k]] = units[k];
      }
    }
  }
}

template <class Unit>
__device__ void copy_rows(const Gather& p) {
  gather<Unit>(p, [](Unit unit, void* target, i64 at) { static_cast<Unit*>(target)[at] = unit; });
}

template <class From, class To, class Unit>
__device__ void store_as(Unit unit, void* target, i64 at) {
  if constexpr (sizeof(Unit) >= sizeof(From)) {
    constexpr int kCount = sizeof(Unit) / sizeof(From);
    Packed<From, kCount> in;
    Packed<To, kCount> out;
    memcpy(&in, &unit, sizeof(Unit));
#pragma unroll
    for (int i = 0; i < kCount; i++) out.elements[i] = To::of(in.elements[i].value());
    static_cast<Packed<To, kCount>*>(target)[at] = out;
  }
}

template <class From, class Unit>
__device__ void convert_from(FloatType to, Unit unit, void* target, i64 at) {
  to == kFloat32   ? store_as<From, Float32>(unit, target, at)
  : to == kFloat16 ? store_as<From, Float16>(unit, target, at)
                   : store_as<From, Bfloat16>(unit, target, at);
}

// All threads take the same branches.
template <class Unit>
__device__ void convert_rows(const Gather& p) {
  gather<Unit>(p, [&](Unit unit, void* target, i64 at) {
    p.from == kFloat16    ? convert_from<Float16>(p.to, unit, target, at)
    : p.from == kBfloat16 ? convert_from<Bfloat16>(p.to, unit, target, at)
    : p.from == kFloat32  ? convert_from<Float32>(p.to, unit, target, at)
                          : convert_from<Float64>(p.to, unit, target, at);
  });
}

ROOMY_KERNEL gather_16(const Gather p) { copy_rows<uint4>(p); }
ROOMY_KERNEL gather_8(const Gather p) { copy_rows<u64>(p); }
ROOMY_KERNEL gather_4(const Gather p) { copy_rows<u32>(p); }
ROOMY_KERNEL gather_2(const Gather p) { copy_rows<unsigned short>(p); }
ROOMY_KERNEL gather_1(const Gather p) { copy_rows<unsigned char>(p); }

ROOMY_KERNEL convert_16(const Gather p) { convert_rows<uint4>(p); }
ROOMY_KERNEL convert_8(const Gather p) { convert_rows<u64>(p); }
ROOMY_KERNEL convert_4(const Gather p) { convert_rows<u32>(p); }
ROOMY_KERNEL convert_2(const Gather p) { convert_rows<unsigned short>(p); }
