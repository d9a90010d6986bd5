// Words a race, and chooses its fix.
#ifndef OFFLOADCC_RUNTIME_CHECK_RACEREPORT_H
#define OFFLOADCC_RUNTIME_CHECK_RACEREPORT_H

#include "check/RaceLoop.h"

namespace offloadcc::rt::check::races {

enum class Pattern {
  /// Each iteration reads the element and then writes it: `sum += x`.
  Update,
  /// Each writes it and then reads it: `t[0] = x; y = t[0]`.
  Scratch,
  /// Each writes it, and the last one's value stays: `best = i`.
  LastValue,
  /// The later one reads what the earlier wrote: `a[i] = a[i - 1]`.
  ReadAfterWrite,
  /// The later one writes what the earlier read: `a[i] = a[i + 1]`.
  WriteAfterRead,
  /// One of two writes is atomic, and the other is not.
  PartlyAtomic,
  /// Each updates it atomically, and then reads it plainly.
  ReadAfterAtomic
};

struct Race {
  Pattern Kind;
  /// The same, unless they are two gang loops of one region.
  const Loop &EarlierLoop, &In;
  const offloadcc_access_site &Earlier, &Later;
  Time EarlierTime, LaterTime;
  Address At;
  /// The data is a gang's own, and not mapped or global.
  bool IsGangLocal;
};

/// Once for each variable and loop.
void reportRace(const Race &Found);

void reportUnsetPrivate(const offloadcc_access_site &Site);

} // namespace offloadcc::rt::check::races

#endif
