// Removes loop indices from the inside out, as Fourier and Motzkin do. That is
// exact for integers while each index has a coefficient of 1 or -1 in the
// constraints.
#include "offloadcc/Analysis/Symbolic/Extent.h"
#include "llvm/ADT/STLExtras.h"

namespace offloadcc {
namespace {

using End = Symbols::End;

struct Problem {
  Facts Holds;
  /// The last value is the least of Highs, and the first the greatest of Lows.
  std::set<Polynomial> Lows, Highs;
  bool Certain = true;
};

/// Drops the members that a constant separates from a smaller one.
void keepLeast(std::set<Polynomial> &All) {
  std::set<Polynomial> Kept;
  for (const Polynomial &One : All)
    if (llvm::none_of(All, [&](const Polynomial &Other) {
          return One.excessOver(Other) > 0;
        }))
      Kept.insert(One);
  All = Kept;
}

class Solver {
public:
  explicit Solver(Symbols &Table) : Table(Table) {}

  bool solve(Problem Task);

  std::vector<Span> Spans;

private:
  bool splitCases(const Problem &Task, SymbolId Id);
  bool removeIndex(Problem Task, SymbolId Id);
  bool alignToStep(SymbolId Id, std::vector<Polynomial> &Lower,
                   std::vector<Polynomial> &Upper);
  bool finish(const Problem &Task);

