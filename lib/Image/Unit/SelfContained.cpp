#include "SelfContained.h"
#include "LibraryEffects.h"
#include "Optimiser.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace offloadcc::image {
namespace {

/// Library functions that an image calls just as the host does.
constexpr StringLiteral CommonFunctions[] = {"offloadcc_current_gang",
                                             "offloadcc_current_gang_is_last",
                                             "offloadcc_current_lane",
                                             "offloadcc_enter_lane",
                                             "offloadcc_private_alloc",
                                             "offloadcc_private_free",
                                             "__assert_fail",
                                             "__cxa_begin_catch",
                                             "_ZSt9terminatev",
                                             "abort",
                                             "abs",
                                             "labs",
                                             "printf",
                                             "__mulsc3",
                                             "__muldc3",
                                             "__divsc3",
                                             "__divdc3"};

bool isCommon(const Function &Declared) {
  return Declared.isIntrinsic()
             ? !Declared.getName().starts_with("llvm.instrprof.")
             : isMathematical(Declared) ||
                   is_contained(CommonFunctions, Declared.getName());
}

/// Whether \p Data is the same wherever it lies, as a number or a string is.
bool isPlainValue(const Constant &Data) {
  if (const auto *Variable = dyn_cast<GlobalVariable>(&Data))
    return Variable->isConstant() && Variable->hasGlobalUnnamedAddr() &&
           Variable->hasDefinitiveInitializer() &&
           !Variable->getInitializer()->needsRelocation();
  return !isa<GlobalValue, BlockAddress>(Data) &&
         all_of(Data.operand_values(), [](const Value *Part) {
           return isPlainValue(*cast<Constant>(Part));
         });
}

} // namespace

bool isSelfContained(Function &Kernel) {
  SmallSetVector<const Function *, 16> Reached;
  Reached.insert(&Kernel);
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    const Function &F = *Reached[Next];
    if (F.isDeclaration() ? !isCommon(F)
                          : F.isInterposable() || usesSanitizer(F))
      return false;
    for (const Instruction &Step : instructions(F)) {
      const auto *Call = dyn_cast<CallBase>(&Step);
      if (Call && !Call->getCalledFunction())
        return false;
      if (Call)
        Reached.insert(Call->getCalledFunction());
      for (const Use &Operand : Call ? Call->args() : Step.operands())
        if (isa<Constant>(Operand) && !isPlainValue(*cast<Constant>(Operand)))
          return false;
    }
  }
  return true;
}

bool replacesLibrary(const Module &Program) {
  return any_of(Program, [](const Function &F) {
    return !F.isDeclarationForLinker() && isCommon(F);
  });
}

void skipOptimising(ArrayRef<Function *> Kernels) {
  SmallSetVector<Function *, 16> Skipped(from_range, Kernels);
  auto IsOnlyTheirs = [&](Function &F) {
    return !F.isDeclarationForLinker() && F.isDiscardableIfUnused() &&
           (!F.hasComdat() || F.getComdat()->getUsers().size() == 1) &&
           all_of(F.users(), [&](User *By) {
             return isa<CallBase>(By) &&
                    Skipped.contains(cast<CallBase>(By)->getFunction());
           });
  };
  for (size_t Next = 0; Next < Skipped.size(); ++Next)
    for (Instruction &Step : instructions(*Skipped[Next])) {
      auto *Call = dyn_cast<CallBase>(&Step);
      Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      if (!Callee || Skipped.contains(Callee) || !IsOnlyTheirs(*Callee))
        continue;
      // Another file must not be given this copy of an inline function.
      Callee->setComdat(nullptr);
      Callee->setLinkage(GlobalValue::InternalLinkage);
      Skipped.insert(Callee);
    }
  for (Function *F : Skipped) {
    if (F->hasFnAttribute(Attribute::AlwaysInline))
      continue;
    for (auto Kind : {Attribute::OptimizeForSize, Attribute::MinSize,
                      Attribute::OptimizeForDebugging})
      F->removeFnAttr(Kind);
    F->addFnAttr(Attribute::NoInline);
    F->addFnAttr(Attribute::OptimizeNone);
  }
}

} // namespace offloadcc::image
