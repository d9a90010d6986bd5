// Code written for nvc gives sections to objects, and rows to flat arrays.
#ifndef OFFLOADCC_FRONTEND_SURPLUSDIMENSIONS_H
#define OFFLOADCC_FRONTEND_SURPLUSDIMENSIONS_H

#include "offloadcc/Directive/Program.h"

namespace offloadcc {

/// Reads `grid[:1]` as the object `grid`, and `flat[:m][:n]` as `flat[:m * n]`,
/// in the clauses of \p D, and warns. Other sections with more dimensions than
/// their type stay as they are, to be refused.
void foldSurplusDimensions(Program &P, Construct &D);

} // namespace offloadcc

#endif
