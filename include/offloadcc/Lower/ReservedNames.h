// Generated names start with `offloadcc_`, so the user's must not.
#ifndef OFFLOADCC_LOWER_RESERVEDNAMES_H
#define OFFLOADCC_LOWER_RESERVEDNAMES_H

#include "offloadcc/Directive/Program.h"
#include "offloadcc/Source/Edits.h"

namespace offloadcc {

/// Renames what the user declares with that prefix. A definition that other
/// files can see keeps its name, and is an error.
Edits renameReservedNames(const Program &P);

} // namespace offloadcc

#endif
