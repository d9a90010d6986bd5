// A loop becomes a wide copy, a narrower one for the rest, and then itself.
#include "OuterLoops.h"
#include "WideCopy.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ScalarEvolutionPatternMatch.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace offloadcc::image {
namespace {

/// Larger bodies have work enough to overlap, and run out of registers.
constexpr size_t MaxInstructions = 400;

/// `omp simd` gives the first mark, and OFFLOADCC_OUTER_INDEPENDENT the second.
bool isMarked(const Loop &L) {
  constexpr int MarkingInterval = 0xacc;
  return (L.isAnnotatedParallel() &&
          hasVectorizeTransformation(&L) == TM_ForcedByUser) ||
         getOptionalIntLoopAttribute(
             &L, "llvm.loop.pipeline.initiationinterval") == MarkingInterval;
}

/// Nothing if some other value passes from one iteration to the next.
std::optional<Inductions> findCounters(Loop &L, ScalarEvolution &Evolution) {
  using namespace SCEVPatternMatch;
  Inductions Found;
  for (PHINode &Each : L.getHeader()->phis()) {
    const APInt *Step = nullptr;
    if (!Evolution.isSCEVable(Each.getType()) ||
        !match(Evolution.getSCEV(&Each),
               m_scev_AffineAddRec(m_SCEV(), m_scev_APInt(Step),
                                   m_SpecificLoop(&L))) ||
        !Step->isSignedIntN(32))
      return std::nullopt;
    Found[&Each] = Step->getSExtValue();
  }
  return Found;
}

class OuterLoop {
public:
  OuterLoop(Loop &L, const LoopInfo &Loops, Inductions TheCounters)
      : L(L), Loops(Loops), Counters(std::move(TheCounters)),
        Blocks(inOrder(L, Loops)), Strides(Blocks, Counters),
        Builder(L.getHeader()->getContext()) {}

  bool canVectorise() const;
  /// The lanes of each copy, widest first; none if vectors would not pay.
  SmallVector<unsigned> chooseWidths(unsigned RegisterBits) const;
  void vectorise(ArrayRef<unsigned> Widths, Value *Trips);

private:
  static std::vector<BasicBlock *> inOrder(Loop &L, const LoopInfo &Loops) {
    LoopBlocksRPO Order(&L);
    Order.perform(&Loops);
    return {Order.begin(), Order.end()};
  }
  bool lanesMeetAgain(const BasicBlock &Block) const;
  void addCopy(unsigned Width);

