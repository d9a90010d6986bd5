#include "Iteration.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionPatternMatch.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace offloadcc::image {
namespace {

void sortHeaderPhis(Loop &L, ScalarEvolution &Evolution, Iteration &Into) {
  using namespace SCEVPatternMatch;
  for (PHINode &Each : L.getHeader()->phis()) {
    const APInt *Step = nullptr;
    const SCEV *Series = Evolution.isSCEVable(Each.getType())
                             ? Evolution.getSCEV(&Each)
                             : nullptr;
    if (Series && Each.getType()->getScalarSizeInBits() <= 64 &&
        match(Series, m_scev_AffineAddRec(m_SCEV(), m_scev_APInt(Step),
                                          m_SpecificLoop(&L))) &&
        Step->isSignedIntN(32))
      Into.Counters.push_back(
          {&Each, Step->getSExtValue(),
           cast<SCEVAddRecExpr>(Series)->hasNoSignedWrap()});
    else
      Into.Carried.push_back(&Each);
  }
}

/// Whether \p Object is a variable whose life begins inside \p L, and ends in
/// the same iteration.
bool isPerIteration(const Value *Object, const Loop &L) {
  const auto *Variable = dyn_cast<AllocaInst>(Object);
  if (!Variable || !Variable->isStaticAlloca())
    return false;
  SmallVector<const Instruction *> Alive;
  for (const User *By : Variable->users())
    if (const auto *Marker = dyn_cast<LifetimeIntrinsic>(By);
        Marker && Marker->getIntrinsicID() == Intrinsic::lifetime_start &&
        L.contains(Marker))
      Alive.push_back(Marker);
  if (Alive.empty())
    return false;
  SmallPtrSet<const BasicBlock *, 16> Entered;
  while (!Alive.empty()) {
    const Instruction *From = Alive.pop_back_val();
    const BasicBlock *Block = From->getParent();
    if (std::any_of(From->getIterator(), Block->end(),
                    [&](const Instruction &Step) {
                      using namespace PatternMatch;
                      return match(&Step, m_Intrinsic<Intrinsic::lifetime_end>(
                                              m_Specific(Variable)));
                    }))
      continue;
    if (Block == L.getLoopLatch())
      return false;
    for (const BasicBlock *Next : successors(Block))
      if (Entered.insert(Next).second)
        Alive.push_back(&Next->front());
  }
  return true;
}

class Outliner {
public:
  Outliner(Loop &L, Iteration &Result) : L(L), Result(Result) {}

  Error findInputs();
  void build(FunctionAnalysisManager &Analyses);

private:
  bool addInput(Value *V);

