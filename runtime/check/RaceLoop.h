// One run of a parallel loop, and when each of its iterations began.
#ifndef OFFLOADCC_RUNTIME_CHECK_RACELOOP_H
#define OFFLOADCC_RUNTIME_CHECK_RACELOOP_H

#include "check/RaceHistory.h"
#include "offloadcc/races.h"
#include <string>

namespace offloadcc::rt::check::races {

/// The arguments of offloadcc_race_begin_loop.
struct LoopSource {
  unsigned Flags = 0;
  const char *File = "";
  int Line = 0;
  const char *Indices = "", *Reduced = "";
};

/// Innermost first.
using IndexValues = std::array<offloadcc_index, OFFLOADCC_RACE_INDICES>;

class Loop {
public:
  /// Forgets the run before, but keeps its memory.
  void begin(const LoopSource &New);
  void beginIteration(Time Now, const IndexValues &Values);

  /// Whether \p When is in an iteration before the current one.
  bool isEarlierIteration(Time When) const {
    return First <= When && When < Current;
  }
  /// When the first iteration began; 0 before that.
  Time start() const { return First; }
  /// The number, from 0, of the iteration that \p When is in.
  std::uint32_t iterationAt(Time When) const;
  std::uint32_t currentIteration() const {
    return Iterations.back().Before + Iterations.back().Count - 1;
  }
  /// Such as `i = 3, j = 0`, for the iteration that \p When is in.
  std::string describeIteration(Time When) const;
  /// Whether the data that an access site calls \p Path has a reduction.
  bool reduces(std::string_view Path) const;

  LoopSource Source;

private:
  /// Iterations that begin at equal intervals, and in which only the innermost
  /// index moves, by equal steps. Most loops are one of these.
  struct Progression {
    Time Start, Interval;
    /// Its iterations, and those before it.
    std::uint32_t Count, Before;
    IndexValues Values;
    std::uint64_t Step;
  };

  const Progression &progressionAt(Time When) const;

  /// When the first and the current iteration began; 0 before the first.
  Time First = 0, Current = 0;
  std::vector<Progression> Iterations;
};

} // namespace offloadcc::rt::check::races

#endif
