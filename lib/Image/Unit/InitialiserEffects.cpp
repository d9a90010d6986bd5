#include "InitialiserEffects.h"
#include "AddressUses.h"
#include "SymbolLists.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace offloadcc::image {
namespace {

bool registersDestructor(const Instruction &Step) {
  const auto *Call = dyn_cast<CallInst>(&Step);
  return Call && is_contained({"__cxa_atexit", "__cxa_thread_atexit"},
                              Call->getCalledOperand()->getName());
}

SetVector<BasicBlock *> blocksThatReturn(Function &F) {
  SetVector<BasicBlock *> Found;
  for (BasicBlock &Block : F)
    if (isa<ReturnInst>(Block.getTerminator()))
      Found.insert(&Block);
  for (size_t Next = 0; Next < Found.size(); ++Next)
    Found.insert_range(predecessors(Found[Next]));
  return Found;
}

/// False for the compiler's own data, and for a function's static that each
/// side initialises when it first gets there.
bool isProgramState(const GlobalVariable &Global) {
  StringRef Name = Global.getName();
  return !Global.isConstant() && !Global.hasPrivateLinkage() &&
         !isGuard(Global) && !Name.starts_with("__llvm_gcov") &&
         !Name.starts_with(".gomp_critical") &&
         !(Name.starts_with("_ZZ") && Global.getParent()->getNamedGlobal(
                                          ("_ZGV" + Name.drop_front(2)).str()));
}

class Walker {
public:
  InitialiserEffects run(ArrayRef<BasicBlock *> Blocks) {
    SetVector<BasicBlock *> Returning =
        blocksThatReturn(*Blocks.front()->getParent());
    for (BasicBlock *Block : Blocks)
      if (Returning.contains(Block))
        visit(*Block);
    for (size_t Next = 0;; ++Next) {
      if (CallsIndirectly)
        Found.Callees.insert_range(std::exchange(InTables, {}));
      if (Next == Found.Callees.size())
        return std::move(Found);
      visit(*Found.Callees[Next]);
    }
  }

private:
  void note(Effect Kind, const std::string &What) {
    if (Kind <= Found.Worst)
      return;
    Found.Worst = Kind;
    Found.Cause = "uses " + What;
  }

  void visit(Function &F) {
    Found.AsksForDevice |= is_contained(
        {"_Offload_get_device_number", "acc_on_device"}, F.getName());
    if (F.isDeclaration())
      note(effectOf(F), describeCode(F));
    for (BasicBlock *Block : blocksThatReturn(F))
      visit(*Block);
  }

  void visit(BasicBlock &Block) {
    for (Instruction &Step : Block) {
      if (registersDestructor(Step))
        continue;
      if (auto *Call = dyn_cast<CallBase>(&Step)) {
        // A library may call the virtual functions of what it is given.
        CallsIndirectly |=
            Call->isIndirectCall() ||
            Call->getCalledOperand()->getName().starts_with("_ZNSo");
        if (auto *Assembly = dyn_cast<InlineAsm>(Call->getCalledOperand());
            Assembly && !Assembly->getAsmString().empty())
          note(Effect::Unknown, "assembly");
      }
      for (Use &Operand : Step.operands())
        if (auto *Used = dyn_cast<Constant>(Operand))
          visitOperand(*Used, Operand);
    }
  }

  void visitOperand(Constant &Used, const Use &Operand) {
    Value *Object =
        Used.getType()->isPointerTy() ? getUnderlyingObject(&Used) : &Used;
    if (auto *F = dyn_cast<Function>(Object))
      Found.Callees.insert(F);
    else if (auto *Alias = dyn_cast<GlobalAlias>(Object))
      visitOperand(*Alias->getAliasee(), Operand);
    else if (auto *Global = dyn_cast<GlobalVariable>(Object))
      visit(*Global, followAddress(Operand));
    else
      visitData(Used);
  }

  void visit(GlobalVariable &Global, AddressUses Uses) {
    if (Global.isDeclaration())
      note(effectOf(Global), describeCode(Global));
    else if (SeenData.insert(&Global).second)
      visitData(*Global.getInitializer());
    if (!isProgramState(Global) ||
        (Global.isDeclaration() && effectOf(Global) != Effect::Unknown))
      return;
    Found.Used.insert(&Global);
    if (Uses.mayWrite() || Uses.LoadsPointer)
      Found.MayChange.insert(&Global);
    if (Uses.Writes)
      Found.Stored.insert(&Global);
  }

  void visitData(Constant &Data) {
    if (auto *F = dyn_cast<Function>(&Data))
      InTables.push_back(F);
    else if (auto *Global = dyn_cast<GlobalVariable>(&Data))
      visit(*Global, {.Escapes = true});
    else if (isa<GlobalIFunc>(Data))
      note(Effect::Unknown, describeCode(cast<GlobalIFunc>(Data)));
    else if (!isa<ConstantData, BlockAddress>(Data) &&
             SeenData.insert(&Data).second)
      for (Value *Part : Data.operand_values())
        visitData(*cast<Constant>(Part));
  }

  InitialiserEffects Found;
  DenseSet<const Constant *> SeenData;
  /// Functions that only a call through a pointer can reach.
  std::vector<Function *> InTables;
  bool CallsIndirectly = false;
};

} // namespace

InitialiserEffects initialiserEffectsOf(Function &Code) {
  if (Code.isDeclaration())
    return {
        effectOf(Code), "uses " + describeCode(Code), false, {}, {}, {}, {}};
  InitialiserEffects Found =
      initialiserEffectsOf(to_vector(make_pointer_range(Code)));
  Found.Callees.insert(&Code);
  return Found;
}

InitialiserEffects initialiserEffectsOf(ArrayRef<BasicBlock *> Blocks) {
  return Walker().run(Blocks);
}

bool isGuard(const GlobalVariable &Global) {
  return Global.getName().starts_with("_ZGV") ||
         Global.getName().starts_with("__tls_guard");
}

void dropDestructors(ArrayRef<BasicBlock *> Blocks, Effect Limit) {
  for (BasicBlock *Block : Blocks)
    for (Instruction &Step : make_early_inc_range(*Block)) {
      if (!registersDestructor(Step) || !Step.use_empty())
        continue;
      auto *Destructor =
          dyn_cast<Function>(Step.getOperand(0)->stripPointerCastsAndAliases());
      if (!Destructor || initialiserEffectsOf(*Destructor).Worst > Limit)
        Step.eraseFromParent();
    }
}

} // namespace offloadcc::image
