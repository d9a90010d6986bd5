// Finds the regions whose arrays the runtime may stream in tiles.
#include "Planning.h"
#include "offloadcc/Analysis/Symbolic/Accesses.h"
#include "offloadcc/Analysis/Syntax/Uses.h"
#include "clang/AST/StmtOpenMP.h"
#include <fmt/format.h>
#include <fmt/ranges.h>

using namespace clang;

namespace offloadcc {
namespace {

class TilingPlanner {
public:
  TilingPlanner(const Program &P, const Kernel &K)
      : P(P), K(K), Region(*K.Region) {}

  std::optional<Tiling> run() {
    if (!P.Opts.Optimise || K.Statements.size() != 1 || !hasSuitableClauses() ||
        llvm::none_of(K.Captures, [&](const Capture &C) {
          return mayBeCopiedHere(C.Variable);
        }))
      return std::nullopt;
    const Stmt *Only = onlyStatement(P, K.Statements.front());
    if (Only != onlyStatement(P, Region.Body) ||
        !(Region.isLEO() ? matchOpenMPLoop(Only) : matchGangLoop(Only)) ||
        !countsUpByOne() || !findFootprints() || Streamed.empty())
      return std::nullopt;
    P.Diags.inform(Region.Function->getNameAsString(), Region.Location,
                   fmt::format("Pipelining {} in tiles [if large and not "
                               "already present]",
                               fmt::join(Streamed, ", ")));
    return std::move(Result);
  }

private:
  /// The runtime streams only for a directive that waits for its end.
  bool hasSuitableClauses() const {
    return !Region.has(ClauseKind::Async) && !Region.has(ClauseKind::Signal) &&
           !Region.has(ClauseKind::Stream) && !Region.has(ClauseKind::Status) &&
           !Region.has(ClauseKind::NumGangs) &&
           !Region.has(ClauseKind::DefaultPresent) && !P.Opts.Managed;
  }

  const Clause *clauseOf(const VarDecl *Variable) const {
    return clauseCovering(P, Region, Variable);
  }

  bool mayBeCopiedHere(const VarDecl *Variable) const {
    QualType Type = objectType(Variable);
    if (!isDataPointer(Type) && (Region.isLEO() || !Type->isArrayType()))
      return false;
    for (const Construct *Outer = Region.Parent; Outer; Outer = Outer->Parent)
      if (clauseCovering(P, *Outer, Variable))
        return false;
    const Clause *Listed = clauseOf(Variable);
    if (!Listed)
      return !Region.isLEO();
    return (Listed->copiesIn() || Listed->copiesOut()) &&
           mayBeSet(Listed->With.AllocIf) && mayBeSet(Listed->With.FreeIf);
  }

  bool mayBeSet(const std::optional<DataRef> &Modifier) const {
    bool Value = true;
    return !Modifier ||
           !Modifier->Base.Value->EvaluateAsBooleanCondition(Value,
                                                             P.Context) ||
           Value;
  }

  bool matchGangLoop(const Stmt *Only) {
    if (K.Loops.empty() || !K.Reductions.empty() ||
        llvm::is_contained(
            llvm::map_range(K.Captures, std::mem_fn(&Capture::Form)),
            Capture::WrittenBack))
      return false;
    const LoopPlan &Plan = K.Loops.front();
    if (Plan.Loop != Only || !(Plan.Levels & Gang) || Plan.Nest.empty() ||
        !Plan.Reductions.empty())
      return false;
    Result.Loop = Plan.Nest.front();
    Result.Condition = Plan.Condition;
    return true;
  }

  bool matchOpenMPLoop(const Stmt *Only) {
    if (!isa<OMPParallelForDirective, OMPParallelForSimdDirective>(Only))
      return false;
    const auto *Directive = cast<OMPExecutableDirective>(Only);
    std::optional<CountedLoop> Loop = matchCountedLoop(Directive->getRawStmt());
    if (!Loop)
      return false;
    Result.Loop = *Loop;

    // Tiles run apart, so no variable may carry a value out of the loop. Under
    // simd, an index that is declared outside does.
    VariableSet Privates;
    if (isa<OMPParallelForDirective>(Only))
      Privates.insert(Loop->Index->getCanonicalDecl());
    for (const OMPClause *Each : Directive->clauses()) {
      if (const auto *Listed = dyn_cast<OMPPrivateClause>(Each))
        Privates.insert_range(llvm::map_range(Listed->varlist(), variableOf));
      else if (!isa<OMPScheduleClause, OMPSharedClause, OMPDefaultClause,
                    OMPSimdlenClause>(Each))
        return false;
    }
    return llvm::all_of(K.Captures, [&](const Capture &C) {
      return !K.Used.mayWrite(C.Variable) || Privates.contains(C.Variable) ||
             objectType(C.Variable)->isArrayType();
    });
  }

  bool isOne(const Expr *E) const {
    std::optional<llvm::APSInt> Value = E->getIntegerConstantExpr(P.Context);
    return Value && *Value == 1;
  }

  bool countsUpByOne() const {
    const CountedLoop &Loop = Result.Loop;
    return (Loop.Comparison == BO_LT || Loop.Comparison == BO_LE) &&
           !Loop.Subtracts && (!Loop.Step || isOne(Loop.Step)) &&
           llvm::all_of(std::array{Loop.First, Loop.Bound}, [&](const Expr *E) {
             return E->getType()->isIntegerType() &&
                    E->getType()->isBuiltinType() && hostAgreesOn(E);
           });
  }

