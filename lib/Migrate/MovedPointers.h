// Member pointers and global ones that the host changes, as by swapping two
// grids, while the device has a copy of the pointer itself.
//
// Each clause of either dialect points that copy at the host's present target.
// OpenMP does so only when it first maps the pointer or the target. LLVM's
// runtime also puts the pointers of that moment back: the host's at each `from`
// of any part of their object, even one that copies nothing, and the device's
// at each `update to`.
#ifndef OFFLOADCC_MIGRATE_MOVEDPOINTERS_H
#define OFFLOADCC_MIGRATE_MOVEDPOINTERS_H

#include "Sections.h"
#include "offloadcc/Plan/Kernel.h"

namespace offloadcc::migrate {

/// Call after learnMappings() and learnOffloadingFunctions().
void learnMovedPointers(Unit &U);

/// Whether \p Kind is true of the class of \p Member, or of the outermost
/// object \p Root, which may be null.
bool knowsOfClass(const Unit &U, Fact Kind, const clang::FieldDecl &Member,
                  const clang::Expr *Root);

/// Whether the device's copy of \p Pointer may lead to an earlier target. For a
/// member, \p Root is its outermost object, or null.
bool mayBeStale(const Unit &U, const clang::ValueDecl *Pointer,
                const clang::Expr *Root);

/// Adds to \p Into a call that attaches \p Pointer again, if it may be stale.
/// \p Data is a section of it. \p Test and \p Device are as for callHelper().
/// Returns whether it did.
bool attachIfStale(Rewrite &Out, const clang::Expr *Pointer,
                   const Section &Data, const std::string &Test,
                   const std::string &Device, Lines &Into);

/// The same for \p Item, whose section is \p Data. It also attaches a member
/// whose object and target may both be there already.
bool attachListed(Rewrite &Out, const Listing &Item, const Section &Data,
                  const std::string &Test, const std::string &Device,
                  Lines &Into);

/// Sees to it that \p Data, the maps of \p K, has no `from`
/// for an object whose pointers move, and leaves none to OpenMP's default.
void keepHostPointers(Rewrite &Out, const Kernel &K, Maps &Data);

} // namespace offloadcc::migrate

#endif
