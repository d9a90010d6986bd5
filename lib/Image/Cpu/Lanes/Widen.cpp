// Turns the branches of an iteration into masks.
//
// The blocks are written in the order of Divergence's tree, each behind a test
// that some lane has come to it. An edge adds its lanes to its target's mask,
// and their values to the target's phis, which are variables until the end. An
// edge that takes all the lanes stays a jump, so code with no divergence keeps
// its shape.
#include "Widen.h"
#include "WideValues.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/InstSimplifyPass.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace offloadcc::image {
namespace {

/// A shorter block costs less than a wrong guess at whether it has lanes.
constexpr size_t LongestUnguardedBlock = 24;

class Lineariser {
public:
  Lineariser(const LaneAnalysis &Known, unsigned Width, Function &Wide,
             FunctionAnalysisManager &Analyses)
      : Flow(Known.Flow), Body(*Known.It.Body), Wide(Wide), Width(Width),
        Frequencies(Analyses.getResult<BlockFrequencyAnalysis>(Body)),
        Builder(BasicBlock::Create(Wide.getContext(), "", &Wide)),
        Values(Known, Width, Analyses.getResult<TargetIRAnalysis>(Body),
               Builder),
        MaskType(Values.wideType(Builder.getInt1Ty())) {}

  void run();

private:
  BasicBlock *newBlock() {
    return BasicBlock::Create(Wide.getContext(), "", &Wide);
  }
  /// Goes on in \p Next, by a jump if the current block has no end yet.
  void continueIn(BasicBlock *Next);
  Value *anyLane(Value *Mask) {
    return Builder.CreateIsNotNull(
        Builder.CreateBitCast(Mask, Builder.getIntNTy(Width)));
  }
  Value *load(const Value *Original) {
    AllocaInst *Variable = Variables.at(Original);
    return Builder.CreateLoad(Variable->getAllocatedType(), Variable);
  }
  void prepare(ArrayRef<BasicBlock *> Blocks);
  bool needsNoGuard(BasicBlock *Block) const;
  void writeGuarded(BasicBlock *Block, Value *ParentMask);
  void writeLoop(BasicBlock *Header, Value *Mask);
  void writeBlock(BasicBlock *Block, Value *Mask);
  void writeBranch(BranchInst &Branch, Value *Mask);
  void takeEdge(BasicBlock *From, BasicBlock *To, Value *Mask);

