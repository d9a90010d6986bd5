#include "Interpreter.h"
#include "offloadcc/Analysis/Syntax/Jumps.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace offloadcc {
namespace {

/// Sums of a few 64-bit values within this do not overflow.
constexpr int64_t Farthest = int64_t(1) << 61;
/// With a step up to this, no loop lives to cross the range of a 64-bit type.
constexpr int64_t LongestShortStep = 1 << 12;

} // namespace

/// What follows a loop runs only if nothing jumped past it.
void Interpreter::leaveLoop(const Stmt *Loop) {
  if (jumpsOf(P, Loop).Far) {
    When = both(When, inexact());
    Conditional = true;
  }
}

void Interpreter::runLoop(const Stmt *Loop, const Expr *Condition,
                          ArrayRef<const Stmt *> Body, const Stmt *Increment) {
  // The body runs only if the first test passes.
  Paths Entered =
      Condition && !isa<DoStmt>(Loop) ? test(Condition).IfTrue : always();
  auto Forget = [&] {
    forgetChanged(Condition);
    forgetChanged(Body.back());
    forgetChanged(Increment);
  };
  auto RunOnce = [&](ArrayRef<const Stmt *> Parts) {
    llvm::SaveAndRestore Inside(When, both(When, Entered));
    llvm::SaveAndRestore Flag(Conditional, true);
    Forget();
    for (const Stmt *Part : Parts)
      run(Part);
  };
  RunOnce(Body);
  RunOnce({Increment, Condition});
  Forget();
  leaveLoop(Loop);
}

/// When the values of the loop's index are those that \p Index describes.
Test Interpreter::keepsToRange(const CountedLoop &Loop, const Symbol &Index) {
  const Polynomial &Least = *Index.Least, &Greatest = *Index.Greatest,
                   &Step = *Index.Step;
  QualType Type = objectType(Loop.Index), Compared = Loop.Bound->getType();
  bool IsUnsigned = Compared->isUnsignedIntegerOrEnumerationType();
  bool IsShort =
      std::abs(Step.constant().value_or(INT64_MAX)) <= LongestShortStep &&
      !jumpsOf(P, Loop.For->getBody()).outOfLoop();
  Polynomial Start = Index.Descends ? Greatest : Least,
             Last = Index.Descends ? Least : Greatest;
  Interval Range = rangeOf(Type);
  if (IsUnsigned)
    Range.Least = 0;

  // A loop that would have to wrap to reach its bound never ends, and one that
  // is past its bound only by wrapping does not run. Taking that one to run
  // does no harm to the order of the others.
  Test Result = true;
  bool IsWide = P.Context.getIntWidth(Compared) == 64;
  if (IsWide && !IsShort)
    for (const Polynomial &Limit : {Least, Greatest})
      Result = Result & atLeastZero(Limit + (IsUnsigned ? 1 : Farthest)) &
               atLeastZero(Farthest - Limit);
  if (IsUnsigned && Loop.Comparison != BO_NE &&
      (Purpose != Goal::Order || !IsShort)) {
    Test Starts = atLeastZero(Start);
    Result = Result & Starts;
    if (IsWide && (Index.Descends || !Starts.isTrue()))
      Result = Result & atLeastZero(Index.Descends ? Last : Last + 1);
  }
  bool HasRoomAbove = P.Context.getIntWidth(Type) == 64;
  if (!indexMayWrap(P.Context, Loop) ||
      (HasRoomAbove && IsShort && !Index.Descends && Loop.Comparison != BO_NE))
    return Result;

  Result = Result & atLeastZero((Index.Descends ? -Step : Step) - 1);
  bool IsUnit = Step == 1 || Step == -1;
  Polynomial Final = Last + Step;
  if (Loop.Comparison == BO_NE) {
    Result = Result & Test(IsUnit) & atLeastZero(Greatest - Least + 1);
    Final = Last;
  } else if (!IsUnit && !Table.varies(Last - Start) && !Table.varies(Step)) {
    Final = Start + (Table.quotient(Last - Start, Step) + 1) * Step;
  }
  llvm::SaveAndRestore Runs(When, both(When, {Path{{Greatest - Least}}}));
  if (When.empty())
    return Result;
  if (Index.Descends || Loop.Comparison == BO_NE)
    Result = Result & atLeastZero((Index.Descends ? Final : Start) -
                                  std::max(Range.Least, -Farthest));
  if (!HasRoomAbove && (!Index.Descends || Loop.Comparison == BO_NE))
    Result =
        Result & atLeastZero(Range.Greatest - (Index.Descends ? Start : Final));
  return Result;
}

