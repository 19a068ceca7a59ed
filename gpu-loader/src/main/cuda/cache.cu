// Looks a batch's rows up in the GPU feature cache, lists the misses, and updates the directory by
// the policy that LookaheadPolicy.java explains. gather.cu moves the rows, on another stream.
//
// One stream runs these for all users of a cache, in the order below. Each launch serves every
// feature group, with a row of the grid for each. Ties of priority between rows go to whichever
// thread comes first, which changes what is cached and never what is fetched.
#include "location.cuh"
#include "scan.cuh"

constexpr int kWindowBits = 16;
constexpr int kPriorities = 256;
constexpr int kNone = -1;
constexpr int kSeen = 1 << 31;
constexpr int kAnswerLists = 3;
static_assert(kPriorities == kBlock, "a thread handles one rank's count");

// These four are mirrored by FetchRequest.java.
struct Counts {
  i64 rows;
  u64 misses;
  u64 peer_hits;
};

struct Window {
  i64 stale_mask;
  i64 halvings;
  i64 batch_count;         // the one that is fetched, then those that are announced
  i64 masks[kWindowBits];  // each one's bit, or 0
  i64 urgency[kWindowBits];
};

struct RowList {
  void* base;
  const i64* span;  // the first index from the base, and the length
};

struct Request {
  Counts* counts;
  const Window* window;
  const RowList* lists;  // one for each of the window's batches
};

// These five are mirrored by the Java classes GpuRowCache, GpuCacheFiller and CacheLookup.
struct Entry {
  int slot_plus_one;  // and kSeen, for a moment
  u32 interest;       // the use count above the window's bits
};

struct Hand {
  i64 used;
  i64 position;
};

struct Swaps {
  u32 misses_by_priority[kPriorities];
  u32 residents_by_priority[kPriorities];
  Hand before;
  // Misses above the best priority come in, and this many at it. Residents go likewise.
  int best, best_quota, worst, worst_quota;
  u32 admitted, evicted;
};

struct Outcome {
  int place_in_bucket;  // kNone for a hit
  int priority;
};

struct Lookup {
  Request request;
  Entry* directory;
  i64 row_count;
  i64* row_in_slot;
  i64 slot_count;  // 0 if the group has no cache, when every row is a miss
  Hand* hand;
  i64 wide_ids;
  i64 distinct;
  i64 capacity;
  i64* rows;  // the batch's, at an address that does not depend on its slot
  // Misses are put in order of bucket, a range of rows, so that reads across the bus that are close
  // in time share address translations. With no buckets, the misses are the rows as they come.
  i64 bucket_count;
  i64 bucket_shift;
  u32* bucket_sizes;  // zero at the start
  u32* bucket_starts;
  Outcome* outcomes;  // per row
  i64* missed;
  int* missed_at;  // per miss: its place among the rows
  Swaps* swaps;
  int* found;  // per row: its slot, or kNone
  int* kept;   // per miss: its priority, and in the end the slot to store it in, or kNone
  unsigned char* resident_priorities;
  int* victims;
  // In pinned memory, or null: the misses for the host, and its lists of an int for each.
  i64* host_misses;
  const int* host_answers;
  int* answers;
};

struct Fetch {
  const Lookup* groups;
  i64 own_holder;

  __device__ Lookup group() const { return groups[blockIdx.y]; }
};

// The group's rows in one of the window's batches.
struct Rows {
  Indexes all;
  i64 first, count;

  __device__ Rows(const Lookup& p, int batch) {
    const RowList list = p.request.lists[batch];
    all = {list.base, p.wide_ids};
    first = list.span[0];
    count = list.span[1];
  }

  __device__ i64 get(i64 i) const { return all.get(first + i); }
};

KERNEL start_lookup(const Fetch fetch) {
  const Lookup p = fetch.group();
  if (p.slot_count == 0) return;
  if (blockIdx.x == 0) {
    p.swaps->misses_by_priority[threadIdx.x] = p.swaps->residents_by_priority[threadIdx.x] = 0;
    if (threadIdx.x == 0) {
      p.swaps->before = *p.hand;
      p.swaps->admitted = p.swaps->evicted = 0;
    }
  }
  const u32 stale = p.request.window->stale_mask, halvings = p.request.window->halvings;
  if ((stale | halvings) == 0) return;
  for (i64 row = thread_index(); row < p.row_count; row += thread_count()) {
    const u32 interest = p.directory[row].interest;
    p.directory[row].interest =
        (interest >> kWindowBits >> halvings << kWindowBits) | (interest & 0xFFFF & ~stale);
  }
}

KERNEL announce_rows(const Fetch fetch) {
  const Lookup p = fetch.group();
  if (p.slot_count == 0) return;
  for (int batch = 1; batch < p.request.window->batch_count; batch++) {
    const Rows rows(p, batch);
    const u32 mask = p.request.window->masks[batch];
    for (i64 i = thread_index(); i < rows.count; i += thread_count()) {
      atomicOr(&p.directory[rows.get(i)].interest, mask);
    }
  }
}

