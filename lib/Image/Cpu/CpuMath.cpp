#include "CpuMath.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/VFABIDemangler.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/BuildLibCalls.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"
#include <fmt/format.h>

using namespace llvm;

namespace offloadcc::image {
namespace {

struct VectorIsa {
  /// As in the names of the x86-64 vector function ABI.
  char Letter;
  unsigned Bits;
  StringLiteral Feature;
};

constexpr VectorIsa VectorIsas[] = {
    {'b', 128, "+sse2"}, {'d', 256, "+avx2"}, {'e', 512, "+avx512f"}};

/// Those that every version of libmvec has.
bool hasVectorForms(const IntrinsicInst &Call) {
  return is_contained({Intrinsic::sin, Intrinsic::cos, Intrinsic::exp,
                       Intrinsic::log, Intrinsic::pow},
                      Call.getIntrinsicID()) &&
         (Call.getType()->isFloatTy() || Call.getType()->isDoubleTy());
}

/// Declares the vector function, and returns what names it to the vectoriser.
std::string declareVectorForm(IntrinsicInst &Call, const VectorIsa &Isa) {
  Module &M = *Call.getModule();
  unsigned Lanes = Isa.Bits / Call.getType()->getScalarSizeInBits();
  std::string Shape =
      fmt::format("N{}{}", Lanes, std::string(Call.arg_size(), 'v'));
  std::string Name = fmt::format(
      "_ZGV{}{}_{}{}", Isa.Letter, Shape,
      Intrinsic::getBaseName(Call.getIntrinsicID()).split('.').second.str(),
      Call.getType()->isFloatTy() ? "f" : "");
  if (!M.getFunction(Name)) {
    Type *Vector = FixedVectorType::get(Call.getType(), Lanes);
    Function *Form = Function::Create(
        FunctionType::get(Vector, SmallVector<Type *>(Call.arg_size(), Vector),
                          /*isVarArg=*/false),
        GlobalValue::ExternalLinkage, Name, M);
    Form->setDoesNotAccessMemory();
    Form->setDoesNotThrow();
    Form->setWillReturn();
    appendToCompilerUsed(M, Form);
  }
  return fmt::format("_ZGV_LLVM_{}_{}({})", Shape,
                     Call.getCalledFunction()->getName().str(), Name);
}

} // namespace

void dropUnreadErrno(Module &M) {
  if (M.getFunction("__errno_location") || M.getFunction("perror"))
    return;
  TargetLibraryInfoImpl Known(M.getTargetTriple());
  TargetLibraryInfo Library(Known);
  for (Function &F : M) {
    if (!F.isDeclaration() || F.isIntrinsic() ||
        !F.getReturnType()->isFloatingPointTy())
      continue;
    // Under -fno-builtin the name means nothing, and under -frounding-math the
    // call must stay between the calls of fesetround.
    if (any_of(F.users(), [](const User *By) {
          const auto *Call = dyn_cast<CallBase>(By);
          return Call && (Call->isNoBuiltin() || Call->isStrictFP());
        }))
      continue;
    inferNonMandatoryLibFuncAttrs(F, Library);
    if (!F.getMemoryEffects().onlyAccessesErrnoMem())
      continue;
    F.setDoesNotAccessMemory();
    // These are the calls that Clang makes under -fno-math-errno.
    for (User *U : make_early_inc_range(F.users())) {
      auto *Call = dyn_cast<CallInst>(U);
      if (!Call || Call->getCalledFunction() != &F)
        continue;
      if (Intrinsic::ID Same = getIntrinsicForCallSite(*Call, &Library))
        Call->setCalledFunction(
            Intrinsic::getOrInsertDeclaration(&M, Same, F.getReturnType()));
    }
  }
}

void offerVectorFunctions(Module &M, TargetMachine &Machine) {
  for (Function &F : M) {
    for (Instruction &Step : instructions(F)) {
      auto *Call = dyn_cast<IntrinsicInst>(&Step);
      if (!Call || !hasVectorForms(*Call) || !Call->hasApproxFunc())
        continue;
      // A wider vector would be passed in two registers.
      TypeSize Widest = Machine.getTargetTransformInfo(F).getRegisterBitWidth(
          TargetTransformInfo::RGK_FixedWidthVector);
      std::vector<std::string> Forms;
      for (const VectorIsa &Isa : VectorIsas)
        if (Isa.Bits <= Widest &&
            Machine.getSubtargetImpl(F)->checkFeatures(Isa.Feature))
          Forms.push_back(declareVectorForm(*Call, Isa));
      VFABI::setVectorVariantNames(Call, Forms);
    }
  }
}

} // namespace offloadcc::image
