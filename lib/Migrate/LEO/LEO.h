// The translations of `offload`, `offload_transfer` and `offload_wait`.
#ifndef OFFLOADCC_MIGRATE_LEO_LEO_H
#define OFFLOADCC_MIGRATE_LEO_LEO_H

#include "Rewrite.h"
#include "offloadcc/Plan/Plan.h"

namespace offloadcc::migrate {

void translateOffload(Rewrite &Out, const ConstructPlan &Plan, Style How);

/// `_Offload_status`, and the names that go with it.
void translateStatusNames(Unit &U);

/// Call after translateSymbols().
void learnOfAlignment(Unit &U);

/// Whether the device's copy of the local \p Variable must last from one
/// directive of \p Function to another, as LEO's always does.
bool isKept(const Program &P, const clang::VarDecl *Variable,
            const clang::FunctionDecl *Function);

/// If \p D is the first directive to use the kept \p Variable, maps it from
/// before there until after the last. \p Device is its number, or empty.
void keepLocal(Rewrite &Out, const Construct &D, const clang::VarDecl *Variable,
               const std::string &Device);

/// Declines \p D if it relies on the device's value of the pointer \p Variable,
/// and the host's may lead elsewhere. OpenMP has only the host's.
void checkKeptPointer(Rewrite &Out, const Construct &D,
                      const clang::VarDecl *Variable);

/// Makes \p Target, a `target` directive, one with the `parallel` directive
/// that is the whole of \p Region, if their clauses allow it. \p Data are its
/// maps, which are added to it. Returns whether it did.
bool combineWithParallel(Rewrite &Out, const Construct &Region, Maps &Data,
                         Pragma &Target);

} // namespace offloadcc::migrate

#endif
