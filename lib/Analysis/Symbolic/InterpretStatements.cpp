#include "Interpreter.h"
#include "offloadcc/Analysis/Syntax/Atomic.h"
#include "offloadcc/Analysis/Syntax/Jumps.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace offloadcc {
namespace {

/// \p S without its `case` labels.
const Stmt *withoutCases(const Stmt *S) {
  const auto *Case = dyn_cast<SwitchCase>(S);
  return Case ? withoutCases(Case->getSubStmt()) : S;
}

} // namespace

Interpreter::Interpreter(const Program &P, const Stmt *Whole, AccessList &Found,
                         Symbols &Table, Goal Purpose)
    : P(P), Whole(Whole), Found(Found), Table(Table), Purpose(Purpose),
      Locals(collectUses(P, Whole).Locals),
      Changed(collectUses(P, Whole).Changed),
      Escaped(collectUses(P, Whole).Escaped) {}

void Interpreter::finish() {
  if (Table.isExhausted() || jumpsOf(P, Whole).HasEntry) {
    Found.Opaque.push_back(Whole);
    IsComplete = false;
  }
  if (!Found.Opaque.empty())
    for (const Value &Held : Captured)
      lose(Held);
  for (Origin &Reached : Found.Origins)
    Reached.Lost |= !IsComplete;
}

Polynomial Interpreter::valueOf(const Expr *E) {
  Value Result = evaluate(E);
  if (E->isGLValue())
    Result = load(Result, E);
  return Result.Number;
}

void Interpreter::privatise(const Directive &Clauses) {
  Private.set_union(variablesIn(Clauses, ClauseKind::Private));
  Private.set_union(variablesIn(Clauses, ClauseKind::Reduction));
}

void Interpreter::bind(const VarDecl &Variable, const Value &Initial) {
  Locals.insert(&Variable);
  QualType Type = Variable.getType();
  if (!Type->isReferenceType() && !hasSlot(&Variable))
    lose(Initial);
  if (Type->isReferenceType() || !Changed.contains(&Variable))
    Constants[&Variable] = Initial;
  else if (!Type->isFloatingType() || Table.fromIndex(Initial.Number) ||
           Values.contains(&Variable))
    Values[&Variable] = Initial;
}

void Interpreter::declare(const VarDecl &Variable, const Stmt *Site) {
  if (runsCodeOfItsOwn(Variable))
    giveUpOn(Variable.getInit() ? Variable.getInit() : Site);
  if (!Variable.hasLocalStorage()) {
    if (runsCodeOfItsOwn(Variable) && Variable.getInit())
      lose(evaluate(Variable.getInit()));
    return;
  }
  evaluateSizes(Variable.getType());
  Value Initial = Variable.getInit() ? evaluate(Variable.getInit())
                  : Variable.getType()->isFloatingType()
                      ? Value{Table.unknown(false)}
                      : Value();
  if (runsCodeOfItsOwn(Variable))
    lose(Initial);
  bind(Variable, Initial);
  if (const auto *Parts = dyn_cast<DecompositionDecl>(&Variable))
    for (const BindingDecl *Part : Parts->bindings())
      if (const VarDecl *Holder = Part->getHoldingVar())
        declare(*Holder, Site);
}

void Interpreter::forgetChanged(const Stmt *S) {
  const VariableSet &Inside = collectUses(P, S).Changed;
  if (!Table.spend(Inside.size()))
    return;
  for (const VarDecl *Variable : Inside) {
    bool IsReal = Variable->getType()->isFloatingType();
    if ((Variable->getType()->isReferenceType() && Locals.contains(Variable)) ||
        (IsReal && !Values.contains(Variable)))
      continue;
    Value &Held = Values[Variable];
    lose(Held);
    Held = {Table.unknown(!IsReal)};
  }
}