  Loop &L;
  const LoopInfo &Loops;
  Inductions Counters;
  std::vector<BasicBlock *> Blocks;
  LaneStrides Strides;
  IRBuilder<> Builder;
  /// At the builder's place: the iterations that remain, and the counters.
  Value *TripsLeft = nullptr;
  SmallVector<Value *> Starts;
};

/// Lanes may take different branches, but not at a loop's entry, latch or exit.
bool OuterLoop::lanesMeetAgain(const BasicBlock &Block) const {
  return Strides.isUniform(Block.getTerminator()) ||
         all_of(successors(&Block), [&](const BasicBlock *Next) {
           return Loops.getLoopFor(Next) == Loops.getLoopFor(&Block) &&
                  !Loops.isLoopHeader(Next);
         });
}

bool OuterLoop::canVectorise() const {
  size_t Size = 0;
  for (const BasicBlock *Block : Blocks) {
    Size += Block->size();
    bool IsLatch = Block == L.getLoopLatch();
    if (!IsLatch && !lanesMeetAgain(*Block))
      return false;
    for (const Instruction &Step : *Block)
      if (!(IsLatch && isa<BranchInst>(Step)) &&
          (!canWiden(Step, Strides) ||
           any_of(Step.users(), [&](const User *Each) {
             return !L.contains(cast<Instruction>(Each));
           })))
        return false;
  }
  return Size <= MaxInstructions && Blocks.back() == L.getLoopLatch();
}

SmallVector<unsigned> OuterLoop::chooseWidths(unsigned RegisterBits) const {
  unsigned ElementBits = 0, Carried = 0;
  for (const BasicBlock *Block : Blocks) {
    if (Loops.getLoopFor(Block) == &L)
      continue;
    for (const Instruction &Step : *Block) {
      if (Strides.of(&Step))
        continue;
      // Gathers cost more than they gain, and the inner loop may be the one
      // that walks along rows.
      bool IsAccess = isa<LoadInst, StoreInst>(Step);
      if (IsAccess && !isConsecutive(Step, Strides))
        return {};
      Type *Element = IsAccess ? getLoadStoreType(&Step) : Step.getType();
      ElementBits = std::max(ElementBits, Element->getScalarSizeInBits());
      Carried += isa<PHINode>(Step) && Loops.isLoopHeader(Block);
    }
  }
  if (ElementBits < 8)
    return {};
  // Several registers hide the latency of a sum, as do several sums.
  unsigned Lanes = RegisterBits / bit_ceil(ElementBits);
  if (Carried > 3)
    return {Lanes};
  return {Lanes * (Carried > 1 ? 2 : 4), Lanes};
}

void OuterLoop::addCopy(unsigned Width) {
  ValueToValueMapTy Copies;
  copyWide(Blocks, Strides, Width, Copies);
  auto *Header = cast<BasicBlock>(Copies[L.getHeader()]);
  auto *Latch = cast<BasicBlock>(Copies[L.getLoopLatch()]);
  BasicBlock *Before = Builder.GetInsertBlock();
  auto *After =
      BasicBlock::Create(Builder.getContext(), "", Before->getParent());
  Value *Lanes = Builder.getInt64(Width);
  Builder.CreateCondBr(Builder.CreateICmpUGE(TripsLeft, Lanes), Header, After);
  Latch->getTerminator()->eraseFromParent();

  // Gives the value after the copy, of one that each trip adds Step to.
  auto Count = [&](PHINode *Counter, Value *Start, int64_t Step) {
    Builder.SetInsertPoint(Latch);
    Value *Advance = Builder.getInt64(Step * Width);
    Value *Next =
        Start->getType()->isPointerTy()
            ? Builder.CreatePtrAdd(Counter, Advance)
            : Builder.CreateAdd(Counter,
                                Builder.CreateTrunc(Advance, Start->getType()));
    PHINode *Result = PHINode::Create(Start->getType(), 2, "", After);
    Counter->removeIncomingValueIf([](unsigned) { return true; },
                                   /*DeletePHIIfEmpty=*/false);
    for (PHINode *Join : {Counter, Result}) {
      Join->addIncoming(Start, Before);
      Join->addIncoming(Next, Latch);
    }
    return Result;
  };
  for (auto [Each, Start] : zip(Counters, Starts))
    Start = Count(cast<PHINode>(Copies[Each.first]), Start, Each.second);
  PHINode *Left =
      Count(PHINode::Create(Builder.getInt64Ty(), 2, "", Header->begin()),
            TripsLeft, -1);
  Builder.CreateCondBr(
      Builder.CreateICmpUGE(Left->getIncomingValueForBlock(Latch), Lanes),
      Header, After);
  TripsLeft = Left;
  Builder.SetInsertPoint(After);
}

void OuterLoop::vectorise(ArrayRef<unsigned> Widths, Value *Trips) {
  BasicBlock *Entry = L.getLoopPreheader(), *Exit = L.getExitBlock();
  TripsLeft = Trips;
  for (auto [Counter, Step] : Counters)
    Starts.push_back(Counter->getIncomingValueForBlock(Entry));
  Entry->getTerminator()->eraseFromParent();
  Builder.SetInsertPoint(Entry);
  for (unsigned Width : Widths)
    addCopy(Width);

  BasicBlock *Last = Builder.GetInsertBlock();
  Builder.CreateCondBr(Builder.CreateIsNull(TripsLeft), Exit, L.getHeader());
  for (PHINode &Join : Exit->phis())
    Join.addIncoming(Join.getIncomingValue(0), Last);
  for (auto [Each, Start] : zip(Counters, Starts)) {
    Each.first->setIncomingValueForBlock(Entry, Start);
    Each.first->replaceIncomingBlockWith(Entry, Last);
  }
}

/// Returns whether the analyses of \p F are now out of date.
bool vectorise(Loop &L, Function &F, FunctionAnalysisManager &Analyses) {
  auto &Loops = Analyses.getResult<LoopAnalysis>(F);
  auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  simplifyLoop(&L, &Analyses.getResult<DominatorTreeAnalysis>(F), &Loops,
               &Evolution, nullptr, nullptr, /*PreserveLCSSA=*/false);
  if (!L.isLoopSimplifyForm() || L.getExitingBlock() != L.getLoopLatch() ||
      !L.getExitBlock())
    return false;
  const SCEV *Repeats = Evolution.getBackedgeTakenCount(&L);
  std::optional<Inductions> Counters = findCounters(L, Evolution);
  SCEVExpander Expander(Evolution, "trips", /*PreserveLCSSA=*/false);
  Instruction *Before = L.getLoopPreheader()->getTerminator();
  if (!Counters || isa<SCEVCouldNotCompute>(Repeats) ||
      Repeats->getType()->getScalarSizeInBits() > 64 ||
      !Expander.isSafeToExpandAt(Repeats, Before))
    return false;

  OuterLoop Outer(L, Loops, std::move(*Counters));
  SmallVector<unsigned> Widths = Outer.chooseWidths(
      Analyses.getResult<TargetIRAnalysis>(F).getRegisterBitWidth(
          TargetTransformInfo::RGK_FixedWidthVector));
  if (Widths.empty() || Widths.back() < 2 || !Outer.canVectorise())
    return false;
  Type *Count = Type::getInt64Ty(F.getContext());
  Outer.vectorise(Widths,
                  Expander.expandCodeFor(
                      Evolution.getTripCountFromExitCount(Repeats, Count, &L),
                      Count, Before));
  return true;
}

struct VectoriseOuterLoops : PassInfoMixin<VectoriseOuterLoops> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    SmallVector<BasicBlock *> Headers;
    for (Loop *L : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder())
      if (!L->isInnermost() && isMarked(*L))
        Headers.push_back(L->getHeader());
    for (BasicBlock *Header : reverse(Headers))
      if (vectorise(*Analyses.getResult<LoopAnalysis>(F).getLoopFor(Header), F,
                    Analyses))
        Analyses.invalidate(F, PreservedAnalyses::none());
    return Headers.empty() ? PreservedAnalyses::all()
                           : PreservedAnalyses::none();
  }
};

} // namespace

void registerOuterLoopVectoriser(PassBuilder &Builder) {
  Builder.registerVectorizerStartEPCallback(
      [](FunctionPassManager &Passes, OptimizationLevel) {
        Passes.addPass(VectoriseOuterLoops());
      });
}

} // namespace offloadcc::image
