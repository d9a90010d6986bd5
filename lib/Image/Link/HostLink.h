// Makes the device's code use the definitions that the host's link chooses.
#ifndef OFFLOADCC_IMAGE_LINK_HOSTLINK_H
#define OFFLOADCC_IMAGE_LINK_HOSTLINK_H

#include "Reachability.h"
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

/// The definitions of \p M that another module may override at load time.
std::vector<std::string> findPreemptible(llvm::Module &M);

/// A variable of \p OnDevice whose host copy the host's function \p Name may
/// use, or null. Any function of an object may use all that the object names.
const llvm::GlobalVariable *findSplitGlobal(llvm::StringRef Name,
                                            const llvm::Module &Merged,
                                            const Reachability &OnDevice,
                                            const HostSymbols &Host);

} // namespace offloadcc::image

#endif
