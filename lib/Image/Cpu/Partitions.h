// Splits a program's device code into modules that can be optimised apart: on
// several threads, and again only when they change.
#ifndef OFFLOADCC_IMAGE_CPU_PARTITIONS_H
#define OFFLOADCC_IMAGE_CPU_PARTITIONS_H

#include <string>
#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace offloadcc::image {

/// Returns bitcode, and consumes \p Pruned. Each partition but the first has
/// some kernels of one file, and its own copy of the routines that they call.
/// The first has the exported variables and functions, and all code that deals
/// in pointers to functions. The split does not depend on the machine.
std::vector<std::string> splitIntoPartitions(llvm::Module &Pruned);

} // namespace offloadcc::image

#endif
