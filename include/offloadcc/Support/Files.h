#ifndef OFFLOADCC_SUPPORT_FILES_H
#define OFFLOADCC_SUPPORT_FILES_H

#include "llvm/Support/Error.h"
#include <string>

namespace offloadcc {

/// Writes all of \p Bytes or nothing. "-" is standard output.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Bytes);

/// A temporary file, which is removed with this object or by a signal.
class ScratchFile {
public:
  ScratchFile() = default;
  ScratchFile(const ScratchFile &) = delete;
  ~ScratchFile();

  /// Makes the file if need be, and replaces its contents.
  llvm::Error write(llvm::StringRef Bytes);

  /// Empty before the first write().
  const std::string &path() const { return Path; }

private:
  std::string Path;
};

/// A temporary folder, which is removed with this object.
class ScratchFolder {
public:
  ScratchFolder() = default;
  ScratchFolder(const ScratchFolder &) = delete;
  ~ScratchFolder();

  llvm::Error create();

  /// Empty before create().
  const std::string &path() const { return Path; }

private:
  std::string Path;
};

} // namespace offloadcc

#endif
