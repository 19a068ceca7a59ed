// Barriers and warp-wide instructions. A thread that arrives stops; the last to arrive completes
// the instruction for all of them.
#include "decode.h"
#include "machine.h"

namespace cudasim {
namespace {

void resume(Thread& t) {
  t.pc++;
  t.warp->ready |= t.bit();
}

const Inst* suspend(const Inst& i, Thread& t) {
  t.pc = &i;
  t.warp->ready &= ~t.bit();
  return nullptr;
}

// ---- warps. Operands 0 and 1 are results, 2 is the value, and number "to" is the member mask.

enum WarpOp : u8 {
  kShuffleUp,
  kShuffleDown,
  kShuffleXor,
  kShuffleIndex,
  kVoteAll,
  kVoteAny,
  kVoteUniform,
  kBallot,
  kMatchAny,
  kMatchAll,
  kReduceAdd,
  kReduceMin,
  kReduceMax,
  kReduceAnd,
  kReduceOr,
  kReduceXor,
  kWarpSync
};

void shuffle(Thread& t, u32 group, const u64* values) {
  const Inst& i = *t.pc;
  u64* r = t.registers;
  int lane = t.lane, b = RAW(3) & 31, segment = RAW(4) >> 8 & 31;
  int limit = (lane & segment) | (RAW(4) & 31 & ~segment);
  int source = i.mode == kShuffleUp     ? lane - b
               : i.mode == kShuffleDown ? lane + b
               : i.mode == kShuffleXor  ? lane ^ b
                                        : (lane & segment) | (b & ~segment);
  bool inRange = i.mode == kShuffleUp ? source >= limit : source <= limit;
  if (!inRange) source = lane;
  r[i.reg[0]] =
      group >> source & 1 ? values[source] : t.grid->rng.next();  // undefined for an absent lane
  r[i.reg[1]] = inRange;
}

u32 reduce(const Inst& i, u32 a, u32 b) {
  bool less = i.from == kS32 ? s32(a) < s32(b) : a < b;
  switch (i.mode) {
    case kReduceAdd:
      return a + b;
    case kReduceMin:
      return less ? a : b;
    case kReduceMax:
      return less ? b : a;
    case kReduceAnd:
      return a & b;
    case kReduceOr:
      return a | b;
    default:
      return a ^ b;
  }
}

void completeMeeting(Warp& w, u32 group) {
  u32 first = __builtin_ctz(group), votes = 0;
  const Inst& op = *w.lanes[first].pc;
  u64 values[32];
  forEachLane(group, [&](u32 lane) {
    const Inst& i = *w.lanes[lane].pc;
    u64* r = w.lanes[lane].registers;
    values[lane] = i.from == kU64 ? RAW(2) : ARG(u32, 2);
    votes |= u32(PRED(2)) << lane;
  });
  auto matching = [&](u32 lane) {
    u32 same = 0;
    forEachLane(group, [&](u32 other) { same |= u32(values[other] == values[lane]) << other; });
    return same;
  };
  u32 result = values[first];
  switch (op.mode) {
    case kVoteAll:
      result = votes == group;
      break;
    case kVoteAny:
      result = votes != 0;
      break;
    case kVoteUniform:
      result = votes == 0 || votes == group;
      break;
    case kBallot:
      result = votes;
      break;
    case kMatchAll:
      result = matching(first) == group ? group : 0;
      break;
    case kReduceAdd ... kReduceXor:
      forEachLane(group & (group - 1),
                  [&](u32 lane) { result = reduce(op, result, values[lane]); });
  }
  forEachLane(group, [&](u32 lane) {
    Thread& t = w.lanes[lane];
    if (op.mode <= kShuffleIndex) {
      shuffle(t, group, values);
    } else if (op.mode != kWarpSync) {
      t.registers[t.pc->reg[0]] = op.mode == kMatchAny ? matching(lane) : result;
      t.registers[t.pc->reg[1]] = result != 0;
    }
    resume(t);
  });
  w.meeting &= ~group;
}

// Lanes meet when all living members wait at the same kind of instruction with the same mask.
void tryMeeting(Thread& t) {
  Warp& w = *t.warp;
  u32 group = t.members & w.alive;
  if (group & ~w.meeting) return;
  bool agreed = true;
  forEachLane(group, [&](u32 lane) {
    Thread& other = w.lanes[lane];
    agreed &=
        other.members == t.members && other.pc->mode == t.pc->mode && other.pc->from == t.pc->from;
  });
  if (agreed) completeMeeting(w, group);
}

const Inst* opMeet(const Inst& i, u64* r, Thread& t) {
  t.members = RAW(i.to);
  if (!(t.members & t.bit()))
    fail(ILLEGAL_INSTRUCTION, "lane %u is not in its own member mask 0x%08x", t.lane, t.members);
  suspend(i, t);
  t.warp->meeting |= t.bit();
  tryMeeting(t);
  return nullptr;
}

Handler decodeMeeting(Statement& s, int firstOp, int choice, size_t operands) {
  if (choice < 0 || !s.take("sync") || s.operands.size() != operands || s.type() == kF32)
    return nullptr;
  s.addSecondDestination();
  s.inst.mode = firstOp + choice, s.inst.from = s.type(), s.inst.to = operands;
  return opMeet;
}

// ---- blocks. The operands are result, barrier number, thread count and predicate.

enum BarrierOp : u8 { kCount, kAll, kAny, kSync, kArrive };

void tryRelease(Block& b, Block::Barrier& barrier) {
  if (!barrier.arrived || barrier.arrived < (barrier.expected ? barrier.expected : b.alive)) return;
  for (Thread* t : barrier.waiting) {
    const Inst& i = *t->pc;
    t->registers[i.reg[0]] = i.mode == kCount ? barrier.votes
                             : i.mode == kAll ? barrier.votes == barrier.waiting.size()
                                              : barrier.votes != 0;
    t->warp->barrier = nullptr;
    resume(*t);
  }
  barrier.arrived = barrier.votes = 0;
  barrier.waiting.clear();
}

const Inst* opBarrier(const Inst& i, u64* r, Thread& t) {
  Warp& w = *t.warp;
  u32 number = RAW(1), expected = RAW(2);
  if (number >= 16 || expected % 32)
    fail(ILLEGAL_INSTRUCTION, "barrier %u for %u threads is not valid", number, expected);
  if (i.flags && i.mode != kArrive) {  // .aligned
    if (w.barrier && w.barrier != &i)
      fail(ILLEGAL_INSTRUCTION, "divergent barrier: other lanes of the warp wait at PTX line %u",
           w.barrier->line);
    w.barrier = &i;
  }
  Block::Barrier& barrier = t.block->barriers[number];
  barrier.expected = expected;
  barrier.votes += PRED(3);
  bool firstLane = !(w.alive & (t.bit() - 1));
  barrier.arrived +=
      expected && firstLane ? 33 - __builtin_popcount(w.alive) : 1;  // a count is of whole warps
  if (i.mode != kArrive) {
    suspend(i, t);
    barrier.waiting.push_back(&t);
  }
  tryRelease(*t.block, barrier);
  return i.mode == kArrive ? &i + 1 : nullptr;
}

Handler decodeBarrier(Statement& s) {
  if (s.take("warp")) {
    s.hasDestination = false;
    s.inst.mode = kWarpSync;
    return s.take("sync") ? opMeet : nullptr;
  }
  s.take("cta");
  s.inst.flags = s.take("aligned") || s.op == "bar";
  bool reduces = s.take("red");
  int op = reduces            ? s.takeOneOf({"popc", "and", "or"})
           : s.take("sync")   ? kSync
           : s.take("arrive") ? kArrive
                              : -1;
  if (op < 0) return nullptr;
  s.inst.mode = op;
  if (!reduces)
    s.operands.insert(s.operands.begin(), {Operand::Scalar, {{Value::Register, kRegSink}}});
  else if (s.operands.size() == 3)
    s.operands.insert(s.operands.begin() + 2, {Operand::Scalar, {{}}});
  return opBarrier;
}

}  // namespace

void exitThread(Thread& t) {
  Warp& w = *t.warp;
  w.alive &= ~t.bit();
  w.ready &= ~t.bit();
  t.block->alive--;
  forEachLane(w.meeting, [&](u32 lane) {
    if (w.meeting >> lane & 1) tryMeeting(w.lanes[lane]);
  });
  for (auto& barrier : t.block->barriers) tryRelease(*t.block, barrier);
}

// The active lanes are those that have gathered at the same instruction.
void resolveActiveMask(Warp& w) {
  while (w.probing) {
    const Inst* at = w.lanes[__builtin_ctz(w.probing)].pc;
    u32 group = 0;
    forEachLane(w.probing, [&](u32 lane) { group |= u32(w.lanes[lane].pc == at) << lane; });
    forEachLane(group, [&](u32 lane) {
      w.lanes[lane].registers[at->reg[0]] = group;
      resume(w.lanes[lane]);
    });
    w.probing &= ~group;
  }
  w.probeRounds = 0;
}

Handler decodeSync(Statement& s) {
  std::string_view op = s.op;
  if (op == "bar" || op == "barrier") return decodeBarrier(s);
  if (op == "shfl")
    return decodeMeeting(s, kShuffleUp, s.takeOneOf({"up", "down", "bfly", "idx"}), 5);
  if (op == "vote")
    return decodeMeeting(s, kVoteAll, s.takeOneOf({"all", "any", "uni", "ballot"}), 3);
  if (op == "match") return decodeMeeting(s, kMatchAny, s.takeOneOf({"any", "all"}), 3);
  if (op == "redux")
    return decodeMeeting(s, kReduceAdd, s.takeOneOf({"add", "min", "max", "and", "or", "xor"}), 3);
  if (op == "activemask") return HANDLER(t.warp->probing |= t.bit(); return suspend(i, t));
  if (op != "membar" && op != "fence" && op != "nanosleep") return nullptr;
  s.hasDestination = false;
  s.takeOneOf({"sc", "acq_rel", "acquire", "release"});
  s.polls = s.takeOneOf({"cta", "cluster", "gl", "gpu", "sys"}) != 0;
  return HANDLER(t.pc = &i + 1; return nullptr);
}

}  // namespace cudasim
