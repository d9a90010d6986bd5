// What a program has of the two dialects and of icc, beyond its directives.
#ifndef OFFLOADCC_MIGRATE_DIALECT_DIALECT_H
#define OFFLOADCC_MIGRATE_DIALECT_DIALECT_H

#include "Rewrite.h"

namespace offloadcc::migrate {

/// Calls of `acc_*`, of `_Offload_*` and of icc's built-in functions. Then
/// declines each other use of a name from our headers.
void translateRoutines(Unit &U);

/// The statement that does what `acc_set_default_async` does.
std::string setDefaultQueue(Rewrite &Out, const clang::Expr *Queue);

/// Includes, attributes, keywords, and the macros that announce a dialect.
void translateSpellings(Unit &U);

/// Lists the directives that no construct was made of, and the configurations
/// that would reach those in skipped branches.
void findUnreached(Unit &U);

/// Declines each test of `__MIC__` that prepareVariants() has left.
void declineDeviceTests(Unit &U);

/// The name between the quotes or angles, or nothing if \p Line is no include.
llvm::StringRef includedName(const RawFile &File, const RawDirective &Line);

/// The header that takes the place of \p Ours: empty if none is needed, and
/// nothing if \p Ours is no header of ours.
std::optional<llvm::StringRef> standardHeaderFor(llvm::StringRef Ours);

/// Whether \p Macro says that directives are on, as `_OPENMP` now will.
bool becomesOpenMPMacro(const Unit &U, llvm::StringRef Macro);

} // namespace offloadcc::migrate

#endif
