// A section that depends on stored data, as in `if (mask[i]) a[i] = 0`, has no
// bounds that a clause could state. An inspector finds them before the region
// runs: a copy of its loops and tests that only notes the subscripts. It runs
// on the device, which may have its own copy of what the tests read.
#ifndef OFFLOADCC_MIGRATE_OPENACC_INSPECTOR_H
#define OFFLOADCC_MIGRATE_OPENACC_INSPECTOR_H

#include "Sections.h"
#include "offloadcc/Plan/Plan.h"

namespace offloadcc::migrate {

/// Adds to \p Before an inspector for \p Pointer, and returns the section that
/// it finds. \p Data are the region's other maps. Nothing, with no change,
/// unless the region is proved to leave alone all that the inspector would
/// read.
std::optional<Section> inspect(Rewrite &Out, const ConstructPlan &Plan,
                               const clang::Expr *Pointer, const Maps &Data,
                               Lines &Before);

} // namespace offloadcc::migrate

#endif
