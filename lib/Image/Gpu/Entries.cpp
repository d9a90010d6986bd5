// What the runtime launches and looks up; see runtime/cuda/ImageFormat.h.
#include "Steps.h"
#include "Unit/Constructors.h"
#include "Unit/SymbolLists.h"
#include "cuda/ImageFormat.h"
#include "offloadcc/abi.h"

using namespace llvm;

namespace offloadcc::image::gpu {
namespace {

constexpr StringLiteral TeamAttribute = "offloadcc-team";
/// See heapNeeded().
constexpr StringLiteral HeapAttribute = "offloadcc-heap";

Attribute argumentBlock(LLVMContext &Context, uint64_t Slots) {
  return Attribute::getWithByValType(
      Context, ArrayType::get(Type::getInt64Ty(Context), Slots));
}

Function *addFunction(Module &M, ArrayRef<Type *> Parameters) {
  Function *F = Function::Create(
      FunctionType::get(Type::getVoidTy(M.getContext()), Parameters, false),
      GlobalValue::InternalLinkage, "", M);
  F->setConvergent();
  return F;
}

/// Makes `void (number, arguments)`, which runs any task that is \p Reached.
Function *makeDispatcher(Module &M, const Tasks &Parallel,
                         const Reachability &Reached) {
  IRBuilder<> Builder(M.getContext());
  Function *Run = addFunction(M, {Builder.getInt32Ty(), Builder.getPtrTy()});
  Run->addFnAttr(Attribute::AlwaysInline);
  auto AddBlock = [&] { return BasicBlock::Create(M.getContext(), "", Run); };
  Builder.SetInsertPoint(AddBlock());
  SwitchInst *Switch = Builder.CreateSwitch(Run->getArg(0), AddBlock());
  Builder.SetInsertPoint(Switch->getDefaultDest());
  Builder.CreateUnreachable();
  for (auto [Index, Task] : enumerate(Parallel)) {
    if (!is_contained(Reached.functions(), Task))
      continue;
    Builder.SetInsertPoint(AddBlock());
    Switch->addCase(Builder.getInt32(Index + 1), Builder.GetInsertBlock());
    Builder.CreateCall(Task, Run->getArg(1));
    Builder.CreateRetVoid();
  }
  return Run;
}

void addEntryPoint(Function &Kernel, const Tasks &Parallel) {
  Module &M = *Kernel.getParent();
  IRBuilder<> Builder(M.getContext());
  Function *Entry = addFunction(M, {Builder.getPtrTy(), Builder.getPtrTy()});
  Entry->takeName(&Kernel);
  Entry->setLinkage(GlobalValue::ExternalLinkage);
  Entry->setCallingConv(CallingConv::PTX_Kernel);
  Entry->addParamAttr(1, argumentBlock(M.getContext(), cuda::MaxArguments));
  Entry->addParamAttr(1, Attribute::getWithAlignment(
                             M.getContext(), Align(alignof(offloadcc_arg))));
  Entry->addFnAttr(PlaceAttribute,
                   Kernel.getFnAttribute(PlaceAttribute).getValueAsString());
  for (StringRef Name : {OneLoopAttribute, FittedAttribute})
    if (Kernel.hasFnAttribute(Name))
      Entry->addFnAttr(Kernel.getFnAttribute(Name));
  Kernel.setLinkage(GlobalValue::InternalLinkage);
  Kernel.addFnAttr(Attribute::AlwaysInline);

  Reachability Reached(Kernel);
  auto Calls = [&](StringRef Name) {
    return Reached.has((LibraryPrefix + Name).str());
  };
  Value *Workspace = Entry->getArg(0), *Args = Entry->getArg(1);
  Builder.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Entry));
  // Among OpenACC's gangs, each thread runs its OpenMP constructs alone.
  if (Calls("fork") && !Calls("rank") &&
      Entry->getName() != StringRef(cuda::ConstructorName)) {
    Entry->addFnAttr(TeamAttribute);
    callLibrary(
        Builder, "run_with_team", Builder.getVoidTy(),
        {Workspace, Args, &Kernel, makeDispatcher(M, Parallel, Reached)});
  } else {
    if (!Kernel.hasFnAttribute(OneLoopAttribute) &&
        (Calls("fork") || Reached.hasAnyStartingWith("__kmpc_") ||
         Reached.hasAnyStartingWith("omp_")))
      callLibrary(Builder, "begin_without_team", Builder.getVoidTy(), {});
    if (Calls("gang_is_last"))
      callLibrary(Builder, "begin_gangs", Builder.getVoidTy(), {Workspace});
    Builder.CreateCall(&Kernel, Args);
  }
  if (std::optional<uint64_t> Bytes =
          heapNeeded(Kernel, Reached, Entry->hasFnAttribute(TeamAttribute)))
    Entry->addFnAttr(HeapAttribute, std::to_string(*Bytes));
  Builder.CreateRetVoid();
}

