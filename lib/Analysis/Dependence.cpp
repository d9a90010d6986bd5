#include "offloadcc/Analysis/Dependence.h"
#include "Aliasing.h"
#include "Subscripts.h"
#include "offloadcc/Analysis/Extent.h"
#include "offloadcc/Analysis/Jumps.h"
#include "offloadcc/Analysis/Liveness.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

using End = Symbols::End;

constexpr const char *Insist = "add 'independent' if the iterations are";

size_t pointersFollowed(const Place &Where) {
  return llvm::count_if(Where.Selectors, [](const Selector &Part) {
    return Part.Kind == Selector::Follow;
  });
}

/// `a[i][j]` where each `a[i]` is a pointer.
bool isJagged(const Place &Where) {
  return pointersFollowed(Where) == 1 &&
         Where.Selectors[1].Kind == Selector::Follow;
}

/// The accesses with one origin, either all in it or all in its rows.
using Group = std::pair<const Origin *, bool>;
Group groupOf(const Access &One) {
  return {One.Where.From, pointersFollowed(One.Where) > 0};
}

/// The addresses that a group lies between, as text.
struct Footprint {
  Test Assumed = false;
  std::string Begin = {}, End = {};
  /// For rows: that they do not overlap each other.
  std::string RowsApart = {};
};

class LoopTester {
public:
  LoopTester(const Program &P, AccessList &Found, const Aliasing &Alias,
             std::vector<const Access *> Accesses)
      : P(P), Table(Found.Table), Index(*Found.Index), Alias(Alias),
        Accesses(std::move(Accesses)) {}

  Independence run();

private:
  Test areIndependent(const Access &A, const Access &B);
  Test selectorsDiffer(const Access &A, const Access &B);
  const Footprint &footprint(const Access &Member);
  Footprint measure(const std::vector<const Access *> &Members);
  std::optional<std::pair<Polynomial, Polynomial>>
  range(const std::vector<const Access *> &Members, unsigned Dimension,
        Test &Assumed);
  Facts factsOf(const Access &One) const;
  std::string explain(const Access &Write, const Access &Other) const;

  const Program &P;
  Symbols &Table;
  SymbolId Index;
  const Aliasing &Alias;
  std::vector<const Access *> Accesses;
  std::map<Group, Footprint> Footprints;
};

Facts LoopTester::factsOf(const Access &One) const {
  Facts Known = One.facts();
  std::erase_if(Known,
                [&](const Polynomial &Fact) { return Table.varies(Fact); });
  return Known;
}

std::optional<std::pair<Polynomial, Polynomial>>
LoopTester::range(const std::vector<const Access *> &Members,
                  unsigned Dimension, Test &Assumed) {
  std::optional<std::pair<Polynomial, Polynomial>> Whole;
  for (const Access *One : Members) {
    const std::vector<Selector> &Parts = One->Where.Selectors;
    if (Parts.size() <= Dimension || One->Where.Flattened)
      return std::nullopt;
    Facts Known = factsOf(*One);
    auto Low = Table.bound(End::Least, Parts[Dimension].Index, Known, Assumed);
    auto High =
        Table.bound(End::Greatest, Parts[Dimension].Index, Known, Assumed);
    if (!Low || !High)
      return std::nullopt;
    Whole = {Whole ? Table.extreme(End::Least, Whole->first, *Low) : *Low,
             Whole ? Table.extreme(End::Greatest, Whole->second, *High)
                   : *High};
    if (Table.varies(Whole->first) || Table.varies(Whole->second))
      return std::nullopt;
  }
  return Whole;
}

Footprint LoopTester::measure(const std::vector<const Access *> &Members) {
  const Origin &From = *Members.front()->Where.From;
  Test Assumed = true;
  if (!groupOf(*Members.front()).second) {
    if (auto Whole = range(Members, 0, Assumed))
      return {Assumed, From.Text + " + " + Table.text(Whole->first),
              From.Text + " + " + Table.text(Whole->second + 1)};
    if (From.Object && From.Object->getType()->isConstantArrayType())
      return {true, "&" + From.Text, "&" + From.Text + " + 1"};
    return {};
  }
  // The test reads the table, so it must keep to the entries that the loop
  // does.
  std::vector<Subscript> Rows;
  for (const Access *One : Members) {
    if (!isJagged(One->Where))
      return {};
    Rows.push_back({One->Where.Selectors[0].Index, One->When});
  }
  std::optional<Extent> Used = exactExtent(Table, Rows);
  auto Columns = range(Members, 2, Assumed);
  if (!Used || !Columns || llvm::any_of(Accesses, [](const Access *One) {
        return One->Writes && !One->Type->isArithmeticType();
      }))
    return {};
  std::string Pointers =
      fmt::format("{}, {}, {}", From.Text, Used->Start, Used->Length);
  auto Bytes = [&](const Polynomial &Elements) {
    return fmt::format("{} * (offloadcc_index)sizeof(**{})",
                       Table.text(Elements), From.Text);
  };
  return {Assumed,
          fmt::format("offloadcc_rows_edge({}, 0, {})", Pointers,
                      Bytes(Columns->first)),
          fmt::format("offloadcc_rows_edge({}, 1, {})", Pointers,
                      Bytes(Columns->second + 1)),
          fmt::format("offloadcc_rows_apart({}, {})", Pointers,
                      Bytes(Columns->second + 1 - Columns->first))};
}

