#include "Divergence.h"
#include "Iteration.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/TargetTransformInfoImpl.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PassInstrumentation.h"

using namespace llvm;

namespace offloadcc::image {
namespace {

/// Presents the lanes to LLVM's uniformity analysis as the threads of a GPU.
class LaneTarget : public TargetTransformInfoImplBase {
public:
  LaneTarget(const Iteration &It, const DenseSet<const Value *> &Interleaved,
             const DenseSet<const Value *> &Varying)
      : TargetTransformInfoImplBase(It.Body->getDataLayout()), It(It),
        Interleaved(Interleaved), Varying(Varying) {}

  bool hasBranchDivergence(const Function *) const override { return true; }
  InstructionUniformity
  getInstructionUniformity(const Value *V) const override {
    return Varying.contains(V) || differsByLane(V)
               ? InstructionUniformity::NeverUniform
               : InstructionUniformity::Default;
  }

private:
  bool differsByLane(const Value *V) const {
    if (const auto *Given = dyn_cast<Argument>(V))
      return Given->getArgNo() < It.Counters.size();
    // A pointer into an interleaved array stands for a place in every copy.
    if (const auto *Load = dyn_cast<LoadInst>(V))
      return Interleaved.contains(Load->getPointerOperand());
    return isa<AllocaInst>(V) && !Interleaved.contains(V);
  }

