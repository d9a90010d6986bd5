#include "offloadcc/Support/Installation.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offloadcc {

const char *productVersion() { return OFFLOADCC_VERSION; }

const std::string &commandPath() {
  static const std::string Path =
      sys::fs::getMainExecutable("offloadcc", nullptr);
  return Path;
}

std::string installedFile(const char *Name) {
  StringRef Prefix =
      sys::path::parent_path(sys::path::parent_path(commandPath()));
  return Prefix.str() + "/" + Name;
}

std::string libraryFolder() { return installedFile("lib"); }

std::string privateFile(const char *Name) {
  return libraryFolder() + "/offloadcc/" + Name;
}

const char *clangPath() { return OFFLOADCC_CLANG; }

std::string flangPath() {
  return sys::path::parent_path(clangPath()).str() + "/flang";
}

const char *libompPath() { return OFFLOADCC_LIBOMP; }

} // namespace offloadcc
