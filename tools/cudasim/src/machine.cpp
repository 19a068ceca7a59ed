// The scheduler. Threads run one at a time in short slices of random length, so lanes, warps and
// blocks overtake each other in every way that their synchronisation allows.
#include "machine.h"

#include <numeric>

namespace cudasim {
namespace {

constexpr u32 kMaxSlice = 128;       // instructions
constexpr u32 kMaxWarpRounds = 16;   // slices for each lane before another warp runs
constexpr u32 kProbePatience = 256;  // rounds that activemask waits for the other lanes
constexpr u32 kIndependentBlocks =
    4;  // resident at once when they cannot be waiting for each other
constexpr u32 kRegistersPerSm = 65536;

u32 warpsByRegisters(const Function& kernel) {
  return kRegistersPerSm / 4 / roundUp(kernel.machineRegisters * 32, 256) * 4;  // four partitions
}

std::string describe(const Thread& t, const Inst& at) {
  const u32* b = t.block->ctaid;
  return format("block (%u,%u,%u) thread (%u,%u,%u), PTX line %u: %s", b[0], b[1], b[2], t.tid[0],
                t.tid[1], t.tid[2], at.line, t.function->program->sourceLine(at.line).c_str());
}

class Scheduler {
 public:
  explicit Scheduler(Grid& grid)
      : grid_(grid), launch_(grid.launch), rng_(grid.rng), total_(launch_.blocks()) {}

  void run() {
    layOutShared();
    const Function& kernel = *launch_.kernel;
    bool dependent = kernel.polls || launch_.cooperative;
    BlockOrder order = config().blockOrder;
    if (order == BlockOrder::Shuffled || (order == BlockOrder::Auto && !dependent)) {
      next_ = rng_.below(total_);
      do stride_ = 1 + rng_.below(total_);
      while (std::gcd(stride_, total_) != 1);
    }
    u64 capacity = u64(config().sms) * blocksPerSm(kernel, launch_.threads(), launch_.sharedBytes);
    u64 count = std::min({total_, capacity, dependent ? capacity : kIndependentBlocks});

    static auto& pool = *new std::deque<Block>;  // keeps the register files between launches
    if (pool.size() < count) pool.resize(count);
    std::vector<Block*> resident;
    for (u32 n = 0; n < count; n++) {
      resident.push_back(&pool[n]);
      pool[n].sm = n % config().sms;
      start(pool[n]);
    }
    while (!resident.empty()) {
      Block*& block = resident[rng_.below(resident.size())];
      runBlock(*block);
      if (block->alive) continue;
      for (Warp& w : block->warps) w.coalescer.finish(grid_.stats);
      if (started_ < total_)
        start(*block);
      else
        block = resident.back(), resident.pop_back();
      deadline_ = grid_.stats.instructions + config().watchdog;
    }
  }

 private:
  void layOutShared() {
    auto& variables = launch_.program->shared;
    grid_.shared.resize(variables.size());
    auto place = [&](u32 slot, u32 size) {
      grid_.shared[slot] = {variables[slot].address, size, grid_.sharedBytes};
      grid_.sharedBytes += roundUp(size, 16);
    };
    place(kSlotDynamic, launch_.sharedBytes);
    place(kSlotReserved, variables[kSlotReserved].size);
    for (u32 slot : launch_.kernel->sharedSlots)
      if (slot >= kFirstStaticSlot) place(slot, variables[slot].size);
  }

  static void unflatten(u64 index, const u32* size, u32* out) {
    out[0] = index % size[0], out[1] = index / size[0] % size[1],
    out[2] = index / size[0] / size[1];
  }

  void start(Block& b) {
    unflatten(next_, launch_.grid, b.ctaid);
    next_ = (next_ + stride_) % total_;
    started_++;
    b.alive = launch_.threads();
    if (b.threads.size() < b.alive) b.threads.resize(b.alive);
    b.warps.resize((b.alive + 31) / 32);
    b.shared.resize(grid_.sharedBytes);
    fillGarbage(b.shared.data(), b.shared.size());
    for (auto& barrier : b.barriers) barrier = {};
    for (u32 n = 0; n < b.warps.size(); n++) {
      u32 lanes = b.alive - 32 * n >= 32 ? ~0u : (1u << b.alive % 32) - 1;
      b.warps[n] = {&b.threads[32 * n], n, lanes, lanes, 0, 0, 0, nullptr, {}};
    }
    u32 x = 0, y = 0, z = 0;
    for (u32 n = 0; n < b.alive; n++) {
      Thread& t = b.threads[n];
      t.grid = &grid_, t.block = &b, t.warp = &b.warps[n / 32], t.lane = n % 32;
      t.tid[0] = x, t.tid[1] = y, t.tid[2] = z;
      if (++x == launch_.block[0] && (x = 0, ++y == launch_.block[1])) y = 0, z++;
      t.localTop = t.copyGroups = 0;
      t.frames.clear();
      t.copies.clear();
      t.enter(*launch_.kernel, 0);
    }
  }

  void runBlock(Block& b) {
    for (size_t turns = b.warps.size(); turns--;) runWarp(b.warps[rng_.below(b.warps.size())]);
    if (!b.alive) return;
    if (std::none_of(b.warps.begin(), b.warps.end(), [](Warp& w) { return w.ready | w.probing; }))
      fail(LAUNCH_TIMEOUT, "deadlock: every thread of a block waits for another%s",
           whereThreadsAre(b).c_str());
    if (grid_.stats.instructions > deadline_)
      fail(LAUNCH_TIMEOUT,
           "no block finished in %lu million instructions (see CUDASIM_WATCHDOG and "
           "CUDASIM_BLOCK_ORDER)%s",
           config().watchdog / 1000000, whereThreadsAre(b).c_str());
  }

