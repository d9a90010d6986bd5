// Valid OpenMP that Clang 22 or its runtime gets wrong, and the forms that they
// get right. test/migrate/clang-faults.cpp has a case of each.
#ifndef OFFLOADCC_MIGRATE_CLANGFAULTS_H
#define OFFLOADCC_MIGRATE_CLANGFAULTS_H

#include "Rewrite.h"
#include "offloadcc/Plan/Kernel.h"

namespace offloadcc::migrate {

/// Clang tries to map the `f(p)` of `f(p)->x` in a `target` region, and gives
/// an error. It looks inside a further directive only if that uses `this`.
bool needsInnerDirective(const Program &P, const clang::Stmt *Code);

/// Clang cannot link a combined `target` that reduces a section of a global.
bool needsInnerDirective(const Reduction &Sum);

/// The first such member in \p Code, whatever directives it is under, or null.
const clang::MemberExpr *findUnmappableMember(const Program &P,
                                              const clang::Stmt *Code);

/// Maps \p Data while the statement of \p D runs. \p Common has the `if` and
/// `device` clauses.
///
/// That is `target data`, unless a length has a branch in it, on which Clang
/// crashes, or names what a lambda captured, which Clang reads from the wrong
/// place. Nor may an exception leave it. Then it is `target enter data` and
/// `target exit data`.
void mapWhile(Rewrite &Out, const Construct &D, const Maps &Data,
              const Pragma &Common, Replacement &New);

/// Clang refuses a class template that is first used under a directive, inside
/// a `declare target` block. A list after the function does as well.
bool needsListing(const Program &P, const clang::FunctionDecl *Function);

/// The runtime knows no address for a `declare target` variable that other
/// files cannot see. One that is ever copied must be `link`, and mapped.
bool needsLink(const Unit &U, const clang::VarDecl *Global);

/// Clang refuses a `target update` of such a variable. Turns each in \p All
/// into a mapping that always copies.
Lines withoutStaticUpdates(const Unit &U, const Lines &All);

/// The runtime hangs or fails if the teams of a deferred region have a
/// reduction, if several threads defer work at once, or after a `fork`.
bool canDefer(const Unit &U, const Lines &All);
/// Call after learnOffloadingFunctions().
void learnOfThreads(Unit &U);

/// Clang has the host count the iterations of a `target teams` loop too. That
/// may crash if a bound is read through a device pointer, or a step from
/// memory.
bool isCountedFromDevice(const Program &P, const Kernel &K,
                         const LoopPlan &Loop);

/// Clang runs no iteration of some collapsed nests; see CountedLoop.h.
bool isMiscounted(const Program &P, const clang::OMPExecutableDirective &D);

/// Takes `collapse` from each such nest of the user's.
void uncollapseMiscountedNests(Unit &U);

/// OpenMP promises no alignment of mapped data, and LLVM's runtime keeps this
/// many bytes.
constexpr int64_t KeptAlignment = 16;

/// Whether \p Type, a pointer or an array, has elements that need more.
bool hasWideElements(const Program &P, clang::QualType Type);

/// Clang lets the lanes of a `simd` loop share an array that should be each
/// iteration's own, unless the loop has a `safelen`.
bool needsSafeLength(const Program &P, const clang::OMPExecutableDirective &D);

/// Gives one to each such loop of the user's.
void addSafeLengths(Unit &U);

/// Declines a region with a loop that LLVM's vectoriser gets wrong; see
/// Image/Cpu/NarrowCounters.h.
void checkNarrowCounters(Rewrite &Out, const Construct &Region);

/// Clang folds a reference to a global into that global's name, which the
/// device does not have. Gives \p Region references that are no constants.
void hideConstantReferences(Rewrite &Out, const Construct &Region);

/// Clang keeps `restrict` on a pointer that a region captures, though another
/// that it captures may be based on that pointer. Declines such a region.
void checkRestrictedPointers(Rewrite &Out, const Construct &Region);

} // namespace offloadcc::migrate

#endif
