// What a lambda needs, if it holds a region or lies in one.
#ifndef OFFLOADCC_MIGRATE_LAMBDAS_H
#define OFFLOADCC_MIGRATE_LAMBDAS_H

#include "Rewrite.h"

namespace offloadcc::migrate {

/// Whether \p Function is a generic lambda, or a lambda inside one.
bool isInGenericLambda(const clang::FunctionDecl *Function);

/// Clang crashes on a `target` region in such a lambda, and compiles one in a
/// local class there. Call before anything else is declared for \p Region.
void leaveGenericLambda(Rewrite &Out, const Construct &Region);

/// A lambda does not capture a static variable, and so would miss its mapping.
/// Has those in \p Region capture each by reference, and declines the others.
void captureStaticLocals(Rewrite &Out, const Construct &Region);

/// Declines the generic lambdas in \p Region that Clang may refuse.
void checkGenericLambdas(Rewrite &Out, const Construct &Region);

} // namespace offloadcc::migrate

#endif