void Interpreter::branch(const Outcome &Test, llvm::function_ref<void()> Then,
                         llvm::function_ref<void()> Else) {
  if (!Table.spend(2 * Values.size()))
    return;
  Paths Before = When, IfTrue = both(When, Test.IfTrue),
        IfFalse = both(When, Test.IfFalse);
  auto RunArm = [&](const Paths &Entry, llvm::function_ref<void()> Arm) {
    llvm::SaveAndRestore Flag(Conditional, true);
    When = Entry;
    if (!When.empty())
      Arm();
    return When;
  };
  Environment Other = Values;
  size_t Start = Found.All.size();
  Paths AfterThen = RunArm(IfTrue, Then);
  size_t Middle = Found.All.size();
  std::swap(Other, Values);
  Paths AfterElse = RunArm(IfFalse, Else);
  bool Jumped = AfterThen != IfTrue || AfterElse != IfFalse;
  When = Jumped ? either(AfterThen, AfterElse) : Before;
  Conditional |= Jumped;

  // Where both arms go to the same place, the test does not matter.
  llvm::MutableArrayRef<Access> All(Found.All);
  if (Table.spend((Middle - Start) * (All.size() - Middle) / 16))
    for (Access &First : All.slice(Start, Middle - Start))
      for (Access &Second : All.drop_front(Middle))
        if (First.Where.isSameAs(Second.Where) && First.When == IfTrue &&
            Second.When == IfFalse)
          First.When = Second.When = Before;

  for (auto &[Slot, Held] : Other)
    Values.try_emplace(Slot);
  for (auto &[Slot, Held] : Values) {
    Value IfThen = Other.lookup(Slot);
    if (!Jumped || AfterThen.empty() == AfterElse.empty()) {
      Held = choose(Test, IfThen, Held);
      continue;
    }
    // The arm that jumped takes its values elsewhere.
    if (AfterElse.empty())
      std::swap(IfThen, Held);
    if (!IfThen.Target.isSameAs(Held.Target))
      lose(IfThen);
  }
}

void Interpreter::runIf(const IfStmt &If) {
  run(If.getInit());
  run(If.getConditionVariableDeclStmt());
  branch(
      If.getCond() ? test(If.getCond()) : Outcome{inexact(), inexact()},
      [&] { run(If.getThen()); }, [&] { run(If.getElse()); });
}

void Interpreter::runSwitch(const SwitchStmt &Switch) {
  const auto *Body = dyn_cast<CompoundStmt>(Switch.getBody());
  if (!Body || llvm::any_of(Body->body(), [&](const Stmt *Child) {
        return jumpsOf(P, withoutCases(Child)).HasEntry;
      })) {
    IsComplete = false;
    return runUnknown(&Switch);
  }
  run(Switch.getInit());
  run(Switch.getConditionVariableDeclStmt());
  Value Chosen = evaluate(Switch.getCond());
  llvm::DenseMap<const Stmt *, Paths> Taken;
  Paths NoneTaken = always();
  for (const SwitchCase *Label = Switch.getSwitchCaseList(); Label;
       Label = Label->getNextSwitchCase())
    if (const auto *Case = dyn_cast<CaseStmt>(Label)) {
      Outcome Matches = Case->caseStmtIsGNURange()
                            ? Outcome{inexact(), inexact()}
                            : compare(BO_EQ, Chosen, evaluate(Case->getLHS()),
                                      Switch.getCond()->getType());
      Taken[Case] = Matches.IfTrue;
      NoneTaken = both(NoneTaken, Matches.IfFalse);
    }

  {
    llvm::SaveAndRestore Before(When, Paths());
    llvm::SaveAndRestore Flag(Conditional, true);
    for (const Stmt *Child : Body->body()) {
      for (; isa<SwitchCase>(Child);
           Child = cast<SwitchCase>(Child)->getSubStmt()) {
        When =
            either(When, both(Before.get(), Taken.lookup_or(Child, NoneTaken)));
        forgetChanged(Body);
      }
      run(Child);
    }
  }
  forgetChanged(Body);
  if (jumpsOf(P, &Switch).certain()) {
    When = both(When, inexact());
    Conditional = true;
  }
}

void Interpreter::runOpenMP(const OMPExecutableDirective &Directive) {
  // Such a loop touches what it would without its directive.
  bool IsPlainSimd =
      isa<OMPSimdDirective>(Directive) &&
      llvm::all_of(Directive.clauses(),
                   llvm::IsaPred<OMPReductionClause, OMPAlignedClause,
                                 OMPSimdlenClause, OMPSafelenClause>);
  if (!IsPlainSimd || Purpose != Goal::Order)
    giveUpOn(&Directive);
  if (!Directive.hasAssociatedStmt())
    return;
  llvm::SaveAndRestore Outside(Private);
  for (const OMPClause *Listed : Directive.clauses())
    if (isa<OMPPrivateClause, OMPFirstprivateClause>(Listed))
      for (const Stmt *Item : Listed->children())
        if (const VarDecl *Variable = variableOf(dyn_cast_or_null<Expr>(Item));
            Variable && !Variable->getType()->isPointerType() &&
            (isa<OMPPrivateClause>(Listed) || Changed.contains(Variable) ||
             !Variable->getType()->isScalarType()))
          Private.insert(Variable);
  run(Directive.getRawStmt());
  forgetChanged(&Directive);
}

