// The index of a loop that has a directive is private, even if the loop runs
// in order.
#ifndef OFFLOADCC_ANALYSIS_SYNTAX_PRIVATEINDEX_H
#define OFFLOADCC_ANALYSIS_SYNTAX_PRIVATEINDEX_H

#include "offloadcc/Analysis/Syntax/CountedLoop.h"

namespace offloadcc {

/// Whether \p Loop, which has a directive and lies in \p Region, can have an
/// index of its own in place of the outer variable that it names. False if the
/// region reads that variable after the loop, as a search does.
bool takesOwnIndex(const Program &P, const CountedLoop &Loop,
                   const Construct &Region);

} // namespace offloadcc

#endif
