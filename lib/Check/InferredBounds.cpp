#include "InferredBounds.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace offloadcc {

/// Whether \p Variable, which may be null, is an offloadcc_inferred.
static bool isBound(const DILocalVariable *Variable) {
  const auto *Constant =
      Variable ? dyn_cast_or_null<DIDerivedType>(Variable->getType()) : nullptr;
  return Constant && Constant->getBaseType() &&
         Constant->getBaseType()->getName() == "offloadcc_inferred";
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
      if (Store && isBound(Names.variableAt(Store->getPointerOperand())))
        for (const Instruction *Each : Run)
          if (lineOf(*Each) == lineOf(*Store))
            Found.insert(Each);
      if (Store)
        Run.clear();
    }
  return Found;
}

} // namespace offloadcc
