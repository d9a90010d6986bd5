// Finds races between the iterations of parallel loops that one thread runs in
// order. Two accesses race if they are in different iterations of one run of a
// loop, and one of them changes the value.
//
// A write is announced before it happens and without its value. So the old
// value is kept, and the write is judged when its iteration ends or an inner
// loop begins. One that changed nothing counts as a read.
#ifndef OFFLOADCC_RUNTIME_CHECK_RACEDETECTOR_H
#define OFFLOADCC_RUNTIME_CHECK_RACEDETECTOR_H

#include "check/RaceReport.h"
#include <deque>
#include <set>

namespace offloadcc::rt::check::races {

/// Not thread-safe.
class Detector {
public:
  /// The number of loops that have begun and not ended.
  std::size_t depth() const { return Depth; }
  bool isIdle() const { return Depth == 0 && Teams.empty() && !IsInRegion; }
  bool isInTeam() const { return !Teams.empty(); }

  // See offloadcc/races.h.
  void beginLoop(const LoopSource &Source);
  void beginIteration(const IndexValues &Values);
  void endLoop();
  void addLocal(offloadcc_local_kind Kind, Range Bytes);
  void beginRegion() { IsInRegion = true; }
  void endRegion();
  void beginTeam() { Teams.push_back(TeamData.size()); }
  void addTeamData(Range Bytes) { TeamData.push_back(Bytes); }
  void endTeam();
  void synchronise();

  /// depth() is not 0.
  void access(Range Bytes, const offloadcc_access_site &Site);
  /// Code with no checks is given \p At, and may set what is there.
  void passToLibrary(Address At);
  /// Judges the writes so far, while their memory can still be read.
  void beforeFree();

private:
  struct Local {
    Range Bytes;
    offloadcc_local_kind Kind;
    /// That of the loop which declared it.
    std::size_t Depth;
    /// For OFFLOADCC_UNSET_ARRAY, by byte.
    std::vector<bool> IsSet;
  };
  struct PendingWrite {
    Range Bytes;
    std::uint64_t OldValue;
    Stamp Before;
    /// Into Locals, or -1.
    int Owner;
  };
  /// A read of what another iteration wrote. Its fix depends on whether the
  /// reader goes on to write.
  struct PendingRead {
    Range Bytes;
    Stamp Write, Read;
    const Loop *In;
    int Owner;
  };

  void judgeWrites();
  void tick();
  void shrinkIfIdle();
  int findLocal(Address At) const;
  bool isShared(Address At, const offloadcc_access_site &Site);
  void trackValues(Local &Data, Range Bytes, const offloadcc_access_site &Site);
  const Loop *racingLoop(Stamp Access, int Owner) const;
  const Loop *racingEndedLoop(Stamp Access) const;
  void writeAtomically(Cell &State, Range Bytes, Stamp Access, int Owner);
  void read(Cell &State, Range Bytes, Stamp Access, int Owner);
  void write(Cell &State, Range Bytes, Stamp Access, int Owner);
  void judge(const PendingWrite &Pending, Cell &State, bool HasChanged);
  void report(Pattern Kind, const Loop &In, Stamp Earlier, Stamp Later,
              Address At, int Owner);

  History Accesses;
  Time Now = 0;
  /// Outermost first. Those past Depth are kept for their memory.
  std::vector<Loop> Loops;
  std::size_t Depth = 0;
  bool IsInRegion = false;
  /// The latest gang loops that have ended in the region, and when each did.
  /// Gangs do not wait for each other there.
  std::deque<std::pair<Loop, Time>> EndedLoops;
  /// The current iteration of the loop at this depth may hold a lock, and is no
  /// longer watched. 0 if there is none.
  std::size_t SynchronisedDepth = 0;
  std::vector<Local> Locals;
  /// For each team, where its part of TeamData starts.
  std::vector<std::size_t> Teams;
  std::vector<Range> TeamData;
  /// The latest answers of findHeapBlock().
  std::array<std::pair<Range, bool>, 8> RecentBlocks;
  std::size_t NextBlock = 0;
  std::vector<PendingWrite> Writes;
  std::vector<PendingRead> Reads;
  /// The pairs of sites that have been dealt with.
  std::set<std::pair<const void *, const void *>> Seen;
};

/// The block at \p At that device code allocated outside any watched loop or
/// team, and true. Otherwise the gap between such blocks, and false.
std::pair<Range, bool> findHeapBlock(Address At);

} // namespace offloadcc::rt::check::races

#endif
