// Points Clang's calls of libomp at the team in runtime/cuda/library. This runs
// before any optimisation, while the code has the shapes that Clang gave it.
#include "Steps.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace offloadcc::image::gpu {
namespace {

AllocaInst *addLocal(Function &F, Type *Stored) {
  return IRBuilder<>(&F.getEntryBlock().front()).CreateAlloca(Stored);
}

Function *addFunction(Module &M, ArrayRef<Type *> Parameters,
                      const Twine &Name) {
  Function *F = Function::Create(
      FunctionType::get(Type::getVoidTy(M.getContext()), Parameters, false),
      GlobalValue::InternalLinkage, Name, M);
  F->addFnAttr(Attribute::AlwaysInline);
  F->setConvergent();
  BasicBlock::Create(M.getContext(), "", F);
  return F;
}

Value *slot(IRBuilder<> &Builder, Value *List, unsigned Index) {
  return Builder.CreateConstGEP1_32(Builder.getPtrTy(), List, Index);
}

/// Wraps \p Body, whose first two parameters point at thread numbers that the
/// library has no use for, so that it takes the others as a list.
Function *makeTask(Function &Body) {
  Module &M = *Body.getParent();
  Function *Task = addFunction(M, {PointerType::getUnqual(M.getContext())},
                               Body.getName() + ".task");
  IRBuilder<> Builder(&Task->getEntryBlock());
  SmallVector<Value *> Args;
  for (Argument &Parameter : Body.args()) {
    if (Parameter.getArgNo() >= 2) {
      Args.push_back(Builder.CreateLoad(
          Parameter.getType(),
          slot(Builder, Task->getArg(0), Parameter.getArgNo() - 2)));
    } else {
      Args.push_back(Builder.CreateAlloca(Builder.getInt32Ty()));
      Builder.CreateStore(Builder.getInt32(0), Args.back());
    }
  }
  Builder.CreateCall(&Body, Args);
  Builder.CreateRetVoid();
  return Task;
}

void lowerFork(CallInst &Fork, Function &Task, unsigned Number, bool IsWide) {
  IRBuilder<> Builder(&Fork);
  AllocaInst *List = addLocal(
      *Fork.getFunction(), ArrayType::get(Builder.getPtrTy(), Fork.arg_size()));
  for (auto [Index, Captured] : enumerate(drop_begin(Fork.args(), 3)))
    Builder.CreateStore(Captured, slot(Builder, List, Index));
  Value *WasPosted =
      callLibrary(Builder, "fork", Builder.getInt1Ty(),
                  {Builder.getInt32(Number), List, Builder.getInt1(IsWide)});

  Builder.SetInsertPoint(SplitBlockAndInsertIfElse(
      WasPosted, Fork.getIterator(), /*Unreachable=*/false));
  Value *Place[] = {Fork.getArgOperand(0), Builder.getInt32(0)};
  callLibrary(Builder, "__kmpc_serialized_parallel", Builder.getVoidTy(),
              Place);
  Builder.CreateCall(&Task, List);
  callLibrary(Builder, "__kmpc_end_serialized_parallel", Builder.getVoidTy(),
              Place);
  Fork.eraseFromParent();
}

/// The `++counter` of the loop that starts from the bound at \p Lower.
BinaryOperator *findIncrement(Value &Lower) {
  for (User *Read : Lower.users()) {
    auto *Start = isa<LoadInst>(Read) && Read->hasOneUse()
                      ? dyn_cast<StoreInst>(Read->user_back())
                      : nullptr;
    if (!Start)
      continue;
    Value *Counter = Start->getPointerOperand();
    SmallVector<BinaryOperator *> Found;
    for (User *Write : Counter->users())
      if (match(Write, m_Store(m_Add(m_Load(m_Specific(Counter)), m_One()),
                               m_Specific(Counter))))
        Found.push_back(cast<BinaryOperator>(Write->getOperand(0)));
    return Found.size() == 1 ? Found.front() : nullptr;
  }
  return nullptr;
}

/// Makes an unchunked static loop advance by what the library says. False if
/// the loop is not of the usual form.
bool spreadStaticLoop(CallInst &Init) {
  constexpr unsigned Unchunked = 34;
  auto *Schedule = dyn_cast<ConstantInt>(Init.getArgOperand(2));
  if (Schedule && (Schedule->getZExtValue() & 0xffff) != Unchunked)
    return true;
  BinaryOperator *Increment =
      Schedule ? findIncrement(*Init.getArgOperand(4)) : nullptr;
  if (!Increment)
    return false;
  auto *Counter = cast<AllocaInst>(
      cast<LoadInst>(Increment->getOperand(0))->getPointerOperand());
  // The last step may overflow the counter, so the test uses a wider twin.
  IRBuilder<> Builder(&Init);
  Type *Index = Increment->getType(), *Wide = Builder.getInt64Ty();
  AllocaInst *Trip = addLocal(*Init.getFunction(), Wide);
  bool IsSigned = !calleeName(Init).ends_with("u");
  auto Widen = [&](Value *Narrow) {
    return Builder.CreateIntCast(Narrow, Wide, IsSigned);
  };
  for (User *By : make_early_inc_range(Counter->users())) {
    Builder.SetInsertPoint(cast<Instruction>(By));
    if (auto *Store = dyn_cast<StoreInst>(By)) {
      Value *Next = Widen(Store->getValueOperand());
      if (Store->getValueOperand() == Increment) {
        Builder.SetInsertPoint(Increment);
        Value *Now = Builder.CreateLoad(Wide, Trip);
        Value *Last = Widen(Builder.CreateLoad(Index, Init.getArgOperand(5)));
        Value *Step = callLibrary(Builder, "static_step", Wide,
                                  {Builder.CreateSub(Last, Now)});
        Increment->setOperand(1, Builder.CreateTrunc(Step, Index));
        Next = Builder.CreateNSWAdd(Now, Step);
      }
      Builder.CreateStore(Next, Trip);
    } else if (auto *Test = isa<LoadInst>(By) && By->hasOneUse()
                                ? dyn_cast<ICmpInst>(By->user_back())
                                : nullptr) {
      Builder.SetInsertPoint(Test);
      Test->replaceAllUsesWith(Builder.CreateICmp(
          Test->getPredicate(), Builder.CreateLoad(Wide, Trip),
          Widen(Test->getOperand(1))));
    }
  }
  return true;
}

/// Worksharing loops do not nest, so a function needs one state for them all.
void addDynamicLoopState(Module &M) {
  DenseMap<Function *, AllocaInst *> States;
  for (CallInst *Call : callsStartingWith(M, "__kmpc_dispatch_")) {
    AllocaInst *&State = States[Call->getFunction()];
    if (!State)
      State = addLocal(*Call->getFunction(),
                       ArrayType::get(Type::getInt64Ty(M.getContext()), 3));
    Call->setArgOperand(0, State);
  }
}

bool holdsOnlyNumbers(Type *Stored) {
  return !Stored->isPointerTy() && all_of(Stored->subtypes(), holdsOnlyNumbers);
}

/// Whether passing the variable between a block's threads is right and quick.
bool canPassBetweenLanes(const AllocaInst *Variable) {
  return Variable && Variable->isStaticAlloca() &&
         holdsOnlyNumbers(Variable->getAllocatedType()) &&
         *Variable->getAllocationSize(Variable->getDataLayout()) <= 256;
}

/// Makes `void (theirs, mine, lane)`, over two lists of \p Variables.
Function *makeFetch(Module &M, ArrayRef<AllocaInst *> Variables) {
  IRBuilder<> Builder(M.getContext());
  Type *Pointer = Builder.getPtrTy();
  Function *Fetch =
      addFunction(M, {Pointer, Pointer, Builder.getInt64Ty()}, "fetch");
  Builder.SetInsertPoint(&Fetch->getEntryBlock());
  for (auto [Index, Variable] : enumerate(Variables)) {
    Value *Theirs =
        Builder.CreateLoad(Pointer, slot(Builder, Fetch->getArg(0), Index));
    Value *Mine =
        Builder.CreateLoad(Pointer, slot(Builder, Fetch->getArg(1), Index));
    callLibrary(
        Builder, "read_lane", Builder.getVoidTy(),
        {Theirs, Mine,
         Builder.getInt64(*Variable->getAllocationSize(M.getDataLayout())),
         Fetch->getArg(2)});
  }
  Builder.CreateRetVoid();
  return Fetch;
}

void lowerReduce(CallInst &Reduce) {
  IRBuilder<> Builder(&Reduce);
  Function &F = *Reduce.getFunction();
  std::vector<AllocaInst *> Variables = reducedVariables(Reduce);
  if (all_of(Variables, canPassBetweenLanes)) {
    AllocaInst *Theirs =
        addLocal(F, ArrayType::get(Builder.getPtrTy(), Variables.size()));
    for (auto [Index, Variable] : enumerate(Variables))
      Builder.CreateStore(addLocal(F, Variable->getAllocatedType()),
                          slot(Builder, Theirs, Index));
    Reduce.replaceAllUsesWith(callLibrary(
        Builder, "reduce_in_block", Reduce.getType(),
        {Reduce.getArgOperand(4), Theirs, makeFetch(*F.getParent(), Variables),
         Reduce.getArgOperand(5)}));
  } else {
    Reduce.replaceAllUsesWith(
        callLibrary(Builder, "reduce_alone", Reduce.getType(), {}));
  }
  Reduce.eraseFromParent();
}

} // namespace

