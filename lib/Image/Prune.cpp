#include "Prune.h"
#include "Constructors.h"
#include "Names.h"
#include "StaleGlobals.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace offloadcc::image {
namespace {

/// The globals that some roots refer to, at any depth.
class Reach {
public:
  void add(const Constant &Root) {
    visit(&Root);
    while (!Pending.empty()) {
      const Constant *Next = Pending.pop_back_val();
      for (const Value *Operand : Next->operands())
        visit(Operand);
      if (const auto *F = dyn_cast<Function>(Next))
        for (const Instruction &Step : instructions(*F)) {
          if (const auto *Call = dyn_cast<CallBase>(&Step))
            CallsIndirectly |= Call->isIndirectCall();
          for (const Value *Operand : Step.operands())
            visit(Operand);
        }
    }
  }

  bool has(const GlobalValue &Symbol) const { return Seen.contains(&Symbol); }
  size_t size() const { return Seen.size(); }
  bool callsIndirectly() const { return CallsIndirectly; }

private:
  void visit(const Value *Operand) {
    const auto *Used = dyn_cast_or_null<Constant>(Operand);
    if (Used && !isa<ConstantData>(Used) && Seen.insert(Used).second)
      Pending.push_back(Used);
  }

  DenseSet<const Constant *> Seen;
  SmallVector<const Constant *> Pending;
  bool CallsIndirectly = false;
};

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

void eraseUnreached(Module &M, const Reach &Kept) {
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

} // namespace

std::vector<StaleGlobal> prune(Module &M, const ImageOptions &Opts) {
  dropHostTables(M);
  std::vector<Constructor> Constructors =
      takeConstructors(M, "llvm.global_ctors");
  std::vector<Constructor> Destructors =
      takeConstructors(M, "llvm.global_dtors");
  std::vector<GlobalValue *> Shared = listedSymbols(M, SharedList);

  Reach Kept;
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

  // A marked constructor runs on the device even if no kernel sees its work.
  DenseSet<GlobalValue *> Marked(from_range, listedSymbols(M, MarkedList));
  for (size_t Before = -1; Before != Kept.size();) {
    Before = Kept.size();
    for (const Constructor &Each :
         concat<Constructor>(Constructors, Destructors))
      if (Marked.contains(Each.Subject) ||
          Each.Code->getName().starts_with("__llvm_gcov_init") ||
          (Each.Subject != Each.Code && Kept.has(*Each.Subject)))
        Kept.add(*Each.Code);
    for (GlobalValue *Symbol : Shared)
      if (Symbol->getValueType()->isFunctionTy()
              ? Kept.callsIndirectly() && hasPointerTaken(*Symbol)
              : Kept.has(*Symbol))
        Export(*Symbol);
  }

  auto IsDropped = [&](const Constructor &Each) {
    return !Kept.has(*Each.Code);
  };
  erase_if(Constructors, IsDropped);
  erase_if(Destructors, IsDropped);
  std::vector<StaleGlobal> Stale = findStaleGlobals(
      M, [&](const GlobalValue &Symbol) { return Kept.has(Symbol); });
  eraseUnreached(M, Kept);
  internalise(M, Exports);
  putConstructors(M, Constructors);
  for (const Constructor &Each : Destructors)
    appendToGlobalDtors(M, Each.Code, Each.Priority);
  return Stale;
}

} // namespace offloadcc::image
