#include "LocalStatics.h"
#include "Unit/InitialiserEffects.h"
#include "Unit/SymbolLists.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace offloadcc::image {

/// Clang loads the guard, and takes a branch's first way if it is zero.
static SmallVector<BasicBlock *> guardedBlocks(LoadInst &Test) {
  SmallVector<BasicBlock *> Blocks;
  if (auto *Branch = dyn_cast<BranchInst>(Test.getParent()->getTerminator()))
    DominatorTree(*Test.getFunction())
        .getDescendants(Branch->getSuccessor(0), Blocks);
  return Blocks;
}

static std::string guardedName(const GlobalVariable &Guard) {
  if (!Guard.getName().starts_with("_ZGV"))
    return "thread_local";
  return demangle(
      ("_Z" + Guard.getName().split('.').first.substr(strlen("_ZGV"))).str());
}

void findRepeatedStatics(Module &M, const Reachability &OnDevice,
                         const Reachability &OnHost,
                         std::vector<RepeatedInitialiser> &Found) {
  for (GlobalVariable &Guard : M.globals()) {
    if ( // StartUp has dealt with the guards of templates' static members.
        !isGuard(Guard) ||
        !(Guard.isThreadLocal() || Guard.getName().starts_with("_ZGVZ")) ||
        !OnDevice.has(Guard) || !OnHost.has(Guard))
      continue;
    auto Test = find_if(Guard.users(), IsaPred<LoadInst>);
    if (Test == Guard.user_end())
      continue;
    SmallVector<BasicBlock *> Blocks = guardedBlocks(*cast<LoadInst>(*Test));
    if (Blocks.empty())
      continue;
    Function *Owner = Blocks.front()->getParent();
    // Each thread has a value of its own, as each device has of what is marked.
    bool IsMarked = Guard.isThreadLocal() || Owner->hasMetadata(MarkKind) ||
                    !Owner->hasFnAttribute(ParseAttribute);
    dropDestructors(Blocks, Effect::Answered);

    InitialiserEffects Effects = initialiserEffectsOf(Blocks);
    if (!IsMarked && Effects.Worst <= Effect::Answered &&
        !Effects.Stored.empty())
      Effects.Cause = "changes " + describeCode(*Effects.Stored.front());
    else if (Effects.Worst <= (IsMarked ? Effect::Console : Effect::Answered))
      continue;
    Found.push_back({placeOfUse(Guard, OnDevice), guardedName(Guard),
                     Effects.Cause, !Owner->hasFnAttribute(ParseAttribute)});
  }
}

} // namespace offloadcc::image
