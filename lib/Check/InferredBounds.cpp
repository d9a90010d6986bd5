#include "InferredBounds.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace offloadcc {

/// Whether generated code keeps a bound, or an estimate of work, in the
/// variable called \p Name.
static bool isBound(StringRef Name) {
  static const Regex Names(
      "^offloadcc_(first|count|row|loop_[0-9]+_trips)[0-9]*$");
  return Name.starts_with("offloadcc_") && Names.match(Name);
}

static unsigned lineOf(const Instruction &Step) {
  return Step.getDebugLoc() ? Step.getDebugLoc().getLine() : 0;
}

DenseSet<const Instruction *>
check::findInferredBounds(const Function &F, const SourceNames &Names) {
  DenseSet<const Instruction *> Found;
  // Clang lays an initialiser out in one run, which a store ends.
  SmallVector<const Instruction *> Run;
  for (const BasicBlock &Block : F)
    for (const Instruction &Step : Block) {
      Run.push_back(&Step);
      const auto *Store = dyn_cast<StoreInst>(&Step);
      if (Store && isBound(Names.variableName(Store->getPointerOperand())))
        for (const Instruction *Each : Run)
          if (lineOf(*Each) == lineOf(*Store))
            Found.insert(Each);
      if (Store)
        Run.clear();
    }
  return Found;
}

} // namespace offloadcc