  Symbols &Table;
  unsigned StepsLeft = 400;
};

bool Solver::solve(Problem Task) {
  if (StepsLeft == 0 || Task.Holds.size() > 64 ||
      !Table.spend(8 + Task.Holds.size() * Task.Holds.size() / 8))
    return false;
  --StepsLeft;
  Paths Possible = both(always(), {Path{Task.Holds}});
  if (Possible.empty())
    return true;
  Task.Holds = Possible.begin()->Holds;
  keepLeast(Task.Holds);

  std::optional<SymbolId> Newest;
  for (const auto *Part : {&Task.Holds, &Task.Lows, &Task.Highs})
    for (const Polynomial &Value : *Part)
      Newest = std::max(Newest, Table.innermost(Value));
  if (!Newest)
    return finish(Task);
  if (!Table[*Newest].Cases.empty() && Table[*Newest].FromIndex)
    return splitCases(Task, *Newest);
  if (Table[*Newest].Step)
    return removeIndex(Task, *Newest);
  // A loop that stored data bounds is like a guard on stored data, so long as
  // it bounds nothing that matters here.
  auto Mentions = [&](const Polynomial &Value) {
    return Value.mentions(*Newest);
  };
  if (Table[*Newest].FromIndex || llvm::any_of(Task.Lows, Mentions) ||
      llvm::any_of(Task.Highs, Mentions) ||
      llvm::any_of(Task.Holds, [&](const Polynomial &Fact) {
        return Mentions(Fact) && Table.fromIndex(Fact);
      }))
    return false;
  std::erase_if(Task.Holds, Mentions);
  Task.Certain = false;
  return solve(Task);
}

bool Solver::splitCases(const Problem &Task, SymbolId Id) {
  for (const auto &[When, Value] : Table[Id].Cases)
    for (const Path &Way : When) {
      Problem Case{Way.Holds, {}, {}, Task.Certain && Way.Certain};
      for (auto Part : {&Problem::Holds, &Problem::Lows, &Problem::Highs})
        for (const Polynomial &Old : Task.*Part)
          (Case.*Part).insert(Old.substitute(Id, Value));
      if (!Way.Exact || !solve(Case))
        return false;
    }
  return true;
}

/// Moves each bound in to a value that the index really takes.
bool Solver::alignToStep(SymbolId Id, std::vector<Polynomial> &Lower,
                         std::vector<Polynomial> &Upper) {
  const Symbol &Index = Table[Id];
  Polynomial Sign = Index.Descends ? -1 : 1, Stride = *Index.Step * Sign;
  if (Stride == 1)
    return true;
  Polynomial Start = Index.Descends ? *Index.Greatest : *Index.Least;
  auto Align = [&](std::vector<Polynomial> &Bounds, const Polynomial &Slack) {
    for (Polynomial &Bound : Bounds) {
      Polynomial Distance = (Bound - Start) * Sign;
      if (Table.varies(Distance) || Table.varies(Stride))
        return false;
      if (Distance != 0)
        Bound = Start + Table.quotient(Distance + Slack, Stride) * *Index.Step;
    }
    return true;
  };
  return Align(Index.Descends ? Upper : Lower, Stride - 1) &&
         Align(Index.Descends ? Lower : Upper, 0);
}

bool Solver::removeIndex(Problem Task, SymbolId Id) {
  Problem Rest;
  Rest.Certain = Task.Certain;
  std::vector<Polynomial> Lower, Upper;
  for (const Polynomial &Fact : Task.Holds) {
    auto [Scale, Others] = Fact.divide(Polynomial::of(Id));
    if (Scale == 0)
      Rest.Holds.insert(Fact);
    else if (Scale == 1)
      Lower.push_back(-Others);
    else if (Scale == -1)
      Upper.push_back(Others);
    else
      return false;
  }
  // keepLeast() may have dropped the loop's own bounds for tighter ones.
  bool Matters = false;
  for (auto Part : {&Problem::Lows, &Problem::Highs})
    for (const Polynomial &Value : Task.*Part)
      Matters |= Value.mentions(Id);
  bool Guarded = Lower.size() != 1 || Upper.size() != 1 ||
                 Lower[0] != Table[Id].Least || Upper[0] != Table[Id].Greatest;
  auto RequireRoom = [&] {
    for (const Polynomial &Low : Lower)
      for (const Polynomial &High : Upper)
        Rest.Holds.insert(High - Low);
  };
  RequireRoom();
  if (Lower.empty() || Upper.empty() ||
      ((Matters || Guarded) && !alignToStep(Id, Lower, Upper)))
    return false;
  // Guards may leave a gap that falls between two steps.
  if (Guarded)
    RequireRoom();

  for (auto Part : {&Problem::Lows, &Problem::Highs}) {
    std::set<bool> Directions;
    for (const Polynomial &Value : Task.*Part) {
      Polynomial Scale = Value.coefficient(Id);
      if (Scale == 0) {
        (Rest.*Part).insert(Value);
        continue;
      }
      if (Table.varies(Scale))
        return false;
      bool Rises = Table.proves(Scale, Task.Holds);
      if (!Rises && !Table.proves(-Scale, Task.Holds)) {
        Problem Falling = Task;
        Task.Holds.insert(Scale);
        Falling.Holds.insert(-Scale - 1);
        return solve(Task) && solve(Falling);
      }
      Directions.insert(Rises);
      for (const Polynomial &Bound :
           Rises == (Part == &Problem::Highs) ? Upper : Lower)
        (Rest.*Part).insert(Value.substitute(Id, Bound));
    }
    if (Directions.size() > 1)
      return false;
  }
  return solve(Rest);
}

bool Solver::finish(const Problem &Task) {
  auto Fold = [&](End Which, const std::set<Polynomial> &All) {
    Polynomial Result = *All.begin();
    for (const Polynomial &Value : llvm::drop_begin(All))
      Result = Table.extreme(Which, Result, Value);
    return Result;
  };
  Spans.push_back({Task.Holds, Fold(End::Greatest, Task.Lows),
                   Fold(End::Least, Task.Highs), Task.Certain});
  return !Table.varies(Spans.back().First) && !Table.varies(Spans.back().Last);
}

bool implies(const Symbols &Table, const Facts &Known, const Facts &Claims) {
  return llvm::all_of(Claims, [&](const Polynomial &Claim) {
    return Table.proves(Claim, Known);
  });
}

/// Whether a subscript whose ends are not exact stays within other spans.
bool isCovered(Symbols &Table, const Subscript &Loose,
               const std::vector<Span> &Spans) {
  return llvm::all_of(Loose.When, [&](const Path &Way) {
    Test Assumed = true;
    auto First = Table.bound(End::Least, Loose.Index, Way.Holds, Assumed);
    auto Last = Table.bound(End::Greatest, Loose.Index, Way.Holds, Assumed);
    bool FromBelow = false, FromAbove = false;
    for (const Span &Other : Spans)
      if (First && Last && implies(Table, Way.Holds, Other.When)) {
        FromBelow |= Table.proves(*First - Other.First, Way.Holds);
        FromAbove |= Table.proves(Other.Last - *Last, Way.Holds);
      }
    return Assumed.isTrue() && FromBelow && FromAbove;
  });
}

bool holds(const Symbols &Table, const Span &Outer, const Span &Inner) {
  return implies(Table, Inner.When, Outer.When) &&
         implies(Table, Inner.When,
                 {Inner.First - Outer.First, Outer.Last - Inner.Last});
}

/// One span for each condition, without those that another holds.
std::vector<Span> merge(Symbols &Table, const std::vector<Span> &Spans) {
  std::vector<Span> Merged;
  for (const Span &Next : Spans) {
    auto Same = llvm::find_if(
        Merged, [&](const Span &Known) { return Known.When == Next.When; });
    if (Same == Merged.end()) {
      Merged.push_back(Next);
      continue;
    }
    if (!Table.proves(Next.First - Same->First, Next.When))
      Same->First = Table.proves(Same->First - Next.First, Next.When)
                        ? Next.First
                        : Table.extreme(End::Least, Same->First, Next.First);
    if (!Table.proves(Same->Last - Next.Last, Next.When))
      Same->Last = Table.proves(Next.Last - Same->Last, Next.When)
                       ? Next.Last
                       : Table.extreme(End::Greatest, Same->Last, Next.Last);
  }
  for (size_t At = Merged.size(); At-- > 0;) {
    const Span &Inner = Merged[At];
    if (llvm::any_of(Merged, [&](const Span &Outer) {
          return &Outer != &Inner && holds(Table, Outer, Inner);
        }))
      Merged.erase(Merged.begin() + At);
  }
  return Merged;
}

} // namespace

std::optional<std::vector<Span>>
exactSpans(Symbols &Table, const Polynomial &Subscript, const Paths &When) {
  Solver Search(Table);
  for (const Path &Way : When)
    if (!Way.Exact ||
        !Search.solve({Way.Holds, {Subscript}, {Subscript}, Way.Certain}))
      return std::nullopt;
  return Search.Spans;
}

std::optional<Extent> exactExtent(Symbols &Table,
                                  const std::vector<Subscript> &All) {
  std::vector<Span> Spans;
  std::vector<const Subscript *> Loose;
  std::set<std::pair<Polynomial, Paths>> Seen;
  for (const Subscript &One : All) {
    if (!Seen.emplace(One.Index, One.When).second)
      continue;
    if (auto Exact = exactSpans(Table, One.Index, One.When))
      llvm::append_range(Spans, *Exact);
    else
      Loose.push_back(&One);
  }
  for (const Subscript *One : Loose)
    if (!isCovered(Table, *One, Spans))
      return std::nullopt;

  if (!Table.spend(Spans.size() * Spans.size() / 8))
    return std::nullopt;
  bool Certain = llvm::all_of(Spans, [&](const Span &Inner) {
    return Inner.Certain || llvm::any_of(Spans, [&](const Span &Outer) {
             return Outer.Certain && holds(Table, Outer, Inner);
           });
  });

  if (Spans.empty())
    return Extent{Formula::constant(0), Formula::constant(0)};
  Spans = merge(Table, Spans);
  Formula First, Last;
  Test AnyRuns = false;
  Polynomial UsualFirst, UsualLast;
  for (const Span &One : Spans) {
    if (Table.varies(One.First) || Table.varies(One.Last) ||
        Table.varies(One.Last - One.First + 1))
      return std::nullopt;
    Test Runs = true;
    for (const Polynomial &Fact : One.When)
      Runs = Runs & Table.testAtLeastZero(Fact);
    Formula Low = Table.formula(One.First), High = Table.formula(One.Last);
    if (!Runs.canEvaluate() || !Low.canEvaluate() || !High.canEvaluate())
      return std::nullopt;
    Runs = Table.precondition({Runs.formula(), Low, High}) & Runs;
    if (Spans.size() == 1) {
      Polynomial Length = One.Last - One.First + 1;
      return Extent{Runs.select(Low), Runs.select(Table.formula(Length)),
                    One.First, Length, Certain};
    }
    // A span that does not run must not count in the minimum or the maximum.
    Low = Runs.select(Low, Formula::constant(Formula::Infinity));
    High = Runs.select(High, Formula::constant(-Formula::Infinity));
    bool IsFirst = First.empty();
    UsualFirst =
        IsFirst ? One.First : Table.extreme(End::Least, UsualFirst, One.First);
    UsualLast =
        IsFirst ? One.Last : Table.extreme(End::Greatest, UsualLast, One.Last);
    First = IsFirst ? Low : Formula(Formula::Kind::Least, {First, Low});
    Last = IsFirst ? High : Formula(Formula::Kind::Greatest, {Last, High});
    AnyRuns = AnyRuns | Runs;
  }
  Formula Length = Formula::binary(clang::BO_Add,
                                   Formula::binary(clang::BO_Sub, Last, First),
                                   Formula::constant(1));
  return Extent{AnyRuns.select(First),
                {Formula::Kind::Greatest, {Length, Formula::constant(0)}},
                UsualFirst,
                UsualLast - UsualFirst + 1,
                Certain};
}

} // namespace offloadcc
