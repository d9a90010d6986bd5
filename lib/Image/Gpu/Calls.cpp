#include "Steps.h"
#include "offloadcc/abi.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace offloadcc::image::gpu {

// linkLibrary() binds the declaration by its name.
CallInst *callLibrary(IRBuilder<> &Builder, StringRef Name, Type *Result,
                      ArrayRef<Value *> Args) {
  auto Types =
      to_vector(map_range(Args, [](Value *Arg) { return Arg->getType(); }));
  Module &M = *Builder.GetInsertBlock()->getModule();
  return Builder.CreateCall(
      M.getOrInsertFunction((LibraryPrefix + Name).str(),
                            FunctionType::get(Result, Types, false)),
      Args);
}

std::vector<CallInst *> callsStartingWith(Module &M, StringRef Prefix) {
  std::vector<CallInst *> Calls;
  for (Function &F : M)
    if (F.isDeclaration() && F.getName().starts_with(Prefix))
      for (Use &U : F.uses())
        if (auto *Call = dyn_cast<CallInst>(U.getUser());
            Call && Call->isCallee(&U))
          Calls.push_back(Call);
  return Calls;
}

CallInst *findPrimitive(Function &Kernel, StringRef Name) {
  std::string Wanted = (LibraryPrefix + Name).str();
  for (Instruction &Step : instructions(Kernel))
    if (calleeName(Step) == Wanted)
      return cast<CallInst>(&Step);
  return nullptr;
}

void promoteLocals(Function &F) {
  SmallVector<AllocaInst *> Locals;
  for (Instruction &Step : F.getEntryBlock())
    if (auto *Local = dyn_cast<AllocaInst>(&Step);
        Local && isAllocaPromotable(Local))
      Locals.push_back(Local);
  DominatorTree Dominators(F);
  PromoteMemToReg(Locals, Dominators);
}

std::optional<uint64_t> slotOf(const Value &Read) {
  const auto *Load = dyn_cast<LoadInst>(&Read);
  APInt Offset(64, 0);
  if (!Load || !Load->getType()->isPointerTy() ||
      Load->getPointerOperand()->stripAndAccumulateConstantOffsets(
          Load->getDataLayout(), Offset, true) !=
          Load->getFunction()->getArg(0))
    return std::nullopt;
  return Offset.getZExtValue() / sizeof(offloadcc_arg);
}

bool callsIndirectly(const Function &F) {
  return any_of(instructions(F), [](const Instruction &Step) {
    const auto *Call = dyn_cast<CallBase>(&Step);
    return Call && Call->isIndirectCall();
  });
}

DenseSet<const Function *> findUnboundedStacks(Module &M) {
  DenseSet<const Function *> Found;
  CallGraph Graph(M);
  for (auto Part = scc_begin(&Graph); !Part.isAtEnd(); ++Part)
    if (Part.hasCycle())
      for (const CallGraphNode *Node : *Part)
        Found.insert(Node->getFunction());
  for (Function &F : M)
    if (callsIndirectly(F))
      Found.insert(&F);
  return Found;
}

bool isOutlined(const Function &F) {
  return F.getName().contains(".omp_outlined");
}

StringRef calleeName(const Instruction &Step) {
  const auto *Call = dyn_cast<CallBase>(&Step);
  const auto *Callee =
      Call ? dyn_cast<Function>(Call->getCalledOperand()) : nullptr;
  return Callee ? Callee->getName() : "";
}

/// Whether a pointer to \p F may be stored, here or by the host. One that is
/// only an argument of our own or OpenMP's functions is followed from there.
static bool mayBeCalledIndirectly(const Function &F) {
  return any_of(F.uses(), [](const Use &U) {
    const auto *Call = dyn_cast<CallBase>(U.getUser());
    if (!Call)
      return true;
    StringRef Callee = calleeName(*Call);
    return !Call->isCallee(&U) && !Callee.starts_with("__kmpc_") &&
           !Callee.starts_with(LibraryPrefix);
  });
}

Reachability::Reachability(Function &Root) {
  Callers[&Root] = nullptr;
  auto Add = [&](Function &To, Function *From) {
    Callers.insert({&To, From});
    IsRecursive |= &To == &Root;
  };
  for (size_t Next = 0; Next < Callers.size(); ++Next) {
    Function *From = Callers.begin()[Next].first;
    bool CallsIndirectly = false;
    for (Instruction &Step : instructions(*From)) {
      auto *Call = dyn_cast<CallBase>(&Step);
      if (!Call)
        continue;
      CallsIndirectly |=
          Call->isIndirectCall() && !From->getName().starts_with(LibraryPrefix);
      for (Value *Operand : Call->operands())
        if (auto *To = dyn_cast<Function>(Operand))
          Add(*To, From);
    }
    if (CallsIndirectly)
      for (Function &To : *Root.getParent())
        if (mayBeCalledIndirectly(To))
          Add(To, From);
  }
}

bool Reachability::has(StringRef Name) const {
  return any_of(functions(),
                [&](const Function *F) { return F->getName() == Name; });
}

bool Reachability::hasAnyStartingWith(StringRef Prefix) const {
  return any_of(functions(), [&](const Function *F) {
    return F->getName().starts_with(Prefix);
  });
}

} // namespace offloadcc::image::gpu