  /// Whether \p E has the same value on the host as in the kernel, given that
  /// the runtime finds none of its variables present.
  bool hostAgreesOn(const Expr *E) const {
    const Uses &Used = collectUses(P, E);
    return Used.Calls.empty() && Used.This.empty() && Used.Members.empty() &&
           !E->HasSideEffects(P.Context) &&
           llvm::all_of(Used.Variables, [&](const Use &U) {
             QualType Type = objectType(U.Variable);
             if (!Type->isArithmeticType())
               return !Used.ReadsMemory && !K.declares(U.Variable);
             const Clause *Listed = clauseOf(U.Variable);
             // A reference may be to an element that the loop writes.
             return !K.declares(U.Variable) && !K.Used.mayWrite(U.Variable) &&
                    (Region.Kind != DirectiveKind::Kernels ||
                     !U.Variable->getType()->isReferenceType()) &&
                    (!Region.isLEO() || !Listed ||
                     (Listed->copiesIn() && !Listed->With.Into));
           });
  }

  bool hostAgreesOn(const Formula &F) const {
    return llvm::all_of(F.expressions(),
                        [&](const Expr *E) { return hostAgreesOn(E); });
  }

  bool findFootprints() {
    Found = findAccesses(P, Result.Loop, nullptr, Goal::Extent);
    if (!Found->Index || !Found->Opaque.empty() ||
        llvm::any_of(Found->All, [](const Access &One) {
          return !One.Where.From || One.ByNameInCallee ||
                 One.Where.followsPointer();
        }))
      return false;
    if (!Found->Assumed.isTrue())
      Result.Condition =
          Result.Condition.empty()
              ? Found->Assumed.formula()
              : Formula::binary(BO_LAnd, Found->Assumed.formula(),
                                Result.Condition);
    if (!hostAgreesOn(Result.Condition))
      return false;

    for (const Origin &From : Found->Origins) {
      if (From.Object && !objectType(From.Object)->isArrayType())
        continue;
      const VarDecl *Variable = variableOf(From.Written);
      if (!Variable || From.isLost() || K.declares(Variable) ||
          !(isDataPointer(objectType(Variable)) ||
            objectType(Variable)->isArrayType()))
        return false;
      if (mayBeCopiedHere(Variable) && addFootprints(From))
        Streamed.push_back(Variable->getNameAsString());
      else
        Result.Footprints.push_back({From.Written, {}, {}, {}});
    }
    return true;
  }

  /// Programs do read `a[i][j - 1]` from j = 0, and get the end of the row
  /// before, which a tile may lack. A subscript with no known bounds is
  /// trusted.
  Test staysInRow(const Access &One) {
    Symbols &Table = Found->Table;
    const Origin &From = *One.Where.From;
    Formula Row = Table.leafAsWritten(From.Written);
    Test Stays = true;
    for (const Selector &Step : llvm::drop_begin(One.Where.Selectors)) {
      if (Step.Kind != Selector::Element)
        break;
      Row = Formula(Formula::Kind::FirstElement, Row);
      Polynomial Extent = Table.invariant({Formula::Kind::ArrayLength, Row});
      for (const Polynomial &Margin : {Step.Index, Extent - 1 - Step.Index}) {
        Test Assumed = true;
        if (auto Least =
                Table.bound(Symbols::End::Least, Margin, One.facts(), Assumed))
          Stays = Stays & Table.require(*Least, {});
      }
    }
    return Stays;
  }

  bool addFootprints(const Origin &From) {
    Symbols &Table = Found->Table;
    std::set<std::array<Polynomial, 3>> Distinct;
    Test Assumed = true;
    for (const Access &One : Found->All) {
      if (One.Where.From != &From)
        continue;
      if (One.Where.Flattened || One.Where.Selectors.empty())
        return false;
      auto Bound = [&](Symbols::End Which) {
        return Table.bound(Which, One.Where.Selectors.front().Index,
                           One.facts(), Assumed, *Found->Index);
      };
      auto Least = Bound(Symbols::End::Least);
      auto Greatest = Bound(Symbols::End::Greatest);
      if (!Least || !Greatest)
        return false;
      auto [Step, First] = Least->divide(Polynomial::of(*Found->Index));
      auto [OtherStep, Last] = Greatest->divide(Polynomial::of(*Found->Index));
      if (Step != OtherStep || Step.constant().value_or(1) <= 0 ||
          Table.varies(Step) || Table.varies(First) || Table.varies(Last))
        return false;
      Distinct.insert({First, Last, Step});
      Assumed = Assumed & One.Assumed & staysInRow(One);
    }

    std::vector<Footprint> Added;
    for (const auto &[First, Last, Step] : Distinct) {
      Footprint Next{From.Written, Table.formula(First), Table.formula(Last),
                     Assumed.select(Table.formula(Step))};
      for (const Formula &Part : {Next.First, Next.Last, Next.Step})
        if (Assumed.isFalse() || !Part.canEvaluate() || !hostAgreesOn(Part))
          return false;
      Added.push_back(Next);
    }
    llvm::append_range(Result.Footprints, Added);
    return !Added.empty();
  }

  const Program &P;
  const Kernel &K;
  const Construct &Region;
  std::unique_ptr<AccessList> Found;
  std::vector<std::string> Streamed;
  Tiling Result{};
};

} // namespace

std::optional<Tiling> planTiling(const Program &P, const Kernel &K) {
  return TilingPlanner(P, K).run();
}

} // namespace offloadcc
