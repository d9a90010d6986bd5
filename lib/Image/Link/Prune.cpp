#include "Prune.h"
#include "HostLink.h"
#include "LocalStatics.h"
#include "StaleGlobals.h"
#include "StartUp.h"
#include "Unit/SymbolLists.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace offloadcc::image {
namespace {

/// flang's names have a capital letter before each part: EC before a constant,
/// and E and a dot, or an X in its place, before what it generates.
bool isShareable(const GlobalValue &Symbol) {
  StringRef Name = Symbol.getName();
  return Name.starts_with("_Fortran") ||
         (Name.starts_with("_Q") && !isa<Function>(Symbol) &&
          (Name.contains("EC") || Name.contains("E.") || Name.contains("EX")));
}

/// Whether the host may pass the device a pointer to \p Symbol. A virtual table
/// does not count: the device's objects have the device's tables.
bool hasPointerTaken(const Value &Symbol) {
  return any_of(Symbol.uses(), [](const Use &U) {
    const User *By = U.getUser();
    if (const auto *Call = dyn_cast<CallBase>(By))
      return !Call->isCallee(&U);
    if (const auto *Global = dyn_cast<GlobalVariable>(By))
      return !Global->getName().starts_with("_ZT");
    return !isa<Constant>(By) || hasPointerTaken(*By);
  });
}

void dropHostTables(Module &M) {
  for (StringRef Name :
       {"llvm.global.annotations", "llvm.used", "llvm.compiler.used"})
    if (GlobalVariable *Table = M.getNamedGlobal(Name))
      Table->eraseFromParent();
  M.setModuleInlineAsm("");
}

void eraseUnreached(Module &M, const Reachability &Kept) {
  std::vector<GlobalValue *> Dead;
  for (GlobalValue &Symbol : M.global_values())
    if (!Kept.has(Symbol))
      Dead.push_back(&Symbol);
  for (GlobalValue *Symbol : Dead) {
    if (auto *F = dyn_cast<Function>(Symbol))
      F->dropAllReferences();
    else if (auto *Global = dyn_cast<GlobalVariable>(Symbol))
      Global->setInitializer(nullptr);
    else
      Symbol->dropAllReferences();
  }
  for (GlobalValue *Symbol : Dead) {
    Symbol->removeDeadConstantUsers();
    Symbol->eraseFromParent();
  }
}

void internalise(Module &M, const DenseSet<GlobalValue *> &Exports) {
  for (GlobalValue &Symbol : M.global_values()) {
    if (auto *Object = dyn_cast<GlobalObject>(&Symbol))
      Object->setComdat(nullptr);
    if (Symbol.hasLocalLinkage())
      continue;
    Symbol.setVisibility(GlobalValue::DefaultVisibility);
    Symbol.setDSOLocal(!Symbol.isDeclarationForLinker());
    if (!Symbol.isDeclarationForLinker())
      Symbol.setLinkage(Exports.contains(&Symbol)
                            ? GlobalValue::ExternalLinkage
                            : GlobalValue::InternalLinkage);
  }
}

/// What the host runs, were every region to run on a device.
Reachability reachOnHost(Module &M, const Reachability &OnDevice,
                         const StartUp &Start, const ImageOptions &Opts) {
  Reachability OnHost;
  for (GlobalValue *Kernel : listedSymbols(M, KernelList))
    OnHost.stopAt(*Kernel);
  for (const Function *Code : Start.hostCode())
    OnHost.add(*Code);
  for (const Function &F : M)
    if (!OnDevice.has(F) || Opts.Host.Used.contains(F.getName()))
      OnHost.add(F);
  return OnHost;
}

/// Names one function or global on the device through which \p Used is reached.
std::string describeUser(const Value &Used, const Reachability &Kept) {
  for (const User *By : Used.users()) {
    const auto *Owner = dyn_cast<GlobalValue>(By);
    if (const auto *Step = dyn_cast<Instruction>(By))
      Owner = Step->getFunction();
    if (Owner && Kept.has(*Owner))
      return describeCode(*Owner);
    if (std::string Found = Owner ? "" : describeUser(*By, Kept);
        !Found.empty())
      return Found;
  }
  return "";
}

void listOutsideSymbols(const Module &M, const Reachability &Kept,
                        const HostSymbols &Host, Images &Result) {
  for (const GlobalValue &Symbol : M.global_values()) {
    if (!Kept.has(Symbol))
      continue;
    std::string Name = exportedName(Symbol, "");
    if (std::optional<Strength> Own = replaceableStrength(Symbol))
      Result.Replaceable[Name] = *Own;
    if (!Symbol.isDeclarationForLinker() || Symbol.isThreadLocal())
      continue;
    if (Host.Defined.contains(Name) && Symbol.hasDefaultVisibility())
      Result.Interposed.push_back(Name);
    const GlobalVariable *Split =
        isa<Function>(Symbol) ? findSplitGlobal(Name, M, Kept, Host) : nullptr;
    Result.Imports.push_back(
        {Name, isa<Function>(Symbol), describeUser(Symbol, Kept),
         placeOfUse(Symbol, Kept), Split ? sourceName(*Split) : "",
         isShareable(Symbol)});
  }
}

} // namespace

std::vector<InitialValue> prune(Module &M, const ImageOptions &Opts,
                                Images &Result) {
  dropHostTables(M);
  StartUp Start(M, dropOverridden(M, Opts.Host));
  std::vector<GlobalValue *> Shared = listedSymbols(M, SharedList);

  Reachability Kept;
  DenseSet<GlobalValue *> Exports;
  auto Export = [&](GlobalValue &Symbol) {
    if (Symbol.isDeclarationForLinker())
      return;
    Kept.add(Symbol);
    Exports.insert(&Symbol);
  };
  for (GlobalValue *Kernel : listedSymbols(M, KernelList))
    Export(*Kernel);
  if (Opts.ExportsMarked)
    for (GlobalValue *Symbol : Shared)
      // Each module has its own copy of an inline function.
      if (!Symbol->isDiscardableIfUnused())
        Export(*Symbol);

  auto IsLookedUp = [&](const GlobalValue &Symbol) {
    if (!Symbol.getValueType()->isFunctionTy())
      return Kept.has(Symbol);
    return (Kept.callsIndirectly() || Kept.has(Symbol)) &&
           (hasPointerTaken(Symbol) ||
            Opts.Host.AddressTaken.contains(Symbol.getName()));
  };
  for (size_t Before = -1; Before != Kept.size();) {
    Before = Kept.size();
    Start.extend(Kept);
    for (GlobalValue *Symbol : Shared)
      if (IsLookedUp(*Symbol))
        Export(*Symbol);
    if (Before == Kept.size())
      Start.addRepeatedInitialisers(Kept, Result.RepeatedInitialisers);
  }
  findRepeatedStatics(M, Kept, reachOnHost(M, Kept, Start, Opts),
                      Result.RepeatedInitialisers);

  std::vector<GlobalValue *> Records;
  std::vector<InitialValue> Values = Start.exportInitialValues(Kept, Records);
  for (GlobalValue *Record : Records)
    Export(*Record);
  Result.StaleGlobals = findStaleGlobals(M, Kept, Start, Opts.Host);
  listOutsideSymbols(M, Kept, Opts.Host, Result);
  eraseUnreached(M, Kept);
  internalise(M, Exports);
  Start.restoreTable();
  return Values;
}

} // namespace offloadcc::image
