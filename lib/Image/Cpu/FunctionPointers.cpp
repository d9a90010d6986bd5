#include "FunctionPointers.h"
#include "Unit/SymbolLists.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace offloadcc::image {

/// The linker defines \p Name.
static Value *imageEdge(IRBuilder<> &Builder, StringRef Name) {
  GlobalVariable *Edge =
      Builder.GetInsertBlock()->getModule()->getOrInsertGlobal(
          Name, ArrayType::get(Builder.getInt8Ty(), 0));
  Edge->setVisibility(GlobalValue::HiddenVisibility);
  return Builder.CreatePtrToInt(Edge, Builder.getInt64Ty());
}

static Value *isOutsideImage(IRBuilder<> &Builder, Value *Pointer) {
  Value *Address = Builder.CreatePtrToInt(Pointer, Builder.getInt64Ty());
  Value *IsBelow =
      Builder.CreateICmpULT(Address, imageEdge(Builder, "__ehdr_start"));
  Value *IsAbove = Builder.CreateICmpUGE(Address, imageEdge(Builder, "_end"));
  return Builder.CreateOr(IsBelow, IsAbove);
}

static Value *deviceNumber(IRBuilder<> &Builder, Module &M) {
  return Builder.CreateLoad(
      Builder.getInt32Ty(),
      M.getOrInsertGlobal("offloadcc_image_device", Builder.getInt32Ty()));
}

static void translate(Use &Pointer) {
  auto *Step = cast<Instruction>(Pointer.getUser());
  Module &M = *Step->getModule();
  BasicBlock *Before = Step->getParent();
  IRBuilder<> Builder(Step);
  Builder.SetInsertPoint(SplitBlockAndInsertIfThen(
      isOutsideImage(Builder, Pointer), Step->getIterator(),
      /*Unreachable=*/false,
      MDBuilder(M.getContext()).createUnlikelyBranchWeights()));
  CallInst *Own = Builder.CreateCall(
      M.getOrInsertFunction("offloadcc_device_function", Builder.getPtrTy(),
                            Builder.getInt32Ty(), Builder.getPtrTy()),
      {deviceNumber(Builder, M), Pointer});
  PHINode *Either = IRBuilder<>(Step).CreatePHI(Builder.getPtrTy(), 2);
  Either->addIncoming(Pointer, Before);
  Either->addIncoming(Own, Own->getParent());
  Pointer = Either;
}

void translateFunctionPointers(Module &M) {
  SmallVector<Use *> Pointers;
  for (Function &F : M)
    for (Instruction &Step : instructions(F)) {
      if (auto *Call = dyn_cast<CallBase>(&Step);
          Call && Call->isIndirectCall())
        Pointers.push_back(&Call->getCalledOperandUse());
      if (isa<ICmpInst>(Step))
        for (unsigned Side : {0, 1})
          if (auto *Known = dyn_cast<Function>(Step.getOperand(Side));
              Known && !Known->isDeclaration() && !Known->hasLocalLinkage())
            Pointers.push_back(&Step.getOperandUse(1 - Side));
    }
  for (Use *Pointer : Pointers)
    translate(*Pointer);
}

/// The functions that lead to a variable of which the device has a copy, or to
/// a question about the device.
static std::vector<Function *> findDeviceDependent(Module &M) {
  SetVector<Value *> Found;
  for (GlobalValue *Symbol : listedSymbols(M, SharedList))
    if (Symbol->isDeclaration())
      Found.insert(Symbol);
  for (GlobalVariable &Global : M.globals())
    if (!Global.isConstant() && !Global.isDeclaration() &&
        !Global.getName().starts_with("offloadcc.site"))
      Found.insert(&Global);
  for (Function &F : M)
    if (F.getName().starts_with("offloadcc_device_"))
      Found.insert(&F);
  std::vector<Function *> Functions;
  for (size_t Next = 0; Next < Found.size(); ++Next) {
    if (auto *F = dyn_cast<Function>(Found[Next]);
        F && !F->isDeclarationForLinker())
      Functions.push_back(F);
    for (User *By : Found[Next]->users())
      Found.insert(isa<Instruction>(By) ? cast<Instruction>(By)->getFunction()
                                        : By);
  }
  return Functions;
}