// Shrinks a count to a byte, as a float with 4 bits of fraction. It is exact below 32.
__device__ inline int log_scale(int count) {
  const int exponent = 27 - __clz(count | 16);
  return 16 * exponent + (count >> exponent);
}

// A block's part of a histogram. Every thread must construct it and call add_to.
class PriorityHistogram {
 public:
  __device__ explicit PriorityHistogram(const Window& window) {
    __shared__ u32 block_counts[kPriorities];
    __shared__ int block_urgency[kWindowBits];
    counts = block_counts;
    urgency = block_urgency;
    counts[threadIdx.x] = 0;
    if (threadIdx.x < kWindowBits) urgency[threadIdx.x] = window.urgency[threadIdx.x];
    __syncthreads();
  }

  __device__ int count(u32 interest) const {
    int priority = 1 + log_scale(interest >> kWindowBits);
    for (u32 bits = interest & 0xFFFF; bits; bits &= bits - 1) {
      priority = max(priority, urgency[__ffs(bits) - 1]);
    }
    atomicAdd(counts + priority, 1);
    return priority;
  }

  __device__ void add_to(u32* total) const {
    __syncthreads();
    if (counts[threadIdx.x]) atomicAdd(total + threadIdx.x, counts[threadIdx.x]);
  }

 private:
  u32* counts;
  int* urgency;
};

__device__ Outcome miss(const Lookup& p, i64 row, int priority = kNone) {
  return {static_cast<int>(atomicAdd(p.bucket_sizes + (row >> p.bucket_shift), 1)), priority};
}

__device__ void miss_all(const Lookup& p, const Rows& rows) {
  for (i64 i = thread_index(); i < rows.count; i += thread_count()) {
    const i64 row = rows.get(i);
    p.rows[i] = row;
    if (p.bucket_count) p.outcomes[i] = miss(p, row);
  }
  if (thread_index() == 0) p.request.counts->misses = rows.count;
}

// The lookup in a unified cache, whose entries are locations and never change.
KERNEL locate_rows(const Fetch fetch) {
  const Lookup p = fetch.group();
  const Rows rows(p, 0);
  if (thread_index() == 0) p.request.counts->rows = rows.count;
  if (p.slot_count == 0) return miss_all(p, rows);
  i64 peer_hits = 0;
  for (i64 i = thread_index(); i < rows.count; i += thread_count()) {
    const i64 row = rows.get(i);
    const int holder = reinterpret_cast<const Location*>(p.directory)[row].holder();
    p.rows[i] = row;
    p.outcomes[i] = holder == 0 ? miss(p, row) : Outcome{kNone, kNone};
    peer_hits += holder != 0 && holder != fetch.own_holder;
  }
  const u64 of_block = block_scan(peer_hits).total;
  if (threadIdx.x == 0) atomicAdd(&p.request.counts->peer_hits, of_block);
}

// A thread per listed row. Of a row's repeats, only the first to mark its entry counts the use, and
// only that one can be admitted. It is the one kernel that runs if all is in GPU memory.
KERNEL look_up_rows(const Fetch fetch) {
  const Lookup p = fetch.group();
  const Rows rows(p, 0);
  if (thread_index() == 0) p.request.counts->rows = rows.count;
  if (p.slot_count == 0) return miss_all(p, rows);
  const PriorityHistogram histogram(*p.request.window);
  const u32 own = p.request.window->masks[0];
  for (i64 i = thread_index(); i < rows.count; i += thread_count()) {
    const i64 row = rows.get(i);
    Entry& entry = p.directory[row];
    const int marked = p.distinct ? entry.slot_plus_one : atomicOr(&entry.slot_plus_one, kSeen);
    const bool first = (marked & kSeen) == 0;
    const int slot = (marked & ~kSeen) - 1;
    u32 interest = 0;
    if (first) entry.interest = interest = (entry.interest & ~own) + (1u << kWindowBits);
    p.rows[i] = row;
    p.found[i] = slot;
    p.outcomes[i] = slot == kNone ? miss(p, row, first ? histogram.count(interest) : kNone)
                                  : Outcome{kNone, kNone};
  }
  histogram.add_to(p.swaps->misses_by_priority);
}

// Turns the sizes of the buckets into their starts, with one block for each group.
KERNEL sum_buckets(const Fetch fetch) {
  const Lookup p = fetch.group();
  if (p.bucket_count == 0) return;
  i64 misses = 0;
  for (i64 first = 0; first < p.bucket_count; first += kBlock) {
    const i64 bucket = first + threadIdx.x;
    const Scanned scanned = block_scan(bucket < p.bucket_count ? p.bucket_sizes[bucket] : 0);
    if (bucket < p.bucket_count) p.bucket_starts[bucket] = misses + scanned.before;
    misses += scanned.total;
  }
  if (threadIdx.x == 0) p.request.counts->misses = misses;
}

