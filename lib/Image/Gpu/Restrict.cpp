// LLVM knows `restrict` only on a parameter, and a kernel's pointers come from
// its argument block. See offloadcc_restricts() in kernel.h.
#include "Steps.h"
#include "offloadcc/abi.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace offloadcc::image::gpu {

constexpr StringLiteral HeldAttribute = "offloadcc-restricted";

static void holdSlots(Function &Kernel, uint64_t Slots) {
  promoteLocals(Kernel);
  MapVector<uint64_t, SmallVector<Instruction *, 1>> Reads;
  for (Instruction &Step : instructions(Kernel))
    if (std::optional<uint64_t> Slot = slotOf(Step);
        Slot && *Slot < 64 && Slots >> *Slot & 1)
      Reads[*Slot].push_back(&Step);

  IRBuilder<> Builder(Kernel.getContext());
  SmallVector<Type *> Parameters(1 + Reads.size(), Builder.getPtrTy());
  Function *Code = Function::Create(
      FunctionType::get(Builder.getVoidTy(), Parameters, false),
      GlobalValue::InternalLinkage, "offloadcc.restricted", Kernel.getParent());
  Code->addFnAttrs(
      AttrBuilder(Kernel.getContext(), Kernel.getAttributes().getFnAttrs()));
  Code->addFnAttr(Attribute::NoInline);
  Code->addFnAttr(HeldAttribute);
  Code->splice(Code->begin(), &Kernel);
  Code->setSubprogram(Kernel.getSubprogram());
  Kernel.setSubprogram(nullptr);
  Kernel.getArg(0)->replaceAllUsesWith(Code->getArg(0));

  Builder.SetInsertPoint(BasicBlock::Create(Kernel.getContext(), "", &Kernel));
  SmallVector<Value *> Args = {Kernel.getArg(0)};
  for (const auto &[Slot, Loads] : Reads) {
    Argument *Parameter = Code->getArg(Args.size());
    Parameter->addAttr(Attribute::NoAlias);
    for (Instruction *Load : Loads) {
      Load->replaceAllUsesWith(Parameter);
      Load->eraseFromParent();
    }
    Args.push_back(Builder.CreateLoad(
        Builder.getPtrTy(),
        Builder.CreateConstInBoundsGEP1_64(Builder.getInt8Ty(), Args.front(),
                                           Slot * sizeof(offloadcc_arg))));
  }
  Builder.CreateCall(Code, Args);
  Builder.CreateRetVoid();
}

void holdRestrictedSlots(Module &M) {
  for (CallInst *Call :
       callsStartingWith(M, (LibraryPrefix + "restricts").str())) {
    Function &Kernel = *Call->getFunction();
    uint64_t Slots = cast<ConstantInt>(Call->getArgOperand(0))->getZExtValue();
    Call->eraseFromParent();
    // A team gets the pointers by way of memory.
    if (!Reachability(Kernel).has((LibraryPrefix + "fork").str()))
      holdSlots(Kernel, Slots);
  }
}

static bool isNeverWritten(const Value *Address) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Address, Objects, nullptr, /*MaxLookup=*/0);
  return all_of(Objects, [](const Value *Object) {
    const auto *Parameter = dyn_cast<Argument>(Object);
    return Parameter && Parameter->hasNoAliasAttr() &&
           Parameter->onlyReadsMemory();
  });
}

void releaseRestrictedSlots(Module &M) {
  for (Function &F : M) {
    if (!F.hasFnAttribute(HeldAttribute))
      continue;
    for (Instruction &Step : instructions(F))
      if (auto *Load = dyn_cast<LoadInst>(&Step);
          Load && Load->isSimple() && isNeverWritten(Load->getPointerOperand()))
        Load->setMetadata(LLVMContext::MD_invariant_load,
                          MDNode::get(M.getContext(), {}));
    F.removeFnAttr(Attribute::NoInline);
    F.addFnAttr(Attribute::AlwaysInline);
  }
}

} // namespace offloadcc::image::gpu
