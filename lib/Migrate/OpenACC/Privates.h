// Private data. No clause of OpenMP's makes a section behind a pointer private,
// so the code gets a copy, and a pointer of the same name that leads to it.
#ifndef OFFLOADCC_MIGRATE_OPENACC_PRIVATES_H
#define OFFLOADCC_MIGRATE_OPENACC_PRIVATES_H

#include "Rewrite.h"
#include "offloadcc/Plan/Kernel.h"

namespace offloadcc::migrate {

bool isMemberOfThis(const clang::Expr *Data);

/// Whether \p Data is as `p[0:n]` for a pointer variable `p`.
bool isPrivateSection(const Private &Data);

/// The list item for \p Data. Declines if OpenMP cannot make it private.
std::string privateItem(Rewrite &Out, const Private &Data);

/// Whether \p Data is a `firstprivate` section that \p K never writes, so that
/// one mapped copy serves every thread.
bool isSharedCopy(const Kernel &K, const Private &Data);

/// The statements that start and end a block with a copy of the section
/// \p Data, which a clause of \p Owner lists.
void addCopy(Rewrite &Out, const Construct &Owner, const Private &Data,
             Replacement &Block);

/// Puts \p Block around the body of \p Loop.
void surroundBody(Rewrite &Out, const CountedLoop &Loop, Replacement Block);

} // namespace offloadcc::migrate

#endif
