// A GPU reserves the largest frame for every thread that it can hold, gives a
// frame of unknown size a kilobyte, and lets no thread see another's.
#include "Steps.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;

namespace offloadcc::image::gpu {
namespace {

constexpr uint64_t MaxStackVariable = 16 << 10;
/// A variable-length array up to this size stays on the stack.
constexpr uint64_t ShortArray = 256;
/// What offloadcc_private_alloc gives.
constexpr uint64_t PrivateArrayAlignment = 64;
/// The bytes that a call of the function takes from the heap; 0 if they vary.
constexpr StringLiteral FrameAttribute = "offloadcc-heap-frame";

bool isIntrinsic(const Instruction &Step, Intrinsic::ID Wanted) {
  const auto *Call = dyn_cast<IntrinsicInst>(&Step);
  return Call && Call->getIntrinsicID() == Wanted;
}

/// Unlike a block from alloca(), such an array ends before it is made again.
bool isVariableLengthArray(AllocaInst &Local) {
  return any_of(make_range(Local.getParent()->begin(), Local.getIterator()),
                [](const Instruction &Step) {
                  return isIntrinsic(Step, Intrinsic::stacksave);
                });
}

void copyByValueParameters(Function &F) {
  IRBuilder<> Builder(&F.getEntryBlock(),
                      F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (Argument &Parameter : F.args()) {
    if (!Parameter.hasByValAttr())
      continue;
    AllocaInst *Copy = Builder.CreateAlloca(Parameter.getParamByValType());
    Copy->setAlignment(
        std::max(Copy->getAlign(), Parameter.getParamAlign().valueOrOne()));
    Parameter.replaceAllUsesWith(Copy);
    Builder.CreateMemCpy(Copy, Copy->getAlign(), &Parameter,
                         Parameter.getParamAlign(),
                         *Copy->getAllocationSize(F.getDataLayout()));
  }
}

class HeapFrame {
public:
  explicit HeapFrame(Function &F) : F(F), Builder(&F.getEntryBlock().front()) {
    Newest = Builder.CreateAlloca(Builder.getPtrTy());
    Builder.CreateStore(ConstantPointerNull::get(Builder.getPtrTy()), Newest);
  }

  /// Puts all of \p Locals in one block, for the length of the call.
  void takeFixed(ArrayRef<AllocaInst *> Locals) {
    SmallVector<uint64_t> Offsets;
    uint64_t Size = 0;
    Align Alignment;
    for (AllocaInst *Local : Locals) {
      Offsets.push_back(alignTo(Size, Local->getAlign()));
      Size = Offsets.back() + *Local->getAllocationSize(F.getDataLayout());
      Alignment = std::max(Alignment, Local->getAlign());
    }
    if (Locals.empty())
      return;
    F.addFnAttr(FrameAttribute, std::to_string(Size + 2 * Alignment.value()));
    Builder.SetInsertPoint(Newest->getNextNode()->getNextNode());
    Value *Block = push(Builder.getInt64(Size), Alignment);
    SmallVector<Value *> Addresses;
    for (uint64_t Offset : Offsets)
      Addresses.push_back(Builder.CreateConstInBoundsGEP1_64(
          Builder.getInt8Ty(), Block, Offset));
    for (auto [Local, Address] : zip(Locals, Addresses))
      replace(*Local, *Address);
  }

  void takeSized(AllocaInst &Local, bool MayStay) {
    F.addFnAttr(FrameAttribute, "0");
    Builder.SetInsertPoint(&Local);
    Value *Size = Builder.CreateMul(
        Builder.CreateZExt(Local.getArraySize(), Builder.getInt64Ty()),
        Builder.getInt64(
            F.getDataLayout().getTypeAllocSize(Local.getAllocatedType())));
    if (!MayStay)
      return replace(Local, *push(Size, Local.getAlign()));

    AllocaInst *Room = IRBuilder<>(Newest).CreateAlloca(
        ArrayType::get(Builder.getInt8Ty(), ShortArray));
    Room->setAlignment(Local.getAlign());
    BasicBlock *Before = Local.getParent();
    Builder.SetInsertPoint(SplitBlockAndInsertIfThen(
        Builder.CreateICmpUGT(Size, Builder.getInt64(ShortArray)),
        Local.getIterator(), /*Unreachable=*/false));
    Instruction *OnHeap = push(Size, Local.getAlign());
    PHINode *Address = IRBuilder<>(&Local).CreatePHI(Builder.getPtrTy(), 2);
    Address->addIncoming(Room, Before);
    Address->addIncoming(OnHeap, OnHeap->getParent());
    replace(Local, *Address);
  }

  void freeAtScopeEnds() {
    for (Instruction &Step : make_early_inc_range(instructions(F))) {
      Builder.SetInsertPoint(&Step);
      if (isa<ReturnInst>(Step)) {
        popTo(ConstantPointerNull::get(Builder.getPtrTy()));
      } else if (isIntrinsic(Step, Intrinsic::stacksave)) {
        Step.replaceAllUsesWith(Builder.CreateLoad(Builder.getPtrTy(), Newest));
        Step.eraseFromParent();
      } else if (isIntrinsic(Step, Intrinsic::stackrestore)) {
        popTo(Step.getOperand(0));
        Step.eraseFromParent();
      }
    }
  }

private:
  Instruction *push(Value *Size, Align Alignment) {
    return callLibrary(Builder, "push_local", Builder.getPtrTy(),
                       {Newest, Size, Builder.getInt64(Alignment.value())});
  }

  void popTo(Value *Kept) {
    callLibrary(Builder, "pop_locals", Builder.getVoidTy(), {Newest, Kept});
  }

  static void replace(AllocaInst &Local, Value &Address) {
    for (User *By : make_early_inc_range(Local.users()))
      if (cast<Instruction>(By)->isLifetimeStartOrEnd())
        cast<Instruction>(By)->eraseFromParent();
    Local.replaceAllUsesWith(&Address);
    Local.eraseFromParent();
  }

  Function &F;
  IRBuilder<> Builder;
  AllocaInst *Newest;
};

void moveLocals(Function &F, bool IsSeenByTeam) {
  if (IsSeenByTeam)
    copyByValueParameters(F);
  SmallVector<AllocaInst *> Fixed;
  SmallVector<std::pair<AllocaInst *, bool>> Sized;
  for (Instruction &Step : instructions(F)) {
    auto *Local = dyn_cast<AllocaInst>(&Step);
    if (!Local)
      continue;
    if (!Local->isStaticAlloca())
      Sized.emplace_back(Local, !IsSeenByTeam && isVariableLengthArray(*Local));
    else if (isLarge(*Local) ||
             (IsSeenByTeam &&
              PointerMayBeCaptured(Local, /*ReturnCaptures=*/true)))
      Fixed.push_back(Local);
  }
  if (Fixed.empty() && Sized.empty() &&
      none_of(instructions(F), [](const Instruction &Step) {
        return isIntrinsic(Step, Intrinsic::stacksave);
      }))
    return;
  HeapFrame Frame(F);
  Frame.takeFixed(Fixed);
  // Splitting a block would strand the fixed locals that follow in it.
  for (Instruction &Step : make_early_inc_range(drop_begin(F.getEntryBlock())))
    if (auto *Local = dyn_cast<AllocaInst>(&Step);
        Local && Local->isStaticAlloca())
      Local->moveBefore(F.getEntryBlock().begin());
  for (auto [Local, MayStay] : Sized)
    Frame.takeSized(*Local, MayStay);
  Frame.freeAtScopeEnds();
}

/// Does \p Update plainly if its target, the first operand, is on the stack.
void guardAtomic(Instruction &Update) {
  Instruction *OnStack, *Elsewhere;
  SplitBlockAndInsertIfThenElse(
      IRBuilder<>(&Update).CreateIntrinsic(Intrinsic::nvvm_isspacep_local,
                                           {Update.getOperand(0)}),
      Update.getIterator(), &OnStack, &Elsewhere);
  PHINode *Result = IRBuilder<>(&Update).CreatePHI(Update.getType(), 2);
  Update.replaceAllUsesWith(Result);
  Update.moveBefore(Elsewhere->getIterator());
  Result->addIncoming(&Update, Update.getParent());
  Instruction *Plain = Update.clone();
  Plain->insertBefore(OnStack->getIterator());
  Result->addIncoming(Plain, Plain->getParent());
  if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(Plain))
    lowerAtomicCmpXchgInst(Exchange);
  else
    lowerAtomicRMWInst(cast<AtomicRMWInst>(Plain));
}

std::array<Function *, 2> privateArrayFunctions(Module &M) {
  return {M.getFunction((LibraryPrefix + "offloadcc_private_alloc").str()),
          M.getFunction((LibraryPrefix + "offloadcc_private_free").str())};
}

} // namespace

bool isLarge(const AllocaInst &Local) {
  return Local.isStaticAlloca() &&
         *Local.getAllocationSize(Local.getDataLayout()) > MaxStackVariable;
}

std::optional<uint64_t> heapNeeded(const Function &Kernel,
                                   const Reachability &Reached, bool HasTeam) {
  // More than a GPU holds, and more than a team with a large local asks for.
  constexpr uint64_t AllThreads = 1 << 19, TeamThreads = 1024;
  // For the driver's headers and rounding, which it does not document.
  constexpr uint64_t Header = 64, Slack = 2;
  uint64_t Total = 0;
  for (Function *F : Reached.functions()) {
    StringRef Name = F->getName();
    if (F->isDeclaration() &&
        (Name.ends_with("alloc") || Name.ends_with("memalign") ||
         Name.starts_with("_Zn")))
      return std::nullopt;
    if (!F->hasFnAttribute(FrameAttribute))
      continue;
    uint64_t Bytes = F->getFnAttributeAsParsedInteger(FrameAttribute);
    if (!Bytes || Reachability(*F).isRecursive())
      return std::nullopt;
    uint64_t Threads = !HasTeam                   ? AllThreads
                       : F == &Kernel             ? 1
                       : Bytes > MaxStackVariable ? TeamThreads
                                                  : AllThreads;
    Total += (Bytes + Header) * Slack * Threads;
  }
  return Total;
}

void holdPrivateArrays(Module &M) {
  for (Function *F : privateArrayFunctions(M))
    if (F) {
      F->addFnAttr(Attribute::NoInline);
      F->setLinkage(GlobalValue::WeakAnyLinkage);
    }
}

void movePrivateArraysToStack(Module &M) {
  auto [Allocate, Free] = privateArrayFunctions(M);
  for (Function *F : {Allocate, Free})
    if (F)
      F->setLinkage(GlobalValue::InternalLinkage);
  if (!Allocate)
    return;
  for (User *By : make_early_inc_range(Allocate->users())) {
    auto *Call = cast<CallInst>(By);
    auto *Size = dyn_cast<ConstantInt>(Call->getArgOperand(0));
    if (!Size || Size->getZExtValue() > MaxStackVariable)
      continue;
    for (User *Later : make_early_inc_range(Call->users()))
      if (auto *End = dyn_cast<CallInst>(Later);
          End && End->getCalledOperand() == Free)
        End->eraseFromParent();
    IRBuilder<> Builder(&Call->getFunction()->getEntryBlock().front());
    AllocaInst *Room = Builder.CreateAlloca(
        ArrayType::get(Builder.getInt8Ty(), Size->getZExtValue()));
    Room->setAlignment(Align(PrivateArrayAlignment));
    Call->replaceAllUsesWith(Room);
    Call->eraseFromParent();
  }
  // A call marked `tail` is taken not to touch its caller's stack.
  for (Function &F : M)
    for (Instruction &Step : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&Step))
        Call->setTailCall(false);
}

void guardAtomicsOnStack(Module &M) {
  SmallVector<Instruction *> Updates;
  for (Function &F : M)
    for (Instruction &Step : instructions(F))
      if (isa<AtomicRMWInst, AtomicCmpXchgInst>(Step) &&
          !isa<GlobalVariable>(getUnderlyingObject(Step.getOperand(0))))
        Updates.push_back(&Step);
  for (Instruction *Update : Updates)
    guardAtomic(*Update);
}

void moveLocalsToHeap(Module &M) {
  std::string Fork = (LibraryPrefix + "fork").str();
  // A construct inside another has one thread.
  for (Function &F : M)
    if (!F.isDeclaration())
      moveLocals(F, M.getFunction(Fork) && !isOutlined(F) &&
                        Reachability(F).has(Fork));
}

} // namespace offloadcc::image::gpu
