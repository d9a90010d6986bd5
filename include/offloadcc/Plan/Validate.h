// The checks that every compile makes.
#ifndef OFFLOADCC_PLAN_VALIDATE_H
#define OFFLOADCC_PLAN_VALIDATE_H

#include "offloadcc/Directive/Program.h"

namespace offloadcc {

/// Where directives stand, what follows them, and the types of their operands.
/// No plan can be made for a program that fails this.
void validate(const Program &P);

/// Clauses that cannot move what the user means them to.
void checkData(const Program &P);

/// Whether copying the elements of \p Array, which have type \p Element, would
/// give the device pointers that no clause attaches.
bool copiesHostPointers(const Program &P, const Construct &Where,
                        const clang::Expr *Array, clang::QualType Element);

/// Reports it if so.
void checkPointerArray(const Program &P, const Construct &Where,
                       const clang::Expr *Array, clang::QualType Element);

/// Reports the globals that OpenACC routines use and that no directive gives to
/// the device.
void checkRoutineGlobals(const Program &P);

} // namespace offloadcc

#endif