void Interpreter::runConstruct(const Construct &C) {
  Found.HasDirectives = true;
  llvm::SaveAndRestore Outside(Private);
  llvm::SaveAndRestore Target(AtomicTarget, atomicTargetOf(C));
  for (auto [By, Ref] : C.items())
    if (By.isPrivate() && !C.isCompute())
      for (const Dimension &Dim : Ref.Dimensions)
        for (const Expr *Size : {Dim.Start.Value, Dim.Length.Value})
          if (Size)
            valueOf(Size);
  VariableSet Listed = variablesIn(C, ClauseKind::Private);
  Private.set_union(Listed);
  run(C.Body);
  for (const VarDecl *Variable : Listed)
    if (Values.contains(Variable) && Changed.contains(Variable))
      Values[Variable] = {};
}

/// Runs each part of \p S as if it might come at any time, or never.
void Interpreter::runUnknown(const Stmt *S) {
  giveUpOn(S);
  forgetChanged(S);
  for (const Stmt *Child : S->children()) {
    llvm::SaveAndRestore Inside(When, both(When, inexact()));
    llvm::SaveAndRestore Flag(Conditional, true);
    if (const auto *Operand = dyn_cast_or_null<Expr>(Child))
      lose(evaluate(Operand));
    else
      run(Child);
    forgetChanged(S);
  }
  if (jumpsOf(P, S).certain()) {
    When = both(When, inexact());
    Conditional = true;
  }
}

void Interpreter::run(const Stmt *S) {
  if (!S || isa<NullStmt>(S) || When.empty() || !Table.spend(1))
    return;
  if (const Construct *C = P.constructAt(S))
    return runConstruct(*C);
  if (const auto *E = dyn_cast<Expr>(S)) {
    evaluate(E);
  } else if (const auto *Block = dyn_cast<CompoundStmt>(S)) {
    for (const Stmt *Child : Block->body())
      run(Child);
  } else if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declaration->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        declare(*Variable, S);
      else if (const auto *Alias = dyn_cast<TypedefNameDecl>(D))
        evaluateSizes(Alias->getUnderlyingType());
  } else if (const auto *If = dyn_cast<IfStmt>(S)) {
    runIf(*If);
  } else if (std::optional<CountedLoop> Loop = matchCountedLoop(S)) {
    runCounted(*Loop);
  } else if (const auto *For = dyn_cast<ForStmt>(S);
             For && !For->getConditionVariable()) {
    run(For->getInit());
    runLoop(S, For->getCond(), {For->getBody()}, For->getInc());
  } else if (const auto *While = dyn_cast<WhileStmt>(S);
             While && !While->getConditionVariable()) {
    runLoop(S, While->getCond(), {While->getBody()}, nullptr);
  } else if (const auto *Do = dyn_cast<DoStmt>(S)) {
    runLoop(S, Do->getCond(), {Do->getBody()}, nullptr);
  } else if (const auto *Range = dyn_cast<CXXForRangeStmt>(S)) {
    Changed.set_union(collectUses(P, Range->getInc()).Changed);
    run(Range->getInit());
    for (const Stmt *Part :
         {Range->getRangeStmt(), Range->getBeginStmt(), Range->getEndStmt()})
      run(Part);
    runLoop(S, Range->getCond(), {Range->getLoopVarStmt(), Range->getBody()},
            Range->getInc());
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(S)) {
    runSwitch(*Switch);
  } else if (const auto *Attributed = dyn_cast<AttributedStmt>(S)) {
    run(Attributed->getSubStmt());
  } else if (const auto *Directive = dyn_cast<OMPExecutableDirective>(S)) {
    runOpenMP(*Directive);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    Value Result =
        Return->getRetValue() ? evaluate(Return->getRetValue()) : Value();
    if (!Frames.empty())
      Frames.back().Returned.push_back(Result);
    When = {};
  } else if (isa<BreakStmt, ContinueStmt>(S)) {
    When = {};
  } else {
    IsComplete &= isa<ForStmt, WhileStmt, CXXTryStmt, CXXCatchStmt, AsmStmt>(S);
    runUnknown(S);
  }
}

} // namespace offloadcc
