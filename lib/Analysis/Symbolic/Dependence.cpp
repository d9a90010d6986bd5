#include "offloadcc/Analysis/Symbolic/Dependence.h"
#include "Footprints.h"
#include "Subscripts.h"
#include "offloadcc/Analysis/Symbolic/Aliasing.h"
#include "offloadcc/Analysis/Symbolic/CertainAccesses.h"
#include "offloadcc/Analysis/Syntax/Jumps.h"
#include "offloadcc/Analysis/Syntax/Liveness.h"

using namespace clang;

namespace offloadcc {
namespace {

enum class Overlap { Tested, Ignored };

class LoopTester {
public:
  LoopTester(const Program &P, AccessList &Found, const Aliasing &Alias,
             std::vector<const Access *> TheAccesses, Overlap Policy)
      : P(P), Found(Found), Table(Found.Table), Index(*Found.Index),
        Alias(Alias), Accesses(std::move(TheAccesses)),
        Ranges(P, Table, Accesses), Policy(Policy) {}

  Independence run();

private:
  Test areIndependent(const Access &Write, const Access &Other);
  Test groupsAreApart(const Access &Write, const Access &Other);
  Test selectorsDiffer(const Access &A, const Access &B);
  LoopObstacle conflictOf(const Access &Write, const Access &Other) const;

