#include "InferredBounds.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace offloadcc {

/// Whether the rewriter keeps a bound, or an estimate of work, in \p Variable.
static bool isBound(const Value &Variable) {
  static const Regex Names(
      "^offloadcc_(first|count|row|loop_[0-9]+_trips)[0-9]*$");
  return isa<AllocaInst>(Variable) &&
         Variable.getName().starts_with("offloadcc_") &&
         Names.match(Variable.getName());
}

static unsigned lineOf(const Instruction &Step) {
  return Step.getDebugLoc() ? Step.getDebugLoc().getLine() : 0;
}

DenseSet<const Instruction *> check::findInferredBounds(const Function &F) {
  DenseSet<const Instruction *> Found;
  // Clang lays an initialiser out in one run, which a store ends.
  SmallVector<const Instruction *> Run;
  for (const BasicBlock &Block : F)
    for (const Instruction &Step : Block) {
      Run.push_back(&Step);
      const auto *Store = dyn_cast<StoreInst>(&Step);
      if (Store && isBound(*Store->getPointerOperand()))
        for (const Instruction *Each : Run)
          if (lineOf(*Each) == lineOf(*Store))
            Found.insert(Each);
      if (Store)
        Run.clear();
    }
  return Found;
}

} // namespace offloadcc
