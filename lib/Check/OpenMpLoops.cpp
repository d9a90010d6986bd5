// Finds worksharing loops by the shape that Clang gives them:
//
//   __kmpc_for_static_init(..., &lb) or __kmpc_dispatch_next(..., &lb)
//   for (iv = lb; iv <= ub; ++iv) { i = first + iv * step; ... }
//   __kmpc_for_static_fini() or __kmpc_dispatch_deinit()
#include "Calls.h"
#include "RaceMarkers.h"
#include "offloadcc/races.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace offloadcc::check {
namespace {

bool calls(const Value &V, StringRef Prefix) {
  const auto *Call = dyn_cast<CallBase>(&V);
  return Call && Call->getCalledOperand()->getName().starts_with(Prefix);
}

struct WorksharingLoop {
  Instruction *Begin = nullptr, *End = nullptr;
  /// The stores that start the body by setting the indices, outermost first.
  SmallVector<StoreInst *> Indices;
};

/// The variable that is set from \p Lower.
Value *counterFrom(Value &Lower) {
  for (User *Load : Lower.users())
    for (User *By : Load->users())
      if (isa<LoadInst>(Load) && isa<StoreInst>(By))
        return By->getOperand(1);
  return nullptr;
}

bool isComputedFrom(const Value *V, const Value *Counter) {
  if (const auto *Load = dyn_cast<LoadInst>(V))
    return Load->getPointerOperand() == Counter;
  return isa<BinaryOperator, CastInst, GetElementPtrInst>(V) &&
         any_of(cast<User>(V)->operands(), [&](const Value *Operand) {
           return isComputedFrom(Operand, Counter);
         });
}

/// \p Share is the call that gives a thread its bounds.
std::optional<WorksharingLoop> matchLoop(CallInst &Share,
                                         const SourceNames &Names,
                                         const DominatorTree &Dominators) {
  bool IsStatic = calls(Share, "__kmpc_for_static_init_");
  Value *Counter = counterFrom(*Share.getArgOperand(IsStatic ? 4 : 3));
  // `sections` has a counter too, by another name.
  if (!Counter || Names.variableName(Counter) != ".omp.iv")
    return std::nullopt;
  WorksharingLoop Found;
  Found.Begin = IsStatic ? &Share : nullptr;
  for (Instruction &Step : instructions(*Share.getFunction())) {
    // Of the calls that dominate one another, the nearest to Share counts.
    if (!IsStatic && calls(Step, "__kmpc_dispatch_init_") &&
        Dominators.dominates(&Step, &Share) &&
        (!Found.Begin || Dominators.dominates(Found.Begin, &Step)))
      Found.Begin = &Step;
    if (calls(Step,
              IsStatic ? "__kmpc_for_static_fini" : "__kmpc_dispatch_deinit") &&
        Dominators.dominates(&Share, &Step) &&
        (!Found.End || Dominators.dominates(&Step, Found.End)))
      Found.End = &Step;
    if (auto *Store = dyn_cast<StoreInst>(&Step);
        Store && !Names.pathTo(Store->getPointerOperand()).empty() &&
        isComputedFrom(Store->getValueOperand(), Counter) &&
        (Found.Indices.empty() ||
         Found.Indices[0]->getParent() == Store->getParent()))
      Found.Indices.push_back(Store);
  }
  if (!Found.Begin || !Found.End || Found.Indices.empty())
    return std::nullopt;
  return Found;
}

/// Leaves \p Builder in a block that runs before \p Place if \p Flag is set.
void insertIfSet(IRBuilder<> &Builder, Value &Flag, Instruction &Place) {
  Builder.SetInsertPoint(&Place);
  Builder.SetInsertPoint(SplitBlockAndInsertIfThen(
      Builder.CreateIsNotNull(Builder.CreateLoad(Builder.getInt32Ty(), &Flag)),
      Place.getIterator(), /*Unreachable=*/false));
}

void mark(const WorksharingLoop &Found, const SourceNames &Names) {
  Function &F = *Found.Begin->getFunction();
  Module &M = *F.getParent();
  ArrayRef<StoreInst *> Indices =
      ArrayRef(Found.Indices).take_back(OFFLOADCC_RACE_INDICES);
  if (!all_of(Indices, [](const StoreInst *Index) {
        return Index->getValueOperand()->getType()->isIntegerTy();
      }))
    Indices = {};
  SmallVector<std::string> IndexNames;
  for (const StoreInst *Index : Indices)
    IndexNames.push_back(Names.pathTo(Index->getPointerOperand()));

  IRBuilder<> Builder(&F.getEntryBlock().front());
  Value *Flag = Builder.CreateAlloca(Builder.getInt32Ty());
  Builder.SetInsertPoint(Found.Begin);
  const DILocation *Where = Found.Begin->getDebugLoc().get();
  Builder.CreateStore(
      emitMarker(Builder, "begin_loop", Builder.getInt32Ty(),
                 {Builder.getInt32(OFFLOADCC_LOOP_OPENMP),
                  makeText(M, Where ? pathOf(*Where) : M.getSourceFileName()),
                  Builder.getInt32(Where ? Where->getLine() : 0),
                  makeText(M, join(IndexNames, " ")), makeText(M, "")}),
      Flag);

  insertIfSet(Builder, *Flag, *Found.Indices.back()->getNextNode());
  SmallVector<Value *> Values;
  for (StoreInst *Index : reverse(Indices))
    Values.push_back(Builder.CreateSExtOrTrunc(Index->getValueOperand(),
                                               Builder.getInt64Ty()));
  Values.resize(OFFLOADCC_RACE_INDICES, Builder.getInt64(0));
  emitMarker(Builder, "iteration", Builder.getVoidTy(), Values);

  insertIfSet(Builder, *Flag, *Found.End);
  emitMarker(Builder, "end_loop", Builder.getVoidTy());
}

/// Whether code that uses \p Symbol may depend on how many threads run it, or
/// may leave a loop other than at its end.
bool dependsOnThreads(const GlobalValue &Symbol) {
  constexpr StringLiteral Prefixes[] = {"omp_get_thread_num",
                                        "omp_get_num_threads",
                                        "omp_get_team_size",
                                        "omp_get_ancestor_thread_num",
                                        "omp_in_parallel",
                                        "omp_get_active_level",
                                        "__kmpc_threadprivate",
                                        "__kmpc_omp_task",
                                        "__kmpc_cancel",
                                        "pthread_self",
                                        "pthread_getspecific",
                                        "sched_getcpu",
                                        "syscall"};
  return Symbol.isThreadLocal() || any_of(Prefixes, [&](StringRef Start) {
           return Symbol.getName().starts_with(Start);
         });
}

bool canBeWatched(Function &Body) {
  SetVector<const Constant *> Reached;
  Reached.insert(&Body);
  bool CallsIndirectly = false;
  auto Reach = [&](const User &By) {
    for (const Value *Operand : By.operands())
      if (isa_and_nonnull<Constant>(Operand) && !isa<ConstantData>(Operand))
        Reached.insert(cast<Constant>(Operand));
  };
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    if (const auto *Symbol = dyn_cast<GlobalValue>(Reached[Next]);
        Symbol && dependsOnThreads(*Symbol))
      return false;
    Reach(*Reached[Next]);
    if (const auto *F = dyn_cast<Function>(Reached[Next]))
      for (const Instruction &Step : instructions(*F)) {
        const auto *Call = dyn_cast<CallBase>(&Step);
        CallsIndirectly |= Call && Call->isIndirectCall();
        Reach(Step);
      }
  }
  const Module &M = *Body.getParent();
  return !(CallsIndirectly && any_of(M.global_values(), dependsOnThreads)) &&
         Reached.contains(
             M.getFunction((MarkerCallPrefix + "iteration").str()));
}

