#include "AccessPatterns.h"
#include "offloadcc/check.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace offloadcc::check {
namespace {

constexpr int MaxDepth = 10;

bool isArithmetic(const Value &V) {
  return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, FPMathOperator>(
             V) &&
         !isa<LoadInst, PHINode>(V);
}

/// Whether the expression \p V has a load that satisfies \p Test.
bool hasLoad(const Value &V, function_ref<bool(const LoadInst &)> Test,
             int Depth = 0) {
  if (const auto *Load = dyn_cast<LoadInst>(&V))
    return Test(*Load);
  return Depth < MaxDepth && isArithmetic(V) &&
         any_of(
             cast<User>(V).operands(),
             [&](const Value *Operand) {
               return hasLoad(*Operand, Test, Depth + 1);
             });
}

/// Null unless exactly one store sets \p Variable.
const Value *onlyValueOf(const AllocaInst &Variable) {
  SmallVector<const Value *> Stored;
  for (const User *By : Variable.users())
    if (isa<StoreInst>(By) && By->getOperand(1) == &Variable)
      Stored.push_back(By->getOperand(0));
  return Stored.size() == 1 ? Stored.front() : nullptr;
}

/// Whether \p V seems to be the same in every iteration, as `level + 1` is: it
/// comes from constants, and from what the function's pointers lead to.
bool isUniform(const Value *V, int Depth = 0) {
  if (!V || Depth > MaxDepth)
    return false;
  if (isa<Constant, Argument>(V))
    return isa<Constant>(V) || V->getType()->isPointerTy();
  if (const auto *Load = dyn_cast<LoadInst>(V))
    if (const auto *Variable = dyn_cast<AllocaInst>(Load->getPointerOperand()))
      return isUniform(onlyValueOf(*Variable), Depth + 1);
  return isa<LoadInst, GetElementPtrInst, BinaryOperator, CastInst>(V) &&
         all_of(cast<User>(V)->operands(), [&](const Value *Operand) {
           return isUniform(Operand, Depth + 1);
         });
}

/// As in `if (level[v] < 0) level[v] = depth;`.
bool isTestAndSet(const StoreInst &Store, const SourceNames &Names,
                  const DominatorTree &Dominators) {
  constexpr int MaxBranches = 32;
  if (!isUniform(Store.getValueOperand()))
    return false;
  std::string Stored = Names.pathTo(Store.getPointerOperand());
  const DomTreeNode *Node = Dominators.getNode(Store.getParent());
  for (int Count = 0; Node && (Node = Node->getIDom()) && Count < MaxBranches;
       ++Count)
    if (const auto *Test =
            dyn_cast<BranchInst>(Node->getBlock()->getTerminator());
        Test && Test->isConditional() &&
        hasLoad(*Test->getCondition(), [&](const LoadInst &Load) {
          return Load.getType() == Store.getValueOperand()->getType() &&
                 !isa<AllocaInst>(Load.getPointerOperand()) &&
                 Names.pathTo(Load.getPointerOperand()) == Stored;
        }))
      return true;
  return false;
}

bool hasSubscript(const Value *Pointer) {
  for (; const auto *Step = dyn_cast<GEPOperator>(Pointer);
       Pointer = Step->getPointerOperand())
    if (!Step->getSourceElementType()->isStructTy() ||
        Step->getNumIndices() != 2)
      return true;
  const auto *Global = dyn_cast<GlobalVariable>(Pointer);
  return Global && Global->getValueType()->isArrayTy();
}

/// \p Result, and what is computed from it, followed through local variables.
/// Stops at a compare-and-exchange.
SmallSetVector<const Value *, 16> dependentsOf(const Value &Result) {
  constexpr size_t MaxValues = 64;
  SmallSetVector<const Value *, 16> Found;
  Found.insert(&Result);
  for (size_t Next = 0; Next < std::min(Found.size(), MaxValues); ++Next) {
    if (Next && isa<AtomicCmpXchgInst>(Found[Next]))
      continue;
    for (const User *By : Found[Next]->users())
      if (isa<StoreInst>(By) && isa<AllocaInst>(By->getOperand(1)))
        Found.insert(By->getOperand(1));
      else if (!isa<LifetimeIntrinsic>(By))
        Found.insert(By);
  }
  return Found;
}

/// As in `x = x * 2` under `atomic`, and unlike a lock's `0` to `1`.
bool storesUpdate(const AtomicCmpXchgInst &Exchange) {
  return any_of(Exchange.users(), [&](const User *Part) {
    const auto *Old = dyn_cast<ExtractValueInst>(Part);
    return Old && Old->getIndices()[0] == 0 &&
           dependentsOf(*Old).contains(Exchange.getNewValOperand());
  });
}

} // namespace

int patternFlags(const Instruction &Step, const Value &Pointer,
                 const SourceNames &Names, const DominatorTree &Dominators) {
  const auto *Global = dyn_cast<GlobalVariable>(getUnderlyingObject(&Pointer));
  int Flags =
      OFFLOADCC_ACCESS_DESCRIBED |
      (Step.isAtomic() ? OFFLOADCC_ACCESS_ATOMIC : 0) |
      (Global && !Global->isThreadLocal() ? OFFLOADCC_ACCESS_GLOBAL : 0) |
      (isa<CallBase>(Step) ? OFFLOADCC_ACCESS_BLOCK : 0) |
      (hasSubscript(&Pointer) ? 0 : OFFLOADCC_ACCESS_SCALAR);
  const auto *Store = dyn_cast<StoreInst>(&Step);
  if (!Store)
    return Flags;
  // A store to a bit-field also computes its value from the old one.
  const auto *Operation = dyn_cast<BinaryOperator>(Store->getValueOperand());
  if (!(Operation && Operation->isBitwiseLogicOp()) &&
      hasLoad(*Store->getValueOperand(), [&](const LoadInst &Load) {
        return Load.getPointerOperand() == &Pointer &&
               &Load != Store->getValueOperand();
      }))
    return Flags | OFFLOADCC_ACCESS_UPDATES;
  return Flags | (isTestAndSet(*Store, Names, Dominators)
                      ? OFFLOADCC_ACCESS_TEST_AND_SET
                      : 0);
}

bool maySynchronise(const Instruction &Step) {
  if (const auto *Call = dyn_cast<CallBase>(&Step)) {
    StringRef Name = Call->getCalledOperand()->getName();
    constexpr StringLiteral Locks[] = {"__kmpc_critical",
                                       "__kmpc_ordered",
                                       "__kmpc_doacross_wait",
                                       "__kmpc_flush",
                                       "omp_set_lock",
                                       "omp_set_nest_lock",
                                       "omp_test_",
                                       "pthread_",
                                       "sem_",
                                       "mtx_",
                                       "call_once",
                                       "__cxa_guard_acquire",
                                       "__atomic_"};
    return Call->isInlineAsm() || any_of(Locks, [&](StringRef Start) {
             return Name.starts_with(Start);
           });
  }
  if (const auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&Step))
    return !storesUpdate(*Exchange);
  if (!isa<LoadInst, AtomicRMWInst>(Step) ||
      !(Step.isAtomic() || Step.isVolatile()))
    return false;
  return any_of(dependentsOf(Step), [](const Value *Use) {
    return isa<BranchInst, SwitchInst, ReturnInst>(Use);
  });
}

} // namespace offloadcc::check