/// The end of the bytes that are read through \p Address, which is \p Offset
/// into the argument block.
uint64_t bytesRead(const Value &Address, int64_t Offset,
                   const DataLayout &Layout) {
  uint64_t End = 0;
  for (const User *By : Address.users()) {
    APInt Further(64, 0);
    const auto *Element = dyn_cast<GetElementPtrInst>(By);
    if (isa<LoadInst>(By))
      End = std::max<uint64_t>(End,
                               Offset + Layout.getTypeStoreSize(By->getType()));
    else if (Element && Element->accumulateConstantOffset(Layout, Further))
      End = std::max(
          End, bytesRead(*Element, Offset + Further.getSExtValue(), Layout));
    else
      return UINT64_MAX;
  }
  return End;
}

bool isEntryPoint(const Function &F) {
  return F.getCallingConv() == CallingConv::PTX_Kernel;
}

} // namespace

void exportFunctionAddresses(Module &M) {
  std::vector<GlobalValue *> Kernels = listedSymbols(M, KernelList);
  bool CallsIndirectly = any_of(M, callsIndirectly);
  for (Function &F : M) {
    if (F.isDeclaration() || F.hasLocalLinkage() || is_contained(Kernels, &F))
      continue;
    F.setLinkage(GlobalValue::InternalLinkage);
    F.removeDeadConstantUsers();
    if (CallsIndirectly || F.hasAddressTaken())
      new GlobalVariable(M, F.getType(), /*isConstant=*/true,
                         GlobalValue::ExternalLinkage, &F,
                         F.getName() + cuda::AddressSuffix);
  }
}

void addEntryPoints(Module &M, const Tasks &Parallel) {
  for (GlobalValue *Kernel : listedSymbols(M, KernelList))
    if (!Kernel->isDeclaration())
      addEntryPoint(*cast<Function>(Kernel), Parallel);
  if (Function *Constructors =
          makeConstructorKernel(M, cuda::ConstructorName)) {
    Constructors->setConvergent();
    addEntryPoint(*Constructors, Parallel);
  }
}

void trimArgumentBlocks(Module &M) {
  for (Function &F : make_filter_range(M, isEntryPoint)) {
    uint64_t Bytes =
        std::clamp<uint64_t>(bytesRead(*F.getArg(1), 0, M.getDataLayout()), 1,
                             cuda::MaxArguments * sizeof(offloadcc_arg));
    F.removeParamAttr(1, Attribute::ByVal);
    F.addParamAttr(1, argumentBlock(M.getContext(),
                                    divideCeil(Bytes, sizeof(offloadcc_arg))));
  }
}

std::string writeNotes(Module &M) {
  std::string Notes;
  auto Note = [&](bool Applies, const GlobalValue &Symbol, StringRef Text,
                  uint64_t Number = 0) {
    if (Applies)
      Notes += (cuda::NotePrefix + Symbol.getName() + " " + Text +
                (Number ? "=" + std::to_string(Number) : "") + "\n")
                   .str();
  };
  DenseSet<const Function *> Unbounded = findUnboundedStacks(M);
  auto MayRecurse = [&](const Function *F) { return Unbounded.contains(F); };
  for (Function &F : make_filter_range(M, isEntryPoint)) {
    Reachability Reached(F);
    Note(Reached.has("malloc"), F, cuda::note::Heap,
         F.getFnAttributeAsParsedInteger(HeapAttribute));
    Note(Reached.has("vprintf"), F, cuda::note::Printf);
    Note(any_of(Reached.functions(), MayRecurse), F, cuda::note::Stack);
    Note(F.hasFnAttribute(TeamAttribute), F, cuda::note::Team);
    Note(F.hasFnAttribute(OneLoopAttribute), F, cuda::note::OneLoop);
    uint64_t Lanes = F.getFnAttributeAsParsedInteger(FittedAttribute);
    Note(Lanes != 0, F, cuda::note::Lanes, Lanes);
  }
  for (const GlobalVariable &Global : M.globals())
    Note(Global.isConstant() && !Global.hasLocalLinkage(), Global,
         cuda::note::Constant);
  return Notes;
}

} // namespace offloadcc::image::gpu
