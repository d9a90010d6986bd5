// Keeps each CPU device's OpenMP settings apart from the host's, though they
// share whichever OpenMP library the program has.
#ifndef OFFLOADCC_RUNTIME_LEO_OPENMP_H
#define OFFLOADCC_RUNTIME_LEO_OPENMP_H

#include "core/Device.h"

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

/// The RegionWrapper of LEO. Runs \p Region on a card's stack, outside any
/// parallel region, with the device's settings. Changes that the region makes
/// to the settings last for the device, and do not reach the host.
void runAsOnCard(const Launch &Kernel, int Device,
                 const std::function<void()> &Region);

} // namespace offloadcc::rt

#endif
