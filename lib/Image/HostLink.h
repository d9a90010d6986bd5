// Makes the device's code use the definitions that the host's link chooses.
#ifndef OFFLOADCC_IMAGE_HOSTLINK_H
#define OFFLOADCC_IMAGE_HOSTLINK_H

#include "offloadcc/Image/Images.h"

namespace llvm {
class GlobalValue;
class GlobalVariable;
class Module;
} // namespace llvm

namespace offloadcc::image {

/// Redirects the units' references as the linker's `--wrap` does, for those of
/// \p Wrapped that some unit defines.
void applyWraps(llvm::ArrayRef<std::unique_ptr<llvm::Module>> Units,
                llvm::ArrayRef<std::string> Wrapped);

/// Nothing unless a stronger definition may take the place of \p Symbol.
std::optional<Strength> replaceableStrength(const llvm::GlobalValue &Symbol);

/// Makes an import of each symbol that an object with no unit overrides. A
/// variable that holds only numbers stays and is returned, since the device can
/// start from the host's value.
std::vector<llvm::GlobalVariable *> dropOverridden(llvm::Module &Merged,
                                                   const HostSymbols &Host);

} // namespace offloadcc::image

#endif
