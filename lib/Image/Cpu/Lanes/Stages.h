// A vectorised loop is a few wide loops, each for what the one before leaves,
// and then the loop as it was.
#ifndef OFFLOADCC_IMAGE_CPU_LANES_STAGES_H
#define OFFLOADCC_IMAGE_CPU_LANES_STAGES_H

#include "Legality.h"

namespace offloadcc::image {

struct Stage {
  /// From widen().
  ScratchFunction Code;
  unsigned Width;
  /// It runs while this many iterations are left. If that is under the width,
  /// the code takes a mask.
  unsigned FewestTrips;
};

/// Widest first. An error says what is likely to be faster.
llvm::Expected<std::vector<Stage>>
chooseStages(const LaneAnalysis &Known,
             llvm::FunctionAnalysisManager &Analyses);

/// Puts \p Stages before \p L, which is in LCSSA form. \p Repeats is one less
/// than its trips, as an i64 that its preheader has.
void insertStages(llvm::Loop &L, llvm::Value *Repeats,
                  const LaneAnalysis &Known, llvm::ArrayRef<Stage> Stages);

} // namespace offloadcc::image

#endif
