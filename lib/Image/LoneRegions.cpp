#include "LoneRegions.h"
#include "llvm/Frontend/OpenMP/OMPConstants.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace offloadcc::image {

/// Clang sets the bounds to the whole loop before it asks for a thread's share.
static void addBypass(CallInst &Share) {
  enum { Schedule = 2, IsLast = 3 };
  const auto *Kind = dyn_cast<ConstantInt>(Share.getArgOperand(Schedule));
  if (!Kind ||
      !Kind->equalsInt(static_cast<int>(omp::OMPScheduleType::UnorderedStatic)))
    return;
  IRBuilder<> Builder(&Share);
  Value *IsAlone = Builder.CreateIsNotNull(
      Builder.CreateCall(Share.getModule()->getOrInsertFunction(
          "offloadcc_device_is_alone", Builder.getInt32Ty())));
  Instruction *Alone, *InTeam;
  SplitBlockAndInsertIfThenElse(IsAlone, &Share, &Alone, &InTeam);
  Share.moveBefore(InTeam->getIterator());
  Builder.SetInsertPoint(Alone);
  Builder.CreateStore(Builder.getInt32(1), Share.getArgOperand(IsLast));
}

void bypassTeamsOfOne(Module &M) {
  for (StringRef Index : {"4", "4u", "8", "8u"})
    if (Function *Share =
            M.getFunction(("__kmpc_for_static_init_" + Index).str()))
      for (User *Each : Share->users())
        if (auto *Call = dyn_cast<CallInst>(Each))
          addBypass(*Call);
}

} // namespace offloadcc::image