KERNEL list_misses(const Fetch fetch) {
  const Lookup p = fetch.group();
  const i64 rows = p.bucket_count ? p.request.counts->rows : 0;
#pragma unroll 1
  for (i64 i = thread_index(); i < rows; i += thread_count()) {
    const Outcome outcome = p.outcomes[i];
    if (outcome.place_in_bucket == kNone) continue;
    const i64 row = p.rows[i];
    const i64 miss = p.bucket_starts[row >> p.bucket_shift] + outcome.place_in_bucket;
    p.missed[miss] = row;
    p.missed_at[miss] = i;
    if (p.slot_count) p.kept[miss] = outcome.priority;
  }
}

// The residents that may be evicted for this batch.
struct Residents {
  Hand hand;
  i64 length;

  __device__ explicit Residents(const Lookup& p) : hand(p.swaps->before) {
    const Counts counts = *p.request.counts;
    const bool all_fit = static_cast<i64>(counts.misses) <= p.slot_count - hand.used;
    length = all_fit ? 0 : min(hand.used, 2 * counts.rows);
  }

  __device__ i64 slot(i64 offset) const {
    const i64 slot = hand.position + offset;
    return slot < hand.used ? slot : slot - hand.used;
  }
};

// Finds the priorities of those residents, and clears the kSeen marks of the lookup.
KERNEL rank_residents(const Fetch fetch) {
  const Lookup p = fetch.group();
  if (p.slot_count == 0) return;
  const i64 marked = p.distinct ? 0 : p.request.counts->rows;
  for (i64 i = thread_index(); i < marked; i += thread_count()) {
    p.directory[p.rows[i]].slot_plus_one = p.found[i] + 1;
  }
  const PriorityHistogram histogram(*p.request.window);
  const Residents candidates(p);
  for (i64 i = thread_index(); i < candidates.length; i += thread_count()) {
    p.resident_priorities[i] =
        histogram.count(p.directory[p.row_in_slot[candidates.slot(i)]].interest);
  }
  histogram.add_to(p.swaps->residents_by_priority);
}

// Settles how many misses replace residents, as SwapCandidates.java does. One block for each group.
KERNEL choose_swaps(const Fetch fetch) {
  const Lookup p = fetch.group();
  if (p.slot_count == 0) return;
  __shared__ int misses[kPriorities], residents[kPriorities];
  Swaps& swaps = *p.swaps;
  misses[threadIdx.x] = swaps.misses_by_priority[threadIdx.x];
  residents[threadIdx.x] = swaps.residents_by_priority[threadIdx.x];
  __syncthreads();
  if (threadIdx.x != 0) return;
  const Residents candidates(p);
  residents[0] = p.slot_count - candidates.hand.used;
  int best = kPriorities - 1, worst = 0, admitted = 0, evicted = 0;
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
  *p.hand = {min(p.slot_count, candidates.hand.used + total), candidates.slot(candidates.length)};
}

__device__ inline bool take(int* quota) { return atomicSub(quota, 1) > 0; }

KERNEL evict_rows(const Fetch fetch) {
  const Lookup p = fetch.group();
  if (p.slot_count == 0) return;
  const Residents candidates(p);
  const int worst = p.swaps->worst;
  for (i64 i = thread_index(); i < candidates.length; i += thread_count()) {
    const int priority = p.resident_priorities[i];
    if (priority < worst || (priority == worst && take(&p.swaps->worst_quota))) {
      const i64 slot = candidates.slot(i);
      p.directory[p.row_in_slot[slot]].slot_plus_one = 0;
      p.victims[atomicAdd(&p.swaps->evicted, 1)] = slot;
    }
  }
}

KERNEL admit_rows(const Fetch fetch) {
  const Lookup p = fetch.group();
  if (p.slot_count == 0) return;
  const i64 misses = p.request.counts->misses, used = p.swaps->before.used;
  const int best = p.swaps->best;
  for (i64 miss = thread_index(); miss < misses; miss += thread_count()) {
    const int priority = p.kept[miss];
    i64 slot = kNone;
    if (priority > best || (priority == best && take(&p.swaps->best_quota))) {
      slot = used + atomicAdd(&p.swaps->admitted, 1);
      if (slot >= p.slot_count) slot = p.victims[slot - p.slot_count];
      p.row_in_slot[slot] = p.missed[miss];
      p.directory[p.missed[miss]].slot_plus_one = slot + 1;
    }
    p.kept[miss] = slot;
  }
}

// Copies the misses to the host. As a kernel of its own, its writes across the bus are consecutive.
KERNEL ask_host(const Fetch fetch) {
  const Lookup p = fetch.group();
  const i64 misses = p.host_misses ? p.request.counts->misses : 0;
  const i64* missed = p.bucket_count ? p.missed : p.rows;
  for (i64 miss = thread_index(); miss < misses; miss += thread_count()) {
    p.host_misses[miss] = missed[miss];
  }
}

// Copies the host's answers to the device, so that the gathers read no list across the bus.
KERNEL take_answers(const Fetch fetch) {
  const Lookup p = fetch.group();
  const i64 misses = p.host_answers ? p.request.counts->misses : 0;
  for (i64 miss = thread_index(); miss < misses; miss += thread_count()) {
    for (int list = 0; list < kAnswerLists; list++) {
      p.answers[list * p.capacity + miss] = p.host_answers[list * p.capacity + miss];
    }
  }
}
