#include "Reachability.h"
#include "Unit/SymbolLists.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace offloadcc::image {

void Reachability::add(const GlobalValue &Root) {
  SmallVector<const Constant *> Pending;
  auto Visit = [&](const Value *Operand) {
    const auto *Used = dyn_cast_or_null<Constant>(Operand);
    if (Used && !isa<ConstantData>(Used) &&
        Roots.try_emplace(Used, &Root).second)
      Pending.push_back(Used);
  };
  Visit(&Root);
  while (!Pending.empty()) {
    const Constant *Next = Pending.pop_back_val();
    for (const Value *Operand : Next->operands())
      Visit(Operand);
    if (const auto *F = dyn_cast<Function>(Next))
      for (const Instruction &Step : instructions(*F)) {
        if (const auto *Call = dyn_cast<CallBase>(&Step))
          CallsIndirectly |= Call->isIndirectCall();
        for (const Value *Operand : Step.operands())
          Visit(Operand);
      }
  }
}

std::string placeOfUse(const GlobalValue &Symbol, const Reachability &Reached) {
  const auto *Root = dyn_cast_or_null<Function>(Reached.rootOf(Symbol));
  return Root ? Root->getFnAttribute(PlaceAttribute).getValueAsString().str()
              : "";
}

} // namespace offloadcc::image
