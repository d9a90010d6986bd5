#include "Calls.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace offloadcc::check {

CallInst *emitCall(IRBuilder<> &Builder, const Twine &Name,
                   ArrayRef<Value *> Arguments) {
  SmallVector<Type *> Types;
  for (Value *Argument : Arguments)
    Types.push_back(Argument->getType());
  FunctionCallee Callee =
      Builder.GetInsertBlock()->getModule()->getOrInsertFunction(
          Name.str(), FunctionType::get(Builder.getVoidTy(), Types, false));
  auto *F = cast<Function>(Callee.getCallee());
  F->setDoesNotThrow();
  F->setWillReturn();
  F->addFnAttr(Attribute::NoCallback);
  F->addFnAttr(Attribute::NonLazyBind);
  F->addParamAttr(
      0, Attribute::getWithCaptureInfo(F->getContext(), CaptureInfo::none()));
  F->setMemoryEffects(MemoryEffects::inaccessibleMemOnly());
  if (F->getName().ends_with("_loop"))
    F->setMemoryEffects(F->getMemoryEffects() |
                        MemoryEffects::argMemOnly(ModRefInfo::Ref));
  return Builder.CreateCall(Callee, Arguments);
}

// Clang moves a prefix that a path shares with the working folder elsewhere.
std::string pathOf(const DILocation &Where) {
  StringRef File = Where.getFilename(), Folder = Where.getDirectory();
  if (Folder.empty() || sys::path::is_absolute(File) ||
      Folder == Where.getScope()->getSubprogram()->getUnit()->getDirectory())
    return File.str();
  return (Folder + "/" + File).str();
}

Constant *makeSite(Module &M, Constant *File, Constant *Name, unsigned Line,
                   int Flags) {
  IRBuilder<> Builder(M.getContext());
  Constant *Fields = ConstantStruct::getAnon(
      {File, Name, Builder.getInt32(Line), Builder.getInt32(Flags)});
  return new GlobalVariable(M, Fields->getType(), /*isConstant=*/false,
                            GlobalValue::PrivateLinkage, Fields,
                            "offloadcc.site");
}

Constant *makeText(Module &M, StringRef Text) {
  std::string Symbol = "offloadcc.text." + utohexstr(xxh3_64bits(Text));
  if (Constant *Known = M.getNamedGlobal(Symbol))
    return Known;
  return IRBuilder<>(M.getContext()).CreateGlobalString(Text, Symbol, 0, &M);
}

Constant *siteAt(IRBuilder<> &Builder, StringRef Name, int Flags) {
  Module &M = *Builder.GetInsertBlock()->getModule();
  const DILocation *Where = Builder.getCurrentDebugLocation().get();
  return makeSite(M,
                  makeText(M, Where ? pathOf(*Where) : M.getSourceFileName()),
                  makeText(M, Name), Where ? Where->getLine() : 0, Flags);
}

Value *sizeOf(IRBuilder<> &Builder, AllocaInst &Local) {
  return Builder.CreateMul(
      Builder.CreateZExtOrTrunc(Local.getArraySize(), Builder.getInt64Ty()),
      Builder.getInt64(
          Local.getDataLayout().getTypeAllocSize(Local.getAllocatedType())));
}

bool cannotBeMapped(const Value *Pointer,
                    DenseMap<const Value *, bool> &Known) {
  const Value *Object = getUnderlyingObject(Pointer);
  if (const auto *Global = dyn_cast<GlobalVariable>(Object))
    return Global->isConstant() && Global->hasLocalLinkage();
  if (!isa<AllocaInst>(Object))
    return Pointer->getType()->getPointerAddressSpace() != 0;
  auto [Entry, IsNew] = Known.try_emplace(Object);
  if (IsNew)
    Entry->second =
        !PointerMayBeCaptured(Object, /*ReturnCaptures=*/true, 1000);
  return Entry->second;
}

} // namespace offloadcc::check