  const Iteration &It;
  const DenseSet<const Value *> &Interleaved, &Varying;
};

using BlockSet = SmallSetVector<BasicBlock *, 16>;

/// Adds the blocks that lead to those in \p Found, without going back from
/// \p Stop to any block outside \p Within, which may be null.
void addPredecessors(BlockSet &Found, const BasicBlock *Stop,
                     const Loop *Within) {
  for (size_t Next = 0; Next < Found.size(); ++Next) {
    BasicBlock *Block = Found[Next];
    for (BasicBlock *Before : predecessors(Block))
      if (Block != Stop || (Within && Within->contains(Before)))
        Found.insert(Before);
  }
}

} // namespace

Divergence::Divergence(const Iteration &It,
                       const DenseSet<const Value *> &Interleaved,
                       FunctionAnalysisManager &Analyses)
    : Loops(Analyses.getResult<LoopAnalysis>(*It.Body)) {
  append_range(Blocks, ReversePostOrderTraversal<Function *>(It.Body.get()));
  buildTree(Analyses.getResult<DominatorTreeAnalysis>(*It.Body));
  do {
    findVarying(It, Interleaved);
    findMasks();
  } while (addMissedJoins());
}

void Divergence::findVarying(const Iteration &It,
                             const DenseSet<const Value *> &Interleaved) {
  Function &Body = *It.Body;
  FunctionAnalysisManager AsThreads;
  AsThreads.registerPass([] { return PassInstrumentationAnalysis(); });
  AsThreads.registerPass([] { return DominatorTreeAnalysis(); });
  AsThreads.registerPass([] { return CycleAnalysis(); });
  AsThreads.registerPass([&] {
    return TargetIRAnalysis([&](const Function &) {
      return TargetTransformInfo(
          std::make_unique<LaneTarget>(It, Interleaved, Varying));
    });
  });
  UniformityInfo Uniformity = UniformityInfoAnalysis().run(Body, AsThreads);
  for (const Value &Given : Body.args())
    if (Uniformity.isDivergent(&Given))
      Varying.insert(&Given);
  for (BasicBlock *Block : Blocks)
    for (const Instruction &Step : *Block)
      if (Uniformity.isDivergent(&Step) &&
          (!Step.isTerminator() || Step.getNumSuccessors() > 1))
        Varying.insert(&Step);
}

void Divergence::buildTree(const DominatorTree &Dominators) {
  for (BasicBlock *Block : Blocks) {
    BlockNode &Node = Nodes[Block];
    if (Block->isEntryBlock())
      continue;
    Node.Parent = Dominators.getNode(Block)->getIDom()->getBlock();
    for (const Loop *Left = Loops.getLoopFor(Node.Parent);
         Left && !Left->contains(Block); Left = Left->getParentLoop()) {
      Node.Parent = Left->getHeader();
      Node.FollowsLoop = true;
    }
    BlockNode &Parent = Nodes.at(Node.Parent);
    (Node.FollowsLoop ? Parent.AfterLoop : Parent.Children).push_back(Block);
  }
}

void Divergence::findMasks() {
  for (BasicBlock *Block : drop_begin(Blocks))
    if (!Loops.isLoopHeader(Block))
      Nodes.at(Block).Lanes = findArrival(Block);

  // An exit may lie in an inner loop, so those come first.
  SmallVector<Loop *, 4> OuterFirst = Loops.getLoopsInPreorder();
  for (const Loop *L : reverse(OuterFirst)) {
    SmallVector<BasicBlock *> Exiting;
    L->getExitingBlocks(Exiting);
    Nodes.at(L->getHeader()).HeadsDivergentLoop =
        any_of(Exiting, [&](const BasicBlock *Each) {
          return !isUniform(Each->getTerminator()) ||
                 L->contains(maskOwner(Each));
        });
  }
}

/// LLVM 22 can overlook that lanes leave a loop at different times, as by a
/// uniform `break` under a divergent `if`. So a phi counts as uniform only if
/// the masks bear that out. Returns whether any did not.
bool Divergence::addMissedJoins() {
  bool FoundAny = false;
  for (BasicBlock *Block : Blocks) {
    if (Loops.isLoopHeader(Block) ||
        all_of(predecessors(Block),
               [&](BasicBlock *From) { return isWholeEdge(From, Block); }))
      continue;
    for (const PHINode &Join : Block->phis()) {
      bool LeavesLoop = any_of(Join.incoming_values(), [&](const Value *Each) {
        const auto *Made = dyn_cast<Instruction>(Each);
        const Loop *Source =
            Made ? Loops.getLoopFor(Made->getParent()) : nullptr;
        return Source && !Source->contains(Block);
      });
      if (LeavesLoop || !Join.hasConstantOrUndefValue())
        FoundAny |= Varying.insert(&Join).second;
    }
  }
  return FoundAny;
}

bool Divergence::isUniform(const Value *V) const {
  return !Varying.contains(V);
}

Arrival Divergence::findArrival(BasicBlock *Block) const {
  const BlockNode &Node = Nodes.at(Block);
  const Loop *Passed =
      Node.FollowsLoop ? Loops.getLoopFor(Node.Parent) : nullptr;
  BlockSet Between;
  Between.insert_range(predecessors(Block));
  addPredecessors(Between, Node.Parent, Passed);

  // The blocks from which a lane may go either to Block or elsewhere.
  BlockSet Undecided;
  for (BasicBlock *Each : Between)
    if (any_of(successors(Each), [&](BasicBlock *Next) {
          return Next != Block && !Between.contains(Next);
        }))
      Undecided.insert(Each);
  if (Undecided.empty())
    return Arrival::All;
  addPredecessors(Undecided, Node.Parent, Passed);
  return all_of(
             Undecided,
             [&](BasicBlock *Each) { return isUniform(Each->getTerminator()); })
             ? Arrival::AllOrNone
             : Arrival::Some;
}

const BasicBlock *Divergence::maskOwner(const BasicBlock *Block) const {
  const BlockNode &Node = Nodes.at(Block);
  return !Node.Parent || Node.Lanes == Arrival::Some || Node.HeadsDivergentLoop
             ? Block
             : parentMaskOwner(Block);
}

const BasicBlock *Divergence::parentMaskOwner(const BasicBlock *Block) const {
  const BlockNode &Node = Nodes.at(Block);
  return maskOwner(Node.FollowsLoop ? Nodes.at(Node.Parent).Parent
                                    : Node.Parent);
}

bool Divergence::isWholeEdge(const BasicBlock *From,
                             const BasicBlock *To) const {
  return isUniform(From->getTerminator()) &&
         maskOwner(From) == parentMaskOwner(To);
}

} // namespace offloadcc::image
