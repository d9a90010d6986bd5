// Marks, routines and declared globals become `declare target`.
//
// Our link gives the device whatever its code reaches. An OpenMP compiler finds
// only the functions of one file by itself, and no global that they use.
#ifndef OFFLOADCC_MIGRATE_SYMBOLS_H
#define OFFLOADCC_MIGRATE_SYMBOLS_H

#include "Unit.h"

namespace offloadcc::migrate {

/// Learns what the device needs, and translates `routine`, `offload_attribute`
/// and the directives at file scope. Call before any region is translated.
void translateSymbols(Unit &U);

/// The user's `#include` after which `declare target` can list \p Constant, a
/// library's. False if there is none, or no directive can name the constant.
Span includeThatDeclares(const Unit &U, const clang::VarDecl &Constant);

} // namespace offloadcc::migrate

#endif
