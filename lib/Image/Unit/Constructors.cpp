// Clang gives each C++ global with a dynamic initialiser a function of its own,
// and calls a file's functions from one named _GLOBAL__*. The IR does not say
// which global a function is for, but it is the one that is finished last.
#include "Constructors.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include <map>

using namespace llvm;

namespace offloadcc::image {
namespace {

bool isConstructor(const Function &F) {
  std::string Name = F.getName().str();
  ItaniumPartialDemangler Demangler;
  return !Demangler.partialDemangle(Name.c_str()) && Demangler.isCtorOrDtor();
}

/// The address at which \p Step builds an object, if it does.
Value *builtAddress(Instruction &Step) {
  if (auto *Store = dyn_cast<StoreInst>(&Step))
    return Store->getPointerOperand();
  if (auto *Fill = dyn_cast<MemIntrinsic>(&Step))
    return Fill->getRawDest();
  auto *Call = dyn_cast<CallBase>(&Step);
  if (!Call || !Call->getCalledFunction() || Call->arg_empty())
    return nullptr;
  const Function &Callee = *Call->getCalledFunction();
  if (Callee.getName() == "__cxa_atexit")
    return Call->getArgOperand(1);
  if (Call->hasStructRetAttr() || isConstructor(Callee))
    return Call->getArgOperand(0);
  return nullptr;
}

bool isGuardOrTemporary(const GlobalVariable &Global) {
  return Global.getName().starts_with("_ZGV") ||
         Global.getName().starts_with("_ZGR");
}

/// Blocks that only an exception reaches destroy what was built, and are not
/// looked at.
GlobalValue *findSubject(Function &Initialiser) {
  GlobalValue *Subject = &Initialiser;
  for (BasicBlock &Block : Initialiser) {
    if (Block.isEHPad())
      continue;
    for (Instruction &Step : Block) {
      Value *Address = builtAddress(Step);
      if (!Address)
        continue;
      // An array's elements are built in a loop, through a phi.
      SmallVector<const Value *> Objects;
      getUnderlyingObjects(Address, Objects);
      for (const Value *Object : Objects)
        if (const auto *Global = dyn_cast<GlobalVariable>(Object);
            Global && !Global->isDeclaration() && !isGuardOrTemporary(*Global))
          Subject = const_cast<GlobalVariable *>(Global);
    }
  }
  return Subject;
}

} // namespace

std::vector<Constructor> listConstructors(Module &M, StringRef Table) {
  std::vector<Constructor> Found;
  GlobalVariable *Array = M.getNamedGlobal(Table);
  if (!Array)
    return Found;
  for (Value *Element : Array->getInitializer()->operands()) {
    auto *Row = cast<Constant>(Element);
    auto *Code = dyn_cast<Function>(Row->getOperand(1));
    if (!Code)
      continue;
    int Priority = cast<ConstantInt>(Row->getOperand(0))->getSExtValue();
    if (auto *Key = dyn_cast<GlobalValue>(Row->getOperand(2))) {
      Found.push_back({Code, Priority, Key});
    } else if (Code->getName().starts_with("_GLOBAL__")) {
      for (Instruction &Step : instructions(*Code))
        if (auto *Call = dyn_cast<CallBase>(&Step))
          if (Function *Part = Call->getCalledFunction();
              Part && !Part->isDeclaration())
            Found.push_back({Part, Priority, findSubject(*Part)});
    } else {
      Found.push_back({Code, Priority, Code});
    }
  }
  std::multimap<int, Constructor> ByPriority;
  for (const Constructor &Each : Found)
    ByPriority.emplace(Each.Priority, Each);
  copy(make_second_range(ByPriority), Found.begin());
  return Found;
}

std::vector<Constructor> takeConstructors(Module &M, StringRef Table) {
  std::vector<Constructor> Found = listConstructors(M, Table);
  if (GlobalVariable *Array = M.getNamedGlobal(Table))
    Array->eraseFromParent();
  return Found;
}

Function *makeConstructorKernel(Module &M, StringRef Name) {
  std::vector<Constructor> All = takeConstructors(M, "llvm.global_ctors");
  if (All.empty())
    return nullptr;
  IRBuilder<> Builder(M.getContext());
  Function *Kernel = Function::Create(
      FunctionType::get(Builder.getVoidTy(), {Builder.getPtrTy()}, false),
      GlobalValue::ExternalLinkage, Name, M);
  Builder.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Kernel));
  for (const Constructor &Each : All)
    Builder.CreateCall(FunctionType::get(Builder.getVoidTy(), false),
                       Each.Code);
  Builder.CreateRetVoid();
  return Kernel;
}

} // namespace offloadcc::image
