#include "Reductions.h"
#include "Stages.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace offloadcc::image {
namespace {

class StageWriter {
public:
  StageWriter(Loop &L, const LaneAnalysis &Known)
      : L(L), It(Known.It), Reductions(Known.Reductions),
        F(*L.getHeader()->getParent()), Builder(F.getContext()) {}

  void run(Value *Repeats, ArrayRef<Stage> Stages);

private:
  void write(const Stage &Next);
  PHINode *addPhi(Value *First, BasicBlock *From);
  Value *advance(const Counter &Each, Value *Start, Value *Trips);
  PHINode *headerPhiBefore(const Value *Result) const;

  Loop &L;
  const Iteration &It;
  ArrayRef<RecurKind> Reductions;
  Function &F;
  IRBuilder<> Builder;
  /// At the builder's place: the iterations that the stages may still run, and
  /// the value of each of the header's phis.
  Value *TripsLeft = nullptr;
  DenseMap<const PHINode *, Value *> Current;
  SmallVector<CallInst *> Calls;
};

PHINode *StageWriter::addPhi(Value *First, BasicBlock *From) {
  PHINode *Join = Builder.CreatePHI(First->getType(), 2);
  Join->addIncoming(First, From);
  return Join;
}

Value *StageWriter::advance(const Counter &Each, Value *Start, Value *Trips) {
  Value *Distance = Builder.CreateMul(Trips, Builder.getInt64(Each.Step));
  return Start->getType()->isPointerTy()
             ? Builder.CreatePtrAdd(Start, Distance)
             : Builder.CreateAdd(
                   Start, Builder.CreateTrunc(Distance, Start->getType()));
}

void StageWriter::write(const Stage &Next) {
  SmallVector<AllocaInst *> Totals;
  for (auto [Each, Kind] : zip(It.Carried, Reductions)) {
    Value *Lanes = spreadOverLanes(Builder, Kind, Current[Each], Next.Width);
    Totals.push_back(IRBuilder<>(&F.front(), F.front().begin())
                         .CreateAlloca(Lanes->getType()));
    Builder.CreateStore(Lanes, Totals.back());
  }
  BasicBlock *Before = Builder.GetInsertBlock(),
             *Repeat = BasicBlock::Create(F.getContext(), "", &F),
             *After = BasicBlock::Create(F.getContext(), "", &F);
  Value *Fewest = Builder.getInt64(Next.FewestTrips),
        *Zero = Builder.getInt64(0);
  Builder.CreateCondBr(Builder.CreateICmpUGE(TripsLeft, Fewest), Repeat, After);

  Builder.SetInsertPoint(Repeat);
  PHINode *Done = addPhi(Zero, Before);
  SmallVector<Value *> Arguments;
  for (const Counter &Each : It.Counters)
    Arguments.push_back(advance(Each, Current[Each.Phi], Done));
  append_range(Arguments, Totals);
  append_range(Arguments, It.Inputs);
  Value *Width = Builder.getInt64(Next.Width), *Limit = TripsLeft;
  if (Next.FewestTrips < Next.Width) {
    Value *Running = Builder.CreateBinaryIntrinsic(
        Intrinsic::umin, Builder.CreateSub(TripsLeft, Done), Width);
    Value *Count = Builder.CreateVectorSplat(
        Next.Width, Builder.CreateTrunc(Running, Builder.getInt32Ty()));
    Arguments.push_back(Builder.CreateICmpSLT(
        Builder.CreateStepVector(Count->getType()), Count));
  }
  Calls.push_back(Builder.CreateCall(Next.Code.get(), Arguments));
  // Inlining would otherwise make the copy's lines seem to be called from here.
  Calls.back()->setDebugLoc({});
  Value *Further = Builder.CreateNUWAdd(Done, Width);
  Done->addIncoming(Further, Repeat);
  Builder.CreateCondBr(
      Builder.CreateICmpULE(Further, Builder.CreateSub(Limit, Fewest)), Repeat,
      After);

  Builder.SetInsertPoint(After);
  PHINode *Reached = addPhi(Zero, Before);
  Reached->addIncoming(Further, Repeat);
  Value *Trips =
      Builder.CreateBinaryIntrinsic(Intrinsic::umin, Reached, TripsLeft);
  TripsLeft = Builder.CreateSub(TripsLeft, Trips);
  for (const Counter &Each : It.Counters)
    Current[Each.Phi] = advance(Each, Current[Each.Phi], Trips);
  for (auto [Each, Kind, Total] : zip(It.Carried, Reductions, Totals))
    Current[Each] = combineLanes(
        Builder, Kind, Builder.CreateLoad(Total->getAllocatedType(), Total));
}

/// The phi that takes \p Result into the next iteration, if there is one.
PHINode *StageWriter::headerPhiBefore(const Value *Result) const {
  for (PHINode &Each : L.getHeader()->phis())
    if (Each.getIncomingValueForBlock(L.getLoopLatch()) == Result)
      return &Each;
  return nullptr;
}

void StageWriter::run(Value *Repeats, ArrayRef<Stage> Stages) {
  BasicBlock *Entry = L.getLoopPreheader(), *Exit = L.getExitBlock();
  // The last iteration runs alone if the code after the loop uses its values.
  bool KeepsLast = any_of(Exit->phis(), [&](const PHINode &Each) {
    Value *Result = Each.getIncomingValue(0);
    return !L.isLoopInvariant(Result) && !headerPhiBefore(Result);
  });
  for (PHINode &Each : L.getHeader()->phis())
    Current[&Each] = Each.getIncomingValueForBlock(Entry);
  Entry->getTerminator()->eraseFromParent();
  Builder.SetInsertPoint(Entry);
  Builder.SetCurrentDebugLocation(
      L.getLoopLatch()->getTerminator()->getDebugLoc());
  TripsLeft = Builder.CreateAdd(Repeats, Builder.getInt64(!KeepsLast));
  for (const Stage &Each : Stages)
    write(Each);

  BasicBlock *Last = Builder.GetInsertBlock();
  for (PHINode &Each : L.getHeader()->phis()) {
    Each.setIncomingValueForBlock(Entry, Current[&Each]);
    Each.replaceIncomingBlockWith(Entry, Last);
  }
  if (KeepsLast) {
    Builder.CreateBr(L.getHeader());
  } else {
    // A stage that runs for a single iteration leaves none.
    Builder.CreateCondBr(Stages.back().FewestTrips == 1
                             ? Builder.getTrue()
                             : Builder.CreateIsNull(TripsLeft),
                         Exit, L.getHeader());
    for (PHINode &Each : Exit->phis()) {
      Value *Result = Each.getIncomingValue(0);
      Each.addIncoming(
          L.isLoopInvariant(Result) ? Result : Current[headerPhiBefore(Result)],
          Last);
    }
  }
  addStringMetadataToLoop(&L, "llvm.loop.isvectorized", 1);
  for (CallInst *Each : Calls) {
    InlineFunctionInfo Info;
    if (!InlineFunction(*Each, Info).isSuccess())
      reportFatalInternalError("cannot inline a vectorised loop");
  }
}

} // namespace

void insertStages(Loop &L, Value *Repeats, const LaneAnalysis &Known,
                  ArrayRef<Stage> Stages) {
  StageWriter(L, Known).run(Repeats, Stages);
}

} // namespace offloadcc::image
