// libm. What the hardware does exactly stays an intrinsic, and the rest goes to
// libdevice: the back end would refuse it, or quietly approximate it.
#include "Steps.h"
#include "offloadcc/Support/CudaToolkit.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/IPO/Internalize.h"

using namespace llvm;

namespace offloadcc::image::gpu {
namespace {

constexpr StringLiteral LibdevicePrefix = "__nv_";

/// By the name of its form for double.
bool isInLibdevice(StringRef Name) {
  static const StringSet<> Names = {
      "acos", "acosh", "asin",      "asinh",  "atan",   "atan2",  "atanh",
      "cbrt", "cos",   "cosh",      "erf",    "erfc",   "exp",    "exp10",
      "exp2", "expm1", "fdim",      "fmod",   "frexp",  "hypot",  "ilogb",
      "j0",   "j1",    "jn",        "ldexp",  "lgamma", "llrint", "llround",
      "log",  "log10", "log1p",     "log2",   "logb",   "modf",   "nextafter",
      "pow",  "powi",  "remainder", "remquo", "scalbn", "sin",    "sincos",
      "sinh", "tan",   "tanh",      "tgamma", "y0",     "y1",     "yn"};
  return Names.contains(Name);
}

Intrinsic::ID intrinsicFor(StringRef Name) {
  return StringSwitch<Intrinsic::ID>(Name)
      .Case("sqrt", Intrinsic::sqrt)
      .Case("fabs", Intrinsic::fabs)
      .Case("pow", Intrinsic::pow)
      .Case("fma", Intrinsic::fma)
      .Case("fmin", Intrinsic::minnum)
      .Case("fmax", Intrinsic::maxnum)
      .Case("floor", Intrinsic::floor)
      .Case("ceil", Intrinsic::ceil)
      .Case("trunc", Intrinsic::trunc)
      .Case("round", Intrinsic::round)
      .Case("rint", Intrinsic::rint)
      .Case("nearbyint", Intrinsic::nearbyint)
      .Case("copysign", Intrinsic::copysign)
      .Default(Intrinsic::not_intrinsic);
}

/// Null unless \p Step works on a float or a double.
Type *realType(const CallBase &Step) {
  for (const Value *Arg : Step.args())
    if (Arg->getType()->isFloatTy() || Arg->getType()->isDoubleTy())
      return Arg->getType();
  return nullptr;
}

/// `sin` for sinf and for llvm.sin.f32.
StringRef baseName(const CallInst &Call, const Type &Real) {
  StringRef Name = calleeName(Call);
  if (Name.consume_front("llvm."))
    return Name.split('.').first;
  return !Real.isFloatTy() || Name.consume_back("f") ? Name : "";
}

CallInst *callLibdevice(Instruction &Before, StringRef Name, const Type &Real,
                        Type *Result, ArrayRef<Value *> Args) {
  auto Types =
      to_vector(map_range(Args, [](Value *Arg) { return Arg->getType(); }));
  return IRBuilder<>(&Before).CreateCall(
      Before.getModule()->getOrInsertFunction(
          (LibdevicePrefix + Name + (Real.isFloatTy() ? "f" : "")).str(),
          FunctionType::get(Result, Types, false)),
      Args);
}

/// The intrinsics return in a pair what libm returns through pointers.
Value *lowerPair(CallInst &Call, StringRef Name, const Type &Real) {
  auto *Pair = cast<StructType>(Call.getType());
  bool ReturnsFirst = Name != "sincos";
  SmallVector<Value *> Args(Call.args());
  for (Type *Part : Pair->elements().drop_front(ReturnsFirst))
    Args.push_back(IRBuilder<>(&Call.getFunction()->getEntryBlock().front())
                       .CreateAlloca(Part));
  IRBuilder<> Builder(&Call);
  Value *First = callLibdevice(
      Call, Name, Real,
      ReturnsFirst ? Pair->getElementType(0) : Builder.getVoidTy(), Args);
  if (!ReturnsFirst)
    First = Builder.CreateLoad(Pair->getElementType(0), Args[1]);
  return Builder.CreateInsertValue(
      Builder.CreateInsertValue(PoisonValue::get(Pair), First, 0),
      Builder.CreateLoad(Pair->getElementType(1), Args.back()), 1);
}

Value *lower(Instruction &Step) {
  Type *Result = Step.getType();
  if (Step.getOpcode() == Instruction::FRem &&
      (Result->isFloatTy() || Result->isDoubleTy()))
    return callLibdevice(Step, "fmod", *Result, Result,
                         {Step.getOperand(0), Step.getOperand(1)});
  auto *Call = dyn_cast<CallInst>(&Step);
  Type *Real = Call && Call->getCalledFunction() &&
                       Call->getCalledFunction()->isDeclaration()
                   ? realType(*Call)
                   : nullptr;
  if (!Real)
    return nullptr;
  StringRef Name = baseName(*Call, *Real);
  // A long is a long long.
  Name = Name == "lrint" ? "llrint" : Name == "lround" ? "llround" : Name;
  if (!isInLibdevice(Name))
    return nullptr;
  if (Result->isStructTy())
    return lowerPair(*Call, Name, *Real);
  return callLibdevice(Step, Name, *Real, Result,
                       SmallVector<Value *>(Call->args()));
}

/// NVPTX has no library calls, so LLVM does not do this for it.
Value *simplifyPower(CallInst &Call) {
  auto *Exponent = dyn_cast<ConstantFP>(Call.getArgOperand(1));
  IRBuilder<> Builder(&Call);
  Value *Base = Call.getArgOperand(0);
  return Exponent && Exponent->isExactlyValue(2)
             ? Builder.CreateFMul(Base, Base)
             : nullptr;
}

Expected<std::string> findLibdevice(StringRef CudaPath, StringRef Needed) {
  std::vector<std::string> Roots = cudaToolkitFolders(CudaPath);
  for (const std::string &Root : Roots)
    if (std::string File = Root + "/nvvm/libdevice/libdevice.10.bc";
        sys::fs::exists(File))
      return File;
  return createStringError(
      "'" + Needed +
      "' needs libdevice on a GPU, and there is no "
      "nvvm/libdevice/libdevice.10.bc in " +
      join(Roots, " or ") +
      "; install the CUDA toolkit (Debian's nvidia-cuda-toolkit, or "
      "conda-forge's cuda-nvvm), and give its folder with --cuda-path");
}

} // namespace

void raiseMathCalls(Module &M) {
  for (CallInst *Call : callsStartingWith(M, "")) {
    Type *Real = realType(*Call);
    if (!Real || Call->getIntrinsicID())
      continue;
    Intrinsic::ID Same = intrinsicFor(baseName(*Call, *Real));
    if (!Same || Intrinsic::getType(M.getContext(), Same, Real) !=
                     Call->getFunctionType())
      continue;
    Call->setCalledFunction(Intrinsic::getOrInsertDeclaration(&M, Same, Real));
    Call->setAttributes({});
  }
}

Error linkMath(Module &M, StringRef CudaPath) {
  for (Function &F : M)
    for (Instruction &Step : make_early_inc_range(instructions(F))) {
      Value *Lowered = calleeName(Step).starts_with("llvm.pow.")
                           ? simplifyPower(cast<CallInst>(Step))
                           : nullptr;
      if (Lowered || (Lowered = lower(Step))) {
        Step.replaceAllUsesWith(Lowered);
        Step.eraseFromParent();
      }
    }
  std::vector<CallInst *> Calls = callsStartingWith(M, LibdevicePrefix);
  if (Calls.empty())
    return Error::success();

  Expected<std::string> File = findLibdevice(
      CudaPath, calleeName(*Calls.front()).substr(LibdevicePrefix.size()));
  if (!File)
    return File.takeError();
  SMDiagnostic Why;
  std::unique_ptr<Module> Libdevice =
      getLazyIRFileModule(*File, Why, M.getContext());
  if (!Libdevice)
    return createStringError("cannot read " + *File + ": " + Why.getMessage());
  setGpuTarget(*Libdevice, M.getDataLayout());
  if (Linker::linkModules(M, std::move(Libdevice), Linker::LinkOnlyNeeded,
                          [](Module &Linked, const StringSet<> &New) {
                            internalizeModule(
                                Linked, [&](const GlobalValue &Symbol) {
                                  return !New.contains(Symbol.getName());
                                });
                          }))
    return createStringError("cannot link " + *File);
  return Error::success();
}

} // namespace offloadcc::image::gpu
