#include "Imports.h"
#include "CodeGen.h"
#include "Unit/SymbolLists.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;

namespace offloadcc::image {

void routeImportsThroughTable(Module &M) {
  std::vector<Constant *> Imports;
  for (GlobalValue *Symbol : listedSymbols(M, SharedList))
    if (Symbol->isDeclaration() && !Symbol->hasExternalWeakLinkage())
      Imports.push_back(Symbol);
  if (Imports.empty())
    return;
  convertUsersOfConstantsToInstructions(Imports);

  auto *Pointer = PointerType::getUnqual(M.getContext());
  std::vector<Constant *> Slots = Imports;
  Slots.push_back(ConstantPointerNull::get(Pointer));
  Constant *Initial = makeArray(Slots);
  auto *Table = new GlobalVariable(M, Initial->getType(), /*isConstant=*/false,
                                   GlobalValue::ExternalLinkage, Initial,
                                   "offloadcc_image_imports");
  for (auto [Index, Symbol] : enumerate(Imports)) {
    DenseMap<Function *, Value *> Addresses;
    for (Use &U : make_early_inc_range(Symbol->uses())) {
      auto *Step = dyn_cast<Instruction>(U.getUser());
      if (!Step)
        continue;
      Value *&Address = Addresses[Step->getFunction()];
      if (!Address) {
        BasicBlock &Entry = Step->getFunction()->getEntryBlock();
        IRBuilder<> Builder(&Entry, Entry.getFirstNonPHIOrDbgOrAlloca());
        Address = Builder.CreateLoad(
            Pointer, Builder.CreateConstGEP1_64(Pointer, Table, Index));
      }
      U.set(Address);
    }
  }
}

} // namespace offloadcc::image
