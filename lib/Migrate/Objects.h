// What a region needs for the structs and classes that it uses.
//
// Our runtime finds the device's address for each member pointer at each
// launch. OpenMP sets one only when it maps the object or the pointer's target,
// and lets no mapping of a member grow into one of its object.
#ifndef OFFLOADCC_MIGRATE_OBJECTS_H
#define OFFLOADCC_MIGRATE_OBJECTS_H

#include "Rewrite.h"
#include "offloadcc/Plan/Kernel.h"

namespace offloadcc::migrate {

/// Learns the facts about what the file's clauses leave mapped.
void learnMappings(Unit &U);

/// Whether the host runs on while what \p Item lists is mapped.
bool outlastsRegion(const Program &P, const Listing &Item);

/// The class of which \p Root is an object or points at one, or null.
const clang::RecordDecl *classOf(const clang::Expr *Root);

/// The list item for that object: `s`, `p[0:1]` or `this[:1]`.
std::string objectItem(const Rewrite &Out, const clang::Expr *Root);

/// Whether \p Item is a member that lies within its object, as `s.n` and
/// `s.cells[0:n]` of an array do, and `s.p[0:n]` of a pointer does not.
bool isInsideObject(const Listing &Item);

/// Whether \p K may write the object of \p Root itself.
bool writesObject(const Program &P, const Kernel &K, const clang::Expr *Root);

/// Where clauses list members that lie inside an object, and \p K uses others
/// too, has \p Data map the whole object instead. The variables of the objects
/// that stay mapped in part are added to \p Partial, with null for `this`.
void widenMembers(Rewrite &Out, const Kernel &K, Maps &Data,
                  std::vector<const clang::VarDecl *> &Partial);

/// Adds to \p Data what attaches the member pointers that \p K follows, and the
/// objects that hold them.
void attachMembers(Rewrite &Out, const Kernel &K, Maps &Data);

/// Adds to \p Before what attaches again those of them that may be stale or
/// unattached; see MovedPointers.h. \p Test is the region's condition.
void attachMovedMembers(Rewrite &Out, const Kernel &K, const std::string &Test,
                        Lines &Before);

/// Declines if \p Pointer is a member whose target may be mapped already,
/// with nothing that attached it.
void checkAttached(Rewrite &Out, const clang::Expr *Pointer);

} // namespace offloadcc::migrate

#endif
