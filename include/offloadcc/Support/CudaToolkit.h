#ifndef OFFLOADCC_SUPPORT_CUDATOOLKIT_H
#define OFFLOADCC_SUPPORT_CUDATOOLKIT_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace offloadcc {

/// Where NVIDIA's toolkit may be, best first. \p Given is `--cuda-path`, or
/// empty.
std::vector<std::string> cudaToolkitFolders(llvm::StringRef Given);

} // namespace offloadcc

#endif
