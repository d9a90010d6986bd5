// Chooses the loops that --check watches for races: those that are declared
// parallel and that a GPU could run so, unless they are proved independent.
#include "Planning.h"
#include "Scheduling.h"
#include "offloadcc/Analysis/Symbolic/Dependence.h"
#include "offloadcc/Analysis/Syntax/Jumps.h"
#include "offloadcc/Analysis/Syntax/Scalars.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace offloadcc {
namespace {

using CK = ClauseKind;

bool isInside(const LoopPlan &Loop, const LoopPlan &Outer) {
  return Loop.Parent &&
         (Loop.Parent == &Outer || isInside(*Loop.Parent, Outer));
}

/// The condition under which \p Outer and the loops \p Inner inside it are all
/// independent. The outer loop's test for overlap covers all their accesses.
std::optional<Formula> proveIndependent(const Program &P, const Kernel &K,
                                        const CountedLoop &Outer,
                                        ArrayRef<CountedLoop> Inner) {
  const FunctionDecl *Function = K.Region->Function;
  const Independence &Found = analyseDependences(P, Outer, Function);
  if (Found.Obstacle || Found.BoundMayChange ||
      !llvm::all_of(Inner, [&](const CountedLoop &Each) {
        return dependsOnlyByOverlap(P, Each, Function);
      }))
    return std::nullopt;
  return Found.Condition;
}

class WatchPlanner {
public:
  WatchPlanner(const Program &P, Kernel &K, PlanOptions Allowed)
      : P(P), K(K), Region(*K.Region), Allowed(Allowed) {}

  void run() {
    if (!listExemptNames())
      return;
    for (LoopPlan &Loop : K.Loops)
      Loop.Watch = describe(Loop);
    bool KeepsShares = needsItsGangs();
    K.ComparesGangLoops = !KeepsShares && runsSeveralGangLoops();
    if (!K.ComparesGangLoops)
      dropProvedNests();
    for (LoopPlan &Loop : K.Loops)
      if (Loop.Watch && Allowed.UseTypes)
        listGangData(Loop);
    for (LoopPlan &Loop : K.Loops)
      if (Loop.Watch)
        Loop.Watch->UsesOneGang = Loop.Levels & AnyGang && !KeepsShares;
    // The detector sees a write by the change in the device's copy.
    for (Capture &Each : K.Captures)
      if (Each.Form == Capture::WrittenBack && llvm::any_of(K.Loops, isWatched))
        Each.Form = Capture::InPlace;
  }

private:
  static bool isWatched(const LoopPlan &Loop) { return Loop.Watch.has_value(); }

  /// False if a reduction's variable may be reached by another name.
  bool listExemptNames() {
    std::vector<Reduction> All = K.Reductions;
    for (const LoopPlan &Loop : K.Loops) {
      llvm::append_range(All, Loop.Reductions);
      if (std::optional<CountedLoop> Counted = matchCountedLoop(Loop.Loop))
        K.RaceExempt.insert(Counted->Index->getNameAsString());
    }
    for (const Reduction &Data : All) {
      const auto *Member =
          Data.Variable
              ? nullptr
              : dyn_cast<MemberExpr>(Data.Ref->Base.Value->IgnoreParenCasts());
      const ValueDecl *Named = Member ? Member->getMemberDecl() : Data.Variable;
      // Each thread's partial result of a kernel's reduction is its own.
      if (!Named ||
          (!lists(K.Reductions, Data) && Data.Variable &&
           (!Allowed.UseTypes || K.Used.takesAddress(Data.Variable)) &&
           !K.declares(Data.Variable) && isSharedByGangs(P, K, Data.Variable)))
        return false;
      K.RaceExempt.insert(Named->getNameAsString());
    }
    return true;
  }

  bool isOne(const Expr *Size) const {
    std::optional<llvm::APSInt> Value =
        Size && Allowed.UseTypes ? Size->getIntegerConstantExpr(P.Context)
                                 : std::nullopt;
    return Value && *Value == 1;
  }

  /// Whether the user has asked for one thread at a level.
  bool isSingle(const LoopPlan &Loop, CK OnRegion, CK OnLoop) const {
    const Clause *Sizes = Region.find(OnRegion);
    return Sizes ? llvm::all_of(
                       Sizes->Arguments,
                       [&](const auto &Size) { return isOne(Size.Value); })
                 : isOne(Loop.Written->argument(OnLoop));
  }

  bool isDeclaredParallel(const LoopPlan &Loop) const {
    const Construct *Written = Loop.Written;
    if (!Written || Written->has(CK::Seq) || Written->has(CK::Auto))
      return false;
    if (Region.isCompute())
      return Region.Kind == DirectiveKind::Parallel ||
             (Region.Kind == DirectiveKind::Kernels &&
              Written->has(CK::Independent));
    const Directive *Routine = P.routineOf(Region.Function);
    return Routine && (Routine->has(CK::Gang) || Routine->has(CK::Worker) ||
                       Routine->has(CK::Vector));
  }

