#include "RaceMarkers.h"
#include "offloadcc/races.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace offloadcc::check {
namespace {

/// The store to `watched`, for the marker in `if (watched) iteration(...)`.
StoreInst *flagOf(const Instruction &Marker) {
  using namespace PatternMatch;
  const BasicBlock *Test = Marker.getParent()->getSinglePredecessor();
  Value *Flag = nullptr;
  if (Test &&
      match(Test->getTerminator(), m_Br(m_ICmp(m_Load(m_Value(Flag)), m_Zero()),
                                        m_BasicBlock(), m_BasicBlock())))
    for (User *By : Flag->users())
      if (auto *Store = dyn_cast<StoreInst>(By))
        return Store;
  return nullptr;
}

/// Whether the caller may skip the loop's markers though it runs iterations.
bool mayGoUnwatched(const StoreInst &Flag) {
  const auto *Begin = dyn_cast<CallInst>(Flag.getValueOperand());
  return !Begin || cast<ConstantInt>(Begin->getArgOperand(0))->getZExtValue() &
                       OFFLOADCC_LOOP_OPENMP;
}

/// Unoptimised code passes values out of a loop only through memory.
bool isSelfContained(const Loop &L) {
  SmallVector<BasicBlock *> Exits;
  L.getExitBlocks(Exits);
  return L.isSafeToClone() && L.getLoopPreheader() &&
         findDefsUsedOutsideOfLoop(const_cast<Loop *>(&L)).empty() &&
         all_of(Exits, [](BasicBlock *Exit) { return Exit->phis().empty(); });
}

void copyWithoutMarkers(Loop &L, Value &Flag) {
  BasicBlock *Header = L.getHeader(), *Before = L.getLoopPreheader();
  ValueToValueMapTy Copies;
  SmallVector<BasicBlock *> Blocks;
  for (BasicBlock *Block : L.blocks()) {
    Blocks.push_back(CloneBasicBlock(Block, Copies, "", Header->getParent()));
    Copies[Block] = Blocks.back();
  }
  remapInstructionsInBlocks(Blocks, Copies);
  IRBuilder<> Builder(Before->getTerminator());
  Builder.CreateCondBr(
      Builder.CreateIsNotNull(Builder.CreateLoad(Builder.getInt32Ty(), &Flag)),
      Header, cast<BasicBlock>(Copies[Header]));
  Before->getTerminator()->eraseFromParent();
  for (BasicBlock *Block : Blocks)
    for (Instruction &Step : make_early_inc_range(*Block))
      if (isa<LoadInst>(Step) && Step.getOperand(0) == &Flag) {
        Step.replaceAllUsesWith(Builder.getInt32(0));
        Step.eraseFromParent();
      }
}

} // namespace

CallInst *emitMarker(IRBuilder<> &Builder, StringRef Name, Type *Result,
                     ArrayRef<Value *> Arguments) {
  FunctionCallee Callee =
      Builder.GetInsertBlock()->getModule()->getOrInsertFunction(
          (MarkerCallPrefix + Name).str(),
          FunctionType::get(
              Result, map_to_vector(Arguments, std::mem_fn(&Value::getType)),
              /*isVarArg=*/false));
  cast<Function>(Callee.getCallee())->setDoesNotThrow();
  return Builder.CreateCall(Callee, Arguments);
}

bool isMarker(const Value &V, StringRef Name) {
  const auto *Call = dyn_cast<CallInst>(&V);
  StringRef Callee = Call ? Call->getCalledOperand()->getName() : "";
  return Callee.consume_front(MarkerCallPrefix) && Callee == Name;
}

void copyUnwatchedLoops(Function &F) {
  // The loops of one nest have one flag, and the outermost's marker is first.
  SmallMapVector<StoreInst *, BasicBlock *, 4> Markers;
  for (Instruction &Step : instructions(F))
    if (StoreInst *Flag = isMarker(Step, "iteration") ? flagOf(Step) : nullptr;
        Flag && mayGoUnwatched(*Flag))
      Markers.try_emplace(Flag, Step.getParent());
  for (auto [Flag, Block] : Markers) {
    DominatorTree Dominators(F);
    LoopInfo Loops(Dominators);
    Loop *Whole = nullptr;
    for (Loop *L = Loops.getLoopFor(Block); L && !L->contains(Flag);
         L = L->getParentLoop())
      Whole = L;
    if (Whole && isSelfContained(*Whole))
      copyWithoutMarkers(*Whole, *Flag->getPointerOperand());
  }
}

void eraseMarkers(Function &F) {
  for (Instruction &Step : make_early_inc_range(instructions(F)))
    if (auto *Call = dyn_cast<CallInst>(&Step);
        Call &&
        Call->getCalledOperand()->getName().starts_with(MarkerCallPrefix)) {
      if (!Call->use_empty())
        Call->replaceAllUsesWith(Constant::getNullValue(Call->getType()));
      Call->eraseFromParent();
    }
}

} // namespace offloadcc::check
