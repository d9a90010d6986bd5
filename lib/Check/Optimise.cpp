// A call in a loop keeps it from being vectorised. Where every iteration makes
// an access a fixed distance further on, one call before the loop announces
// them all.
#include "Calls.h"
#include "RaceMarkers.h"
#include "offloadcc/Check/Check.h"
#include "offloadcc/check.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace offloadcc::check;

namespace offloadcc {
namespace {

StringRef calleeName(const Instruction &Step) {
  const auto *Call = dyn_cast<CallInst>(&Step);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee ? Callee->getName() : "";
}

bool isAccess(const Instruction &Step) {
  return calleeName(Step).starts_with(Prefix) &&
         calleeName(Step).ends_with("_access");
}

bool hasChecks(const Module &M) {
  return M.getFunction((HostPrefix + "access").str()) ||
         M.getFunction((DevicePrefix + "access").str());
}

int flagsOf(const GlobalVariable &Site) {
  return cast<ConstantInt>(Site.getInitializer()->getAggregateElement(3))
      ->getSExtValue();
}

bool mayWrite(const CallInst &Access) {
  const auto *Site = dyn_cast<GlobalVariable>(Access.getArgOperand(2));
  return !Site || flagsOf(*Site) & OFFLOADCC_ACCESS_WRITES;
}

/// Whether \p Pointer leads to the stack, where a device has only its own data,
/// and the race detector has not been told of it.
bool isUnwatchedLocal(const Value *Pointer) {
  const auto *Local = dyn_cast<AllocaInst>(getUnderlyingObject(Pointer));
  auto IsMarker = [](const User *By) { return isMarker(*By, "local"); };
  // A section starts some way into its array.
  return Local && none_of(Local->users(), [&](const User *By) {
           return IsMarker(By) ||
                  (isa<GetElementPtrInst>(By) && any_of(By->users(), IsMarker));
         });
}

/// Inlining shows that more variables are purely local. A check would keep them
/// out of registers.
struct DropLocalChecks : PassInfoMixin<DropLocalChecks> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    if (!hasChecks(*F.getParent()))
      return PreservedAnalyses::all();
    bool OnDevice = F.getParent()->getFunction((DevicePrefix + "access").str());
    if (!OnDevice)
      eraseMarkers(F);
    DenseMap<const Value *, bool> Known;
    for (Instruction &Step : make_early_inc_range(instructions(F))) {
      if (!isAccess(Step) && calleeName(Step) != "offloadcc_check_forget")
        continue;
      const Value *Pointer = Step.getOperand(0);
      if (cannotBeMapped(Pointer, Known) ||
          (OnDevice && isAccess(Step) && isUnwatchedLocal(Pointer)))
        Step.eraseFromParent();
    }
    return PreservedAnalyses::allInSet<CFGAnalyses>();
  }
};

/// A fault in `std::accumulate` belongs to the user's call of it.
void blameCaller(CallInst &Access) {
  const DILocation *Own = Access.getDebugLoc().get(), *Where = Own;
  while (Where && StringRef(pathOf(*Where)).contains("/include/c++/"))
    Where = Where->getInlinedAt();
  const auto *Site = dyn_cast<GlobalVariable>(Access.getArgOperand(2));
  if (!Where || Where == Own || !Site)
    return;
  Module &M = *Access.getModule();
  Access.setArgOperand(2,
                       makeSite(M, makeText(M, pathOf(*Where)),
                                Site->getInitializer()->getAggregateElement(1),
                                Where->getLine(), flagsOf(*Site)));
}

struct Sweep {
  CallInst *Access;
  const SCEV *First, *Stride;
};

class LoopHoister {
public:
  LoopHoister(Loop &L, LoopInfo &Loops, DominatorTree &Dominators,
              ScalarEvolution &Evolution)
      : L(L), Loops(Loops), Dominators(Dominators), Evolution(Evolution),
        Expander(Evolution, "sweep", /*PreserveLCSSA=*/false) {}

  void run();

private:
  std::optional<Sweep> describe(CallInst &Access) const;
  std::vector<Sweep> findSweeps() const;
  bool canExpand(const SCEV *Value) const {
    return Expander.isSafeToExpandAt(Value,
                                     L.getLoopPreheader()->getTerminator());
  }

  Loop &L;
  LoopInfo &Loops;
  DominatorTree &Dominators;
  ScalarEvolution &Evolution;
  SCEVExpander Expander;
};

std::optional<Sweep> LoopHoister::describe(CallInst &Access) const {
  if (!Dominators.dominates(Access.getParent(), L.getLoopLatch()) ||
      !L.isLoopInvariant(Access.getArgOperand(1)) ||
      !L.isLoopInvariant(Access.getArgOperand(2)))
    return std::nullopt;
  Sweep Result{&Access, Evolution.getSCEV(Access.getArgOperand(0)),
               Evolution.getZero(Access.getArgOperand(1)->getType())};
  // An `int` subscript is taken not to overflow; narrower ones wrap on purpose.
  // Scaled to bytes, it has a few more bits.
  SmallVector<const SCEVPredicate *> Assumed;
  if (const SCEVAddRecExpr *Moving =
          Evolution.convertSCEVToAddRecWithPredicates(Result.First, &L,
                                                      Assumed);
      Moving && Moving->getLoop() == &L && Moving->isAffine() &&
      all_of(Assumed, [](const SCEVPredicate *One) {
        const auto *Wrap = dyn_cast<SCEVWrapPredicate>(One);
        return Wrap && Wrap->getExpr()->getType()->getScalarSizeInBits() >= 32;
      }))
    Result = {&Access, Moving->getStart(),
              Moving->getStepRecurrence(Evolution)};
  if (!Evolution.isLoopInvariant(Result.First, &L) ||
      !canExpand(Result.First) || !canExpand(Result.Stride))
    return std::nullopt;
  return Result;
}

