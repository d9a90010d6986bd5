// The device code that one object file carries. docs/object-format.md describes
// how it is stored.
#ifndef OFFLOADCC_IMAGE_UNIT_H
#define OFFLOADCC_IMAGE_UNIT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace offloadcc {

inline constexpr llvm::StringLiteral UnitSection = ".offloadcc.code";

struct KernelSymbol {
  /// The linkage name of a function of the type offloadcc_kernel.
  std::string Name;
  /// Its region's `file:line`, for the link's messages.
  std::string Place;
};

struct UnitOptions {
  /// One that a module lacks is passed over.
  std::vector<KernelSymbol> Kernels = {};
  /// Linkage names of what directives name.
  std::vector<std::string> Globals, Functions;
  /// Those with `target(mic)`.
  std::vector<std::string> Marked;
  /// The level at which the unit's device code is optimised, 0 to 3.
  unsigned OptLevel = 0;
  /// The front end ran at -O0 only because the user gave no level.
  bool OverridesOptNone = false;
  /// False if the link is known to build no image for the CPU device.
  bool MayHaveCpuImage = true;
  /// The device's module comes from a parse of its own.
  bool HasDeviceParse = false;
  /// The host's module has other code for all that only the device's has, so a
  /// GPU may run the host's where the device's needs an x86 processor.
  bool HasPortableBranches = false;
};

/// Defines the functions of offloadcc/kernel.h that \p M declares, for a front
/// end that cannot include that header. \p Path is lib/offloadcc/primitives.bc.
llvm::Error linkPrimitives(llvm::Module &M, llvm::StringRef Path);

/// Gives \p Host its entries, and a section with the bitcode of \p Device. Both
/// are as the front end made them. \p Device is consumed.
void embedUnit(llvm::Module &Host, llvm::Module &Device,
               const UnitOptions &Opts);

/// Wraps \p Bitcode in the header that lets a linker concatenate units.
std::string makeUnitRecord(llvm::StringRef Bitcode);

/// The bitcode of each distinct unit in the contents of a UnitSection.
llvm::Expected<std::vector<llvm::StringRef>>
splitUnitRecords(llvm::StringRef Section);

} // namespace offloadcc

#endif
