// What a link needs to know of its inputs and its output. Each function takes a
// file's bytes.
#ifndef OFFLOADCC_IMAGE_ELFFILE_H
#define OFFLOADCC_IMAGE_ELFFILE_H

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace offloadcc {

/// The contents of UnitSection; empty if there is none, or \p File is not ELF.
llvm::StringRef unitSection(llvm::StringRef File);

/// Whether \p File is ELF and loads a library whose name starts with \p Prefix.
bool needsLibrary(llvm::StringRef File, llvm::StringRef Prefix);

/// The symbols that \p File takes from shared libraries.
llvm::Expected<llvm::StringSet<>> dynamicImports(llvm::StringRef File);

/// The symbols that \p File cannot do without and has not tied to a version of
/// a library. The system's libraries all version theirs.
llvm::Expected<llvm::StringSet<>> unversionedImports(llvm::StringRef File);

/// Of a symbol's definitions, the linker takes the strongest.
enum class Strength { Undefined, Weak, Zeroed, Initialised };

/// The symbols that \p File shares with others; none if it is not ELF.
llvm::StringMap<Strength> globalSymbols(llvm::StringRef File);

/// The symbols that the object \p File refers to other than by a call.
llvm::StringSet<> addressTakenSymbols(llvm::StringRef File);

/// Writes \p File without its UnitSection.
llvm::Error stripUnitSection(llvm::StringRef File, llvm::raw_ostream &Out);

} // namespace offloadcc

#endif
