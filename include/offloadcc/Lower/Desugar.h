// Rewrites C++ that has a plainer form, so that the analyses need know only
// that.
#ifndef OFFLOADCC_LOWER_DESUGAR_H
#define OFFLOADCC_LOWER_DESUGAR_H

#include "offloadcc/Directive/Program.h"
#include "offloadcc/Source/Edits.h"

namespace offloadcc {

/// Gives an index to each range-based `for` under `loop` whose range can be
/// subscripted, and a reference to each structured binding that a region uses
/// from outside it. The result is to be parsed again.
Edits desugar(const Program &P);

} // namespace offloadcc

#endif