  Loop &L;
  Iteration &Result;
  SmallPtrSet<Value *, 32> Seen;
  /// The iteration's variables, and addresses in them that the optimiser has
  /// hoisted out of the loop. Each comes after its operands.
  SmallVector<Instruction *> Locals;
};

/// Fails if \p V may lead to a variable of the iteration's in some other way
/// than by adding to its address.
bool Outliner::addInput(Value *V) {
  auto *Made = dyn_cast<Instruction>(V);
  if ((Made ? L.contains(Made) : !isa<Argument>(V)) || !Seen.insert(V).second)
    return true;
  SmallVector<const Value *> Objects;
  if (V->getType()->isPointerTy())
    getUnderlyingObjects(V, Objects, nullptr, /*MaxLookup=*/0);
  if (none_of(Objects,
              [&](const Value *Each) { return isPerIteration(Each, L); })) {
    Result.Inputs.push_back(V);
    return true;
  }
  if (isa<AllocaInst>(V)
          ? PointerMayBeCaptured(V, /*ReturnCaptures=*/true)
          : !isa<GetElementPtrInst>(V) ||
                !all_of(Made->operand_values(),
                        [&](Value *Each) { return addInput(Each); }))
    return false;
  Locals.push_back(Made);
  return true;
}

Error Outliner::findInputs() {
  BasicBlock *Latch = L.getLoopLatch();
  bool AreKnown = all_of(Result.Carried, [&](PHINode *Each) {
    return addInput(Each->getIncomingValueForBlock(Latch));
  });
  for (BasicBlock *Block : L.blocks())
    for (Instruction &Step : *Block)
      if (Block != L.getHeader() || !isa<PHINode>(Step))
        for (Value *Operand : Step.operand_values())
          AreKnown &= addInput(Operand);
  return AreKnown ? Error::success()
                  : createStringError("it keeps the address of a local array");
}

void Outliner::build(FunctionAnalysisManager &Analyses) {
  Function &Host = *L.getHeader()->getParent();
  IRBuilder<> Builder(Host.getContext());
  SmallVector<Type *> Parameters;
  for (const Counter &Each : Result.Counters)
    Parameters.push_back(Each.Phi->getType());
  Parameters.append(Result.Carried.size(), Builder.getPtrTy());
  for (Value *Each : Result.Inputs)
    Parameters.push_back(Each->getType());
  Result.Body = createScratchFunction(
      FunctionType::get(Builder.getVoidTy(), Parameters, /*isVarArg=*/false),
      Host, Analyses);
  Function *Body = Result.Body.get();

  ValueToValueMapTy Copies;
  SmallVector<BasicBlock *> Blocks = {
      BasicBlock::Create(Host.getContext(), "", Body)};
  Builder.SetInsertPoint(Blocks.front());
  for (auto [Index, Each] : enumerate(Result.Inputs))
    Copies[Each] = Result.input(Index);
  for (Instruction *Each : Locals)
    Copies[Each] = Builder.Insert(Each->clone());
  for (BasicBlock *Block : L.blocks())
    Copies[Block] =
        Blocks.emplace_back(CloneBasicBlock(Block, Copies, "", Body));

  auto Replace = [&](PHINode *Phi, Value *With) {
    cast<Instruction>(Copies[Phi])->eraseFromParent();
    Copies[Phi] = With;
  };
  for (auto [Index, Each] : enumerate(Result.Counters))
    Replace(Each.Phi, Body->getArg(Index));
  for (auto [Index, Each] : enumerate(Result.Carried))
    Replace(Each,
            Builder.CreateLoad(Each->getType(), Result.carriedPointer(Index)));
  Builder.CreateBr(cast<BasicBlock>(Copies[L.getHeader()]));

  auto *Latch = cast<BasicBlock>(Copies[L.getLoopLatch()]);
  Latch->getTerminator()->eraseFromParent();
  Builder.SetInsertPoint(Latch);
  for (auto [Index, Each] : enumerate(Result.Carried))
    Builder.CreateStore(Each->getIncomingValueForBlock(L.getLoopLatch()),
                        Result.carriedPointer(Index));
  Builder.CreateRetVoid();
  for (BasicBlock *Block : Blocks)
    for (Instruction &Step : *Block)
      Step.dropDbgRecords();
  remapInstructionsInBlocks(Blocks, Copies);
}

} // namespace

void FunctionEraser::operator()(Function *F) const {
  Analyses->clear(*F, F->getName());
  F->eraseFromParent();
}

ScratchFunction createScratchFunction(FunctionType *Type, Function &Model,
                                      FunctionAnalysisManager &Analyses) {
  Function *Made = Function::Create(Type, GlobalValue::InternalLinkage, "",
                                    Model.getParent());
  for (Attribute Each : Model.getAttributes().getFnAttrs())
    if (Each.isStringAttribute() ||
        Each.hasAttribute(Attribute::NullPointerIsValid))
      Made->addFnAttr(Each);
  return {Made, FunctionEraser{&Analyses}};
}

Expected<Iteration> copyIteration(Loop &L, FunctionAnalysisManager &Analyses) {
  Iteration Result;
  sortHeaderPhis(
      L,
      Analyses.getResult<ScalarEvolutionAnalysis>(*L.getHeader()->getParent()),
      Result);
  Outliner Copier(L, Result);
  if (Error Obstacle = Copier.findInputs())
    return Obstacle;
  Copier.build(Analyses);
  return Result;
}

} // namespace offloadcc::image