  /// A loop with no level of its own gets none that the loops around and inside
  /// it have taken.
  bool hasNoLevelLeft(const LoopPlan &Loop) const {
    return llvm::any_of(K.Loops, [&](const LoopPlan &Other) {
      return Other.Written &&
             ((isInside(Loop, Other) && Other.Written->has(CK::Vector)) ||
              (isInside(Other, Loop) && Other.Written->has(CK::Gang)));
    });
  }

  static bool isInGangLoop(const LoopPlan &Loop) {
    return Loop.Parent &&
           (Loop.Parent->Levels & AnyGang || isInGangLoop(*Loop.Parent));
  }

  std::optional<RaceWatch> describe(const LoopPlan &Loop) const {
    std::optional<CountedLoop> Counted = matchCountedLoop(Loop.Loop);
    if (!Counted || !isDeclaredParallel(Loop))
      return std::nullopt;
    if (Jumps Leaving = jumpsOf(P, Counted->For->getBody());
        Leaving.Far || Leaving.Break)
      return std::nullopt;
    const Construct &Written = *Loop.Written;
    bool NamesLanes = Written.has(CK::Worker) || Written.has(CK::Vector);
    bool IsFree = !NamesLanes && !Written.has(CK::Gang);
    bool HasGangs = (Written.has(CK::Gang) || Loop.Levels & AnyGang) &&
                    !isSingle(Loop, CK::NumGangs, CK::Gang);
    bool HasLanes = (Written.has(CK::Worker) &&
                     !isSingle(Loop, CK::NumWorkers, CK::Worker)) ||
                    ((Written.has(CK::Vector) || IsFree) &&
                     !isSingle(Loop, CK::VectorLength, CK::Vector));
    if ((IsFree && hasNoLevelLeft(Loop)) || (!HasGangs && !HasLanes))
      return std::nullopt;
    RaceWatch Watch{Loop.Nest.empty() ? std::vector{*Counted} : Loop.Nest};
    Watch.MayHaveLanes = HasLanes;
    // A compiler may give an outermost loop with no level to the gangs alone.
    Watch.SharesGangArrays =
        HasLanes && (NamesLanes || (Loop.Parent && !(Loop.Levels & AnyGang)));
    Watch.HasIntegerIndices =
        Allowed.UseTypes &&
        llvm::all_of(Watch.Nest, [](const CountedLoop &Each) {
          return objectType(Each.Index)->isIntegerType();
        });
    for (const LoopPlan *Outer = Loop.Parent; Outer; Outer = Outer->Parent)
      Watch.IsOutermost &= !Outer->Watch;
    // Other compilers give such a loop to the gangs even where we do not.
    Watch.IsGangLoop =
        Watch.IsOutermost && Region.Kind == DirectiveKind::Parallel &&
        !isInGangLoop(Loop) &&
        (HasGangs || (IsFree && !isSingle(Loop, CK::NumGangs, CK::Gang)));
    return Watch;
  }

  std::optional<Formula> proveNest(const LoopPlan &Root) const {
    std::vector<CountedLoop> Nest;
    for (const LoopPlan &Loop : K.Loops) {
      if (&Loop != &Root && !isInside(Loop, Root))
        continue;
      // Only a watched loop finds a read of a private array that is not set.
      if (!Allowed.UseTypes ||
          llvm::any_of(Loop.Privates, std::mem_fn(&Private::isArray)))
        return std::nullopt;
      if (Loop.Watch)
        llvm::append_range(Nest, Loop.Watch->Nest);
    }
    return proveIndependent(P, K, Nest.front(), ArrayRef(Nest).drop_front());
  }

  /// The loops whose iterations the gangs share.
  auto gangLoops() const {
    return llvm::make_filter_range(K.Loops, [](const LoopPlan &Loop) {
      return Loop.Levels & AnyGang && !Loop.Nest.empty();
    });
  }

  /// One that is inside a sequential loop counts as several.
  bool runsSeveralGangLoops() const {
    unsigned Count = 0;
    for (const LoopPlan &Loop : K.Loops)
      if (Loop.Watch && Loop.Watch->IsGangLoop)
        Count +=
            1 + llvm::any_of(statementsIn(P, Region.Body), [&](const Stmt *S) {
              return S != Loop.Loop && isLoop(S) &&
                     P.Tokens.statement(S).contains(
                         P.Tokens.statement(Loop.Loop).First);
            });
    return Count > 1;
  }

  /// A gang may count on getting the same iterations in two loops. So if one of
  /// several may go to the first gang, all must.
  void dropProvedNests() {
    llvm::MapVector<LoopPlan *, std::optional<Formula>> Proofs;
    for (LoopPlan &Loop : K.Loops)
      if (Loop.Watch && Loop.Watch->IsOutermost)
        Proofs[&Loop] = proveNest(Loop);
    bool HasOtherGangLoops =
        llvm::range_size(gangLoops()) > 1 ||
        llvm::any_of(K.Used.Calls, [&](const CallSite &Call) {
          const Directive *Routine =
              Call.second ? P.routineOf(Call.second) : nullptr;
          return Routine && Routine->has(CK::Gang);
        });
    if (HasOtherGangLoops &&
        (K.Used.hasOpaqueCall() || llvm::any_of(Proofs, [](const auto &Each) {
           return !Each.second || !Each.second->empty();
         })))
      return;
    for (auto &[Root, Proof] : Proofs) {
      if (Proof && !Proof->empty())
        Root->Watch->Unless = *Proof;
      else if (Proof)
        for (LoopPlan &Loop : K.Loops)
          if (&Loop == Root || isInside(Loop, *Root))
            Loop.Watch.reset();
    }
  }

