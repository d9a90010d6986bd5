// Finds the copies that would put the host's addresses on the device.
#ifndef OFFLOADCC_PLAN_HOSTPOINTERS_H
#define OFFLOADCC_PLAN_HOSTPOINTERS_H

#include "offloadcc/Directive/Program.h"

namespace offloadcc {

/// A pointer member of \p Type, however deeply it is nested, or null.
const clang::FieldDecl *findPointerMember(const Program &P,
                                          clang::QualType Type);

/// Whether copying the elements of \p Array, which have type \p Element, would
/// give the device pointers that no clause attaches.
bool copiesHostPointers(const Program &P, const Construct &Where,
                        const clang::Expr *Array, clang::QualType Element);

} // namespace offloadcc

#endif
