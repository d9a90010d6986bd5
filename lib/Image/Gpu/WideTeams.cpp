// A GPU needs some hundred thousand threads, and a program written for a Xeon
// Phi expects 240. A team gets more only where the program cannot tell: where
// no thread asks for its number, and each side effect is in a worksharing loop
// or is done by one thread.
#include "Steps.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace offloadcc::image::gpu {
namespace {

bool opensLoop(StringRef Callee) {
  return Callee.starts_with("__kmpc_for_static_init") ||
         Callee.starts_with("__kmpc_dispatch_init");
}

bool closesLoop(StringRef Callee) {
  return Callee == "__kmpc_for_static_fini" ||
         Callee == "__kmpc_dispatch_deinit";
}

/// Whether one thread finds \p Condition true, or the library merges what those
/// that do have.
bool picksOneThread(Value *Condition) {
  if (auto *Test = dyn_cast<ICmpInst>(Condition))
    Condition = Test->getOperand(0);
  // The flag that says who had a loop's last iteration.
  if (auto *Flag = dyn_cast<LoadInst>(Condition))
    return any_of(Flag->getPointerOperand()->users(), [&](User *By) {
      StringRef Callee =
          isa<Instruction>(By) ? calleeName(*cast<Instruction>(By)) : "";
      return (Callee.starts_with("__kmpc_for_static_init") &&
              By->getOperand(3) == Flag->getPointerOperand()) ||
             (Callee.starts_with("__kmpc_dispatch_next") &&
              By->getOperand(2) == Flag->getPointerOperand());
    });
  StringRef Callee =
      isa<CallInst>(Condition) ? calleeName(*cast<CallInst>(Condition)) : "";
  return Callee == "__kmpc_single" || Callee == "__kmpc_master" ||
         Callee.starts_with("__kmpc_reduce");
}

/// The block to which the threads that are not picked go, if \p End picks one.
BasicBlock *skippedTo(Instruction &End) {
  if (auto *Switch = dyn_cast<SwitchInst>(&End))
    return picksOneThread(Switch->getCondition()) ? Switch->getDefaultDest()
                                                  : nullptr;
  auto *Branch = dyn_cast<BranchInst>(&End);
  return Branch && Branch->isConditional() &&
                 picksOneThread(Branch->getCondition())
             ? Branch->getSuccessor(1)
             : nullptr;
}

/// The instructions of \p F that every thread of a team runs.
std::vector<Instruction *> redundantSteps(Function &F) {
  std::vector<Instruction *> Steps;
  // Each block, and whether it is entered inside a worksharing loop.
  SetVector<std::pair<BasicBlock *, unsigned>> Blocks;
  Blocks.insert({&F.getEntryBlock(), false});
  for (size_t Next = 0; Next < Blocks.size(); ++Next) {
    auto [Block, IsInLoop] = Blocks[Next];
    for (Instruction &Step : *Block) {
      StringRef Callee = calleeName(Step);
      if (opensLoop(Callee) || closesLoop(Callee))
        IsInLoop = opensLoop(Callee);
      else if (!IsInLoop)
        Steps.push_back(&Step);
    }
    if (BasicBlock *Past = skippedTo(*Block->getTerminator()))
      Blocks.insert({Past, IsInLoop});
    else
      for (BasicBlock *After : successors(Block))
        Blocks.insert({After, IsInLoop});
  }
  return Steps;
}

Value *writtenAddress(Instruction &Step) {
  if (auto *Store = dyn_cast<StoreInst>(&Step))
    return Store->getPointerOperand();
  auto *Fill = dyn_cast<MemIntrinsic>(&Step);
  return Fill ? Fill->getRawDest() : nullptr;
}

class SideEffects {
public:
  /// Whether each further thread that runs \p F would repeat a side effect.
  bool growWithTeam(Function &F);

private:
  bool growWithTeam(CallInst &Call);

  DenseMap<Function *, bool> Known;
};

bool SideEffects::growWithTeam(CallInst &Call) {
  auto *Callee = dyn_cast<Function>(Call.getCalledOperand());
  if (!Callee)
    return true;
  if (!Callee->isDeclaration())
    return growWithTeam(*Callee);
  StringRef Name = Callee->getName();
  return !Callee->isIntrinsic() && !Call.onlyReadsMemory() &&
         !Name.starts_with("__kmpc_reduce") &&
         !is_contained({"__kmpc_barrier", "__kmpc_global_thread_num",
                        "__kmpc_single", "__kmpc_master", "__kmpc_flush"},
                       Name);
}

bool SideEffects::growWithTeam(Function &F) {
  if (auto [Found, IsNew] = Known.try_emplace(&F, true); !IsNew)
    return Found->second;
  // How often every thread may write each partial result: once, to start it.
  DenseMap<const Value *, int> WritesLeft;
  for (Instruction &Step : instructions(F))
    if (calleeName(Step).starts_with("__kmpc_reduce"))
      for (AllocaInst *Variable : reducedVariables(cast<CallInst>(Step))) {
        if (!Variable)
          return true;
        WritesLeft[Variable] = 1;
      }

  for (Instruction *Step : redundantSteps(F)) {
    if (Value *Address = writtenAddress(*Step)) {
      SmallVector<const Value *> Objects;
      getUnderlyingObjects(Address, Objects);
      for (const Value *Object : Objects)
        if (!isa<AllocaInst>(Object) ||
            (WritesLeft.contains(Object) && WritesLeft[Object]-- == 0))
          return true;
    } else if (auto *Call = dyn_cast<CallInst>(Step)) {
      if (growWithTeam(*Call))
        return true;
    } else if (Step->mayWriteToMemory()) {
      return true;
    }
  }
  return Known[&F] = false;
}

/// Every thread of a wide team would take one from the heap.
bool hasLargeLocal(const Function *F) {
  return any_of(instructions(*F), [](const Instruction &Step) {
    const auto *Local = dyn_cast<AllocaInst>(&Step);
    return Local && isLarge(*Local);
  });
}

} // namespace

bool isIndependentOfTeamSize(Function &Body) {
  Reachability Reached(Body);
  return !Reached.has("omp_get_thread_num") &&
         !Reached.has("omp_get_num_threads") &&
         none_of(Reached.functions(), hasLargeLocal) &&
         !SideEffects().growWithTeam(Body);
}

} // namespace offloadcc::image::gpu
