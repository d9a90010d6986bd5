// Both dialects map nothing for a null pointer or for no elements, and count
// that as present. OpenMP copies from a null pointer, and its `present` fails
// for either.
#ifndef OFFLOADCC_MIGRATE_EMPTYSECTIONS_H
#define OFFLOADCC_MIGRATE_EMPTYSECTIONS_H

#include "Sections.h"

namespace offloadcc::migrate {

/// Learns which pointers and lengths the program expects to be null or 0.
void learnOfEmptySections(Unit &U);

/// Gives \p Data no elements when \p Pointer, its base, is null, if the program
/// expects that.
void guardAgainstNull(const Rewrite &Out, const clang::Expr *Pointer,
                      Section &Data);

/// Whether the program expects that \p Item may have no elements.
bool mayBeEmpty(const Unit &U, const Listing &Item);

} // namespace offloadcc::migrate

#endif
