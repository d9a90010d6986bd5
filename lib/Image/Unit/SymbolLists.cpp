#include "SymbolLists.h"
#include "offloadcc/Image/Images.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace offloadcc::image {

std::vector<GlobalValue *> listedSymbols(Module &M, StringRef List) {
  SetVector<GlobalValue *> Symbols;
  if (NamedMDNode *Names = M.getNamedMetadata(List))
    for (const MDNode *Name : Names->operands())
      if (GlobalValue *Symbol =
              M.getNamedValue(cast<MDString>(Name->getOperand(0))->getString()))
        Symbols.insert(Symbol);
  return {Symbols.begin(), Symbols.end()};
}

void addToList(StringRef List, GlobalValue &Symbol) {
  LLVMContext &Context = Symbol.getContext();
  Symbol.getParent()->getOrInsertNamedMetadata(List)->addOperand(
      MDNode::get(Context, MDString::get(Context, Symbol.getName())));
}

void setPlaces(Module &M, ArrayRef<KernelSymbol> Kernels) {
  for (const KernelSymbol &Kernel : Kernels)
    if (Function *F = M.getFunction(Kernel.Name))
      F->addFnAttr(PlaceAttribute, Kernel.Place);
}

std::string exportedName(const GlobalValue &Symbol, StringRef Suffix) {
  return (GlobalValue::dropLLVMManglingEscape(Symbol.getName()) +
          (Symbol.hasLocalLinkage() ? Suffix : ""))
      .str();
}

std::string sourceName(const GlobalValue &Symbol) {
  return demangleSymbol(
      GlobalValue::dropLLVMManglingEscape(Symbol.getName()).split('.').first);
}

std::string describeCode(const GlobalValue &Symbol) {
  std::string Name = sourceName(Symbol);
  // A kernel is named offloadcc_FUNCTION_LINE.
  SmallVector<StringRef> Parts;
  if (Regex("(^|::)offloadcc_([[:alnum:]_]+)_([0-9]+)").match(Name, &Parts))
    return ("the region at line " + Parts[3] + ", in '" + Parts[2] + "'").str();
  return "'" + Name + "'";
}

} // namespace offloadcc::image

std::string offloadcc::demangleSymbol(StringRef Symbol) {
  // flang writes _QMmodulePprocedure, with the names in lower case.
  if (Symbol.starts_with("_Q"))
    return Symbol.substr(Symbol.find_last_of("EPC") + 1).str();
  return demangle(Symbol);
}