std::vector<AllocaInst *> reducedVariables(const CallInst &Reduce) {
  const DataLayout &Layout = Reduce.getDataLayout();
  std::vector<AllocaInst *> Variables(
      cast<ConstantInt>(Reduce.getArgOperand(3))->getZExtValue() /
      sizeof(void *));
  for (const Instruction &Step : *Reduce.getParent()) {
    const auto *Store = dyn_cast<StoreInst>(&Step);
    APInt Offset(64, 0);
    if (Store && Store->getPointerOperand()->stripAndAccumulateConstantOffsets(
                     Layout, Offset, true) == Reduce.getArgOperand(4))
      Variables[Offset.getZExtValue() / sizeof(void *)] =
          dyn_cast<AllocaInst>(Store->getOperand(0));
  }
  return Variables;
}

Tasks lowerOpenMp(Module &M) {
  std::vector<CallInst *> Forks = callsStartingWith(M, "__kmpc_fork_call");
  auto BodyOf = [](CallInst *Fork) -> Function & {
    return *cast<Function>(Fork->getArgOperand(2));
  };
  SmallVector<bool> IsWide;
  for (CallInst *Fork : Forks)
    IsWide.push_back(isIndependentOfTeamSize(BodyOf(Fork)));
  for (CallInst *Init : callsStartingWith(M, "__kmpc_for_static_init_"))
    if (!spreadStaticLoop(*Init))
      fill(IsWide, false);

  addDynamicLoopState(M);
  for (CallInst *Reduce : callsStartingWith(M, "__kmpc_reduce"))
    lowerReduce(*Reduce);
  Tasks Made;
  for (auto [Fork, Wide] : zip(Forks, IsWide)) {
    if (Wide && runWithoutTeam(*Fork))
      continue;
    Made.push_back(makeTask(BodyOf(Fork)));
    lowerFork(*Fork, *Made.back(), Made.size(), Wide);
  }
  return Made;
}

} // namespace offloadcc::image::gpu
