#include "offloadcc/Image/ScratchFile.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Signals.h"

using namespace llvm;

namespace offloadcc {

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
  return writeToOutput(Path, [&](raw_ostream &Out) {
    Out << Bytes;
    return Error::success();
  });
}

} // namespace offloadcc
