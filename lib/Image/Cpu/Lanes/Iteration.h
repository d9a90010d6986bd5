// One iteration of a parallel loop, copied into a function of its own. The
// vectoriser reshapes and widens the copy, so a loop that it declines is left
// as it was.
#ifndef OFFLOADCC_IMAGE_CPU_LANES_ITERATION_H
#define OFFLOADCC_IMAGE_CPU_LANES_ITERATION_H

#include "llvm/IR/Function.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Support/Error.h"
#include <memory>

namespace llvm {
class Loop;
class PHINode;
} // namespace llvm

namespace offloadcc::image {

struct FunctionEraser {
  llvm::FunctionAnalysisManager *Analyses;
  void operator()(llvm::Function *F) const;
};
/// A function that leaves its module, with its analyses, when this goes.
using ScratchFunction = std::unique_ptr<llvm::Function, FunctionEraser>;

/// An empty function for the same processor as \p Model.
ScratchFunction createScratchFunction(llvm::FunctionType *Type,
                                      llvm::Function &Model,
                                      llvm::FunctionAnalysisManager &Analyses);

/// A variable to which each iteration adds a constant.
struct Counter {
  llvm::PHINode *Phi;
  int64_t Step;
  bool HasNoSignedWrap;
};

/// The arguments of Body are the counters' values, then a pointer for each
/// carried value, then the inputs. Body loads a carried value on entry and
/// stores its successor at the end. Its allocas are the iteration's own.
struct Iteration {
  ScratchFunction Body;
  llvm::SmallVector<Counter> Counters;
  /// The other values that pass from one iteration to the next.
  llvm::SmallVector<llvm::PHINode *> Carried;
  /// What the loop uses from the code before it.
  llvm::SmallVector<llvm::Value *> Inputs;

  llvm::Argument *carriedPointer(unsigned Index) const {
    return Body->getArg(Counters.size() + Index);
  }
  llvm::Argument *input(unsigned Index) const {
    return Body->getArg(Counters.size() + Carried.size() + Index);
  }
};

/// \p L is in simplified form, and is left only at its latch. An error says, in
/// the user's terms, why its iterations cannot run side by side.
llvm::Expected<Iteration>
copyIteration(llvm::Loop &L, llvm::FunctionAnalysisManager &Analyses);

} // namespace offloadcc::image

#endif
