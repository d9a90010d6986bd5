#include "Processors.h"
#include "Optimiser.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace offloadcc::image {
namespace {

/// Marks the functions that retarget() has raised.
constexpr StringLiteral RaisedAttribute = "offloadcc-raised";

/// Whether the user left the choice of processor open.
bool isForAnyProcessor(const Function &F) {
  return !F.isDeclaration() &&
         F.getFnAttribute("target-cpu").getValueAsString() == "x86-64";
}

/// Whether \p Step is slower with SSE2 alone.
bool gainsFromLevel(const Instruction &Step) {
  const auto *Call = dyn_cast<IntrinsicInst>(&Step);
  return Step.getType()->isVectorTy() ||
         (isa<FPMathOperator>(Step) && Step.hasAllowContract()) ||
         any_of(Step.operand_values(),
                [](const Value *V) { return V->getType()->isVectorTy(); }) ||
         (Call &&
          is_contained({Intrinsic::fma, Intrinsic::floor, Intrinsic::ceil,
                        Intrinsic::trunc, Intrinsic::rint, Intrinsic::nearbyint,
                        Intrinsic::round, Intrinsic::roundeven,
                        Intrinsic::ctpop, Intrinsic::ctlz},
                       Call->getIntrinsicID()));
}

bool gainsFromWiderVectors(const Function &F) {
  if (!isForAnyProcessor(F) || F.hasOptNone())
    return false;
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  return !BackEdges.empty();
}

/// The host, built for any processor, rounds a*b+c twice. So must the device,
/// or a program's answers would depend on where it runs. -ffp-contract=fast
/// marks the operations themselves, and still fuses them.
void splitMultiplyAdds(Module &M) {
  for (Function &Declaration : M) {
    if (!is_contained(
            {Intrinsic::fmuladd, Intrinsic::experimental_constrained_fmuladd},
            Declaration.getIntrinsicID()))
      continue;
    for (User *U : make_early_inc_range(Declaration.users())) {
      auto *Call = cast<CallInst>(U);
      const Function &Caller = *Call->getFunction();
      if (!isForAnyProcessor(Caller) || Caller.getFnAttribute("target-features")
                                            .getValueAsString()
                                            .contains("+fma"))
        continue;
      IRBuilder<> Builder(Call);
      Builder.setFastMathFlags(Call->getFastMathFlags());
      if (auto *Strict = dyn_cast<ConstrainedFPIntrinsic>(Call)) {
        Builder.setIsFPConstrained(true);
        Builder.setDefaultConstrainedRounding(
            Strict->getRoundingMode().value_or(RoundingMode::Dynamic));
        Builder.setDefaultConstrainedExcept(
            Strict->getExceptionBehavior().value_or(fp::ebStrict));
      }
      Call->replaceAllUsesWith(Builder.CreateFAdd(
          Builder.CreateFMul(Call->getArgOperand(0), Call->getArgOperand(1)),
          Call->getArgOperand(2)));
      Call->eraseFromParent();
    }
  }
}

/// Since a fix to their microcode, Intel's processors from Skylake to Tiger
/// Lake gather several times as slowly as they load one by one. The later ones
/// are those with SERIALIZE.
void avoidSlowGathers(Module &M) {
  for (Function &F : M)
    if (StringRef Features =
            F.getFnAttribute("target-features").getValueAsString();
        !Features.empty() && !Features.contains("+serialize"))
      F.addFnAttr("target-features", (Features + ",+prefer-no-gather").str());
}

bool waitsForDividerOrLibrary(const Instruction &Step) {
  const auto *Call = dyn_cast<CallBase>(&Step);
  return Step.getOpcode() == Instruction::FDiv ||
         (Call && isa<FPMathOperator>(Call) &&
          !is_contained({Intrinsic::fmuladd, Intrinsic::fma, Intrinsic::fabs},
                        Call->getIntrinsicID()));
}

/// As in `x[column[k]]`.
bool isIndirect(const Instruction &Step) {
  using namespace PatternMatch;
  Value *Source = nullptr;
  if (!isa<GetElementPtrInst>(Step) ||
      !match(Step.getOperand(Step.getNumOperands() - 1),
             m_ZExtOrSExtOrSelf(m_Load(m_Value(Source)))))
    return false;
  const auto *Element = dyn_cast<GetElementPtrInst>(Source);
  return Element && !Element->hasAllConstantIndices();
}

bool hasLoopNest(Function &F) {
  DominatorTree Dominators(F);
  return !all_of(LoopInfo(Dominators), std::mem_fn(&Loop::isInnermost));
}

/// For a named processor LLVM keeps to 256 bits, since 512 can lower the clock.
/// A nest, which reuses its data, repays that.
void chooseVectorWidth(Function &F) {
  if (F.isDeclaration() || F.hasFnAttribute("prefer-vector-width"))
    return;
  if (any_of(instructions(F), isIndirect))
    F.addFnAttr("prefer-vector-width", "256");
  else if (isForAnyProcessor(F) ||
           (hasLoopNest(F) &&
            none_of(instructions(F), waitsForDividerOrLibrary)))
    F.addFnAttr("prefer-vector-width", "512");
}

} // namespace

std::vector<unsigned> chooseLevels(const Module &Pruned) {
  std::vector<unsigned> Levels = {1};
  if (optLevel(Pruned) && any_of(Pruned, gainsFromWiderVectors))
    Levels = {1, 3, 4};
  // Code with intrinsics needs its own level. The runtime reports a processor
  // that lacks it.
  for (unsigned Needed : {3, 4})
    if (any_of(Pruned, [&](const Function &F) {
          return !F.isDeclaration() &&
                 F.getFnAttribute("target-cpu").getValueAsString() ==
                     "x86-64-v" + std::to_string(Needed);
        }))
      Levels = {Needed};
  return Levels;
}

void tuneVectors(Module &M) {
  for_each(M, chooseVectorWidth);
  avoidSlowGathers(M);
}

void retarget(Module &M, unsigned Level) {
  if (Level == 1)
    return;
  splitMultiplyAdds(M);
  for (Function &F : M)
    if (isForAnyProcessor(F)) {
      F.addFnAttr("target-cpu", "x86-64-v" + std::to_string(Level));
      F.addFnAttr(RaisedAttribute);
    }
}

bool takeBackLevel(Module &M) {
  auto Raised = make_filter_range(
      M, [](const Function &F) { return F.hasFnAttribute(RaisedAttribute); });
  if (any_of(Raised, [](const Function &F) {
        return any_of(instructions(F), gainsFromLevel);
      }))
    return false;
  for (Function &F : Raised)
    F.addFnAttr("target-cpu", "x86-64");
  return true;
}

} // namespace offloadcc::image
