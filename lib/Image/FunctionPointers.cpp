#include "FunctionPointers.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace offloadcc::image {

/// The linker defines \p Name.
static Value *imageEdge(IRBuilder<> &Builder, StringRef Name) {
  GlobalVariable *Edge =
      Builder.GetInsertBlock()->getModule()->getOrInsertGlobal(
          Name, ArrayType::get(Builder.getInt8Ty(), 0));
  Edge->setVisibility(GlobalValue::HiddenVisibility);
  return Builder.CreatePtrToInt(Edge, Builder.getInt64Ty());
}

static void translate(Use &Pointer) {
  auto *Step = cast<Instruction>(Pointer.getUser());
  Module &M = *Step->getModule();
  BasicBlock *Before = Step->getParent();
  IRBuilder<> Builder(Step);
  Value *Address = Builder.CreatePtrToInt(Pointer, Builder.getInt64Ty());
  Value *IsBelow =
      Builder.CreateICmpULT(Address, imageEdge(Builder, "__ehdr_start"));
  Value *IsAbove = Builder.CreateICmpUGE(Address, imageEdge(Builder, "_end"));
  Builder.SetInsertPoint(SplitBlockAndInsertIfThen(
      Builder.CreateOr(IsBelow, IsAbove), Step->getIterator(),
      /*Unreachable=*/false,
      MDBuilder(M.getContext()).createUnlikelyBranchWeights()));
  CallInst *Own = Builder.CreateCall(
      M.getOrInsertFunction("offloadcc_device_function", Builder.getPtrTy(),
                            Builder.getInt32Ty(), Builder.getPtrTy()),
      {Builder.CreateLoad(Builder.getInt32Ty(),
                          M.getNamedGlobal("offloadcc_image_device")),
       Pointer});
  PHINode *Either = IRBuilder<>(Step).CreatePHI(Builder.getPtrTy(), 2);
  Either->addIncoming(Pointer, Before);
  Either->addIncoming(Own, Own->getParent());
  Pointer = Either;
}

void translateFunctionPointers(Module &M) {
  SmallVector<Use *> Pointers;
  for (Function &F : M)
    for (Instruction &Step : instructions(F)) {
      if (auto *Call = dyn_cast<CallBase>(&Step);
          Call && Call->isIndirectCall())
        Pointers.push_back(&Call->getCalledOperandUse());
      if (isa<ICmpInst>(Step))
        for (unsigned Side : {0, 1})
          if (auto *Known = dyn_cast<Function>(Step.getOperand(Side));
              Known && !Known->isDeclaration() && !Known->hasLocalLinkage())
            Pointers.push_back(&Step.getOperandUse(1 - Side));
    }
  for (Use *Pointer : Pointers)
    translate(*Pointer);
}

} // namespace offloadcc::image
