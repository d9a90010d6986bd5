// Compiles one Fortran file, for the driver. flang's libraries are so large
// that C and C++ are better off without them.
#include "offloadcc/Fortran/Compiler.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/TargetSelect.h"

int main(int Argc, const char **Argv) {
  llvm::InitLLVM Llvm(Argc, Argv);
  llvm::setBugReportMsg("offloadfc crashed. Please report this, with the "
                        "command line and the source file.\n");
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllAsmPrinters();
  llvm::InitializeAllAsmParsers();
  return offloadcc::fortran::compile({Argv + 1, Argv + Argc}) ? 0 : 1;
}
