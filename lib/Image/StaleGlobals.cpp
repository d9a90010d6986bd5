#include "StaleGlobals.h"
#include "Names.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace offloadcc::image {
namespace {

enum class Access { Read, Write, Unknown };

Access accessOf(const Use &U) {
  const User *By = U.getUser();
  if (isa<LoadInst>(By))
    return Access::Read;
  if (isa<StoreInst>(By))
    return U.getOperandNo() == StoreInst::getPointerOperandIndex()
               ? Access::Write
               : Access::Unknown;
  if (isa<MemIntrinsic>(By))
    return U.getOperandNo() == 0 ? Access::Write : Access::Read;
  return Access::Unknown;
}

void forEachAccess(const Value &Address,
                   function_ref<void(const Function &, Access)> Visit) {
  for (const Use &U : Address.uses())
    if (isa<GEPOperator>(U.getUser()))
      forEachAccess(*U.getUser(), Visit);
    else if (const auto *Step = dyn_cast<Instruction>(U.getUser()))
      Visit(*Step->getFunction(), accessOf(U));
}

} // namespace

std::vector<StaleGlobal>
findStaleGlobals(Module &M,
                 function_ref<bool(const GlobalValue &)> IsOnDevice) {
  DenseSet<GlobalValue *> Shared(from_range, listedSymbols(M, SharedList));
  std::vector<StaleGlobal> Found;
  for (GlobalVariable &Global : M.globals()) {
    if (!IsOnDevice(Global) || Global.isDeclaration() || Global.isConstant() ||
        Shared.contains(&Global))
      continue;
    const Function *Reader = nullptr, *Writer = nullptr;
    bool DeviceMayWrite = false;
    forEachAccess(Global, [&](const Function &In, Access Kind) {
      if (!IsOnDevice(In)) {
        if (Kind == Access::Write)
          Writer = &In;
      } else if (Kind == Access::Read) {
        Reader = &In;
      } else {
        DeviceMayWrite = true;
      }
    });
    if (Reader && Writer && !DeviceMayWrite)
      Found.push_back(
          {sourceName(Global), describeCode(*Reader), describeCode(*Writer)});
  }
  return Found;
}

} // namespace offloadcc::image
