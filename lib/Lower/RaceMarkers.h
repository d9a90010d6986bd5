// The calls of offloadcc/races.h, under --check. Each function does nothing for
// a loop that is not watched.
#ifndef OFFLOADCC_LOWER_RACEMARKERS_H
#define OFFLOADCC_LOWER_RACEMARKERS_H

#include "Scope.h"

namespace offloadcc {

/// Comes before the loop's private copies are declared, and so ends the watch
/// before they are freed.
void watchLoop(Scope &S, const LoopPlan &Loop, Code &Open, Code &Close);

/// When the gangs may share the iterations. Empty if they always may.
std::string sharingCondition(const LoopPlan &Loop);

/// What goes between the header of the innermost loop and its body.
std::string iterationMarker(const Scope &S, const LoopPlan &Loop);

/// Follows the declaration of a private copy of \p Size bytes at \p First.
void watchPrivate(Scope &S, const Private &Data, const std::string &First,
                  const std::string &Size, Code &Open);

/// Has gang loops compared with one another, and spares the OpenMP loops that
/// are proved independent. Comes after the loops are rewritten.
void watchRegion(Scope &S);

} // namespace offloadcc

#endif
