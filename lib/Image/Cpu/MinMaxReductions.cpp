// LLVM vectorises `error = fmax(error, x)` beside a store only if it may assume
// that there are no NaNs. So we make that true: a NaN, which the step would
// have ignored, becomes an infinity that it ignores as well.
#include "MinMaxReductions.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace offloadcc::image {
namespace {

/// `Result = fmax(Running, Next)`, however it is spelled.
struct Step {
  Instruction *Result;
  Value *Next;
  bool IsMaximum;
};

std::optional<Step> matchStep(Value *Result, Value *Running,
                              const LoopInfo &Loops) {
  Value *Next = nullptr;
  auto *Written = dyn_cast<Instruction>(Result);
  if (match(Result, m_c_Intrinsic<Intrinsic::maxnum>(m_Specific(Running),
                                                     m_Value(Next))))
    return Step{Written, Next, true};
  if (match(Result, m_c_Intrinsic<Intrinsic::minnum>(m_Specific(Running),
                                                     m_Value(Next))))
    return Step{Written, Next, false};

  Value *Test = nullptr;
  bool TakesNextIfTrue = match(
      Result, m_Select(m_Value(Test), m_Value(Next), m_Specific(Running)));
  CmpPredicate Given;
  if ((!TakesNextIfTrue &&
       !match(Result,
              m_Select(m_Value(Test), m_Specific(Running), m_Value(Next)))) ||
      !Test->hasOneUse())
    return std::nullopt;
  bool NextIsLeft =
      match(Test, m_FCmp(Given, m_Specific(Next), m_Specific(Running)));
  if (!NextIsLeft &&
      !match(Test, m_FCmp(Given, m_Specific(Running), m_Specific(Next))))
    return std::nullopt;
  CmpInst::Predicate Takes = Given;
  if (!NextIsLeft)
    Takes = CmpInst::getSwappedPredicate(Takes);
  if (!TakesNextIfTrue)
    Takes = CmpInst::getInversePredicate(Takes);

  // An unordered comparison takes a NaN.
  if (!CmpInst::isOrdered(Takes))
    return std::nullopt;
  // Which of two zeros is kept depends on their order. A loop that may be
  // vectorised promises no order.
  const Loop *Around = Loops.getLoopFor(Written->getParent());
  if (!match(Next, m_FAbs(m_Value())) &&
      !(Around &&
        getBooleanLoopAttribute(Around, "llvm.loop.vectorize.enable")))
    return std::nullopt;
  if (Takes == CmpInst::FCMP_OGT || Takes == CmpInst::FCMP_OGE)
    return Step{Written, Next, true};
  if (Takes == CmpInst::FCMP_OLT || Takes == CmpInst::FCMP_OLE)
    return Step{Written, Next, false};
  return std::nullopt;
}

/// Whether \p V comes from constants other than NaN and -0.0, by way of steps.
bool isNumber(Value *V, const LoopInfo &Loops, SmallVector<Value *> Path = {}) {
  constexpr size_t MaxDepth = 16;
  if ((match(V, m_NonNaN()) && !match(V, m_NegZeroFP())) ||
      is_contained(Path, V))
    return true;
  auto *Made = dyn_cast<Instruction>(V);
  if (!Made || Path.size() == MaxDepth)
    return false;
  Path.push_back(V);
  if (isa<PHINode>(V))
    return Made->getNumOperands() <= 3 &&
           all_of(Made->operands(),
                  [&](Value *From) { return isNumber(From, Loops, Path); });
  return any_of(Made->operands(), [&](Value *From) {
    return matchStep(V, From, Loops) && isNumber(From, Loops, Path);
  });
}

/// The steps that lead from \p Start to its next value, if those are all that
/// the loop does with it.
SmallVector<Step> findSteps(PHINode &Start, const Loop &Around,
                            const LoopInfo &Loops) {
  SmallVector<Step> Steps;
  Value *End = Start.getIncomingValueForBlock(Around.getLoopLatch());
  for (Value *Running = &Start; Running != End; Running = Steps.back().Result) {
    std::optional<Step> Found;
    for (User *Each : Running->users())
      if (!Found)
        Found = matchStep(Each, Running, Loops);
    if (!Found || !Around.contains(Found->Result) ||
        !Running->hasNUses(isa<SelectInst>(Found->Result) ? 2 : 1))
      return {};
    Steps.push_back(*Found);
  }
  return Steps;
}

void assumeNumbers(PHINode &Start, ArrayRef<Step> Steps) {
  Value *Running = &Start;
  for (auto [Result, Next, IsMaximum] : Steps) {
    IRBuilder<> Builder(Result);
    Value *Ignored = ConstantFP::getInfinity(Next->getType(), IsMaximum);
    Value *Number = Builder.CreateSelect(
        Builder.CreateFCmp(IsMaximum ? CmpInst::FCMP_OGT : CmpInst::FCMP_OLT,
                           Next, Ignored),
        Next, Ignored);
    FastMathFlags Flags;
    Flags.setNoNaNs();
    Flags.setNoSignedZeros();
    Running = Builder.CreateBinaryIntrinsic(IsMaximum ? Intrinsic::maxnum
                                                      : Intrinsic::minnum,
                                            Running, Number, Flags);
    Result->replaceAllUsesWith(Running);
    RecursivelyDeleteTriviallyDeadInstructions(Result);
  }
}

} // namespace

void prepareMinMaxReductions(Module &M) {
  for (Function &F : M) {
    if (F.isDeclaration() || F.hasOptNone())
      continue;
    LoopInfo Loops{DominatorTree(F)};
    for (Loop *Each : Loops.getLoopsInPreorder()) {
      if (!Each->isInnermost() || !Each->getLoopLatch())
        continue;
      for (PHINode &Start : Each->getHeader()->phis()) {
        if (!Start.getType()->isFloatTy() && !Start.getType()->isDoubleTy())
          continue;
        SmallVector<Step> Steps = findSteps(Start, *Each, Loops);
        if (!Steps.empty() && !Steps.front().Result->hasNoNaNs() &&
            isNumber(&Start, Loops))
          assumeNumbers(Start, Steps);
      }
    }
  }
}

} // namespace offloadcc::image
