#include "offloadcc/Image/Annotations.h"
#include "SymbolLists.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace offloadcc {
namespace {

struct Annotation {
  Function *Subject;
  StringRef Text, File;
  uint64_t Line;
};

std::vector<Annotation> functionAnnotations(const Module &M) {
  std::vector<Annotation> Found;
  if (const GlobalVariable *Table = M.getNamedGlobal("llvm.global.annotations"))
    for (const Value *Operand : Table->getInitializer()->operands()) {
      const auto *Row = cast<Constant>(Operand);
      Annotation Each{dyn_cast<Function>(Row->getOperand(0)), "", "",
                      cast<ConstantInt>(Row->getOperand(3))->getZExtValue()};
      if (Each.Subject &&
          getConstantStringInfo(Row->getOperand(1), Each.Text) &&
          getConstantStringInfo(Row->getOperand(2), Each.File))
        Found.push_back(Each);
    }
  return Found;
}

} // namespace

std::vector<KernelSymbol> annotatedKernels(const Module &M) {
  std::vector<KernelSymbol> Kernels;
  for (const Annotation &Each : functionAnnotations(M))
    if (Each.Text == "offloadcc.kernel")
      Kernels.push_back({Each.Subject->getName().str(),
                         (Each.File + ":" + Twine(Each.Line)).str()});
  return Kernels;
}

void markPrimitives(Module &M) {
  for (Annotation Each : functionAnnotations(M))
    if (Each.Text.consume_front("offloadcc.primitive."))
      Each.Subject->addFnAttr(image::PrimitiveAttribute, Each.Text);
}

} // namespace offloadcc
