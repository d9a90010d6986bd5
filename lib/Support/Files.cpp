#include "offloadcc/Support/Files.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Signals.h"

using namespace llvm;

namespace offloadcc {

Error writeFile(StringRef Path, StringRef Bytes) {
  return writeToOutput(Path, [&](raw_ostream &Out) {
    Out << Bytes;
    return Error::success();
  });
}

ScratchFile::~ScratchFile() {
  if (Path.empty())
    return;
  std::ignore = sys::fs::remove(Path);
  sys::DontRemoveFileOnSignal(Path);
}

Error ScratchFile::write(StringRef Bytes) {
  if (Path.empty()) {
    SmallString<128> Made;
    if (std::error_code Failure =
            sys::fs::createTemporaryFile("offloadcc-device", "", Made))
      return createFileError(Made, Failure);
    Path = Made.str();
    sys::RemoveFileOnSignal(Path);
  }
  return writeFile(Path, Bytes);
}

ScratchFolder::~ScratchFolder() {
  if (!Path.empty())
    std::ignore = sys::fs::remove_directories(Path);
}

Error ScratchFolder::create() {
  SmallString<128> Made;
  if (std::error_code Failure =
          sys::fs::createUniqueDirectory("offloadcc", Made))
    return createFileError(Made, Failure);
  Path = Made.str();
  return Error::success();
}

} // namespace offloadcc
