// A function's static is initialised by each side that gets there, so twice if
// the host calls the function too.
#ifndef OFFLOADCC_IMAGE_LINK_LOCALSTATICS_H
#define OFFLOADCC_IMAGE_LINK_LOCALSTATICS_H

#include "Reachability.h"
#include "offloadcc/Image/Images.h"

namespace offloadcc::image {

/// For the statics that both \p OnDevice and \p OnHost reach: adds those whose
/// initialisers must not repeat to \p Found, and drops such destructors.
void findRepeatedStatics(llvm::Module &Merged, const Reachability &OnDevice,
                         const Reachability &OnHost,
                         std::vector<RepeatedInitialiser> &Found);

} // namespace offloadcc::image

#endif