  const Divergence &Flow;
  Function &Body, &Wide;
  unsigned Width;
  const BlockFrequencyInfo &Frequencies;
  IRBuilder<> Builder;
  WideValues Values;
  Type *MaskType;
  /// Where the code of each block starts, past its guard.
  DenseMap<const BasicBlock *, BasicBlock *> Starts;
  /// One for each phi, and for each block the lanes that have come to it.
  MapVector<const Value *, AllocaInst *> Variables;
};

void Lineariser::continueIn(BasicBlock *Next) {
  if (!Builder.GetInsertBlock()->getTerminator())
    Builder.CreateBr(Next);
  Builder.SetInsertPoint(Next);
}

/// Clears the variables of \p Blocks, which may be left from an earlier trip.
void Lineariser::prepare(ArrayRef<BasicBlock *> Blocks) {
  auto Add = [&](const Value *Original, Constant *Initial) {
    Builder.CreateStore(Initial, Variables[Original] =
                                     Values.addVariable(Initial->getType()));
  };
  for (BasicBlock *Block : Blocks) {
    Starts[Block] = newBlock();
    Add(Block, Constant::getNullValue(MaskType));
    for (PHINode &Join : Block->phis()) {
      Type *Held = Values.isScalar(&Join) ? Join.getType()
                                          : Values.wideType(Join.getType());
      Add(&Join, any_of(Join.incoming_values(), IsaPred<UndefValue>)
                     ? Constant::getNullValue(Held)
                     : PoisonValue::get(Held));
    }
  }
}

/// \p Mask may be empty unless the edge is whole.
void Lineariser::takeEdge(BasicBlock *From, BasicBlock *To, Value *Mask) {
  bool IsWhole = Flow.isWholeEdge(From, To);
  // A header has only one edge that leads back to it.
  bool IsAlone = IsWhole || Flow.Loops.isLoopHeader(To);
  for (PHINode &Join : To->phis()) {
    Value *Incoming = Join.getIncomingValueForBlock(From);
    // A phi of one value and of `undef` counts as uniform.
    if (isa<UndefValue>(Incoming))
      continue;
    bool IsScalar = Values.isScalar(&Join);
    Value *New =
        IsScalar ? Values.firstLane(Incoming) : Values.allLanes(Incoming);
    if (!IsAlone)
      New = Builder.CreateSelect(IsScalar ? anyLane(Mask) : Mask, New,
                                 load(&Join));
    Builder.CreateStore(New, Variables.at(&Join));
  }
  Builder.CreateStore(IsAlone ? Mask : Builder.CreateOr(Mask, load(To)),
                      Variables.at(To));
  if (IsWhole)
    Builder.CreateBr(Starts.at(To));
}

void Lineariser::writeBranch(BranchInst &Branch, Value *Mask) {
  BasicBlock *From = Branch.getParent(), *After = newBlock();
  if (Branch.isUnconditional() ||
      Branch.getSuccessor(0) == Branch.getSuccessor(1)) {
    takeEdge(From, Branch.getSuccessor(0), Mask);
  } else if (Flow.isUniform(&Branch)) {
    BasicBlock *Sides[] = {newBlock(), newBlock()};
    Builder.CreateCondBr(Values.firstLane(Branch.getCondition()), Sides[0],
                         Sides[1], Branch.getMetadata(LLVMContext::MD_prof));
    for (unsigned Side : {0, 1}) {
      Builder.SetInsertPoint(Sides[Side]);
      takeEdge(From, Branch.getSuccessor(Side), Mask);
      continueIn(After);
    }
  } else {
    // The condition may be poison in a lane that is not running.
    Value *Taken =
        Builder.CreateLogicalAnd(Mask, Values.allLanes(Branch.getCondition()));
    takeEdge(From, Branch.getSuccessor(0), Taken);
    takeEdge(From, Branch.getSuccessor(1), Builder.CreateXor(Mask, Taken));
  }
  if (Builder.GetInsertBlock() != After)
    continueIn(After);
}

void Lineariser::writeBlock(BasicBlock *Block, Value *Mask) {
  for (PHINode &Join : Block->phis())
    Values.define(&Join, load(&Join));
  prepare(Flow[Block].Children);
  for (Instruction &Step : *Block)
    if (auto *Branch = dyn_cast<BranchInst>(&Step))
      writeBranch(*Branch, Mask);
    else if (!isa<PHINode>(Step) && !Step.isTerminator())
      Values.widen(Step, Mask);
  for (BasicBlock *Child : Flow[Block].Children)
    writeGuarded(Child, Mask);
}

void Lineariser::writeLoop(BasicBlock *Header, Value *Mask) {
  const BlockNode &Node = Flow[Header];
  prepare(Node.AfterLoop);
  BasicBlock *Top = Starts[Header] = newBlock(), *After = newBlock();
  continueIn(Top);
  Value *Running = Node.HeadsDivergentLoop ? load(Header) : Mask;
  Builder.CreateStore(Constant::getNullValue(MaskType), Variables.at(Header));
  writeBlock(Header, Running);

  // The slowest lane takes somewhat more trips than the average one.
  uint64_t Trips = Frequencies.getBlockFreq(Header).getFrequency() /
                   std::max<uint64_t>(
                       Frequencies.getBlockFreq(Node.Parent).getFrequency(), 1);
  Builder.CreateCondBr(
      anyLane(load(Header)), Top, After,
      MDBuilder(Wide.getContext())
          .createBranchWeights(std::min<uint64_t>(Trips + Trips / 4, 1 << 20),
                               1));
  Builder.SetInsertPoint(After);
  for (BasicBlock *Next : Node.AfterLoop)
    writeGuarded(Next, Mask);
}

bool Lineariser::needsNoGuard(BasicBlock *Block) const {
  const BlockNode &Node = Flow[Block];
  return Node.Lanes == Arrival::All ||
         (Node.Lanes == Arrival::Some && Node.Children.empty() &&
          Block->getSingleSuccessor() &&
          Block->size() <= LongestUnguardedBlock &&
          all_of(*Block, [&](const Instruction &Step) {
            return isa<PHINode, BranchInst>(Step) || Values.needsNoLane(Step);
          }));
}

void Lineariser::writeGuarded(BasicBlock *Block, Value *ParentMask) {
  BasicBlock *After = newBlock();
  if (!needsNoGuard(Block))
    Builder.CreateCondBr(
        anyLane(load(Block)), Starts.at(Block), After,
        MDBuilder(Wide.getContext()).createBranchWeights(7, 1));
  continueIn(Starts.at(Block));
  Value *Mask = Flow[Block].Lanes == Arrival::Some ? load(Block) : ParentMask;
  if (Flow.Loops.isLoopHeader(Block))
    writeLoop(Block, Mask);
  else
    writeBlock(Block, Mask);
  continueIn(After);
}

void Lineariser::run() {
  for (auto [Original, Given] : zip_first(Body.args(), Wide.args()))
    Values.define(&Original, &Given);
  writeBlock(&Body.getEntryBlock(),
             Wide.arg_size() > Body.arg_size()
                 ? cast<Value>(Wide.getArg(Body.arg_size()))
                 : Constant::getAllOnesValue(MaskType));
  Builder.CreateRetVoid();
  EliminateUnreachableBlocks(Wide);
  DominatorTree Dominators(Wide);
  PromoteMemToReg(to_vector(make_second_range(Variables)), Dominators);
  for (BasicBlock &Block : make_early_inc_range(Wide))
    MergeBlockIntoPredecessor(&Block);
}

} // namespace

ScratchFunction widen(const LaneAnalysis &Known, unsigned Width, bool IsMasked,
                      FunctionAnalysisManager &Analyses) {
  Function &Body = *Known.It.Body;
  SmallVector<Type *> Parameters(Body.getFunctionType()->params());
  if (IsMasked)
    Parameters.push_back(
        FixedVectorType::get(Type::getInt1Ty(Body.getContext()), Width));
  ScratchFunction Wide = createScratchFunction(
      FunctionType::get(Body.getReturnType(), Parameters, /*isVarArg=*/false),
      Body, Analyses);
  Lineariser(Known, Width, *Wide, Analyses).run();
  FunctionPassManager Passes;
  Passes.addPass(InstSimplifyPass());
  Passes.addPass(ADCEPass());
  Passes.run(*Wide, Analyses);
  return Wide;
}

} // namespace offloadcc::image
