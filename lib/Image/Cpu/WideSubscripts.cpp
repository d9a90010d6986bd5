#include "WideSubscripts.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace offloadcc::image {
namespace {

constexpr unsigned DeepestSubscript = 16;

BinaryOperator *asExactStep(Value *V) {
  auto *Step = dyn_cast<BinaryOperator>(V);
  return Step &&
                 is_contained(
                     {Instruction::Add, Instruction::Sub, Instruction::Mul},
                     Step->getOpcode()) &&
                 Step->hasNoSignedWrap()
             ? Step
             : nullptr;
}

class SubscriptWidener {
public:
  /// \p Narrow as 64 bits, for the use of \p By.
  Value *widen(Value *Narrow, Instruction *By, unsigned Depth = 0) {
    Type *Long = Type::getInt64Ty(Narrow->getContext());
    BinaryOperator *Step =
        Depth < DeepestSubscript ? asExactStep(Narrow) : nullptr;
    if (!Step)
      return IRBuilder<>(By).CreateSExt(Narrow, Long);
    if (Value *Known = Copies.lookup(Step))
      return Known;
    Value *Left = widen(Step->getOperand(0), Step, Depth + 1),
          *Right = widen(Step->getOperand(1), Step, Depth + 1);
    return Copies[Step] = IRBuilder<>(Step).Insert(
               BinaryOperator::CreateNSW(Step->getOpcode(), Left, Right));
  }

private:
  DenseMap<const Value *, Value *> Copies;
};

struct WidenSubscripts : PassInfoMixin<WidenSubscripts> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    SmallVector<WeakTrackingVH> Replaced;
    SubscriptWidener Widener;
    for (Instruction &Step : instructions(F))
      if (isa<SExtInst>(Step) && Step.getType()->isIntegerTy(64) &&
          asExactStep(Step.getOperand(0)) &&
          all_of(Step.users(), IsaPred<GetElementPtrInst>))
        Replaced.push_back(&Step);
    if (Replaced.empty())
      return PreservedAnalyses::all();
    for (Value *Each : Replaced) {
      auto *Extension = cast<Instruction>(Each);
      Value *Wide = Widener.widen(Extension->getOperand(0), Extension);
      Extension->replaceUsesWithIf(Wide, [](Use &) { return true; });
    }
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(Replaced);
    return PreservedAnalyses::allInSet<CFGAnalyses>();
  }
};

} // namespace

void registerSubscriptWidening(PassBuilder &Builder) {
  Builder.registerPipelineEarlySimplificationEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase) {
        Passes.addPass(createModuleToFunctionPassAdaptor(WidenSubscripts()));
      });
}

} // namespace offloadcc::image