  /// Whether the first gang cannot take every iteration. With `num_gangs`, a
  /// program may count on a fresh copy of a gang's data for each.
  bool needsItsGangs() const {
    return llvm::any_of(gangLoops(), [&](const LoopPlan &Loop) {
      return !Loop.Watch ||
             (Region.has(CK::NumGangs) &&
              (llvm::any_of(K.Privates, std::mem_fn(&Private::Initialised)) ||
               !classifyScalars(P, Loop.Nest.front(), Region.Function)
                    .Carried.empty()));
    });
  }

  /// Whether each gang has its own \p Variable, with a name and an address at
  /// the start of \p Loop.
  bool isGangLocal(const VarDecl *Variable, const LoopPlan &Loop) const {
    bool IsPrivate = lists(K.Privates, {Variable});
    for (const LoopPlan *Outer = Loop.Parent; Outer; Outer = Outer->Parent)
      IsPrivate |= lists(Outer->Privates, {Variable});
    bool IsLocal = Variable->hasLocalStorage() &&
                   !Variable->getType()->isReferenceType() &&
                   Variable->getStorageClass() != SC_Register;
    bool IsCopied = llvm::any_of(K.Captures, [&](const Capture &Each) {
      return Each.Variable == Variable && Each.Form == Capture::Value &&
             objectType(Variable)->isScalarType();
    });
    return IsLocal &&
           (IsPrivate || IsCopied || K.declares(Variable) ||
            !Region.isCompute()) &&
           !collectUses(P, Loop.Loop).Declared.contains(Variable) &&
           !lists(Loop.Privates, {Variable}) &&
           !K.RaceExempt.contains(Variable->getNameAsString());
  }

  void listGangData(LoopPlan &Loop) const {
    RaceWatch &Watch = *Loop.Watch;
    VariableSet Found;
    if (Watch.SharesGangArrays)
      for (const Use &U : collectUses(P, Loop.Loop).Variables)
        if (QualType Type = objectType(U.Variable);
            U.Where && U.mayWrite() &&
            (Type->isConstantArrayType() || Type->isRecordType()))
          Found.insert(U.Variable);
    if (Watch.MayHaveLanes)
      Found.insert_range(
          classifyScalars(P, Watch.Nest.front(), Region.Function).Carried);
    for (const VarDecl *Variable : Found)
      if (isGangLocal(Variable, Loop))
        Watch.GangData.push_back(Variable);
  }

  const Program &P;
  Kernel &K;
  const Construct &Region;
  PlanOptions Allowed;
};

/// The variables of which a clause of \p Loop gives each thread a copy.
VariableSet privateVariables(const OMPLoopDirective &Loop) {
  VariableSet Found;
  for (const OMPClause *Each : Loop.clauses())
    if (isa<OMPPrivateClause, OMPFirstprivateClause, OMPLastprivateClause,
            OMPReductionClause>(Each))
      for (const Stmt *Listed : Each->children())
        if (const VarDecl *Variable = variableOf(cast<Expr>(Listed)))
          Found.insert(Variable);
  return Found;
}

std::optional<Formula> proveTeam(const Program &P, const Kernel &K,
                                 const OMPLoopDirective &Directive) {
  std::vector<CountedLoop> Nest = nestOf(P, Directive);
  if (Nest.empty())
    return std::nullopt;
  VariableSet Privates = privateVariables(Directive);
  for (const CountedLoop &Loop : Nest)
    Privates.insert(Loop.Index->getCanonicalDecl());
  // The analysis takes it that the scalars which need a copy will get one.
  const LoopScalars &Scalars =
      classifyScalars(P, Nest.front(), K.Region->Function);
  if (!llvm::all_of(
          Scalars.Private,
          [&](const VarDecl *Each) { return Privates.contains(Each); }) ||
      !llvm::all_of(Scalars.Reductions, [&](const ScalarReduction &Each) {
        return Privates.contains(Each.Variable);
      }))
    return std::nullopt;
  return proveIndependent(P, K, Nest.front(), ArrayRef(Nest).drop_front());
}

} // namespace

void planRaceWatch(const Program &P, Kernel &K, PlanOptions Allowed) {
  if (!K.Region->isLEO())
    return WatchPlanner(P, K, Allowed).run();
  for (const Stmt *Part : K.Statements)
    forEachStatement(P, Part, [&](const Stmt *S) {
      if (Allowed.UseTypes &&
          isa<OMPParallelForDirective, OMPParallelForSimdDirective>(S))
        if (std::optional<Formula> Proof =
                proveTeam(P, K, *cast<OMPLoopDirective>(S)))
          K.IndependentTeams.emplace_back(S, *Proof);
    });
}

} // namespace offloadcc
