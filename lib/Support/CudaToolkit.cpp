#include "offloadcc/Support/CudaToolkit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace offloadcc {

std::vector<std::string> cudaToolkitFolders(StringRef Given) {
  if (!Given.empty())
    return {Given.str()};
  std::vector<std::string> Roots = {"/usr/local/cuda", "/usr/lib/cuda"};
  SmallString<128> Tool;
  if (ErrorOr<std::string> Found = sys::findProgramByName("ptxas");
      Found && !sys::fs::real_path(*Found, Tool))
    Roots.insert(Roots.begin(),
                 sys::path::parent_path(sys::path::parent_path(Tool)).str());
  return Roots;
}

} // namespace offloadcc
