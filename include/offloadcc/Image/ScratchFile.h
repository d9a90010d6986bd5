#ifndef OFFLOADCC_IMAGE_SCRATCHFILE_H
#define OFFLOADCC_IMAGE_SCRATCHFILE_H

#include "llvm/Support/Error.h"
#include <string>

namespace offloadcc {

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

} // namespace offloadcc

#endif
