// nvc inlines the functions that it can see, and the numbers that they read are
// then the region's own, which need no 'declare'.
#ifndef OFFLOADCC_PLAN_INLINEDGLOBALS_H
#define OFFLOADCC_PLAN_INLINEDGLOBALS_H

#include "offloadcc/Analysis/Syntax/Statements.h"

namespace offloadcc {

/// The global numbers that the callees of \p Region only read, and that it
/// copies in for them. Empty except under nvc's names.
VariableSet inlinedGlobals(const Program &P, const Construct &Region);

} // namespace offloadcc

#endif
