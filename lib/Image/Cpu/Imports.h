#ifndef OFFLOADCC_IMAGE_CPU_IMPORTS_H
#define OFFLOADCC_IMAGE_CPU_IMPORTS_H

namespace llvm {
class Module;
} // namespace llvm

namespace offloadcc::image {

/// Marked symbols that another module defines are reached through a table, in
/// which the runtime puts the addresses of that module's device copies.
void routeImportsThroughTable(llvm::Module &M);

} // namespace offloadcc::image

#endif
