// A loop that sums is bound by its loads. It is quickest with pointers that
// step, and with several loads under way at once.
#include "Optimiser.h"
#include "Steps.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace offloadcc::image::gpu {

void widenCounters(Module &M, TargetMachine &Machine) {
  // The loops of a launch that fits go first, and keep their 32-bit indices.
  runPasses(M, Machine,
            "cgscc(inline,function(sroa,early-cse,simplifycfg,"
            "instcombine<no-verify-fixpoint>)),function(loop-mssa(loop-rotate,"
            "licm),instcombine<no-verify-fixpoint>,loop(loop-deletion),"
            "simplifycfg)");
  runPassesForNoTarget(M, "function(loop(indvars))");
}

static bool isShortSum(Loop &Innermost, ScalarEvolution &Evolution) {
  constexpr size_t MostInstructions = 20;
  BasicBlock &Body = *Innermost.getHeader();
  return Innermost.getNumBlocks() == 1 && Body.size() <= MostInstructions &&
         any_of(Body, IsaPred<LoadInst>) &&
         none_of(Body,
                 [](const Instruction &Step) {
                   return isa<CallInst>(Step) && !isa<IntrinsicInst>(Step);
                 }) &&
         any_of(Body.phis(), [&](PHINode &Carried) {
           return !Evolution.isSCEVable(Carried.getType()) ||
                  !isa<SCEVAddRecExpr>(Evolution.getSCEV(&Carried));
         });
}

/// `(pointer, count, size)` gives the pointer moved by count times size bytes.
constexpr StringLiteral StepPrefix = "offloadcc.step.";

/// Gives \p Access a pointer of its own, if its address has a stride that is
/// not a constant. Left to itself, the back end keeps one in a register for
/// each copy of an unrolled body.
static void stepPointer(Instruction &Access, Loop &Sum,
                        ScalarEvolution &Evolution) {
  Value *Address = getLoadStorePointerOperand(&Access);
  const auto *Walk =
      Address ? dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(Address)) : nullptr;
  if (!Walk || Walk->getLoop() != &Sum || !Walk->isAffine() ||
      Address->getType()->getPointerAddressSpace() != 0)
    return;
  const SCEV *Count = Walk->getStepRecurrence(Evolution);
  Instruction *Before = Sum.getLoopPreheader()->getTerminator();
  SCEVExpander Expander(Evolution, "");
  // The first trip has the same divisions as the start, so those are safe.
  if (isa<SCEVConstant>(Count) || !Expander.isSafeToExpandAt(Count, Before))
    return;
  // One instruction adds the product of two 32-bit numbers.
  IRBuilder<> Builder(&Sum.getHeader()->front());
  Value *Size = Builder.getInt64(1);
  if (const auto *Product = dyn_cast<SCEVMulExpr>(Count);
      Product && Product->getNumOperands() == 2 &&
      isa<SCEVConstant>(Product->getOperand(0))) {
    Size = cast<SCEVConstant>(Product->getOperand(0))->getValue();
    Count = Product->getOperand(1);
  }
  if (Evolution.getSignedRange(Evolution.applyLoopGuards(Count, &Sum))
          .getMinSignedBits() <= 32)
    Count = Evolution.getTruncateExpr(Count, Builder.getInt32Ty());

  Value *Start = Expander.expandCodeFor(Walk->getStart(), nullptr, Before);
  Value *Steps = Expander.expandCodeFor(Count, nullptr, Before);
  PHINode *Pointer = Builder.CreatePHI(Address->getType(), 2);
  Builder.SetInsertPoint(Sum.getHeader()->getTerminator());
  CallInst *Next = Builder.CreateCall(
      Access.getModule()->getOrInsertFunction(
          (StepPrefix + Twine(Steps->getType()->getIntegerBitWidth())).str(),
          Pointer->getType(), Pointer->getType(), Steps->getType(),
          Size->getType()),
      {Pointer, Steps, Size});
  Next->setDoesNotAccessMemory();
  Next->setDoesNotThrow();
  Next->addFnAttr(Attribute::WillReturn);
  Pointer->addIncoming(Start, Before->getParent());
  Pointer->addIncoming(Next, Sum.getHeader());
  Access.setOperand(isa<StoreInst>(Access), Pointer);
}

/// A loop that strides over the whole grid is bound by memory anyway, and does
/// better to leave registers for more threads.
static unsigned copiesOf(Loop &Sum, ScalarEvolution &Evolution) {
  return any_of(Sum.getHeader()->phis(),
                [&](PHINode &Carried) {
                  const auto *Counter = Carried.getType()->isIntegerTy()
                                            ? dyn_cast<SCEVAddRecExpr>(
                                                  Evolution.getSCEV(&Carried))
                                            : nullptr;
                  return Counter && isa<SCEVConstant>(Counter->getOperand(1));
                })
             ? 8
             : 4;
}

void unrollSums(Module &M) {
  constexpr unsigned ShortLoop = 64;
  TargetLibraryInfoImpl Known(M.getTargetTriple());
  TargetLibraryInfo Library(Known);
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    DominatorTree Dominators(F);
    LoopInfo Loops(Dominators);
    AssumptionCache Assumptions(F);
    if (!all_of(Loops.getLoopsInPreorder(), [&](Loop *Each) {
          return Each->getLoopPreheader() ||
                 InsertPreheaderForLoop(Each, &Dominators, &Loops, nullptr,
                                        false);
        }))
      continue;
    ScalarEvolution Evolution(F, Library, Assumptions, Dominators, Loops);
    for (Loop *Each : Loops.getLoopsInPreorder()) {
      // LLVM unrolls the shortest loops whole, and a pragma has its way.
      unsigned MostTrips = Evolution.getSmallConstantMaxTripCount(Each);
      if (!isShortSum(*Each, Evolution) ||
          (MostTrips && MostTrips <= ShortLoop) ||
          hasUnrollTransformation(Each) != TM_Unspecified)
        continue;
      addStringMetadataToLoop(Each, "llvm.loop.unroll.count",
                              copiesOf(*Each, Evolution));
      for (Instruction &Step : *Each->getHeader())
        stepPointer(Step, *Each, Evolution);
    }
  }
}

void lowerPointerSteps(Module &M) {
  for (CallInst *Step : callsStartingWith(M, StepPrefix)) {
    IRBuilder<> Builder(Step);
    // The back end takes a frozen value to change from trip to trip.
    Value *Count = Builder.CreateSExt(
        Builder.CreateFreeze(Step->getArgOperand(1)), Builder.getInt64Ty());
    Step->replaceAllUsesWith(
        Builder.CreatePtrAdd(Step->getArgOperand(0),
                             Builder.CreateMul(Count, Step->getArgOperand(2))));
    Step->eraseFromParent();
  }
  for (Function &F : make_early_inc_range(M))
    if (F.getName().starts_with(StepPrefix))
      F.eraseFromParent();
}

} // namespace offloadcc::image::gpu
