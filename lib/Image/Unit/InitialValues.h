// Lets a device's global start from the value that the host's initialiser gave
// it. Only the link knows which globals need that, so each object offers its
// values to entries that are weak references, and the link defines some.
#ifndef OFFLOADCC_IMAGE_UNIT_INITIALVALUES_H
#define OFFLOADCC_IMAGE_UNIT_INITIALVALUES_H

#include "Constructors.h"
#include "InitialiserEffects.h"

namespace offloadcc::image {

/// An entry of the kind OFFLOADCC_ENTRY_INITIAL_VALUE.
struct InitialValue {
  /// The global's exported name.
  std::string Name;
  uint64_t Size;
  /// The host's symbol has that name too, and serves until a value is recorded.
  bool IsHostSymbol;
  /// The host's start-up code records the final value.
  bool IsRecorded;

  /// What the host's code calls the entry, and the image its side of it.
  std::string entrySymbol() const { return "offloadcc.initial." + Name; }
  std::string imageSymbol() const { return Name + ".initial"; }
};

/// Whether \p Global's bytes mean the same on every device.
bool holdsOnlyNumbers(const llvm::GlobalVariable &Global);

/// The footprint of \p Initialiser, with its subject among what it stores to.
InitialiserEffects initialiserEffectsOf(const Constructor &Initialiser);

/// Whether an initialiser with \p Effects depends on nothing and changes
/// nothing but
/// \p Subject.
bool isSelfContained(const InitialiserEffects &Effects,
                     const llvm::GlobalValue &Subject);

/// Has the constructors of \p Host record what they set, and notes that on
/// those of \p Device. \p Suffix is the unit's.
void offerInitialValues(llvm::Module &Host, llvm::Module &Device,
                        llvm::StringRef Suffix);

/// The name under which the host's copy of \p Code records \p Global; empty if
/// it does not.
llvm::StringRef recordedName(const llvm::Function &Code,
                             const llvm::GlobalVariable &Global);

/// Adds the offloadcc_initial_value through which the runtime finds \p Global.
llvm::GlobalVariable &exportInitialValue(llvm::GlobalVariable &Global,
                                         const InitialValue &Entry,
                                         bool IsNeededFirst);

} // namespace offloadcc::image

#endif
