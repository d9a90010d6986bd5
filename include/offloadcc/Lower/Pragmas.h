#ifndef OFFLOADCC_LOWER_PRAGMAS_H
#define OFFLOADCC_LOWER_PRAGMAS_H

#include "offloadcc/Frontend/Reader.h"
#include "offloadcc/Source/Edits.h"

namespace offloadcc {

/// The edits that need no plan: each pragma becomes a comment, and each mark
/// goes.
Edits removeDirectives(const Program &P, const Reading &Read);

/// False, with an error, if \p Changes touch a file given with `-include`,
/// which a compiler reads as it stands.
bool canApply(const Program &P, const Edits &Changes);

} // namespace offloadcc

#endif
