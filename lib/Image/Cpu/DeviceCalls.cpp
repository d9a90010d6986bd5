#include "DeviceCalls.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"
#include <unistd.h>

using namespace llvm;

namespace offloadcc::image {
namespace {

struct DeviceCall {
  StringLiteral Name;
  /// The runtime's function that is called instead, with the same arguments. If
  /// it is empty, the result is the device's number.
  StringLiteral Replacement;
  bool TakesDeviceNumber;
};

constexpr DeviceCall DeviceCalls[] = {
    {"_Offload_get_device_number", "", true},
    {"_Offload_get_physical_device_number", "offloadcc_device_physical_number",
     true},
    {"acc_on_device", "offloadcc_device_is", false},
    {"omp_get_num_procs", "offloadcc_device_processors", false},
    {"get_nprocs", "offloadcc_device_all_processors", false},
    {"sysconf", "offloadcc_device_sysconf", false},
    {"kmp_set_defaults", "offloadcc_device_set_defaults", false},
    {"rand", "offloadcc_device_rand", true},
    {"srand", "offloadcc_device_srand", true},
    {"getenv", "offloadcc_device_getenv", true},
    {"exit", "offloadcc_device_exit", true},
};

void define(Function &Declared, const DeviceCall &Call,
            GlobalVariable &Number) {
  Module &M = *Declared.getParent();
  // A new name keeps LLVM from treating it as the library's function.
  Function *Defined = Function::Create(
      FunctionType::get(Declared.getReturnType(),
                        Declared.getFunctionType()->params(), false),
      GlobalValue::InternalLinkage, Call.Name + ".device", M);
  Defined->setUWTableKind(UWTableKind::Default);
  Declared.replaceAllUsesWith(Defined);
  Declared.eraseFromParent();

  IRBuilder<> Builder(BasicBlock::Create(M.getContext(), "", Defined));
  SmallVector<Value *> Arguments;
  if (Call.TakesDeviceNumber)
    Arguments.push_back(Builder.CreateLoad(Number.getValueType(), &Number));
  for (Argument &Given : Defined->args())
    Arguments.push_back(&Given);

  Type *Result = Defined->getReturnType();
  Value *Answer = nullptr;
  if (Call.Replacement.empty()) {
    Answer = Arguments.front();
  } else {
    auto Types =
        map_to_vector(Arguments, [](Value *Each) { return Each->getType(); });
    Answer = Builder.CreateCall(
        M.getOrInsertFunction(Call.Replacement,
                              FunctionType::get(Result, Types, false)),
        Arguments);
  }
  Builder.CreateRet(Result->isVoidTy() ? nullptr : Answer);
}

bool countsProcessors(const Module &M) {
  const Function *Query = M.getFunction("sysconf");
  return M.getFunction("omp_get_num_procs") || M.getFunction("get_nprocs") ||
         (Query && any_of(Query->users(), [](const User *Call) {
            const auto *Name = dyn_cast<ConstantInt>(Call->getOperand(0));
            return !Name || Name->equalsInt(_SC_NPROCESSORS_ONLN) ||
                   Name->equalsInt(_SC_NPROCESSORS_CONF);
          }));
}

/// The second parameter of a parallel construct's body points to the thread's
/// number.
void announceTeamMembers(Module &M) {
  Function *Fork = M.getFunction("__kmpc_fork_call");
  if (!Fork)
    return;
  for (User *Call : Fork->users()) {
    auto *Body = dyn_cast<Function>(Call->getOperand(2));
    if (!Body || Body->isDeclaration())
      continue;
    BasicBlock::iterator Start =
        Body->getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
    IRBuilder<> Builder(&*Start);
    Builder.SetInsertPoint(
        SplitBlockAndInsertIfThen(Builder.CreateIsNotNull(Builder.CreateLoad(
                                      Builder.getInt32Ty(), Body->getArg(1))),
                                  Start, /*Unreachable=*/false));
    Builder.CreateCall(M.getOrInsertFunction("offloadcc_device_joins_team",
                                             Builder.getVoidTy()));
  }
}

} // namespace

void defineDeviceCalls(Module &M) {
  announceTeamMembers(M);
  if (countsProcessors(M)) {
    FunctionCallee Tell = M.getOrInsertFunction(
        "offloadcc_device_counts_processors", Type::getVoidTy(M.getContext()));
    appendToGlobalCtors(M, cast<Function>(Tell.getCallee()), /*Priority=*/0);
  }
  Type *Int = Type::getInt32Ty(M.getContext());
  GlobalVariable *Number = M.getOrInsertGlobal("offloadcc_image_device", Int);
  Number->setLinkage(GlobalValue::ExternalLinkage);
  Number->setInitializer(ConstantInt::get(Int, 0));
  for (const DeviceCall &Call : DeviceCalls)
    if (Function *F = M.getFunction(Call.Name);
        F && F->isDeclarationForLinker())
      define(*F, Call, *Number);
}

} // namespace offloadcc::image
