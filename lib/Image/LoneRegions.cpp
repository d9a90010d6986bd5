#include "LoneRegions.h"
#include "llvm/Frontend/OpenMP/OMPConstants.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace offloadcc::image {

/// Makes \p Call only if the runtime's \p Test fails. Returns where to put what
/// takes its place.
static Instruction *callUnless(CallInst &Call, StringRef Test) {
  IRBuilder<> Builder(&Call);
  Value *Passes = Builder.CreateIsNotNull(Builder.CreateCall(
      Call.getModule()->getOrInsertFunction(Test, Builder.getInt32Ty())));
  Instruction *Instead, *AsWritten;
  SplitBlockAndInsertIfThenElse(Passes, &Call, &Instead, &AsWritten);
  Call.moveBefore(AsWritten->getIterator());
  return Instead;
}

/// Clang sets the bounds to the whole loop before it asks for a thread's share.
static void addBypass(CallInst &Share) {
  enum { Schedule = 2, IsLast = 3 };
  const auto *Kind = dyn_cast<ConstantInt>(Share.getArgOperand(Schedule));
  if (!Kind ||
      !Kind->equalsInt(static_cast<int>(omp::OMPScheduleType::UnorderedStatic)))
    return;
  IRBuilder<> Builder(callUnless(Share, "offloadcc_device_is_alone"));
  Builder.CreateStore(Builder.getInt32(1), Share.getArgOperand(IsLast));
}

/// What a clause such as `num_threads` pushes is for the next fork to take.
static bool pushesClauses(const Function &F) {
  return any_of(instructions(F), [](const Instruction &Step) {
    const auto *Call = dyn_cast<CallBase>(&Step);
    return Call &&
           Call->getCalledOperand()->getName().starts_with("__kmpc_push_");
  });
}

/// Calls the body as Clang does for `if (0)`, but with no team around it.
static void skipFork(CallInst &Fork) {
  enum { Place = 0, Body = 2 };
  auto *Outlined = dyn_cast<Function>(Fork.getArgOperand(Body));
  if (!Outlined || Outlined->arg_size() + 1 != Fork.arg_size() ||
      pushesClauses(*Fork.getFunction()))
    return;
  IRBuilder<> Builder(&*Fork.getFunction()->getEntryBlock().begin());
  Value *Thread = Builder.CreateAlloca(Builder.getInt32Ty());
  Value *Rank = Builder.CreateAlloca(Builder.getInt32Ty());
  Builder.SetInsertPoint(callUnless(Fork, "offloadcc_device_needs_no_team"));
  Builder.SetCurrentDebugLocation(Fork.getDebugLoc());
  Builder.CreateStore(
      Builder.CreateCall(Fork.getModule()->getOrInsertFunction(
                             "__kmpc_global_thread_num", Builder.getInt32Ty(),
                             Builder.getPtrTy()),
                         Fork.getArgOperand(Place)),
      Thread);
  Builder.CreateStore(Builder.getInt32(0), Rank);
  SmallVector<Value *> Arguments = {Thread, Rank};
  append_range(Arguments, drop_begin(Fork.args(), Body + 1));
  Builder.CreateCall(Outlined, Arguments)->setIsNoInline();
}

static void forEachCall(Module &M, const Twine &Name,
                        void (*Change)(CallInst &)) {
  if (Function *Callee = M.getFunction(Name.str()))
    for (User *Each : Callee->users())
      if (auto *Call = dyn_cast<CallInst>(Each))
        Change(*Call);
}

void bypassTeamsOfOne(Module &M) {
  for (StringRef Index : {"4", "4u", "8", "8u"})
    forEachCall(M, "__kmpc_for_static_init_" + Index, addBypass);
  forEachCall(M, "__kmpc_fork_call", skipFork);
}

} // namespace offloadcc::image
