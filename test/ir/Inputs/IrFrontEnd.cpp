// The least that a front end for another language does: reads a module that
// calls abi.h, and writes it out with its unit of device code.
#include "offloadcc/Check/Check.h"
#include "offloadcc/Image/Unit.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace offloadcc;

int main(int Argc, char **Argv) {
  cl::opt<std::string> Input(cl::Positional, cl::Required),
      Primitives("primitives", cl::Required);
  cl::list<std::string> Kernels("kernel");
  cl::opt<bool> Checks("check");
  cl::ParseCommandLineOptions(Argc, Argv);

  LLVMContext Context;
  SMDiagnostic Why;
  std::unique_ptr<Module> Host = parseIRFile(Input, Why, Context);
  if (!Host) {
    Why.print(Argv[0], errs());
    return 1;
  }
  ExitOnError()(linkPrimitives(*Host, Primitives));
  if (Checks)
    addChecks(*Host);
  UnitOptions Opts;
  Opts.OptLevel = 2;
  for (const std::string &Name : Kernels)
    Opts.Kernels.push_back({Name, Input + ":1"});
  embedUnit(*Host, *CloneModule(*Host), Opts);
  outs() << *Host;
  return verifyModule(*Host, &errs());
}
