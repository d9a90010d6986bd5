#include "CodeGen.h"
#include "offloadcc/Image/Annotations.h"
#include "offloadcc/Image/Unit.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace offloadcc {

Error linkPrimitives(Module &M, StringRef Path) {
  SMDiagnostic Why;
  std::unique_ptr<Module> Library = parseIRFile(Path, Why, M.getContext());
  if (!Library)
    return createStringError("cannot read " + Path + ": " + Why.getMessage());
  markPrimitives(*Library);
  Library->getNamedGlobal("llvm.global.annotations")->eraseFromParent();

  // The header's functions are static, and stay so once they are bound.
  std::vector<std::string> Wanted;
  for (Function &F : *Library)
    if (const Function *Used = M.getFunction(F.getName());
        Used && Used->isDeclaration() && !F.isDeclaration()) {
      F.setLinkage(GlobalValue::ExternalLinkage);
      Wanted.push_back(F.getName().str());
    }
  image::ErrorLog Errors(M.getContext());
  if (Linker::linkModules(M, std::move(Library), Linker::LinkOnlyNeeded))
    return Errors.take();
  for (const std::string &Name : Wanted)
    M.getFunction(Name)->setLinkage(GlobalValue::InternalLinkage);
  return Error::success();
}

} // namespace offloadcc
