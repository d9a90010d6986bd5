#ifndef OFFLOADCC_IMAGE_LINK_PRUNE_H
#define OFFLOADCC_IMAGE_LINK_PRUNE_H

#include "Unit/InitialValues.h"
#include "offloadcc/Image/Images.h"

namespace offloadcc::image {

/// Cuts the merged units down to the device's program: the kernels, what they
/// reach, and what initialises that. Afterwards a definition is external only
/// if the runtime looks it up. Fills in what \p Result says of symbols.
std::vector<InitialValue> prune(llvm::Module &Merged, const ImageOptions &Opts,
                                Images &Result);

} // namespace offloadcc::image

#endif
