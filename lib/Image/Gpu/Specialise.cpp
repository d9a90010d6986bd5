// Acts on what a kernel says of its launch; see offloadcc_is_fitted() and its
// kin in kernel.h.
#include "Steps.h"
#include "cuda/ImageFormat.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace offloadcc::image::gpu {

static void answer(Instruction &Question, uint64_t Value) {
  Question.replaceAllUsesWith(ConstantInt::get(Question.getType(), Value));
  Question.eraseFromParent();
}

void shareGangArrays(Module &M) {
  for (CallInst *Call :
       callsStartingWith(M, (LibraryPrefix + "share_in_gang").str())) {
    auto *Local = cast<AllocaInst>(Call->getArgOperand(0)->stripPointerCasts());
    Type *Array = Local->getAllocatedType();
    auto *Shared = new GlobalVariable(
        M, Array, /*isConstant=*/false, GlobalValue::InternalLinkage,
        UndefValue::get(Array), "offloadcc.gang", nullptr,
        GlobalValue::NotThreadLocal, NVPTXAS::ADDRESS_SPACE_SHARED);
    Shared->setAlignment(Local->getAlign());
    Call->eraseFromParent();
    for (User *By : make_early_inc_range(Local->users()))
      if (cast<Instruction>(By)->isLifetimeStartOrEnd())
        cast<Instruction>(By)->eraseFromParent();
    Local->replaceAllUsesWith(
        ConstantExpr::getAddrSpaceCast(Shared, Local->getType()));
    Local->eraseFromParent();
  }
}

/// The instructions of \p F with all its calls inlined, up to \p Limit.
static uint64_t inlinedSize(const Function &F, uint64_t Limit,
                            DenseMap<const Function *, uint64_t> &Known) {
  if (auto [Found, IsNew] = Known.try_emplace(&F, 0); !IsNew)
    return Found->second;
  uint64_t Size = F.getInstructionCount();
  for (const Instruction &Step : instructions(F))
    if (const auto *Call = dyn_cast<CallBase>(&Step);
        Call && Call->getCalledFunction() && Size < Limit)
      Size += inlinedSize(*Call->getCalledFunction(), Limit, Known);
  return Known[&F] = std::min(Size, Limit);
}

static bool gainsByFitting(Function &Kernel) {
  // In a longer kernel the loop costs little, and a second build much time.
  constexpr uint64_t TooLong = 8000;
  DenseMap<const Function *, uint64_t> Sizes;
  Reachability Reached(Kernel);
  // OpenMP's state in a block allows for only two axes.
  return inlinedSize(Kernel, TooLong, Sizes) < TooLong &&
         !Reached.hasAnyStartingWith("__kmpc_") &&
         !Reached.hasAnyStartingWith("omp_") &&
         !Reached.has((LibraryPrefix + "fork").str());
}

void addFittedKernels(Module &M) {
  for (GlobalValue *Symbol : listedSymbols(M, KernelList)) {
    auto &Kernel = *cast<Function>(Symbol);
    bool WantsOneLoop = false;
    if (CallInst *Mark = findPrimitive(Kernel, "is_one_loop")) {
      WantsOneLoop = true;
      Mark->eraseFromParent();
    }
    CallInst *Question = findPrimitive(Kernel, "is_fitted");
    if (!Question)
      continue;
    if (WantsOneLoop ? Kernel.hasFnAttribute(OneLoopAttribute)
                     : gainsByFitting(Kernel)) {
      ValueToValueMapTy Copies;
      Function *Fitted = CloneFunction(&Kernel, Copies);
      Fitted->setName(Kernel.getName() + cuda::FittedSuffix);
      Fitted->addFnAttr(
          FittedAttribute,
          std::to_string(
              cast<ConstantInt>(Question->getArgOperand(0))->getZExtValue()));
      answer(*cast<Instruction>(Copies[Question]), true);
      addToList(KernelList, *Fitted);
    }
    answer(*Question, false);
  }
}

void answerLibrary(Module &M) {
  for (CallInst *Call : callsStartingWith(M, "offloadcc.ask.")) {
    const Function &Kernel = *Call->getFunction();
    answer(*Call, Kernel.hasFnAttribute(OneLoopAttribute) &&
                      (!calleeName(*Call).ends_with("fitted") ||
                       Kernel.hasFnAttribute(FittedAttribute)));
  }
}

void fixBlockSizes(Module &M) {
  for (CallInst *Read : callsStartingWith(M, "llvm.nvvm.read.ptx.sreg.")) {
    const Function &Kernel = *Read->getFunction();
    uint64_t Lanes =
        Kernel.hasFnAttribute(OneLoopAttribute)
            ? cuda::TeamBlockSize
            : Kernel.getFnAttributeAsParsedInteger(FittedAttribute);
    if (!Lanes)
      continue;
    switch (Read->getIntrinsicID()) {
    case Intrinsic::nvvm_read_ptx_sreg_ntid_x:
      answer(*Read, Lanes);
      break;
    case Intrinsic::nvvm_read_ptx_sreg_ntid_y:
      answer(*Read, 1);
      break;
    case Intrinsic::nvvm_read_ptx_sreg_tid_y:
      answer(*Read, 0);
      break;
    case Intrinsic::nvvm_read_ptx_sreg_tid_x:
      Read->addRangeRetAttr(ConstantRange(APInt(32, 0), APInt(32, Lanes)));
      break;
    default:
      break;
    }
  }
}

} // namespace offloadcc::image::gpu
