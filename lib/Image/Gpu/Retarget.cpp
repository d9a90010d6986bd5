// Makes x86-64 IR into NVPTX IR. The two lay out data alike, and calls keep the
// shapes that the host's ABI gave them, since both sides of each are ours.
#include "Steps.h"
#include "cuda/ImageFormat.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Transforms/IPO/Internalize.h"
#include "llvm/Transforms/Utils/Local.h"

extern "C" const char GpuLibrary[] asm("offloadcc_gpu_library");
extern "C" const char GpuLibraryEnd[] asm("offloadcc_gpu_library_end");

using namespace llvm;

namespace offloadcc::image::gpu {
namespace {

void stripAttributes(Function &F) {
  for (Attribute Each : F.getAttributes().getFnAttrs())
    if (Each.isStringAttribute() &&
        !Each.getKindAsString().starts_with("offloadcc-"))
      F.removeFnAttr(Each.getKindAsString());
  // The code is always optimised: a GPU has little room for frames.
  for (auto Kind :
       {Attribute::OptimizeNone, Attribute::NoInline, Attribute::UWTable,
        Attribute::StackProtect, Attribute::StackProtectStrong,
        Attribute::StackProtectReq, Attribute::SanitizeAddress,
        Attribute::SanitizeMemory, Attribute::SanitizeThread})
    F.removeFnAttr(Kind);
  F.setCallingConv(CallingConv::C);
  F.setAlignment(MaybeAlign());
  F.setPersonalityFn(nullptr);
}

bool isOnlyAHint(const Instruction &Step) {
  const auto *Call = dyn_cast<CallInst>(&Step);
  const auto *Assembly =
      Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
  StringRef Callee = calleeName(Step);
  return (Assembly && Assembly->getAsmString().empty() && Call->use_empty()) ||
         Callee.starts_with("llvm.instrprof.") ||
         Callee.starts_with("llvm.prefetch") ||
         Callee.starts_with("llvm.var.annotation");
}

/// As `asm volatile("" ::: "memory")` is, in a loop that waits for a flag.
bool isCompilerBarrier(const Instruction &Hint) {
  const auto *Assembly =
      dyn_cast<InlineAsm>(cast<CallInst>(Hint).getCalledOperand());
  return Assembly && Assembly->getConstraintString().contains("~{memory}");
}

void stripBody(Function &F) {
  // Nothing unwinds: a throw is an obstacle, or stops the kernel.
  for (BasicBlock &Block : F)
    if (auto *Invoke = dyn_cast<InvokeInst>(Block.getTerminator()))
      changeToCall(Invoke);
  removeUnreachableBlocks(F);
  for (Instruction &Step : make_early_inc_range(instructions(F))) {
    if (isOnlyAHint(Step)) {
      if (isCompilerBarrier(Step))
        IRBuilder<>(&Step).CreateFence(AtomicOrdering::SequentiallyConsistent);
      Step.eraseFromParent();
      continue;
    }
    if (auto *Call = dyn_cast<CallInst>(&Step)) {
      Call->setCallingConv(CallingConv::C);
      Call->setTailCallKind(CallInst::TCK_None);
      if (Call->isIndirectCall())
        Call->setConvergent();
    }
    Step.setMetadata(LLVMContext::MD_nontemporal, nullptr);
    MDNode *Loop = Step.getMetadata(LLVMContext::MD_loop);
    if (Loop && findOptionMDForLoopID(Loop, "llvm.loop.vectorize.enable"))
      Step.setMetadata(
          LLVMContext::MD_loop,
          makePostTransformationMetadata(
              F.getContext(), Loop,
              {"llvm.loop.vectorize.", "llvm.loop.parallel_accesses"}, {}));
  }
  // Any function may hold a barrier. The optimiser clears this where none does.
  F.setConvergent();
}

/// Makes the uses of \p F go to the library's \p Name.
void bindTo(Function &F, const Twine &Name) {
  Module &M = *F.getParent();
  F.replaceAllUsesWith(
      M.getOrInsertFunction((LibraryPrefix + Name).str(), F.getFunctionType())
          .getCallee());
  F.eraseFromParent();
}

void dropLastArgument(Function &F, StringRef Name) {
  for (CallInst *Call : callsStartingWith(*F.getParent(), F.getName())) {
    IRBuilder<> Builder(Call);
    Call->replaceAllUsesWith(
        callLibrary(Builder, Name, Call->getType(),
                    SmallVector<Value *>(drop_end(Call->args()))));
    Call->eraseFromParent();
  }
}

/// Virtual tables point at type descriptions, which point into libstdc++. Only
/// dynamic_cast and exceptions follow them, and both are obstacles.
bool isNeverRead(const GlobalVariable &Global) {
  return Global.getName().starts_with("_ZTVN10__cxxabiv1") ||
         Global.getName().starts_with("_ZTI") ||
         Global.getName() == "__dso_handle";
}

} // namespace

void stripHostDetails(Module &M) {
  for (GlobalAlias &Alias : make_early_inc_range(M.aliases())) {
    Alias.replaceAllUsesWith(Alias.getAliasee());
    Alias.eraseFromParent();
  }
  for (Function &F : make_early_inc_range(M)) {
    if (F.hasFnAttribute(PrimitiveAttribute)) {
      bindTo(F, F.getFnAttribute(PrimitiveAttribute).getValueAsString());
      continue;
    }
    if (!F.isDeclaration())
      stripBody(F);
    stripAttributes(F);
  }
  for (GlobalObject &Object : M.global_objects()) {
    Object.setSection("");
    Object.setComdat(nullptr);
    if (Object.hasAvailableExternallyLinkage())
      Object.setLinkage(GlobalValue::InternalLinkage);
  }
  for (GlobalVariable &Global : make_early_inc_range(M.globals()))
    if (Global.isDeclaration() && isNeverRead(Global)) {
      // `typeid(int)` does read one, and stays as an obstacle.
      Global.replaceUsesWithIf(
          ConstantPointerNull::get(Global.getType()), [](const Use &U) {
            const auto *Step = dyn_cast<Instruction>(U.getUser());
            return !Step || calleeName(*Step).starts_with("__");
          });
      if (Global.use_empty())
        Global.eraseFromParent();
    }
  if (GlobalVariable *Destructors = M.getNamedGlobal("llvm.global_dtors"))
    Destructors->eraseFromParent();
}

void setGpuTarget(Module &M, const DataLayout &Layout) {
  M.setTargetTriple(Triple("nvptx64-nvidia-cuda"));
  M.setDataLayout(Layout);
  if (NamedMDNode *Flags = M.getModuleFlagsMetadata())
    Flags->eraseFromParent();
}

Error linkLibrary(Module &M) {
  auto Library = parseBitcodeFile(
      MemoryBufferRef(StringRef(GpuLibrary, GpuLibraryEnd - GpuLibrary),
                      "GPU library"),
      M.getContext());
  if (!Library)
    return Library.takeError();
  stripHostDetails(**Library);
  setGpuTarget(**Library, M.getDataLayout());

  for (Function &F : make_early_inc_range(M)) {
    if (!F.isDeclaration())
      continue;
    StringRef Name = F.getName();
    if (Name.starts_with("_ZSt") && Name.contains("__throw_"))
      Name = "library_throw";
    // _FORTIFY_SOURCE's forms take the buffer's size last; a GPU goes without.
    if (Name.ends_with("_chk") && Name.starts_with("__") &&
        (*Library)->getFunction(
            (LibraryPrefix + Name.drop_front(2).drop_back(4)).str()))
      dropLastArgument(F, Name.drop_front(2).drop_back(4));
    else if ((*Library)->getFunction((LibraryPrefix + Name).str()))
      bindTo(F, Name);
  }
  if (Linker::linkModules(M, std::move(*Library), Linker::LinkOnlyNeeded,
                          [](Module &Linked, const StringSet<> &New) {
                            internalizeModule(
                                Linked, [&](const GlobalValue &Symbol) {
                                  return !New.contains(Symbol.getName());
                                });
                          }))
    return createStringError("cannot link the GPU's library");
  if (GlobalVariable *Number = M.getNamedGlobal(cuda::DeviceNumberName))
    Number->setInitializer(Constant::getNullValue(Number->getValueType()));
  return Error::success();
}

void prepareForPtx(Module &M) {
  for (GlobalValue &Symbol : M.global_values())
    if (!Symbol.isDeclaration())
      Symbol.setName(
          cuda::ptxName(GlobalValue::dropLLVMManglingEscape(Symbol.getName())));
  SyncScope::ID WholeGpu = M.getContext().getOrInsertSyncScopeID("device");
  for (Function &F : M) {
    if (F.getName().starts_with(SystemPrefix))
      F.setName(F.getName().substr(SystemPrefix.size()).str());
    for (Instruction &Step : instructions(F))
      if (Step.isAtomic())
        setAtomicSyncScopeID(&Step, WholeGpu);
  }
}

} // namespace offloadcc::image::gpu
