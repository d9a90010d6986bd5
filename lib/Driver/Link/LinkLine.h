// Reads and extends the arguments that a compiler driver gives its linker.
#ifndef OFFLOADCC_DRIVER_LINK_LINKLINE_H
#define OFFLOADCC_DRIVER_LINK_LINKLINE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace offloadcc::driver {

struct LinkLine {
  explicit LinkLine(llvm::ArrayRef<const char *> Args);

  /// The words, with \p Objects before the user's inputs and \p Libraries
  /// after.
  std::vector<std::string> with(llvm::ArrayRef<std::string> Objects,
                                llvm::ArrayRef<std::string> Libraries) const;

  /// Links the shared library \p Path wherever the line names lib\p Name.
  void replaceLibrary(llvm::StringRef Name, const std::string &Path);

  /// The first \p Name in the search folders, or an empty string.
  std::string find(llvm::StringRef Name) const;

  std::vector<std::string> Words;
  std::string Output = "a.out";
  /// Linker scripts such as libm.so name their files from here.
  std::string Sysroot;
  std::vector<std::string> SearchFolders;
  /// The inputs by kind, as paths. A linker script counts as a shared library.
  std::vector<std::string> Objects, Archives, SharedLibraries;
  /// The values of `--wrap`.
  std::vector<std::string> Wrapped;
  /// `-r`.
  bool IsPartial = false;
  /// The output is for x86-64 and can load shared libraries.
  bool CanUseRuntime = true;
  /// Other modules can use the output's symbols.
  bool ExportsSymbols = false;
};

} // namespace offloadcc::driver

#endif