  const Program &P;
  const AccessList &Found;
  Symbols &Table;
  SymbolId Index;
  const Aliasing &Alias;
  std::vector<const Access *> Accesses;
  Footprints Ranges;
  Overlap Policy;
  bool BoundMayChange = false;
};

Independence prevented(const LoopObstacle &By) { return {By}; }

/// For one origin, with rows that are known not to overlap.
Test LoopTester::selectorsDiffer(const Access &A, const Access &B) {
  Facts Known = fixedFactsOf(Table, A);
  Known.merge(fixedFactsOf(Table, B));
  SubscriptComparison Compare{Table, Index, Known};
  bool Flattened = A.Where.Flattened || B.Where.Flattened;
  Test Result = false;
  for (auto [First, Second] : llvm::zip(A.Where.Selectors, B.Where.Selectors)) {
    if (First.Kind != Second.Kind)
      break;
    if (First.Field != Second.Field)
      return Result | Test(!First.Field->getParent()->isUnion() &&
                           !First.Field->isBitField() && !Flattened);
    // A pointer that starts in a fixed row often runs on through the others.
    if (Flattened && First.Index != Second.Index)
      break;
    if (First.Kind == Selector::Element)
      Result = Result | Compare.differ(First.Index, Second.Index);
    if (Result.isTrue() || (Flattened && Table.varies(First.Index)))
      break;
  }
  return Result;
}

Test LoopTester::groupsAreApart(const Access &Write, const Access &Other) {
  bool IsScalar = isLoneScalar(Table, Other);
  // Two iterations write two elements, and so are in an array.
  const Selector &Last = Write.Where.Selectors.back();
  if (IsScalar && Other.Part == Access::InBody && !Other.Writes &&
      Last.Kind == Selector::Element && Last.Index.mentions(Index) &&
      Write.Type->isScalarType() && P.Context.getTypeSize(Write.Type) > 8 &&
      hasNoGuard(Table, Write))
    return Write.Assumed;
  // Each gang makes the test, perhaps after another has changed the bounds that
  // a footprint depends on.
  if (Other.Part == Access::InStep ||
      (Other.Part == Access::InBounds && !IsScalar))
    return false;
  BoundMayChange |= Other.Part == Access::InBounds;
  Test Misses = Ranges.missesScalar(Write, Other);
  return Misses.isFalse() ? Ranges.areDisjoint(Write, Other) : Misses;
}

Test LoopTester::areIndependent(const Access &Write, const Access &Other) {
  if ((Write.Atomic && Other.Atomic) || Alias.areApart(Write, Other))
    return true;
  if (!Write.Where.From || !Other.Where.From || !Table.spend(16))
    return false;
  if (groupOf(Write) != groupOf(Other))
    return Policy == Overlap::Ignored ? Test(true)
                                      : groupsAreApart(Write, Other);
  auto Followed = [](const Access &One) {
    return llvm::count_if(One.Where.Selectors, [](const Selector &Part) {
      return Part.Kind == Selector::Follow;
    });
  };
  if (Followed(Write) != Followed(Other))
    return false;
  Test Differ = selectorsDiffer(Write, Other) & Write.Assumed & Other.Assumed;
  if (Other.Part != Access::InBody)
    return Differ.isTrue();
  if (llvm::all_of(Write.Where.Selectors, [](const Selector &Part) {
        return Part.Kind != Selector::Follow || Part.Restricted;
      }))
    return Differ;
  return Differ & Ranges.rowsAreApart(Write);
}

LoopObstacle LoopTester::conflictOf(const Access &Write,
                                    const Access &Other) const {
  auto Conflict = [&](LoopObstacle::Kind Is) {
    return LoopObstacle{Is, Write.Site, Other.Site};
  };
  if (isa<CallExpr>(Write.Site->IgnoreParens()) && Write.Site == Other.Site)
    return Conflict(LoopObstacle::CallConflicts);
  if (groupOf(Write) != groupOf(Other) || !Write.Where.From)
    return Conflict(LoopObstacle::MayOverlap);
  if (llvm::none_of(Write.Where.Selectors, [&](const Selector &Part) {
        return Table.varies(Part.Index);
      }))
    return Conflict(LoopObstacle::FixedTarget);
  if (Write.Where.isSameAs(Other.Where))
    return Conflict(LoopObstacle::RepeatedTarget);
  return Conflict(Other.Writes ? LoopObstacle::CarriedWrite
                               : LoopObstacle::CarriedRead);
}

Independence LoopTester::run() {
  Table.allow(40000 + 400 * Accesses.size());
  Test Condition = Found.Assumed;
  for (const Access *Write : Accesses) {
    if (!Write->Writes)
      continue;
    Table.spend(Accesses.size() / 4);
    for (const Access *Other : Accesses) {
      if (Other->Writes && Other < Write)
        continue;
      Test Pair = areIndependent(*Write, *Other);
      if (Table.isExhausted())
        return prevented({LoopObstacle::TooManyAccesses});
      if (Pair.isTrue())
        continue;
      if (Pair.isFalse() || !Pair.canEvaluate())
        return prevented(conflictOf(*Write, *Other));
      Condition = std::move(Condition) & Pair;
      if (Condition.size() > MostOverlapTests)
        return prevented({LoopObstacle::TooManyTests});
    }
  }
  if (Condition.isTrue())
    return {};
  // What the test reads may exist only if the loop runs.
  Polynomial Distance = *Table[Index].Greatest - *Table[Index].Least;
  if (!Table.varies(Distance) && !Distance.constant() &&
      Table.canEvaluate(Distance))
    Condition = Table.testAtLeastZero(Distance) & Condition;
  return {.Condition =
              (Table.precondition(Condition.formula()) & Condition).formula(),
          .BoundMayChange = BoundMayChange};
}

/// Why the header or a jump keeps the loop from being counted in advance.
std::optional<LoopObstacle> controlObstacle(const Program &P,
                                            const CountedLoop &Loop) {
  if (const Stmt *Exit = jumpsOf(P, Loop.For->getBody()).outOfLoop())
    return LoopObstacle{LoopObstacle::Jump, Exit};
  const Uses &Body = collectUses(P, Loop.For->getBody());
  for (const VarDecl *Variable : Body.Changed)
    if (Variable == Loop.Index->getCanonicalDecl() ||
        mentionsVariable(Loop.Bound, Variable) ||
        mentionsVariable(Loop.Step, Variable))
      return LoopObstacle{.Is = LoopObstacle::ControlChanges,
                          .Variable = Variable};
  for (const Expr *Part : {Loop.Bound, Loop.Step})
    if (!collectUses(P, Part).Changed.empty())
      return LoopObstacle{LoopObstacle::SideEffect, Part};
  return std::nullopt;
}

std::optional<LoopObstacle> scalarObstacle(const Program &P,
                                           const CountedLoop &Loop,
                                           const LoopScalars &Scalars,
                                           const FunctionDecl *Function) {
  if (!Scalars.Carried.empty())
    return LoopObstacle{.Is = LoopObstacle::CarriedScalar,
                        .Variable = Scalars.Carried.front()};
  for (const ScalarReduction &Reduced : Scalars.Reductions)
    if (Reduced.Freedom == Regrouping::Never)
      return LoopObstacle{.Is = LoopObstacle::OrderedReduction,
                          .Variable = Reduced.Variable,
                          .Operator = Reduced.Operator};
  // The index of a loop with a directive is private to it.
  VariableSet Indices;
  forEachStatement(P, Loop.For->getBody(), [&](const Stmt *S) {
    if (const Construct *Inner = P.constructAt(S); Inner && Inner->HasLoop)
      if (std::optional<CountedLoop> Counted =
              matchCountedLoop(P.unwrap(Inner->Body)))
        Indices.insert(Counted->Index->getCanonicalDecl());
  });
  for (const VarDecl *Variable : Scalars.Private)
    if (!Indices.contains(Variable) &&
        isLiveAfter(P, Variable, Loop.For, Function))
      return LoopObstacle{.Is = LoopObstacle::LiveScalar, .Variable = Variable};
  return std::nullopt;
}

/// Whether an access other than by its name may be to the scalar \p Written,
/// of which each thread is to have a copy.
bool isReachedOtherwise(const AccessList &Found, const Aliasing &Alias,
                        const Access &Written) {
  // A subscript that varies is into an array, where only a reference can be.
  auto IsInArray = [&](const Access &Other) {
    return Written.Where.From->Object &&
           llvm::any_of(Other.Where.Selectors, [&](const Selector &Part) {
             return Found.Table.varies(Part.Index);
           });
  };
  return llvm::any_of(Found.All, [&](const Access &Other) {
    return Other.Where.From != Written.Where.From &&
           !Alias.areApart(Written, Other) && !IsInArray(Other);
  });
}

Independence analyse(const Program &P, const ForStmt *For,
                     const FunctionDecl *Function, Overlap Policy) {
  CountedLoop Loop = *matchCountedLoop(For);
  if (collectUses(P, For).LoopDepth > DeepestNest)
    return prevented({LoopObstacle::TooDeep});
  if (std::optional<LoopObstacle> Found = controlObstacle(P, Loop))
    return {Found};
  const LoopScalars &Scalars = classifyScalars(P, Loop, Function);
  if (std::optional<LoopObstacle> Found =
          scalarObstacle(P, Loop, Scalars, Function))
    return {Found};
  std::unique_ptr<AccessList> Found =
      findAccesses(P, Loop, loopDirectiveOf(P, For, Function), Goal::Order);
  if (Found->Table.isExhausted())
    return prevented({LoopObstacle::TooLong});
  if (!Found->Opaque.empty())
    return prevented({LoopObstacle::UnknownEffects, Found->Opaque.front()});
  if (!Found->Index || Found->Table.varies(*Found->Table[*Found->Index].Step))
    return prevented(
        {.Is = LoopObstacle::UnknownIndex, .Variable = Loop.Index});

  // The caller gives each thread its own of these.
  VariableSet Replaced(Scalars.Private.begin(), Scalars.Private.end());
  Replaced.insert(Loop.Index->getCanonicalDecl());
  for (const ScalarReduction &Reduction : Scalars.Reductions)
    Replaced.insert(Reduction.Variable);
  const Aliasing &Alias = aliasingIn(P, Function);
  VariableSet Written, Examined;
  for (const Access &One : Found->All)
    if (One.Writes && One.Where.scalarVariable())
      Written.insert(One.Where.scalarVariable());

  std::vector<const Access *> Accesses;
  std::map<const Origin *, std::vector<const Access *>> ByOrigin;
  for (const Access &One : Found->All) {
    const VarDecl *Scalar = One.Where.scalarVariable();
    if (Replaced.contains(Scalar)) {
      if (One.ByNameInCallee || (One.Writes && Examined.insert(Scalar) &&
                                 mayBeAliased(P, Scalar, Function) &&
                                 isReachedOtherwise(*Found, Alias, One)))
        return prevented(
            {.Is = LoopObstacle::AliasedScalar, .Variable = Scalar});
      continue;
    }
    if (Scalar && !Written.contains(Scalar) &&
        !Alias.mayWriteThroughPointer(Scalar))
      continue;
    std::vector<const Access *> &Others = ByOrigin[One.Where.From];
    if (!Found->Table.spend(Others.size() / 16))
      return prevented({LoopObstacle::TooManyAccesses});
    if (llvm::none_of(Others, [&](const Access *Known) {
          return Known->Where.isSameAs(One.Where) && Known->When == One.When &&
                 Known->Writes == One.Writes && Known->Atomic == One.Atomic &&
                 Known->Type == One.Type && Known->Part == One.Part &&
                 Known->Assumed == One.Assumed;
        })) {
      Others.push_back(&One);
      Accesses.push_back(&One);
    }
  }
  return LoopTester(P, *Found, Alias, std::move(Accesses), Policy).run();
}

} // namespace

const Independence &analyseDependences(const Program &P,
                                       const CountedLoop &Loop,
                                       const FunctionDecl *Function) {
  return P.remember<analyse>(Loop.For, Function, Overlap::Tested);
}

bool dependsOnlyByOverlap(const Program &P, const CountedLoop &Loop,
                          const FunctionDecl *Function) {
  Independence Found = analyse(P, Loop.For, Function, Overlap::Ignored);
  return !Found.Obstacle && Found.Condition.empty();
}

} // namespace offloadcc
