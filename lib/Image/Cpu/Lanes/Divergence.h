// Which values are the same in all lanes, and which lanes run each block.
//
// The blocks form a tree like the dominator tree, in which a loop's exits hang
// beside the loop and not in it. A walk of that tree visits each block after
// all that lead to it, so the lanes that part at a branch meet again.
#ifndef OFFLOADCC_IMAGE_CPU_LANES_DIVERGENCE_H
#define OFFLOADCC_IMAGE_CPU_LANES_DIVERGENCE_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/PassManager.h"

namespace offloadcc::image {

struct Iteration;

/// Which of the lanes that run a block's parent come to the block.
enum class Arrival { All, AllOrNone, Some };

struct BlockNode {
  /// Null for the entry. For a block after a loop, the loop's header.
  llvm::BasicBlock *Parent = nullptr;
  bool FollowsLoop = false;
  Arrival Lanes = Arrival::All;
  /// The block heads a loop that its lanes may leave at different times.
  bool HeadsDivergentLoop = false;
  /// In the order to run them. Only a header has the second kind.
  llvm::SmallVector<llvm::BasicBlock *, 2> Children, AfterLoop;
};

class Divergence {
public:
  /// The body of \p It is normalised, and has no irreducible loop.
  Divergence(const Iteration &It,
             const llvm::DenseSet<const llvm::Value *> &Interleaved,
             llvm::FunctionAnalysisManager &Analyses);

  /// Whether all the lanes that compute \p V get the same value. For a branch,
  /// whether they go the same way.
  bool isUniform(const llvm::Value *V) const;
  const BlockNode &operator[](const llvm::BasicBlock *Block) const {
    return Nodes.at(Block);
  }
  /// Whether \p Block is run by all the lanes there are, or by none.
  bool hasAllLanes(const llvm::BasicBlock *Block) const {
    return maskOwner(Block)->isEntryBlock();
  }
  /// Whether any lane that takes this edge takes with it all the others that
  /// might have come to \p To.
  bool isWholeEdge(const llvm::BasicBlock *From,
                   const llvm::BasicBlock *To) const;

  const llvm::LoopInfo &Loops;
  /// In reverse post-order.
  std::vector<llvm::BasicBlock *> Blocks;

private:
  void buildTree(const llvm::DominatorTree &Dominators);
  void findVarying(const Iteration &It,
                   const llvm::DenseSet<const llvm::Value *> &Interleaved);
  void findMasks();
  bool addMissedJoins();
  Arrival findArrival(llvm::BasicBlock *Block) const;
  /// The nearest block, from \p Block up the tree, at which the mask changes.
  const llvm::BasicBlock *maskOwner(const llvm::BasicBlock *Block) const;
  const llvm::BasicBlock *parentMaskOwner(const llvm::BasicBlock *Block) const;

  llvm::DenseSet<const llvm::Value *> Varying;
  llvm::DenseMap<const llvm::BasicBlock *, BlockNode> Nodes;
};

} // namespace offloadcc::image

#endif