/// Whether the construct has `num_threads(1)`.
bool asksForOneThread(const CallInst &Fork) {
  for (const Instruction *Step = Fork.getPrevNode();
       Step && !calls(*Step, "__kmpc_fork_call"); Step = Step->getPrevNode())
    if (calls(*Step, "__kmpc_push_num_threads"))
      return isa<ConstantInt>(Step->getOperand(2)) &&
             cast<ConstantInt>(Step->getOperand(2))->isOne();
  return false;
}

void watchTeam(CallInst &Fork) {
  Function &F = *Fork.getFunction();
  Module &M = *F.getParent();
  // The team is given its variables, and may be given pointers to arrays.
  SmallSetVector<AllocaInst *, 8> Shared;
  for (Value *Argument : Fork.args())
    if (auto *Variable = dyn_cast<AllocaInst>(Argument))
      Shared.insert(Variable);
  for (Instruction &Step : F.getEntryBlock())
    if (auto *Variable = dyn_cast<AllocaInst>(&Step);
        Variable && Variable->isStaticAlloca() &&
        Variable->getAllocatedType()->isArrayTy())
      Shared.insert(Variable);

  IRBuilder<> Builder(&Fork);
  Value *IsWatched = Builder.CreateIsNotNull(
      emitMarker(Builder, "begin_team", Builder.getInt32Ty()));
  Builder.SetInsertPoint(
      SplitBlockAndInsertIfThen(IsWatched, Fork.getIterator(), false));
  for (AllocaInst *Variable : Shared)
    emitMarker(Builder, "team_data", Builder.getVoidTy(),
               {Variable, sizeOf(Builder, *Variable)});
  Value *Place = Fork.getArgOperand(0);
  Type *Int = Builder.getInt32Ty(), *Pointer = Builder.getPtrTy();
  Value *Thread = Builder.CreateCall(
      M.getOrInsertFunction("__kmpc_global_thread_num", Int, Pointer), Place);
  Builder.CreateCall(M.getOrInsertFunction("__kmpc_push_num_threads",
                                           Builder.getVoidTy(), Pointer, Int,
                                           Int),
                     {Place, Thread, Builder.getInt32(1)});
  Builder.SetInsertPoint(SplitBlockAndInsertIfThen(
      IsWatched, std::next(Fork.getIterator()), false));
  emitMarker(Builder, "end_team", Builder.getVoidTy());
}

} // namespace

void markOpenMpLoops(Function &F, const SourceNames &Names) {
  SmallVector<CallInst *> Shares;
  for (Instruction &Step : instructions(F))
    if (isa<CallInst>(Step) && (calls(Step, "__kmpc_for_static_init_") ||
                                calls(Step, "__kmpc_dispatch_next_")))
      Shares.push_back(cast<CallInst>(&Step));
  for (CallInst *Share : Shares)
    if (std::optional<WorksharingLoop> Found =
            matchLoop(*Share, Names, DominatorTree(F)))
      mark(*Found, Names);
}

void watchOpenMpTeams(Module &M) {
  SmallVector<CallInst *> Forks;
  if (Function *Fork = M.getFunction("__kmpc_fork_call");
      Fork && M.getFunction((MarkerCallPrefix + "iteration").str()))
    for (User *By : Fork->users())
      if (auto *Call = dyn_cast<CallInst>(By))
        if (auto *Body = dyn_cast<Function>(Call->getArgOperand(2));
            Body && !asksForOneThread(*Call) && canBeWatched(*Body))
          Forks.push_back(Call);
  for (CallInst *Fork : Forks)
    watchTeam(*Fork);
}

} // namespace offloadcc::check
