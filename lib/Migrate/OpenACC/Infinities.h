// OpenMP's `min` and `max` start from a finite number, so a result that may be
// infinite needs a reduction that the file declares.
#ifndef OFFLOADCC_MIGRATE_OPENACC_INFINITIES_H
#define OFFLOADCC_MIGRATE_OPENACC_INFINITIES_H

#include "Rewrite.h"
#include "offloadcc/Plan/Kernel.h"

namespace offloadcc::migrate {

/// The identifier for the `reduction` clause of \p Data.
std::string reductionOperator(Rewrite &Out, const Kernel &K,
                              const Reduction &Data);

} // namespace offloadcc::migrate

#endif
