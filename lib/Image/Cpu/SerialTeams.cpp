#include "SerialTeams.h"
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

static SmallVector<CallInst *> callsStartingWith(Function &F,
                                                 StringRef Prefix) {
  SmallVector<CallInst *> Calls;
  for (Instruction &Step : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&Step);
        Call && Call->getCalledOperand()->getName().starts_with(Prefix))
      Calls.push_back(Call);
  return Calls;
}

/// Clang sets the bounds to the whole loop before it asks for a thread's share.
/// libomp must hear of a loop's end only if it heard of its start.
static void bypassStaticLoops(Function &F) {
  enum { Schedule = 2, IsLast = 3 };
  constexpr StringLiteral Test = "offloadcc_device_is_alone";
  SmallVector<CallInst *> Starts =
      callsStartingWith(F, "__kmpc_for_static_init_");
  if (Starts.empty() || !all_of(Starts, [](const CallInst *Start) {
        const auto *Kind =
            dyn_cast<ConstantInt>(Start->getArgOperand(Schedule));
        return Kind && Kind->equalsInt(static_cast<int>(
                           omp::OMPScheduleType::UnorderedStatic));
      }))
    return;
  for (CallInst *Start : Starts) {
    IRBuilder<> Builder(callUnless(*Start, Test));
    Builder.CreateStore(Builder.getInt32(1), Start->getArgOperand(IsLast));
  }
  for (CallInst *End : callsStartingWith(F, "__kmpc_for_static_fini"))
    callUnless(*End, Test);
}

/// Calls the body as Clang does for `if (0)`, but with no team around it.
static void skipFork(CallInst &Fork) {
  enum { Place = 0, Body = 2 };
  auto *Outlined = dyn_cast<Function>(Fork.getArgOperand(Body));
  if (!Outlined || Outlined->arg_size() + 1 != Fork.arg_size() ||
      // What a clause such as `num_threads` pushes is for the next fork.
      !callsStartingWith(*Fork.getFunction(), "__kmpc_push_").empty())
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

/// Any store of an `int` might otherwise change a loop's bounds.
static void promiseNoCaptures(Function &Declared) {
  for (Argument &Each : Declared.args())
    if (Each.getType()->isPointerTy())
      Each.addAttr(Attribute::getWithCaptureInfo(Declared.getContext(),
                                                 CaptureInfo::none()));
}

void bypassSerialTeams(Module &M) {
  for (Function &F : M) {
    if (F.getName().starts_with("__kmpc_for_static_init_"))
      promiseNoCaptures(F);
    bypassStaticLoops(F);
    for (CallInst *Fork : callsStartingWith(F, "__kmpc_fork_call"))
      skipFork(*Fork);
  }
}

} // namespace offloadcc::image
