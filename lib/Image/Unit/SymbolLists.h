// The names through which a compile and a later link talk to each other.
#ifndef OFFLOADCC_IMAGE_UNIT_SYMBOLLISTS_H
#define OFFLOADCC_IMAGE_UNIT_SYMBOLLISTS_H

#include "offloadcc/Image/Unit.h"
#include "llvm/ADT/StringRef.h"
#include <vector>

namespace llvm {
class GlobalValue;
class Module;
} // namespace llvm

namespace offloadcc::image {

inline constexpr llvm::StringLiteral EntrySection = "offloadcc_entries";

/// Every unit's object refers to this and only our link defines it, so another
/// linker's complaint names the cure.
inline constexpr llvm::StringLiteral LinkMarker =
    "link_offloaded_code_with_offloadcc_not_cc";

inline constexpr llvm::StringLiteral OptLevelFlag = "offloadcc.opt-level";

/// A function attribute of a kernel: its `file:line`.
inline constexpr llvm::StringLiteral PlaceAttribute = "offloadcc-place";
/// A function attribute of one of kernel.h's primitives: its name.
inline constexpr llvm::StringLiteral PrimitiveAttribute = "offloadcc-primitive";
/// A function attribute: the parse that made it, "host" or "device". The units
/// of release 0.1.0 lack it.
inline constexpr llvm::StringLiteral ParseAttribute = "offloadcc-parse";

/// Named metadata that lists symbols. Merging modules concatenates the lists.
inline constexpr llvm::StringLiteral KernelList = "offloadcc.kernels";
/// What has an entry, or may have one in another unit.
inline constexpr llvm::StringLiteral SharedList = "offloadcc.shared";

/// Named metadata of a unit from a device's parse: the bitcode of the unit that
/// the host's parse would have made. See UnitOptions::HasPortableBranches.
inline constexpr llvm::StringLiteral PortableUnit = "offloadcc.portable";

/// Metadata on a definition that carries a target(mic) mark.
inline constexpr llvm::StringLiteral MarkKind = "offloadcc.mark";

/// The symbols in the list \p List that \p M still has, each once.
std::vector<llvm::GlobalValue *> listedSymbols(llvm::Module &M,
                                               llvm::StringRef List);

void addToList(llvm::StringRef List, llvm::GlobalValue &Symbol);

/// Gives each of \p Kernels that \p M has its PlaceAttribute.
void setPlaces(llvm::Module &M, llvm::ArrayRef<KernelSymbol> Kernels);

/// \p Symbol's name in entries. \p Suffix is its unit's.
std::string exportedName(const llvm::GlobalValue &Symbol,
                         llvm::StringRef Suffix);

/// What the user calls \p Symbol.
std::string sourceName(const llvm::GlobalValue &Symbol);

/// \p Symbol in quotes, or words for it if it is a kernel.
std::string describeCode(const llvm::GlobalValue &Symbol);

} // namespace offloadcc::image

#endif