bool takesAddress(const Use &U) {
  const auto *Call = dyn_cast<CallBase>(U.getUser());
  return !Call || !(Call->isCallee(&U) ||
                    Call->getCalledOperand()->getName().starts_with("__kmpc_"));
}

/// Makes a function that takes the name and the address of \p Body.
static void addCallerTest(Function &Body) {
  Module &M = *Body.getParent();
  LLVMContext &Context = M.getContext();
  std::string Name = sourceName(Body);
  Function *Entry =
      Function::Create(Body.getFunctionType(), Body.getLinkage(), "", M);
  Entry->copyAttributesFrom(&Body);
  Entry->takeName(&Body);
  for (auto Kind : {Attribute::AlwaysInline, Attribute::Memory,
                    Attribute::WillReturn, Attribute::Naked})
    Entry->removeFnAttr(Kind);
  Entry->addFnAttr(Attribute::NoInline);
  Body.setName(Entry->getName() + ".body");
  Body.setLinkage(GlobalValue::InternalLinkage);
  Body.replaceUsesWithIf(Entry, takesAddress);

  auto *Start = BasicBlock::Create(Context, "", Entry),
       *Outside = BasicBlock::Create(Context, "", Entry),
       *OnHost = BasicBlock::Create(Context, "", Entry),
       *OnDevice = BasicBlock::Create(Context, "", Entry);
  IRBuilder<> Builder(Start);
  Type *Pointer = Builder.getPtrTy();
  Value *Caller = Builder.CreateIntrinsic(Pointer, Intrinsic::returnaddress,
                                          Builder.getInt32(0));
  Builder.CreateCondBr(isOutsideImage(Builder, Caller), Outside, OnDevice,
                       MDBuilder(Context).createUnlikelyBranchWeights());
  Builder.SetInsertPoint(Outside);
  Value *HostCopy = Builder.CreateCall(
      M.getOrInsertFunction("offloadcc_host_function", Pointer,
                            Builder.getInt32Ty(), Pointer, Pointer, Pointer),
      {deviceNumber(Builder, M), Entry, Caller,
       Builder.CreateGlobalString(Name)});
  Builder.CreateCondBr(Builder.CreateIsNull(HostCopy), OnDevice, OnHost);

  auto Forward = [&](BasicBlock *Block, Value *Target) {
    Builder.SetInsertPoint(Block);
    CallInst *Call = Builder.CreateCall(
        Body.getFunctionType(), Target,
        SmallVector<Value *>(make_pointer_range(Entry->args())));
    Call->setCallingConv(Body.getCallingConv());
    Call->setAttributes(Body.getAttributes().removeFnAttributes(Context));
    if (Body.isVarArg()) {
      Entry->addFnAttr("thunk");
      Call->setTailCallKind(CallInst::TCK_MustTail);
      Call->setIsNoInline();
    }
    if (Call->getType()->isVoidTy())
      Builder.CreateRetVoid();
    else
      Builder.CreateRet(Call);
  };
  Forward(OnHost, HostCopy);
  Forward(OnDevice, &Body);
}

void redirectHostCalls(Module &M) {
  std::vector<GlobalValue *> Shared = listedSymbols(M, SharedList);
  SmallPtrSet<GlobalValue *, 8> Marked(from_range, Shared);
  for (Function *F : findDeviceDependent(M))
    if (Marked.contains(F) ||
        (F->hasLocalLinkage() && any_of(F->uses(), takesAddress)))
      addCallerTest(*F);
}

} // namespace offloadcc::image