/// In the order of execution. A read cannot go ahead of a write that stays.
std::vector<Sweep> LoopHoister::findSweeps() const {
  std::vector<Sweep> Found;
  LoopBlocksRPO Order(&L);
  Order.perform(&Loops);
  for (BasicBlock *Block : Order)
    for (Instruction &Step : *Block) {
      auto *Call = dyn_cast<CallBase>(&Step);
      if (!Call || isa<IntrinsicInst>(Call) || Call->onlyWritesMemory() ||
          Call->doesNotAccessMemory()) {
        if (Call && !Call->willReturn())
          return {};
        continue;
      }
      if (!isAccess(Step))
        return {};
      if (std::optional<Sweep> Regular = describe(cast<CallInst>(Step)))
        Found.push_back(*Regular);
      else if (mayWrite(cast<CallInst>(Step)))
        return {};
    }
  return Found;
}

void LoopHoister::run() {
  if (!L.isLoopSimplifyForm() || L.getExitingBlock() != L.getLoopLatch())
    return;
  const SCEV *Repeats = Evolution.getBackedgeTakenCount(&L);
  if (isa<SCEVCouldNotCompute>(Repeats) || !canExpand(Repeats))
    return;
  std::vector<Sweep> Sweeps = findSweeps();
  if (Sweeps.empty())
    return;

  Instruction *Before = L.getLoopPreheader()->getTerminator();
  IRBuilder<> Builder(&Before->getFunction()->getEntryBlock().front());
  Type *Size = Builder.getInt64Ty(), *Pointer = Builder.getPtrTy();
  auto *Row = StructType::get(Pointer, Size, Size, Pointer);
  static_assert(sizeof(offloadcc_sweep) == 32);
  Value *Table = Builder.CreateAlloca(ArrayType::get(Row, Sweeps.size()));
  Builder.SetInsertPoint(Before);
  for (auto [Index, One] : enumerate(Sweeps)) {
    Value *Fields[] = {Expander.expandCodeFor(One.First, Pointer, Before),
                       Expander.expandCodeFor(One.Stride, Size, Before),
                       One.Access->getArgOperand(1),
                       One.Access->getArgOperand(2)};
    for (auto [Field, Held] : enumerate(Fields))
      Builder.CreateStore(Held,
                          Builder.CreateConstGEP2_32(Row, Table, Index, Field));
  }
  Value *Trips = Builder.CreateAdd(
      Builder.CreateZExtOrTrunc(
          Expander.expandCodeFor(Repeats, Repeats->getType(), Before), Size),
      Builder.getInt64(1));
  StringRef Side =
      calleeName(*Sweeps.front().Access).drop_back(strlen("access"));
  emitCall(Builder, Side + "loop",
           {Table, Builder.getInt64(Sweeps.size()), Trips});
  for (const Sweep &One : Sweeps)
    One.Access->eraseFromParent();
}

struct HoistChecks : PassInfoMixin<HoistChecks> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    if (!hasChecks(*F.getParent()))
      return PreservedAnalyses::all();
    for (Instruction &Step : instructions(F))
      if (isAccess(Step))
        blameCaller(cast<CallInst>(Step));
    auto &Loops = Analyses.getResult<LoopAnalysis>(F);
    auto &Dominators = Analyses.getResult<DominatorTreeAnalysis>(F);
    auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
    for (Loop *Outermost : SmallVector<Loop *>(Loops.begin(), Loops.end()))
      simplifyLoop(Outermost, &Dominators, &Loops, &Evolution,
                   &Analyses.getResult<AssumptionAnalysis>(F), nullptr,
                   /*PreserveLCSSA=*/false);
    for (Loop *L : Loops.getLoopsInPreorder())
      if (L->isInnermost())
        LoopHoister(*L, Loops, Dominators, Evolution).run();
    return PreservedAnalyses::none();
  }
};

struct AddChecks : PassInfoMixin<AddChecks> {
  explicit AddChecks(DebugLevel Level) : Level(Level) {}

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    addChecks(M);
    limitDebugInfo(M, Level);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }

  DebugLevel Level;
};

} // namespace

void registerChecks(PassBuilder &Builder, DebugLevel Level) {
  Builder.registerPipelineStartEPCallback(
      [=](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(AddChecks(Level));
      });
  registerCheckOptimisations(Builder);
}

void registerCheckOptimisations(PassBuilder &Builder) {
  Builder.registerPeepholeEPCallback(
      [](FunctionPassManager &Passes, OptimizationLevel) {
        Passes.addPass(DropLocalChecks());
      });
  Builder.registerVectorizerStartEPCallback(
      [](FunctionPassManager &Passes, OptimizationLevel) {
        Passes.addPass(HoistChecks());
      });
}

} // namespace offloadcc
