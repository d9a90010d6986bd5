#include "offloadcc/Driver/Driver.h"
#include "clang/Basic/Stack.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/TargetSelect.h"

int main(int Argc, const char **Argv) {
  llvm::InitLLVM Llvm(Argc, Argv);
  llvm::setBugReportMsg("offloadcc crashed. Please report this, with the "
                        "command line and the source file.\n");
  clang::noteBottomOfStack();
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllAsmPrinters();
  llvm::InitializeAllAsmParsers();
  return offloadcc::runDriver({Argv, Argv + Argc});
}
