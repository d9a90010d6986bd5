// Where a pointer's value comes from, as far as one file shows it.
#ifndef OFFLOADCC_MIGRATE_ORIGINS_H
#define OFFLOADCC_MIGRATE_ORIGINS_H

#include "Rewrite.h"
#include "offloadcc/Directive/Listings.h"

namespace offloadcc::migrate {

/// The `a` of `a + i`, of `&a[i]` and, for a reference, of `a[i]`.
const clang::Expr *arrayOf(const clang::Expr *Pointer);

/// Visits what \p S assigns, or each member that it initialises in braces. The
/// declaration is null for a target that has none.
void forEachAssignment(
    const clang::Stmt *S,
    llvm::function_ref<void(const clang::ValueDecl *, const clang::Expr *)>
        Visit);

/// Those that the value of \p Pointer may have come from, through the file's
/// calls and initialisers, and its own.
const std::vector<const clang::ValueDecl *> &
sourcesOf(const Unit &U, const clang::ValueDecl *Pointer);

/// Whether \p Pointer certainly comes, through the calls that the file shows,
/// from data that a clause leaves mapped.
bool isMappedByCaller(const Unit &U, const clang::Expr *Pointer);

/// The items of the file's `enter data` directives that may be sections behind
/// \p Pointer.
std::vector<Listing> sectionsEntered(const Unit &U, const clang::Expr *Pointer);

/// Whether one of those may start past the first element, as in a loop that
/// maps an array piece by piece.
bool mayBeMappedInPieces(const Unit &U, const clang::Expr *Pointer);

/// The array with whose address the local \p Pointer starts, if nothing changes
/// the pointer. Otherwise, and for null, null.
const clang::VarDecl *onlyArrayOf(const Program &P,
                                  const clang::VarDecl *Pointer);

/// Whether the file shows \p Pointer being given the address of a constant.
bool mayLeadToConstant(const Unit &U, const clang::Expr *Pointer);

/// Learns which functions are given one array under two parameters. Call after
/// learnOffloadingFunctions().
void learnOverlaps(Unit &U);

/// Whether the program shows a way for two pointers, references or variables
/// of one function to lead into the same object.
bool mayOverlap(const Unit &U, const clang::Expr *First,
                const clang::Expr *Second);

} // namespace offloadcc::migrate

#endif
