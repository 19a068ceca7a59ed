// The start of a fetch, and the GPU feature cache's directory: lookup, the list of misses, and the
// policy of Lookahead.java, which explains it. gather.cu moves the rows.
//
// One stream runs these for all users of a cache, in the order below. Ties between rows of equal
// rank go to whichever thread comes first, which changes what is cached and never what is fetched.
#include "common.cuh"

constexpr int kWindowBits = 16;
constexpr int kRanks = 256;
constexpr int kNone = -1;
static_assert(kRanks == kBlock, "a thread handles one rank's count");

// These three are mirrored by FetchRequest.java.
struct RowList {
  void* rows;
  const i64* count;
  i64 mask;  // its bit in the window, or 0
};

struct Request {
  i64 rows;  // counted here
  u64 misses;
  RowList own;
  i64 stale_mask;
  i64 halvings;
  i64 arrival_count;
  RowList arrivals[kWindowBits - 1];
  i64 urgency[kWindowBits];
};

struct Fetch {
  Request* request;
  i64 wide_ids;
  i64* rows;  // the batch's, at an address that does not depend on its slot
};

// These four are mirrored by GpuRowCache.java and CacheLookup.java.
struct Cell {
  int slot_plus_one;
  u32 interest;  // the use count above the window's bits
};

struct Hand {
  i64 used;
  i64 position;
};

// All zero when a lookup starts.
struct Swaps {
  u32 misses_by_rank[kRanks];
  u32 residents_by_rank[kRanks];
  Hand before;
  // Misses above the best rank come in, and this many at it. Residents go likewise.
  int best, best_quota, worst, worst_quota;
  u32 admitted, evicted;
};

struct Lookup {
  Fetch fetch;
  Cell* cells;
  i64 cell_count;
  i64* owners;
  i64 slot_count;
  Hand* hand;
  Swaps* swaps;
  i64* missed;
  int* found;      // per row: its slot, or kNone
  int* missed_at;  // per miss: its place among the rows
  int* kept;       // per miss: its rank, and in the end the slot to store it in, or kNone
  unsigned char* resident_ranks;
  int* victims;
};

// In place of all the rest if there is no cache, when every row is a miss.
KERNEL list_rows(const Fetch p) {
  const Indexes rows{p.request->own.rows, p.wide_ids};
  const i64 count = *p.request->own.count;
  for (i64 i = thread_index(); i < count; i += thread_count()) p.rows[i] = rows.get(i);
  if (thread_index() == 0) p.request->rows = p.request->misses = count;
}

KERNEL age_cells(const Lookup p) {
  const u32 stale = p.fetch.request->stale_mask, halvings = p.fetch.request->halvings;
  if ((stale | halvings) == 0) return;
  for (i64 row = thread_index(); row < p.cell_count; row += thread_count()) {
    const u32 interest = p.cells[row].interest;
    p.cells[row].interest =
        (interest >> kWindowBits >> halvings << kWindowBits) | (interest & 0xFFFF & ~stale);
  }
}

KERNEL announce_rows(const Lookup p) {
  for (int arrival = 0; arrival < p.fetch.request->arrival_count; arrival++) {
    const RowList list = p.fetch.request->arrivals[arrival];
    const Indexes rows{list.rows, p.fetch.wide_ids};
    const i64 count = *list.count;
    for (i64 i = thread_index(); i < count; i += thread_count()) {
      atomicOr(&p.cells[rows.get(i)].interest, static_cast<u32>(list.mask));
    }
  }
}

// A block's share of a histogram of ranks. Every thread must construct it and call add_to.
class Ranking {
 public:
  __device__ explicit Ranking(const Request& request) {
    __shared__ u32 block_counts[kRanks];
    __shared__ int block_urgency[kWindowBits];
    counts = block_counts;
    urgency = block_urgency;
    counts[threadIdx.x] = 0;
    if (threadIdx.x < kWindowBits) urgency[threadIdx.x] = request.urgency[threadIdx.x];
    __syncthreads();
  }

  __device__ int count(u32 interest) const {
    const int uses = interest >> kWindowBits, shift = 27 - __clz(uses | 16);
    int rank = 1 + 16 * shift + (uses >> shift);
    for (u32 bits = interest & 0xFFFF; bits; bits &= bits - 1) {
      rank = max(rank, urgency[__ffs(bits) - 1]);
    }
    atomicAdd(counts + rank, 1);
    return rank;
  }

  __device__ void add_to(u32* histogram) const {
    __syncthreads();
    if (counts[threadIdx.x]) atomicAdd(histogram + threadIdx.x, counts[threadIdx.x]);
  }

