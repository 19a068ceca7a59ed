// Writes a batch's index arrays into the consumer's tensors, all in one launch.
#include "common.cuh"

// A block takes this many of a copy's items at a time.
constexpr int kTile = 4 * kBlock;

// All mirrored by DeviceExport.java. ArrayCopy.java says what each kind does.
enum Kind : i64 { kBytes, kIds, kDestinations };

struct ArrayCopy {
  i64 first_tile;
  Kind kind;
  void* source;
  void* target;
  i64 items;
  i64 item_bytes;  // in the source
  i64 stride;
  i64 repeat;
  i64 columns;
};

struct Export {
  const ArrayCopy* copies;
  i64 copy_count;
  i64 tile_count;
};

template <class Item>
__device__ void move(const ArrayCopy& copy, i64 item) {
  static_cast<Item*>(copy.target)[item] = static_cast<const Item*>(copy.source)[item];
}

__device__ void write_item(const ArrayCopy& copy, i64 item) {
  i64* ids = static_cast<i64*>(copy.target);
  if (copy.kind == kDestinations) {
    ids[item] = last_at_most(static_cast<const int*>(copy.source), copy.columns, item);
  } else if (copy.kind == kIds) {
    const Indexes source{copy.source, copy.item_bytes == sizeof(i64)};
    ids[item] = source.get((copy.repeat == 1 ? item : item / copy.repeat) * copy.stride);
  } else if (copy.item_bytes == sizeof(uint4)) {
    move<uint4>(copy, item);
  } else if (copy.item_bytes == sizeof(u32)) {
    move<u32>(copy, item);
  } else {
    move<unsigned char>(copy, item);
  }
}

KERNEL export_arrays(const Export p) {
  for (i64 tile = blockIdx.x; tile < p.tile_count; tile += gridDim.x) {
    const i64 next =
        first_not(0, p.copy_count, [&](i64 i) { return p.copies[i].first_tile <= tile; });
    const ArrayCopy copy = p.copies[next - 1];
    const i64 first = (tile - copy.first_tile) * kTile, end = min(copy.items, first + kTile);
    for (i64 item = first + threadIdx.x; item < end; item += kBlock) write_item(copy, item);
  }
}
