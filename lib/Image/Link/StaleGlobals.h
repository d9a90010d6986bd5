#ifndef OFFLOADCC_IMAGE_LINK_STALEGLOBALS_H
#define OFFLOADCC_IMAGE_LINK_STALEGLOBALS_H

#include "StartUp.h"

namespace offloadcc::image {

/// Looks through \p Merged, which still has the host's code, for globals that
/// no directive names, the device only reads, and the host alone sets.
std::vector<StaleGlobal> findStaleGlobals(llvm::Module &Merged,
                                          const Reachability &OnDevice,
                                          const StartUp &Start,
                                          const HostSymbols &Host);

} // namespace offloadcc::image

#endif
