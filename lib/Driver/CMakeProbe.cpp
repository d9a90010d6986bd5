#include "CMakeProbe.h"
#include "offloadcc/Support/Installation.h"
#include "offloadcc/Support/Messages.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace offloadcc::driver {

void answerCMakeProbe(ArrayRef<const char *> Args) {
  // The run is in CMakeFiles/VERSION/CompilerIdLANGUAGE.
  const std::string Redirects = "../../pkgRedirects/";
  auto IsProbe = [](StringRef Word) {
    return Word == "CMakeCCompilerId.c" || Word == "CMakeCXXCompilerId.cpp" ||
           Word == "CMakeFortranCompilerId.F";
  };
  if (none_of(Args, IsProbe) || !sys::fs::is_directory(Redirects))
    return;
  for (const char *Name :
       {"openacc-config.cmake", "openacc-config-version.cmake"})
    if (std::error_code Failure =
            sys::fs::copy_file(privateFile(Name), Redirects + Name))
      printWarning(toString(createFileError(Name, Failure)));
}

} // namespace offloadcc::driver