const Footprint &LoopTester::footprint(const Access &Member) {
  auto [Entry, IsNew] = Footprints.try_emplace(groupOf(Member));
  if (!IsNew)
    return Entry->second;
  std::vector<const Access *> Members;
  for (const Access *One : Accesses)
    if (groupOf(*One) == groupOf(Member))
      Members.push_back(One);
  if (Footprint Whole = measure(Members);
      Table.canEvaluate(Whole.Begin + Whole.End))
    Entry->second = Whole;
  return Entry->second;
}

/// For one origin, with rows that are known not to overlap.
Test LoopTester::selectorsDiffer(const Access &A, const Access &B) {
  Facts Known = factsOf(A);
  Known.merge(factsOf(B));
  SubscriptComparison Compare{Table, Index, Known};
  bool Flattened = A.Where.Flattened || B.Where.Flattened;
  Test Result = false;
  for (auto [First, Second] : llvm::zip(A.Where.Selectors, B.Where.Selectors)) {
    if (First.Kind != Second.Kind)
      break;
    if (First.Field != Second.Field)
      return Result | Test(!First.Field->getParent()->isUnion() &&
                           !First.Field->isBitField());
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

Test LoopTester::areIndependent(const Access &A, const Access &B) {
  if ((A.Atomic && B.Atomic) || Alias.areApart(A, B))
    return true;
  if (!A.Where.From || !B.Where.From)
    return false;
  if (groupOf(A) != groupOf(B)) {
    const Footprint &First = footprint(A), &Second = footprint(B);
    auto [Low, High] = std::minmax(
        {First.Begin + ", " + First.End, Second.Begin + ", " + Second.End});
    return First.Assumed & Second.Assumed &
           Test::atRunTime(
               fmt::format("offloadcc_disjoint({}, {})", Low, High));
  }
  if (pointersFollowed(A.Where) != pointersFollowed(B.Where))
    return false;
  Test Differ = selectorsDiffer(A, B);
  if (llvm::all_of(A.Where.Selectors, [](const Selector &Part) {
        return Part.Kind != Selector::Follow || Part.Restricted;
      }))
    return Differ;
  const Footprint &Rows = footprint(A);
  return Differ & Rows.Assumed & Test::atRunTime(Rows.RowsApart);
}

std::string LoopTester::explain(const Access &Write,
                                const Access &Other) const {
  std::string Written = P.text(Write.Site), Read = P.text(Other.Site);
  if (isa<CallExpr>(Write.Site->IgnoreParens()) && Write.Site == Other.Site)
    return fmt::format(
        "'{}' may write the same place in different iterations; {}", Written,
        Insist);
  if (groupOf(Write) != groupOf(Other) || !Write.Where.From)
    return fmt::format(
        "'{}' may overlap '{}'; declare the pointers 'restrict', or {}",
        Written, Read, Insist);
  const std::vector<Selector> &Parts = Write.Where.Selectors;
  if (llvm::none_of(Parts, [&](const Selector &Part) {
        return Table.varies(Part.Index);
      }))
    return fmt::format("every iteration writes '{}'; use a scalar with "
                       "'reduction' or 'private', or 'atomic'",
                       Written);
  if (Write.Where.isSameAs(Other.Where))
    return fmt::format("different iterations may write the same '{}'; use "
                       "'private' or 'atomic', or {}",
                       Written, Insist);
  return fmt::format("one iteration writes '{}' and another may {} it as '{}'; "
                     "write to a second array",
                     Written, Other.Writes ? "write" : "read", Read);
}

Independence LoopTester::run() {
  Test Condition = true;
  for (const Access *Write : Accesses) {
    if (!Write->Writes)
      continue;
    for (const Access *Other : Accesses) {
      if (Other->Writes && Other < Write)
        continue;
      Condition = Condition & areIndependent(*Write, *Other);
      if (Condition.isFalse())
        return {explain(*Write, *Other), {}};
    }
  }
  if (Condition.isTrue())
    return {};
  // What the test reads may exist only if the loop runs.
  Polynomial Distance = *Table[Index].Greatest - *Table[Index].Least;
  if (!Table.varies(Distance) && !Distance.constant() &&
      Table.canEvaluate(Table.text(Distance)))
    Condition = Test::atRunTime(Table.text(Distance) + " >= 0") & Condition;
  std::string Text = Condition.text();
  return {"", Table.formula((Table.precondition(Text) &
                             Table.staysSigned(Text) & Condition)
                                .text())};
}

/// Why the header or a jump keeps the loop from being counted in advance.
std::string controlObstacle(const Program &P, const CountedLoop &Loop) {
  if (const Stmt *Exit = jumpsOf(P, Loop.For->getBody()).outOfLoop())
    return fmt::format(
        "a '{}' leaves the loop; set a flag with a reduction instead",
        isa<BreakStmt>(Exit)    ? "break"
        : isa<ReturnStmt>(Exit) ? "return"
                                : "goto");
  const Uses &Body = collectUses(P, Loop.For->getBody());
  for (const VarDecl *Variable : Body.Changed)
    if (Variable == Loop.Index->getCanonicalDecl() ||
        mentionsVariable(Loop.Bound, Variable) ||
        mentionsVariable(Loop.Step, Variable))
      return fmt::format("the body changes '{}', which controls the loop",
                         Variable->getNameAsString());
  for (const Expr *Part : {Loop.Bound, Loop.Step})
    if (!collectUses(P, Part).Changed.empty())
      return fmt::format("'{}' has a side effect", P.text(Part));
  return "";
}

std::string scalarObstacle(const Program &P, const CountedLoop &Loop,
                           const LoopScalars &Scalars,
                           const FunctionDecl *Function) {
  if (!Scalars.Carried.empty())
    return fmt::format("'{}' carries a value from one iteration to the next; "
                       "compute it from the index, or add a 'reduction' or "
                       "'private' clause if that is what is meant",
                       Scalars.Carried.front()->getNameAsString());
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
      return fmt::format("the last value of '{0}' may be used after the loop; "
                         "add 'private({0})' if it is not",
                         Variable->getNameAsString());
  return "";
}

/// The scalar variable that \p One reads or writes, or null.
const VarDecl *scalarOf(const Access &One) {
  const Origin *From = One.Where.From;
  if (!From || !From->Text.starts_with("&") || One.Where.Selectors.size() != 1)
    return nullptr;
  const auto *Variable =
      From->Object ? From->Object : dyn_cast_or_null<VarDecl>(From->Holder);
  return Variable && Variable->getType().getNonReferenceType()->isScalarType()
             ? Variable
             : nullptr;
}

} // namespace

static Independence analyse(const Program &P, const ForStmt *For,
                            const FunctionDecl *Function) {
  CountedLoop Loop = *matchCountedLoop(For);
  if (std::string Obstacle = controlObstacle(P, Loop); !Obstacle.empty())
    return {Obstacle, {}};
  const LoopScalars &Scalars = classifyScalars(P, Loop, Function);
  if (std::string Obstacle = scalarObstacle(P, Loop, Scalars, Function);
      !Obstacle.empty())
    return {Obstacle, {}};
  std::unique_ptr<AccessList> Found =
      findAccesses(P, Loop, loopDirectiveOf(P, Loop.For, Function));
  if (!Found->Opaque.empty()) {
    const auto *E = dyn_cast<Expr>(Found->Opaque.front());
    return {fmt::format("the effects of {} are not known; {}",
                        E ? "'" + P.text(E) + "'" : "a statement in it",
                        Insist),
            {}};
  }
  if (!Found->Index || Found->Table.varies(*Found->Table[*Found->Index].Step))
    return {fmt::format("the values of '{}' are not known; {}",
                        Loop.Index->getNameAsString(), Insist),
            {}};

  // The caller gives each thread its own of these.
  VariableSet Replaced(Scalars.Private.begin(), Scalars.Private.end());
  Replaced.insert(Loop.Index->getCanonicalDecl());
  for (const ScalarReduction &Reduction : Scalars.Reductions)
    Replaced.insert(Reduction.Variable);
  Aliasing Alias(P, Function);
  VariableSet Written;
  for (const Access &One : Found->All)
    if (One.Writes && scalarOf(One))
      Written.insert(scalarOf(One));

  std::vector<const Access *> Accesses;
  for (const Access &One : Found->All) {
    const VarDecl *Scalar = scalarOf(One);
    if (Replaced.contains(Scalar)) {
      bool Shared = One.ByNameInCallee;
      if (One.Writes && Alias.isReachable(Scalar))
        Shared |= llvm::any_of(Found->All, [&](const Access &Other) {
          return scalarOf(Other) != Scalar && !Alias.areApart(One, Other) &&
                 llvm::none_of(Other.Where.Selectors,
                               [&](const Selector &Part) {
                                 return Found->Table.varies(Part.Index) ||
                                        Part.Kind == Selector::Member;
                               });
        });
      if (Shared)
        return {fmt::format("'{}' changes in the loop and may also be reached "
                            "through a pointer or a call; use a local variable",
                            Scalar->getNameAsString()),
                {}};
      continue;
    }
    // A write that moves with the index cannot be to a scalar.
    if (Scalar && !Written.contains(Scalar) &&
        (One.Where.From->Object || !One.Type->isArithmeticType()))
      continue;
    if (llvm::none_of(Accesses, [&](const Access *Known) {
          return Known->Where.isSameAs(One.Where) && Known->When == One.When &&
                 Known->Writes == One.Writes && Known->Atomic == One.Atomic &&
                 Known->Type == One.Type;
        }))
      Accesses.push_back(&One);
  }
  return LoopTester(P, *Found, Alias, std::move(Accesses)).run();
}

const Independence &analyseDependences(const Program &P,
                                       const CountedLoop &Loop,
                                       const FunctionDecl *Function) {
  return P.remember<analyse>(Loop.For, Function);
}

} // namespace offloadcc