 private:
  u32* counts;
  int* urgency;
};

// A thread per row. A batch's rows are distinct, so each has its cell to itself.
KERNEL look_up_rows(const Lookup p) {
  Request& request = *p.fetch.request;
  const Ranking ranking(request);
  const Indexes rows{request.own.rows, p.fetch.wide_ids};
  const i64 count = *request.own.count;
  const u32 own = request.own.mask;
  for (i64 i = thread_index(); i < count; i += thread_count()) {
    const i64 row = rows.get(i);
    const Cell cell = p.cells[row];
    const u32 interest = (cell.interest & ~own) + (1u << kWindowBits);
    p.cells[row].interest = interest;
    p.fetch.rows[i] = row;
    p.found[i] = cell.slot_plus_one - 1;
    if (cell.slot_plus_one == 0) {
      const u64 miss = atomicAdd(&request.misses, 1);
      p.missed[miss] = row;
      p.missed_at[miss] = i;
      p.kept[miss] = ranking.count(interest);
    }
  }
  ranking.add_to(p.swaps->misses_by_rank);
  if (thread_index() == 0) {
    request.rows = count;
    p.swaps->before = *p.hand;
  }
}

// The residents that may be evicted for this batch.
struct Stretch {
  Hand hand;
  i64 length;

  __device__ explicit Stretch(const Lookup& p) : hand(p.swaps->before) {
    const Request& request = *p.fetch.request;
    const bool all_fit = static_cast<i64>(request.misses) <= p.slot_count - hand.used;
    length = all_fit ? 0 : min(hand.used, 2 * request.rows);
  }

  __device__ i64 slot(i64 offset) const {
    const i64 slot = hand.position + offset;
    return slot < hand.used ? slot : slot - hand.used;
  }
};

KERNEL rank_residents(const Lookup p) {
  const Ranking ranking(*p.fetch.request);
  const Stretch stretch(p);
  for (i64 i = thread_index(); i < stretch.length; i += thread_count()) {
    p.resident_ranks[i] = ranking.count(p.cells[p.owners[stretch.slot(i)]].interest);
  }
  ranking.add_to(p.swaps->residents_by_rank);
}

// One block.
KERNEL choose_swaps(const Lookup p) {
  __shared__ int misses[kRanks], residents[kRanks];
  Swaps& swaps = *p.swaps;
  misses[threadIdx.x] = swaps.misses_by_rank[threadIdx.x];
  residents[threadIdx.x] = swaps.residents_by_rank[threadIdx.x];
  __syncthreads();
  if (threadIdx.x != 0) return;
  const Stretch stretch(p);
  residents[0] = p.slot_count - stretch.hand.used;
  int best = kRanks - 1, worst = 0, admitted = 0, evicted = 0;
  i64 total = 0;
  while (best > worst) {
    const int count = min(misses[best] - admitted, residents[worst] - evicted);
    admitted += count;
    evicted += count;
    total += count;
    if (admitted == misses[best]) {
      best--;
      admitted = 0;
    } else {
      worst++;
      evicted = 0;
    }
  }
  swaps.best = best;
  swaps.best_quota = admitted;
  swaps.worst = worst;
  swaps.worst_quota = evicted;
  *p.hand = {min(p.slot_count, stretch.hand.used + total), stretch.slot(stretch.length)};
}

__device__ inline bool take(int* quota) { return atomicSub(quota, 1) > 0; }

KERNEL evict_rows(const Lookup p) {
  const Stretch stretch(p);
  const int worst = p.swaps->worst;
  for (i64 i = thread_index(); i < stretch.length; i += thread_count()) {
    const int rank = p.resident_ranks[i];
    if (rank < worst || (rank == worst && take(&p.swaps->worst_quota))) {
      const i64 slot = stretch.slot(i);
      p.cells[p.owners[slot]].slot_plus_one = 0;
      p.victims[atomicAdd(&p.swaps->evicted, 1)] = slot;
    }
  }
}

KERNEL admit_rows(const Lookup p) {
  const i64 misses = p.fetch.request->misses, used = p.swaps->before.used;
  const int best = p.swaps->best;
  for (i64 miss = thread_index(); miss < misses; miss += thread_count()) {
    const int rank = p.kept[miss];
    i64 slot = kNone;
    if (rank > best || (rank == best && take(&p.swaps->best_quota))) {
      slot = used + atomicAdd(&p.swaps->admitted, 1);
      if (slot >= p.slot_count) slot = p.victims[slot - p.slot_count];
      p.owners[slot] = p.missed[miss];
      p.cells[p.missed[miss]].slot_plus_one = slot + 1;
    }
    p.kept[miss] = slot;
  }
}
