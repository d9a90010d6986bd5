// Two names for one array in one directive. LLVM's runtime stops at a section
// that extends another, and copies back only as the first of equal ones asks.
// So the translation maps their union first, if they overlap at run time.
#ifndef OFFLOADCC_MIGRATE_OVERLAPS_H
#define OFFLOADCC_MIGRATE_OVERLAPS_H

#include "Rewrite.h"

namespace offloadcc::migrate {

/// \p Data are the maps of \p D. \p Test is its condition and \p Device the
/// number of its device; either may be empty.
/// Returns whether any may overlap.
bool mapOverlaps(Rewrite &Out, const Construct &D, const Maps &Data,
                 const std::string &Test, const std::string &Device,
                 Replacement &New);

} // namespace offloadcc::migrate

#endif
