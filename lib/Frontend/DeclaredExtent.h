#ifndef OFFLOADCC_FRONTEND_DECLAREDEXTENT_H
#define OFFLOADCC_FRONTEND_DECLAREDEXTENT_H

#include "offloadcc/Directive/Program.h"

namespace offloadcc {

/// A parameter declared as `a[n][m]` is a pointer, but `copy(a)` plainly means
/// `copy(a[0:n])`. Writes that length into the clauses of \p D that allocate.
void addDeclaredExtents(const Program &P, Construct &D);

} // namespace offloadcc

#endif
