#include "HostLink.h"
#include "Unit/InitialValues.h"
#include "Unit/SymbolLists.h"
#include "llvm/Transforms/IPO/FunctionImport.h"

using namespace llvm;

namespace offloadcc::image {

static void redirect(Module &Unit, const std::string &From,
                     const std::string &To) {
  GlobalValue *Reference = Unit.getNamedValue(From);
  if (!Reference || !Reference->isDeclaration())
    return;
  if (GlobalValue *Target = Unit.getNamedValue(To)) {
    Reference->replaceAllUsesWith(Target);
    Reference->eraseFromParent();
  } else {
    Reference->setName(To);
  }
}

void applyWraps(ArrayRef<std::unique_ptr<Module>> Units,
                ArrayRef<std::string> Wrapped) {
  auto IsDefined = [&](const std::string &Name) {
    return any_of(Units, [&](const std::unique_ptr<Module> &Unit) {
      const GlobalValue *Symbol = Unit->getNamedValue(Name);
      return Symbol && !Symbol->isDeclaration() && !Symbol->hasLocalLinkage();
    });
  };
  for (const std::string &Name : make_filter_range(Wrapped, IsDefined))
    for (const std::unique_ptr<Module> &Unit : Units) {
      redirect(*Unit, Name, "__wrap_" + Name);
      redirect(*Unit, "__real_" + Name, Name);
    }
}

std::optional<Strength> replaceableStrength(const GlobalValue &Symbol) {
  // The checker's markers say whether the device's own code has checks.
  if (Symbol.getName().starts_with("offloadcc."))
    return std::nullopt;
  if (Symbol.hasExternalWeakLinkage())
    return Strength::Undefined;
  if (Symbol.hasWeakAnyLinkage())
    return Strength::Weak;
  if (Symbol.hasCommonLinkage())
    return Strength::Zeroed;
  return std::nullopt;
}

std::vector<GlobalVariable *> dropOverridden(Module &M,
                                             const HostSymbols &Host) {
  std::vector<GlobalVariable *> Numbers;
  for (GlobalValue *Symbol : to_vector(make_pointer_range(M.global_values()))) {
    std::optional<Strength> Own = replaceableStrength(*Symbol);
    if (!Own || Host.Defined.lookup(exportedName(*Symbol, "")) <= *Own)
      continue;
    auto *Variable = dyn_cast<GlobalVariable>(Symbol);
    if (Symbol->isDeclaration())
      Symbol->setLinkage(GlobalValue::ExternalLinkage);
    else if (Variable && holdsOnlyNumbers(*Variable))
      Numbers.push_back(Variable);
    else if (!convertToDeclaration(*Symbol))
      Symbol->eraseFromParent();
  }
  return Numbers;
}

std::vector<std::string> findPreemptible(Module &M) {
  std::vector<std::string> Names;
  // A name with a dot is ours, or that of a static. The copies of an inline
  // definition are all alike.
  for (const GlobalValue &Symbol : M.global_values())
    if (!Symbol.isDeclarationForLinker() && Symbol.hasDefaultVisibility() &&
        (Symbol.hasExternalLinkage() || Symbol.isInterposable()) &&
        !Symbol.isThreadLocal() && !Symbol.getName().contains('.'))
      Names.push_back(Symbol.getName().str());
  return Names;
}

const GlobalVariable *findSplitGlobal(StringRef Name, const Module &M,
                                      const Reachability &OnDevice,
                                      const HostSymbols &Host) {
  SetVector<size_t> Objects;
  auto AddObjectOf = [&](StringRef Symbol) {
    if (auto Found = Host.DefiningObject.find(Symbol);
        Found != Host.DefiningObject.end())
      Objects.insert(Found->second);
  };
  AddObjectOf(Name);
  if (Objects.empty())
    return nullptr;
  Reachability OnHost;
  for (size_t Next = 0; Next < Objects.size(); ++Next)
    for (const std::string &Symbol : Host.OfObject[Objects[Next]])
      if (const GlobalValue *InUnit = M.getNamedValue(Symbol);
          InUnit && !InUnit->isDeclaration() && !InUnit->hasLocalLinkage())
        OnHost.add(*InUnit);
      else
        AddObjectOf(Symbol);
  for (const GlobalVariable &Global : M.globals())
    if (OnHost.has(Global) && OnDevice.has(Global) && !Global.isDeclaration() &&
        !Global.isConstant() && !Global.hasPrivateLinkage())
      return &Global;
  return nullptr;
}

} // namespace offloadcc::image
