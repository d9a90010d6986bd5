// Finds the loops that a GPU's grid can take whole, an iteration to a thread,
// as a kernel written by hand would. The host has to count their trips exactly.
#include "Planning.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace offloadcc {
namespace {

using CK = ClauseKind;

constexpr size_t MaxAxes = 3;
constexpr int64_t WarpSize = 32, MaxBlockSize = 1024;

/// Whether the kernel gets the host's value of \p E wherever it evaluates it,
/// given that the runtime finds none of its scalars present.
bool hostAgreesOn(const Program &P, const Kernel &K, const Expr *E) {
  if (constantOf(P, E))
    return true;
  const Uses &Used = collectUses(P, E);
  // The kernel may never get to an inner loop whose bound divides by zero.
  auto MayTrap = [&](const Stmt *S) {
    const auto *Binary = dyn_cast<BinaryOperator>(S);
    return Binary &&
           llvm::is_contained({BO_Div, BO_Rem}, Binary->getOpcode()) &&
           constantOf(P, Binary->getRHS()).value_or(0) <= 0;
  };
  auto IsSent = [&](const Use &U) {
    auto Found = llvm::find_if(
        K.Captures, [&](const Capture &C) { return C.Variable == U.Variable; });
    if (!objectType(U.Variable)->isIntegralOrEnumerationType() ||
        U.Variable->getType().isVolatileQualified() ||
        K.Used.mayWrite(U.Variable) || K.privateFor(P, U))
      return false;
    if (Found == K.Captures.end())
      return needsNoCapture(P, U) ||
             (K.Region->isLEO() && sendsValue(K, U.Variable));
    return Found->Form != Capture::InPlace &&
           (!K.Region->isLEO() || sendsValue(K, U.Variable));
  };
  return hostCanEvaluate(P, K, E) && !Used.ReadsMemory && Used.This.empty() &&
         Used.Members.empty() && llvm::all_of(Used.Variables, IsSent) &&
         llvm::none_of(statementsIn(P, E), MayTrap);
}

/// Whether countTrips() is exact wherever it gives a small positive number. It
/// works in 64 signed bits, so no conversion in the loop may change a value.
bool hostCounts(const Program &P, const Kernel &K, const CountedLoop &Loop) {
  const ASTContext &Context = P.Context;
  QualType Index = objectType(Loop.Index), Compared = Loop.Bound->getType(),
           First = Loop.First->IgnoreImpCasts()->getType();
  if (!Index->isIntegerType() || !Compared->isIntegerType() ||
      !First->isIntegerType() ||
      !Loop.Bound->IgnoreImpCasts()->getType()->isIntegerType() ||
      Loop.Comparison == BO_NE || indexMayWrap(Context, Loop) ||
      Context.getIntWidth(Index) < 32 || Context.getIntWidth(Index) > 64 ||
      Context.getIntWidth(Compared) > 64)
    return false;
  std::optional<int64_t> Start = constantOf(P, Loop.First->IgnoreImpCasts());
  bool Rises = Loop.Comparison == BO_LT || Loop.Comparison == BO_LE;
  bool RisesFromSmall = Rises && Start && *Start >= 0 && *Start <= INT32_MAX;
  bool IsAllSigned =
      Index->isSignedIntegerType() && Compared->isSignedIntegerType() &&
      Context.getIntWidth(First) + !First->isSignedIntegerOrEnumerationType() <=
          Context.getIntWidth(Index);
  // A distance of 2^63 or more comes out negative, and division would hide it.
  bool StepIsSafe =
      !Loop.Step || (constantOf(P, Loop.Step) &&
                     (RisesFromSmall || Context.getIntWidth(Compared) <= 32));
  return (RisesFromSmall || IsAllSigned) && StepIsSafe &&
         hostAgreesOn(P, K, Loop.First) && hostAgreesOn(P, K, Loop.Bound);
}

/// The host counts before the directive waits, which may change a bound.
bool mayWaitFirst(const Construct &Region) {
  for (const Construct *Outer = Region.Parent; Outer; Outer = Outer->Parent)
    if (Outer->has(CK::Async) && !Region.has(CK::Async))
      return true;
  return Region.has(CK::Wait) || Region.has(CK::Signal) ||
         Region.has(CK::Stream);
}

/// The size that a `tile` clause gives the loop at \p Depth of \p Loop's nest.
const Expr *tileOf(const Program &P, const Kernel &K, const LoopPlan &Loop,
                   size_t Depth) {
  const Clause *Tile = Loop.Written ? Loop.Written->find(CK::Tile) : nullptr;
  if (!Tile || Depth >= Tile->Arguments.size())
    return nullptr;
  const Expr *Size = Tile->Arguments.rbegin()[Depth].Value;
  return hostCanEvaluate(P, K, Size) ? Size : nullptr;
}

std::vector<Axis> findOpenACCAxes(const Program &P, const Kernel &K) {
  // Each gang pays a fixed amount for a reduction, so those take few gangs.
  if (!K.Work || !K.Reductions.empty() || K.Shape.Gangs[0] || K.Shape.Workers ||
      K.NumbersLanes || !(K.Levels & Vector) || K.Levels & (Gang2 | Gang3) ||
      mayWaitFirst(*K.Region))
    return {};
  // In a tile, the loops with levels lie one inside the other. Otherwise the
  // lanes of a block go on sharing any inner loops.
  std::vector<const LoopPlan *> Loops = {&K.Loops.front()};
  if (K.Levels & Worker)
    for (const LoopPlan &Loop : llvm::drop_begin(K.Loops))
      if (Loop.Levels)
        Loops.push_back(&Loop);
  llvm::sort(Loops, [&](const LoopPlan *A, const LoopPlan *B) {
    return P.Tokens.statement(A->Loop).First >
           P.Tokens.statement(B->Loop).First;
  });

  std::vector<Axis> Axes;
  for (const LoopPlan *Loop : Loops) {
    if (!Loop->Condition.empty() || Loop->BoundMayChange || Loop->NeedsOrder)
      return {};
    for (size_t Depth = Loop->Nest.size(); Depth--;) {
      if (Axes.size() == MaxAxes || !hostCounts(P, K, Loop->Nest[Depth]))
        return {};
      Axes.push_back({Loop, {Loop->Nest[Depth]}, tileOf(P, K, *Loop, Depth)});
    }
  }
  return Axes;
}

/// The block for which inner loops are worth unrolling with constant strides.
unsigned usualLanes(const Program &P, const Kernel &K) {
  if (!(K.Levels & InnerLanes) || K.Levels & Worker)
    return 0;
  if (!K.Shape.Lanes)
    return K.Levels & ReducingLanes && K.Levels & Gang ? WarpSize
                                                       : UsualBlockSize;
  int64_t Given = constantOf(P, K.Shape.Lanes).value_or(0);
  return Given > 0 && Given <= MaxBlockSize ? Given : 0;
}

/// Whether the directive sets the device's copy of \p Pointer to a buffer.
bool sendsPointer(const Kernel &K, const VarDecl *Pointer) {
  std::vector<Listing> Items = listingsOf(*K.Region, Pointer);
  return !Items.empty() && llvm::all_of(Items, [](const Listing &Item) {
    const Clause &By = *Item.By;
    return (By.copiesIn() || By.copiesOut()) && !By.With.TargetPtr &&
           !By.With.Preallocated;
  }) && llvm::none_of(K.Region->Clauses, [](const Clause &By) {
    return By.With.Into.has_value();
  });
}

/// Every thread would load these from the device's memory.
void passByValue(const Program &P, Kernel &K) {
  for (Capture &C : K.Captures) {
    QualType Type = C.Variable->getType();
    if (C.Form != Capture::Loaded || C.Kind != CaptureKind::Local ||
        K.Used.takesAddress(C.Variable))
      continue;
    if (isDataPointer(Type) && sendsPointer(K, C.Variable))
      C.Kind = CaptureKind::LocalPointer;
    else if (Type->isArithmeticType() && P.Context.getTypeSize(Type) <= 64 &&
             sendsValue(K, C.Variable))
      C.Kind = CaptureKind::Value;
    else
      continue;
    C.Form = Capture::Value;
  }
}

void planOpenMPGrid(const Program &P, Kernel &K) {
  const OMPLoopDirective *Only = onlyOpenMPLoop(P, K);
  if (!Only || llvm::any_of(K.Captures, [](const Capture &C) {
        return C.Form == Capture::PerThread;
      }))
    return;
  K.Gpu.IsOneLoop = true;
  // The two parses of a file must agree on what each slot holds.
  if (P.HasDevicePass || mayWaitFirst(*K.Region))
    return;
  passByValue(P, K);
  if (K.Work && !Only->hasClausesOfKind<OMPReductionClause>() &&
      llvm::all_of(K.Work->Nest, [&](const CountedLoop &Loop) {
        return hostCounts(P, K, Loop);
      }))
    K.Gpu.Axes = {{nullptr, K.Work->Nest}};
}

} // namespace

void planGrid(const Program &P, Kernel &K) {
  if (K.Region->isLEO())
    return planOpenMPGrid(P, K);
  K.Gpu.Axes = findOpenACCAxes(P, K);
  K.Gpu.Lanes = usualLanes(P, K);
}

} // namespace offloadcc
