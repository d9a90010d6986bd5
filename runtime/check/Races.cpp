// The functions of offloadcc/races.h, and which thread has which detector.
#include "check/Races.h"
#include "check/RaceDetector.h"
#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

namespace offloadcc::rt::check::races {
namespace {

struct SharedState {
  std::mutex Lock; // Guards what follows.
  /// Any thread may run the next kernel, and a detector is large.
  std::vector<std::unique_ptr<Detector>> Idle;
  /// See findHeapBlock(). From each block's start to its end.
  std::map<Address, Address> HeapBlocks;
};

SharedState &sharedState() {
  static SharedState &State = *new SharedState;
  return State;
}

constinit thread_local bool SkipsTeams = false;

/// Of several gangs only the first watches, so that reports do not vary.
bool isFirstGang() {
  const offloadcc_index *Gang = offloadcc_current_gang()->index;
  return !Gang[0] && !Gang[1] && !Gang[2];
}

Detector &startWatching() {
  if (Watching)
    return *Watching;
  SharedState &State = sharedState();
  std::scoped_lock Guard(State.Lock);
  if (State.Idle.empty())
    return *(Watching = new Detector);
  Watching = State.Idle.back().release();
  State.Idle.pop_back();
  return *Watching;
}

void stopIfIdle() {
  if (!Watching->isIdle())
    return;
  std::scoped_lock Guard(sharedState().Lock);
  sharedState().Idle.emplace_back(std::exchange(Watching, nullptr));
}

} // namespace

void recordAccess(Range Bytes, const offloadcc_access_site &Site) {
  if (Watching->depth())
    Watching->access(Bytes, Site);
}

void recordSweeps(std::span<const offloadcc_sweep> Sweeps, std::size_t Trips) {
  if (!Watching->depth())
    return;
  for (std::size_t Trip = 0; Trip < Trips; ++Trip)
    for (const offloadcc_sweep &Sweep : Sweeps)
      // Two trips show all that an access to one place can.
      if (Sweep.stride || Trip < 2)
        Watching->access(
            Range::of(addressOf(Sweep.first) + Trip * Sweep.stride, Sweep.size),
            *Sweep.site);
}

void recordAllocated(Range Block) {
  std::scoped_lock Guard(sharedState().Lock);
  auto &Blocks = sharedState().HeapBlocks;
  // Code with no checks may have freed the blocks that were here.
  auto First = Blocks.lower_bound(Block.Begin);
  if (First != Blocks.begin() && std::prev(First)->second > Block.Begin)
    --First;
  Blocks.erase(First, Blocks.lower_bound(Block.End));
  if (!Watching && !Block.empty())
    Blocks[Block.Begin] = Block.End;
}

void recordFreed(Address Block) {
  if (Watching)
    Watching->beforeFree();
  std::scoped_lock Guard(sharedState().Lock);
  sharedState().HeapBlocks.erase(Block);
}

void recordPassedToLibrary(Address At) {
  if (Watching)
    Watching->passToLibrary(At);
}

std::pair<Range, bool> findHeapBlock(Address At) {
  std::scoped_lock Guard(sharedState().Lock);
  const auto &Blocks = sharedState().HeapBlocks;
  auto After = Blocks.upper_bound(At);
  Range Gap{0, After == Blocks.end() ? ~Address{0} : After->first};
  if (After == Blocks.begin())
    return {Gap, false};
  auto [Begin, End] = *std::prev(After);
  return At < End ? std::pair(Range{Begin, End}, true)
                  : std::pair(Range{End, Gap.End}, false);
}

extern "C" int offloadcc_race_begin_loop(unsigned Flags, const char *File,
                                         int Line, const char *Indices,
                                         const char *Reduced) noexcept {
  if (Flags & OFFLOADCC_LOOP_OPENMP ? !Watching || !Watching->isInTeam()
                                    : !isFirstGang())
    return false;
  startWatching().beginLoop({Flags, File, Line, Indices, Reduced});
  return true;
}

extern "C" void offloadcc_race_iteration(offloadcc_index Innermost,
                                         offloadcc_index Second,
                                         offloadcc_index Third,
                                         offloadcc_index Fourth) noexcept {
  Watching->beginIteration({Innermost, Second, Third, Fourth});
}

extern "C" void offloadcc_race_end_loop() noexcept {
  Watching->endLoop();
  stopIfIdle();
}

extern "C" int offloadcc_race_begin_region() noexcept {
  // A region inside another is run by one of its threads.
  if (Watching || !isFirstGang())
    return false;
  startWatching().beginRegion();
  return true;
}

extern "C" void offloadcc_race_end_region() noexcept {
  Watching->endRegion();
  stopIfIdle();
}

extern "C" void offloadcc_race_local(int Kind, const volatile void *At,
                                     offloadcc_size Size) noexcept {
  Watching->addLocal(static_cast<offloadcc_local_kind>(Kind),
                     Range::of(const_cast<const void *>(At), Size));
}

extern "C" void offloadcc_race_skip_teams(int Skip) noexcept {
  SkipsTeams = Skip;
}

extern "C" int offloadcc_race_begin_team() {
  if (SkipsTeams)
    return false;
  startWatching().beginTeam();
  return true;
}

extern "C" void offloadcc_race_team_data(const void *At, offloadcc_size Size) {
  Watching->addTeamData(Range::of(At, Size));
}

extern "C" void offloadcc_race_end_team() {
  Watching->endTeam();
  stopIfIdle();
}

extern "C" void offloadcc_race_synchronise() {
  if (Watching)
    Watching->synchronise();
}

extern "C" void offloadcc_check_host_unset(offloadcc_access_site *) {}

extern "C" void offloadcc_check_device_unset(offloadcc_access_site *Site) {
  if (!(std::atomic_ref(Site->flags).fetch_or(OFFLOADCC_ACCESS_REPORTED) &
        OFFLOADCC_ACCESS_REPORTED))
    reportUnsetPrivate(*Site);
}

} // namespace offloadcc::rt::check::races
