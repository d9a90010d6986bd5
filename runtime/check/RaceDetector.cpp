#include "check/RaceDetector.h"
#include "acc/DataEnvironment.h"
#include "check/Shadow.h"
#include <cassert>

namespace offloadcc::rt::check::races {

/// A loop with more iterations than Time can count is watched only so far.
constexpr Time LastTime = ~Time{0};
/// The history of one loop is of no use to the next, but its memory is.
constexpr std::size_t MaxIdleHistory = std::size_t{256} << 20;
constexpr std::size_t MaxEndedLoops = 64;

static std::uint64_t valueOf(Range Bytes) {
  std::uint64_t Value = 0;
  if (Bytes.size() == 8)
    std::memcpy(&Value, pointerTo(Bytes.Begin), 8);
  else if (Bytes.size() == 4)
    std::memcpy(&Value, pointerTo(Bytes.Begin), 4);
  else
    std::memcpy(&Value, pointerTo(Bytes.Begin), Bytes.size());
  return Value;
}

void Detector::tick() {
  judgeWrites();
  Now += Now != LastTime;
}

void Detector::beforeFree() {
  tick();
  RecentBlocks.fill({});
}

void Detector::beginLoop(const LoopSource &Source) {
  if (Depth == 0)
    RecentBlocks.fill({});
  tick();
  if (Depth == Loops.size())
    Loops.emplace_back();
  Loops[Depth++].begin(Source);
}

void Detector::beginIteration(const IndexValues &Values) {
  assert(Depth > 0);
  tick();
  if (SynchronisedDepth >= Depth)
    SynchronisedDepth = 0;
  if (Now != LastTime)
    Loops[Depth - 1].beginIteration(Now, Values);
}

void Detector::endLoop() {
  assert(Depth > 0);
  tick();
  if (SynchronisedDepth >= Depth)
    SynchronisedDepth = 0;
  while (!Locals.empty() && Locals.back().Depth == Depth)
    Locals.pop_back();
  const Loop &Ended = Loops[--Depth];
  if (IsInRegion && Depth == 0 && Ended.Source.Flags & OFFLOADCC_LOOP_GANGS &&
      Ended.start()) {
    if (EndedLoops.size() == MaxEndedLoops)
      EndedLoops.pop_front();
    EndedLoops.emplace_back(Ended, Now);
  }
  shrinkIfIdle();
}

void Detector::endRegion() {
  assert(IsInRegion && Depth == 0);
  IsInRegion = false;
  EndedLoops.clear();
  shrinkIfIdle();
}

void Detector::shrinkIfIdle() {
  if (Depth == 0 && !IsInRegion &&
      (Now > LastTime / 2 || Accesses.size() > MaxIdleHistory)) {
    Accesses.clear();
    Now = 0;
  }
}

void Detector::addLocal(offloadcc_local_kind Kind, Range Bytes) {
  assert(Depth > 0);
  Locals.push_back(
      {Bytes, Kind, Depth,
       std::vector<bool>(Kind == OFFLOADCC_UNSET_ARRAY ? Bytes.size() : 0)});
}

void Detector::endTeam() {
  assert(!Teams.empty());
  TeamData.resize(Teams.back());
  Teams.pop_back();
}

void Detector::synchronise() {
  if (!SynchronisedDepth)
    SynchronisedDepth = Depth;
}

/// The outermost declaration counts, as it covers the loops inside it.
int Detector::findLocal(Address At) const {
  for (std::size_t Index = 0; Index < Locals.size(); ++Index)
    if (Locals[Index].Bytes.contains(At))
      return static_cast<int>(Index);
  return -1;
}

/// Lists what all iterations certainly have one copy of. The rest may be a
/// stack or a library's block, which the next iteration only happens to reuse.
bool Detector::isShared(Address At, const offloadcc_access_site &Site) {
  std::uint8_t Bits = shadow::get(At);
  if (Bits & DeviceBit || Site.flags & OFFLOADCC_ACCESS_GLOBAL ||
      (Bits & HeapBit && IsMemoryManaged))
    return true;
  if (Teams.empty())
    return false;
  // The data of an inner team belongs to one iteration of the outer's loop.
  for (std::size_t Index = 0;
       Index < (Teams.size() > 1 ? Teams[1] : TeamData.size()); ++Index)
    if (TeamData[Index].contains(At))
      return true;
  for (auto [Block, IsAllocated] : RecentBlocks)
    if (Block.contains(At))
      return IsAllocated;
  return (RecentBlocks[NextBlock++ % RecentBlocks.size()] = findHeapBlock(At))
      .second;
}

void Detector::trackValues(Local &Data, Range Bytes,
                           const offloadcc_access_site &Site) {
  Bytes = Bytes.clippedTo(Data.Bytes);
  auto First = Data.IsSet.begin() + (Bytes.Begin - Data.Bytes.Begin);
  if (Site.flags & OFFLOADCC_ACCESS_WRITES)
    std::fill_n(First, Bytes.size(), true);
  // A struct may be copied whole before all of it has a value.
  else if (!(Site.flags & OFFLOADCC_ACCESS_BLOCK) &&
           std::none_of(First, First + Bytes.size(), std::identity()) &&
           Seen.emplace(&Site, nullptr).second)
    reportUnsetPrivate(Site);
}

void Detector::passToLibrary(Address At) {
  if (int Owner = findLocal(At); Owner >= 0)
    Locals[Owner].IsSet.clear();
}

/// The loop in which \p Access belongs to another iteration than the current
/// one, if both could touch the data of \p Owner at once.
const Loop *Detector::racingLoop(Stamp Access, int Owner) const {
  for (std::size_t Level = 0; Level < Depth; ++Level) {
    const Loop &Each = Loops[Level];
    if (!Each.isEarlierIteration(Access.When))
      continue;
    if (Owner < 0)
      return &Each;
    const Local &Data = Locals[Owner];
    bool HasLanes = Each.Source.Flags & OFFLOADCC_LOOP_LANES;
    bool IsDeclaredHere = Level + 1 == Data.Depth;
    bool IsShared =
        Data.Kind == OFFLOADCC_GANG_SCALAR || Data.Kind == OFFLOADCC_GANG_ARRAY;
    return (IsDeclaredHere && IsShared) || (Level >= Data.Depth && HasLanes)
               ? &Each
               : nullptr;
  }
  return EndedLoops.empty() || Owner >= 0 ? nullptr : racingEndedLoop(Access);
}

/// Iterations with the same number are taken to go to the same gang, as they do
/// in practice.
const Loop *Detector::racingEndedLoop(Stamp Access) const {
  const Loop &Current = Loops[0];
  if (!(Current.Source.Flags & OFFLOADCC_LOOP_GANGS) || !Current.start())
    return nullptr;
  auto Found = std::ranges::upper_bound(EndedLoops, Access.When, {},
                                        &std::pair<Loop, Time>::second);
  return Found != EndedLoops.end() && Found->first.start() <= Access.When &&
                 Found->first.iterationAt(Access.When) !=
                     Current.currentIteration()
             ? &Found->first
             : nullptr;
}

void Detector::access(Range Bytes, const offloadcc_access_site &Site) {
  int Owner = findLocal(Bytes.Begin);
  if (Owner >= 0 && !Locals[Owner].IsSet.empty())
    trackValues(Locals[Owner], Bytes, Site);
  if (SynchronisedDepth || Now == LastTime ||
      !(Site.flags & OFFLOADCC_ACCESS_DESCRIBED) ||
      Site.flags & OFFLOADCC_ACCESS_POLLS ||
      (Owner < 0 && !isShared(Bytes.Begin, Site)))
    return;
  Stamp Access{Now, Accesses.numberOf(Site)};
  bool IsWrite = Site.flags & OFFLOADCC_ACCESS_WRITES;
  Accesses.forEachCell(Bytes, [&](Cell &State, Range Part) {
    if (Site.flags & OFFLOADCC_ACCESS_ATOMIC)
      writeAtomically(State, Part, Access, Owner);
    else if (IsWrite)
      write(State, Part, Access, Owner);
    else
      read(State, Part, Access, Owner);
  });
}

// A cell keeps a read that races with the current iteration in preference to a
// later one. Whatever races with the later read races with that one too.
void Detector::read(Cell &State, Range Bytes, Stamp Access, int Owner) {
  // As in `n++` under `atomic update`, and then `out[n] = x`.
  if (State.Write.WasAtomic && State.Write.When == Now) [[unlikely]] {
    if (const Loop *In = racingLoop(State.Read, Owner);
        In && State.Read.WasAtomic)
      report(Pattern::ReadAfterAtomic, *In, State.Read, Access, Bytes.Begin,
             Owner);
    return;
  }
  if (const Loop *In = racingLoop(State.Write, Owner)) [[unlikely]] {
    // A test may come before an atomic update, to save most of them.
    if (!State.Write.WasAtomic &&
        !Seen.contains({&Accesses.site(State.Write), &Accesses.site(Access)}) &&
        std::ranges::none_of(Reads, [&](const PendingRead &Known) {
          return Known.Read.Site == Access.Site;
        }))
      Reads.push_back({Bytes, State.Write, Access, In, Owner});
  } else {
    State.Write.WasReadBack = true;
  }
  if (!racingLoop(State.Read, Owner))
    State.Read = Access;
}

void Detector::writeAtomically(Cell &State, Range Bytes, Stamp Access,
                               int Owner) {
  const Loop *In = racingLoop(State.Write, Owner);
  if (In && !State.Write.WasAtomic)
    return report(Pattern::PartlyAtomic, *In, State.Write, Access, Bytes.Begin,
                  Owner);
  if (In && !racingLoop(State.Read, Owner))
    State.Read = State.Write;
  // A plain write of this iteration's own may have yet to be judged.
  if (State.Write.When != Now) {
    State.Write = Access;
    State.Write.WasAtomic = true;
  }
}

void Detector::write(Cell &State, Range Bytes, Stamp Access, int Owner) {
  // As a shared `k` in `for (k = 0; k < n; k++)`, which always ends as n.
  if (State.Write.When == Now && !State.Write.WasAtomic) {
    State.Write.WasUpdated |=
        (Accesses.site(Access).flags & OFFLOADCC_ACCESS_UPDATES) != 0;
    return;
  }
  Writes.push_back({Bytes, valueOf(Bytes), State.Write, Owner});
  State.Write = Access;
}

void Detector::judge(const PendingWrite &Pending, Cell &State,
                     bool HasChanged) {
  Stamp Own = State.Write;
  const Loop *WithWrite = racingLoop(Pending.Before, Pending.Owner);
  const Loop *WithRead = racingLoop(State.Read, Pending.Owner);
  if (!HasChanged && !Own.WasUpdated) {
    // Where it repeats another's value, this iteration may now read that.
    if (!WithWrite)
      State.Write = Pending.Before;
    if (!WithRead)
      State.Read = WithWrite ? Pending.Before : Own;
    return;
  }
  if (!WithWrite && !WithRead)
    return;
  // Each lane has its own copy of a gang's scalar, so only a value that passes
  // from one iteration to the next is lost.
  if (Pending.Owner >= 0 && Locals[Pending.Owner].Kind == OFFLOADCC_GANG_SCALAR)
    return;
  Stamp Other = WithWrite ? Pending.Before : State.Read;
  Pattern Kind = Own.WasReadBack || Own.WasUpdated || Other.WasReadBack
                     ? Pattern::Scratch
                     : Pattern::LastValue;
  if (!(Accesses.site(Other).flags & OFFLOADCC_ACCESS_WRITES))
    Kind = Pattern::WriteAfterRead;
  if (Other.WasAtomic)
    Kind = Pattern::PartlyAtomic;
  report(Kind, *(WithWrite ? WithWrite : WithRead), Other, Own,
         Pending.Bytes.Begin, Pending.Owner);
}

void Detector::judgeWrites() {
  for (const PendingRead &Pending : Reads) {
    Pattern Kind = Pattern::ReadAfterWrite;
    Accesses.forEachCell(Pending.Bytes, [&](Cell &State, Range) {
      if (State.Write.When == Now)
        Kind = Pattern::Update;
    });
    report(Kind, *Pending.In, Pending.Write, Pending.Read, Pending.Bytes.Begin,
           Pending.Owner);
  }
  Reads.clear();
  for (const PendingWrite &Pending : Writes) {
    bool HasChanged = valueOf(Pending.Bytes) != Pending.OldValue;
    Accesses.forEachCell(Pending.Bytes, [&](Cell &State, Range) {
      judge(Pending, State, HasChanged);
    });
  }
  Writes.clear();
}

/// Whether \p Write and \p Read are an idiom that gives one result in any
/// order.
static bool isHarmless(const offloadcc_access_site &Write,
                       const offloadcc_access_site &Read) {
  if (Read.flags & OFFLOADCC_ACCESS_WRITES)
    return false;
  // As in `Body other = bodies[j]`, of which only some members are then used.
  bool CopiesUnusedParts = Read.flags & OFFLOADCC_ACCESS_BLOCK &&
                           !(Write.flags & OFFLOADCC_ACCESS_BLOCK);
  return CopiesUnusedParts || Write.flags & OFFLOADCC_ACCESS_TEST_AND_SET;
}

void Detector::report(Pattern Kind, const Loop &In, Stamp Earlier, Stamp Later,
                      Address At, int Owner) {
  const offloadcc_access_site &First = Accesses.site(Earlier),
                              &Second = Accesses.site(Later);
  bool IsCurrent = In.start() >= Loops[0].start();
  if (Seen.emplace(&First, &Second).second && !isHarmless(First, Second) &&
      !isHarmless(Second, First) && !In.reduces(First.name) &&
      !In.reduces(Second.name))
    reportRace({Kind, In, IsCurrent ? In : Loops[0], First, Second,
                Earlier.When, Later.When, At, Owner >= 0});
}

} // namespace offloadcc::rt::check::races
