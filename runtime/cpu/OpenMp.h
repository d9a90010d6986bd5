// Keeps each CPU device's OpenMP settings apart from the host's, though they
// share whichever OpenMP library the program has.
#ifndef OFFLOADCC_RUNTIME_CPU_OPENMP_H
#define OFFLOADCC_RUNTIME_CPU_OPENMP_H

#include <functional>

namespace offloadcc::rt {

struct OpenMpSettings {
  int Threads = 1;
  int IsDynamic = 0;
  int ActiveLevels = 1;
  /// An omp_sched_t.
  unsigned Schedule = 1;
  int Chunk = 0;

  bool operator==(const OpenMpSettings &) const = default;
};

/// How deeply teams may nest when nesting is on and no depth is given.
inline constexpr int NestedActiveLevels = 255;

OpenMpSettings openMpSettings(int Device);
void changeOpenMpSettings(int Device,
                          const std::function<void(OpenMpSettings &)> &Change);

/// Gives regions that this thread runs \p Threads threads by default; 0 goes
/// back to the device's setting.
void setThreadTeamSize(int Threads);

/// Runs \p Region outside any parallel region, with the device's settings. What
/// it changes in them lasts for the device, and for the device only.
void runWithFreshOpenMp(int Device, const std::function<void()> &Region);

/// For a \p Region that calls no OpenMP routine. Its teams have one thread.
void runWithoutTeams(const std::function<void()> &Region);

} // namespace offloadcc::rt

#endif