  static std::string whereThreadsAre(Block& b) {
    std::set<const Inst*> seen;
    std::string text;
    for (Warp& w : b.warps) {
      forEachLane(w.alive, [&](u32 lane) {
        Thread& t = w.lanes[lane];
        if (seen.size() < 4 && seen.insert(t.pc).second) text += "\n    at " + describe(t, *t.pc);
      });
    }
    return text;
  }

  void runWarp(Warp& w) {
    for (u32 rounds = 1 + rng_.below(kMaxWarpRounds); rounds-- && (w.ready | w.probing);) {
      u64 random = rng_.next();
      for (u32 n = 0, lane = random, step = random >> 32 | 1; n < 32; n++, lane += step)
        if (w.ready >> lane % 32 & 1) runThread(w.lanes[lane % 32]);
      if (w.probing && (!w.ready || ++w.probeRounds > kProbePatience)) resolveActiveMask(w);
    }
  }

  void runThread(Thread& t) {
    const u32 slice = 1 + rng_.next() % kMaxSlice;
    u32 left = slice;
    u64* r = t.registers;
    const Inst* i = t.pc;
    try {
      do i = (r[i->guard] & 1) == i->skipWhen ? i + 1 : i->fn(*i, r, t);
      while (--left && i);
    } catch (Error& e) {
      e.message += "\n    at " + describe(t, *i);
      throw;
    }
    if (i) t.pc = i;
    grid_.stats.instructions += slice - left;
  }

  Grid& grid_;
  const Launch& launch_;
  Rng& rng_;
  u64 total_, started_ = 0, next_ = 0, stride_ = 1;
  u64 deadline_ = grid_.stats.instructions + config().watchdog;
};

template <class T>
void growWithGarbage(std::vector<T>& v, size_t size) {
  size_t old = v.size();
  if (old >= size) return;
  v.resize(size);
  fillGarbage(v.data() + old, (size - old) * sizeof(T));
}

}  // namespace

void Thread::enter(const Function& callee, size_t firstRegister) {
  u32 frame = roundUp(localTop, 64) + callee.frameParamBytes;
  localTop = frame + callee.localBytes;
  growWithGarbage(local, localTop);
  growWithGarbage(stack, firstRegister + callee.registers);
  registers = stack.data() + firstRegister;
  registers[kRegZero] = 0, registers[kRegFrame] = frame;
  function = &callee;
  pc = callee.code.data();
}

void Coalescer::add(const Inst& inst, u32 lane, u64 address, u32 bytes, KernelStats& stats) {
  Site& site = sites_[&inst];
  u64 nth = site.executions[lane]++ - site.counted;
  if (nth == site.open.size()) site.open.emplace_back();
  Request& request = site.open[nth];
  auto& sectors = request.sectors;
  auto it = std::find_if(sectors.begin(), sectors.end(),
                         [&](auto& s) { return s.first == address / 32; });
  if (it == sectors.end()) it = sectors.insert(it, {address / 32, 0});
  it->second |= ((u64(1) << bytes) - 1) << address % 32;
  if (++request.lanes < 32) return;
  request.count(stats);  // all lanes have passed it, so it is the oldest
  site.open.pop_front();
  site.counted++;
}

void Coalescer::finish(KernelStats& stats) {
  for (auto& [inst, site] : sites_)
    for (Request& request : site.open) request.count(stats);
}

void Coalescer::Request::count(KernelStats& stats) const {
  stats.requests++;
  stats.sectors += sectors.size();
  for (auto& sector : sectors) stats.requestedBytes += __builtin_popcount(sector.second);
}

u32 maxBlockThreads(const Function& kernel) {
  return std::min(
      {1024u, kernel.maxThreads ? kernel.maxThreads : 1024, 32 * warpsByRegisters(kernel)});
}

u32 blocksPerSm(const Function& kernel, u32 threads, u64 dynamicSharedBytes) {
  const Config& c = config();
  if (threads > maxBlockThreads(kernel)) return 0;
  u32 warps = (threads + 31) / 32;
  u64 shared = roundUp(kernel.sharedBytes + dynamicSharedBytes + c.sharedReserved, 128);
  return std::min<u64>({c.blocksPerSm, c.threadsPerSm / 32 / warps,
                        warpsByRegisters(kernel) / warps,
                        c.sharedPerSm / std::max<u64>(shared, 1)});
}

void runKernel(const Launch& launch, const MemoryOwner& owner) {
  static Rng rng{config().seed};
  Grid grid{launch, owner, stats().kernels[launch.kernel->name], rng, config().sectors};
  grid.stats.launches++;
  if (launch.cooperative) {
    Allocation& a = memory().allocate(Allocation::Variable, owner, 8, "grid barrier");
    memset(a.data, 0, a.size);
    grid.workspace = a.base;
  }
  try {
    Scheduler(grid).run();
  } catch (Error& e) {
    e.message = "kernel " + launch.kernel->name + ": " + e.message;
    throw;
  }
  memory().release(grid.workspace);
}

}  // namespace cudasim
