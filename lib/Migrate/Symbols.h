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

} // namespace offloadcc::migrate

#endif