std::optional<Symbol> Interpreter::describeIndex(const CountedLoop &Loop,
                                                 Value First, Value Limit,
                                                 Value Step) {
  QualType Type = objectType(Loop.Index), Compared = Loop.Bound->getType();
  if (Type->isPointerType()) {
    if (!First.Target.From || Limit.Target.From != First.Target.From ||
        First.Target.Selectors.size() != 1 ||
        Limit.Target.Selectors.size() != 1 || !Compared->isPointerType())
      return std::nullopt;
    First.Number = First.Target.Selectors[0].Index;
    Limit.Number = Limit.Target.Selectors[0].Index;
    if (Loop.Step)
      Step = exact(Step, Loop.Step->getType());
  } else if (!Type->isIntegerType() ||
             !Compared->isIntegralOrEnumerationType()) {
    return std::nullopt;
  } else {
    First = exact(First, Type);
    // `i != UINT_MAX` is a way to write `i != -1`.
    if (Loop.Comparison != BO_NE ||
        !P.Context.hasSameUnqualifiedType(Type, Compared))
      Limit = exact(Limit, Compared);
  }
  if (Loop.Subtracts)
    Step.Number = -Step.Number;
  std::optional<int64_t> Stride = Step.Number.constant();
  bool Descends = Loop.Comparison == BO_NE
                      ? Stride.value_or(0) < 0
                      : Loop.Comparison == BO_GT || Loop.Comparison == BO_GE;
  // An index that moves away from its bound can reach it only by wrapping.
  if (Stride ? *Stride == 0 || (*Stride < 0) != Descends
             : Loop.Comparison == BO_NE)
    return std::nullopt;

  Polynomial Last = Limit.Number;
  if (Loop.Comparison != BO_LE && Loop.Comparison != BO_GE)
    Last = Last + (Descends ? 1 : -1);
  Symbol Index{.Least = Descends ? Last : First.Number,
               .Greatest = Descends ? First.Number : Last,
               .Step = Step.Number,
               .Descends = Descends};
  Test Premise = First.Assumed & Limit.Assumed & Step.Assumed;
  if (!Type->isPointerType()) {
    Premise = Premise & keepsToRange(Loop, Index);
    Index.Range = rangeOf(Type);
  }
  return assume(Premise) ? std::optional(Index) : std::nullopt;
}

std::optional<SymbolId> Interpreter::runCounted(const CountedLoop &Loop) {
  const ForStmt &For = *Loop.For;
  const VarDecl *Variable = Loop.Index->getCanonicalDecl();
  size_t Header = Found.All.size();
  auto Mark = [&](Access::Role Role) {
    if (&For == Whole)
      for (Access &One : llvm::drop_begin(Found.All, Header))
        One.Part = Role;
    Header = Found.All.size();
  };
  run(For.getInit());
  Value First = Values.lookup(Variable);
  std::optional<Symbol> Index;
  if (hasSlot(Variable) && OpenLoops < DeepestNest &&
      !(Variable->getType()->isReferenceType() && Locals.contains(Variable)) &&
      !collectUses(P, For.getBody()).Changed.contains(Variable)) {
    for (const Stmt *Part :
         {For.getBody(), cast<Stmt>(For.getInc()), cast<Stmt>(For.getCond())})
      forgetChanged(Part);
    Value Limit = evaluate(Loop.Bound);
    Mark(Access::InBounds);
    Value Step = Loop.Step ? evaluate(Loop.Step) : Value{1};
    Mark(Access::InStep);
    Index = describeIndex(Loop, First, Limit, Step);
    Values[Variable] = First;
  }
  if (!Index) {
    runLoop(&For, For.getCond(), {For.getBody()}, For.getInc());
    return std::nullopt;
  }

  bool IsPointer = objectType(Variable)->isPointerType();
  Value Current{Table.add(*Index), First.Target};
  if (IsPointer)
    Current.Target.Selectors[0].Index = Current.Number;
  Values[Variable] = Current;
  Path Inside{{Current.Number - *Index->Least,
               *Index->Greatest - Current.Number,
               *Index->Greatest - *Index->Least},
              !jumpsOf(P, For.getBody()).outOfLoop()};
  {
    llvm::SaveAndRestore InLoop(When, both(When, {Inside}));
    llvm::SaveAndRestore Flag(Conditional);
    llvm::SaveAndRestore Depth(OpenLoops, OpenLoops + 1);
    run(For.getBody());
  }
  forgetChanged(For.getBody());
  Values[Variable] = {Table.unknown(true)};
  leaveLoop(&For);
  return Current.Number.symbol();
}

} // namespace offloadcc
