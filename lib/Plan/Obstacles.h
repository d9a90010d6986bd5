// Says what keeps the analyses from an answer, and what would help.
#ifndef OFFLOADCC_PLAN_OBSTACLES_H
#define OFFLOADCC_PLAN_OBSTACLES_H

#include "offloadcc/Analysis/Symbolic/Bounds.h"
#include "offloadcc/Analysis/Symbolic/Dependence.h"

namespace offloadcc {

/// The text that follows "Loop runs sequentially: ".
std::string explain(const Program &P, const LoopObstacle &Obstacle);

/// inferSection(), with a line of -Minfo if a pointer in no clause gets no
/// section because of a limit of the analysis.
std::optional<InferredSection>
inferSectionOrExplain(const Program &P, const Construct &Region,
                      const clang::Expr *Pointer);

} // namespace offloadcc

#endif
