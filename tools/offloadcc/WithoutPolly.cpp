// LLVM's archives call Polly, whose own archive is a package that few have.
// A command line that asks for Polly goes to the shared libraries instead.
#include "llvm/Plugins/PassPlugin.h"

// NOLINTNEXTLINE(misc-use-internal-linkage)
llvm::PassPluginLibraryInfo getPollyPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Polly", "absent",
          [](llvm::PassBuilder &) {}};
}
