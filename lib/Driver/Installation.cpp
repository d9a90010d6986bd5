#include "Installation.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offloadcc::driver {

const char *productVersion() { return OFFLOADCC_VERSION; }

std::string libraryFolder() {
  static const std::string Command =
      sys::fs::getMainExecutable("offloadcc", nullptr);
  return (sys::path::parent_path(sys::path::parent_path(Command)) + "/lib")
      .str();
}

std::string privateFile(const char *Name) {
  return libraryFolder() + "/offloadcc/" + Name;
}

std::string llvmFile(const char *Name) {
  return std::string(OFFLOADCC_LLVM_PREFIX "/") + Name;
}

} // namespace offloadcc::driver
