#include "Steps.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace offloadcc::image::gpu {

static bool isAddressUse(const Use &U) {
  const auto *Call = dyn_cast<CallBase>(U.getUser());
  return !Call || !Call->isCallee(&U);
}

static void stop(Instruction &Before, StringRef Why) {
  IRBuilder<> Builder(&Before);
  Type *Text = Builder.getPtrTy();
  Builder.CreateCall(
      Before.getModule()->getOrInsertFunction(
          (SystemPrefix + "__assertfail").str(), Builder.getVoidTy(), Text,
          Text, Builder.getInt32Ty(), Text, Builder.getInt64Ty()),
      {Builder.CreateGlobalString(Why, "why"),
       Builder.CreateGlobalString("offloadcc", "file"), Builder.getInt32(0),
       Builder.CreateGlobalString("on the GPU", "function"),
       Builder.getInt64(1)});
  Builder.CreateIntrinsic(Intrinsic::trap, {});
}

static void callThroughTable(CallBase &Call, GlobalVariable &Table,
                             uint64_t Slots) {
  IRBuilder<> Builder(&Call);
  Value *Slot = Call.getCalledOperand();
  Value *Offset = Builder.CreatePtrDiff(Builder.getInt8Ty(), Slot, &Table);
  stop(*SplitBlockAndInsertIfThen(
           Builder.CreateICmpUGE(Offset,
                                 Builder.getInt64(Slots * sizeof(void *))),
           Call.getIterator(), /*Unreachable=*/true),
       "a call through a pointer to a function of the host or of another "
       "shared library; take the function's address in the region");
  Builder.SetInsertPoint(&Call);
  Call.setCalledOperand(Builder.CreateLoad(Slot->getType(), Slot));
}

void pointAtFunctionTable(Module &M) {
  SmallVector<Constant *> Targets;
  SmallVector<CallBase *> Calls;
  for (Function &F : M) {
    F.removeDeadConstantUsers();
    if (F.getCallingConv() != CallingConv::PTX_Kernel &&
        any_of(F.uses(), isAddressUse))
      Targets.push_back(&F);
    for (Instruction &Step : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&Step);
          Call && Call->isIndirectCall())
        Calls.push_back(Call);
  }
  if (Targets.empty() && Calls.empty())
    return;

  auto *Pointer = PointerType::getUnqual(M.getContext());
  // The last slot keeps the table from being empty.
  auto *Array = ArrayType::get(Pointer, Targets.size() + 1);
  auto *Table = new GlobalVariable(M, Array, /*isConstant=*/true,
                                   GlobalValue::InternalLinkage, nullptr,
                                   "offloadcc.functions");
  IRBuilder<> Folder(M.getContext());
  for (auto [Index, Target] : enumerate(Targets))
    Target->replaceUsesWithIf(Folder.CreateConstGEP1_64(Pointer, Table, Index),
                              isAddressUse);
  for (CallBase *Call : Calls)
    callThroughTable(*Call, *Table, Targets.size());
  Targets.push_back(ConstantPointerNull::get(Pointer));
  Table->setInitializer(ConstantArray::get(Array, Targets));
}

} // namespace offloadcc::image::gpu
