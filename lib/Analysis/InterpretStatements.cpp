#include "Interpreter.h"
#include "offloadcc/Analysis/Jumps.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace offloadcc {
namespace {

Paths inexact() { return {Path{{}, /*Exact=*/false}}; }

bool alwaysJumps(const Stmt *S) {
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(S))
    return !Block->body_empty() && alwaysJumps(Block->body_back());
  return isa_and_nonnull<ContinueStmt, BreakStmt, ReturnStmt>(S);
}

bool mayJump(const Stmt *S, bool InLoop = false) {
  if (!S || isa<LambdaExpr>(S))
    return false;
  if (isa<ReturnStmt, GotoStmt>(S) || (!InLoop && isa<ContinueStmt>(S)))
    return true;
  InLoop |= isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S);
  return llvm::any_of(
      S->children(), [&](const Stmt *Child) { return mayJump(Child, InLoop); });
}

} // namespace

Interpreter::Interpreter(const Program &P, const Stmt *Whole, AccessList &Found,
                         Symbols &Table)
    : P(P), Found(Found), Table(Table), Uses(collectUses(P, Whole)) {}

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
  Uses.Locals.insert(&Variable);
  if (Uses.Escaped.contains(&Variable) &&
      !Variable.getType()->isReferenceType())
    lose(Initial);
  Values[&Variable] = Initial;
}

void Interpreter::declare(const VarDecl &Variable) {
  if (!Variable.hasLocalStorage())
    return;
  if (Variable.needsDestruction(P.Context) && Variable.getInit())
    giveUpOn(Variable.getInit());
  for (const VariableArrayType *Array =
           P.Context.getAsVariableArrayType(Variable.getType());
       Array; Array = P.Context.getAsVariableArrayType(Array->getElementType()))
    evaluate(Array->getSizeExpr());
  bind(Variable, Variable.getInit() ? evaluate(Variable.getInit()) : Value());
}

void Interpreter::forgetChanged(const Stmt *S) {
  const auto &Inside = collectUses(P, S);
  for (const VarDecl *Variable : Inside.Changed) {
    if (Variable->getType()->isReferenceType() &&
        Uses.Locals.contains(Variable))
      continue;
    Value &Held = Values[Variable];
    lose(Held);
    Held = {Table.unknown(!Variable->getType()->isFloatingType())};
  }
}

void Interpreter::guarded(const Paths &Guard, llvm::function_ref<void()> Run) {
  llvm::SaveAndRestore Inside(When, both(When, Guard));
  llvm::SaveAndRestore Flag(Conditional, true);
  if (!When.empty())
    Run();
}

void Interpreter::branch(const Outcome &Test, llvm::function_ref<void()> Then,
                         llvm::function_ref<void()> Else) {
  Environment Other = Values;
  size_t Start = Found.All.size();
  guarded(Test.IfTrue, Then);
  size_t Middle = Found.All.size();
  std::swap(Other, Values);
  guarded(Test.IfFalse, Else);

  // Where both arms go to the same place, the test does not matter.
  Paths IfTrue = both(When, Test.IfTrue), IfFalse = both(When, Test.IfFalse);
  llvm::MutableArrayRef<Access> All(Found.All);
  for (Access &First : All.slice(Start, Middle - Start))
    for (Access &Second : All.drop_front(Middle))
      if (First.Where.isSameAs(Second.Where) && First.When == IfTrue &&
          Second.When == IfFalse)
        First.When = Second.When = When;

  for (auto &[Slot, Held] : Other)
    Values.try_emplace(Slot);
  for (auto &[Slot, Held] : Values)
    Held = choose(Test, Other.lookup(Slot), Held);
}

void Interpreter::runIf(const IfStmt &If) {
  run(If.getInit());
  run(If.getConditionVariableDeclStmt());
  Outcome Test = test(If.getCond());
  branch(Test, [&] { run(If.getThen()); }, [&] { run(If.getElse()); });
  // The rest of the block runs only if no branch jumped.
  bool ThenJumps = alwaysJumps(If.getThen());
  if (ThenJumps || alwaysJumps(If.getElse())) {
    When = both(When, ThenJumps ? Test.IfFalse : Test.IfTrue);
    Conditional = true;
  }
}

void Interpreter::runBlock(const CompoundStmt &Block) {
  llvm::SaveAndRestore Outside(When);
  llvm::SaveAndRestore Flag(Conditional);
  for (const Stmt *Child : Block.body()) {
    if (isa<SwitchCase>(Child))
      When = Outside.get();
    const auto *If = dyn_cast<IfStmt>(Child);
    if (If)
      runIf(*If);
    else
      run(Child);
    bool Understood =
        If && alwaysJumps(If->getThen()) && !mayJump(If->getElse());
    if (!Understood && mayHoldJump(P, &Block) && mayJump(Child)) {
      When = both(When, inexact());
      Conditional = true;
    }
  }
}

void Interpreter::runLoop(const Stmt *Whole, const Expr *Condition,
                          const Stmt *Body, const Stmt *Increment) {
  // The body runs only if the first test passes.
  Paths Entered =
      Condition && !isa<DoStmt>(Whole) ? test(Condition).IfTrue : always();
  auto Forget = [&] {
    for (const Stmt *Part : {cast_or_null<Stmt>(Condition), Body, Increment})
      forgetChanged(Part);
  };
  Forget();
  run(Condition);
  guarded(Entered, [&] {
    run(Body);
    Forget();
    run(Increment);
  });
  Forget();
}

std::optional<SymbolId> Interpreter::runCounted(const CountedLoop &Loop) {
  const ForStmt &For = *Loop.For;
  const VarDecl *Index = Loop.Index->getCanonicalDecl();
  run(For.getInit());
  Value First = Values.lookup(Index);
  forgetChanged(For.getBody());
  forgetChanged(For.getInc());
  Value Limit = evaluate(Loop.Bound);
  Polynomial Step = Loop.Step ? evaluate(Loop.Step).Number : 1;
  if (Loop.Subtracts)
    Step = -Step;

  bool IsPointer = Index->getType()->isPointerType();
  bool Describable = Index->getType()->isIntegerType();
  if (IsPointer && First.Target.From && First.Target.Selectors.size() == 1 &&
      Limit.Target.From == First.Target.From &&
      Limit.Target.Selectors.size() == 1) {
    First.Number = First.Target.Selectors[0].Index;
    Limit.Number = Limit.Target.Selectors[0].Index;
    Describable = true;
  }
  bool Descends = Loop.Comparison == BO_NE
                      ? Step.constant().value_or(0) < 0
                      : Loop.Comparison == BO_GT || Loop.Comparison == BO_GE;
  // An index that moves away from its bound, or is narrow, may wrap around.
  Describable &= Step.constant()
                     ? Step != 0 && (*Step.constant() < 0) == Descends
                     : Loop.Comparison != BO_NE;
  Describable &=
      Loop.Comparison != BO_NE || P.Context.getTypeSize(Index->getType()) >= 32;
  if (!Describable || !Loop.Bound->getType()->isScalarType() ||
      Loop.Bound->getType()->isFloatingType() ||
      collectUses(P, For.getBody()).Changed.contains(Index)) {
    llvm::SaveAndRestore Unknown(When, both(When, inexact()));
    runLoop(&For, nullptr, For.getBody(), For.getInc());
    return std::nullopt;
  }

  Polynomial Last = Limit.Number;
  if (Loop.Comparison != BO_LE && Loop.Comparison != BO_GE)
    Last = Last + (Descends ? 1 : -1);
  Symbol Counter{.Least = Descends ? Last : First.Number,
                 .Greatest = Descends ? First.Number : Last,
                 .Step = Step,
                 .Descends = Descends};
  Value Current{Table.add(Counter), First.Target};
  if (IsPointer)
    Current.Target.Selectors[0].Index = Current.Number;
  Values[Index] = Current;
  Path Inside{{Current.Number - *Counter.Least,
               *Counter.Greatest - Current.Number,
               *Counter.Greatest - *Counter.Least},
              !jumpsOf(P, For.getBody()).outOfLoop()};
  {
    llvm::SaveAndRestore InLoop(When, both(When, {Inside}));
    if (!When.empty())
      run(For.getBody());
  }
  forgetChanged(For.getBody());
  Values[Index] = {Table.unknown(true)};
  if (IsPointer && !isa<DeclStmt>(For.getInit()))
    lose(Current);
  return Current.Number.symbol();
}

void Interpreter::runOpenMP(const OMPExecutableDirective &Directive) {
  giveUpOn(&Directive);
  if (!Directive.hasAssociatedStmt())
    return;
  llvm::SaveAndRestore Outside(Private);
  for (const OMPClause *Listed : Directive.clauses())
    if (isa<OMPPrivateClause, OMPFirstprivateClause>(Listed))
      for (const Stmt *Item : Listed->children())
        if (const VarDecl *Variable = variableOf(dyn_cast_or_null<Expr>(Item));
            Variable && !Variable->getType()->isPointerType() &&
            (isa<OMPPrivateClause>(Listed) || Uses.Changed.contains(Variable) ||
             !Variable->getType()->isScalarType()))
          Private.insert(Variable);
  run(Directive.getRawStmt());
}

void Interpreter::runConstruct(const Construct &C) {
  Found.HasDirectives = true;
  llvm::SaveAndRestore Outside(Private);
  llvm::SaveAndRestore Target(AtomicTarget, C.Kind == DirectiveKind::Atomic
                                                ? atomicTargetOf(P, C)
                                                : nullptr);
  VariableSet Listed = variablesIn(C, ClauseKind::Private);
  Private.set_union(Listed);
  run(C.Body);
  for (const VarDecl *Variable : Listed)
    if (Values.contains(Variable) && Uses.Changed.contains(Variable))
      Values[Variable] = {};
}

void Interpreter::run(const Stmt *S) {
  if (!S || isa<NullStmt, BreakStmt, ContinueStmt, GotoStmt>(S))
    return;
  if (const Construct *C = P.constructAt(S))
    return runConstruct(*C);
  if (const auto *E = dyn_cast<Expr>(S)) {
    evaluate(E);
  } else if (const auto *Block = dyn_cast<CompoundStmt>(S)) {
    runBlock(*Block);
  } else if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declaration->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        declare(*Variable);
  } else if (const auto *If = dyn_cast<IfStmt>(S)) {
    llvm::SaveAndRestore Outside(When);
    llvm::SaveAndRestore Flag(Conditional);
    runIf(*If);
  } else if (std::optional<CountedLoop> Loop = matchCountedLoop(S)) {
    runCounted(*Loop);
  } else if (const auto *For = dyn_cast<ForStmt>(S);
             For && !For->getConditionVariable()) {
    run(For->getInit());
    runLoop(S, For->getCond(), For->getBody(), For->getInc());
  } else if (const auto *While = dyn_cast<WhileStmt>(S);
             While && !While->getConditionVariable()) {
    runLoop(S, While->getCond(), While->getBody(), nullptr);
  } else if (const auto *Do = dyn_cast<DoStmt>(S)) {
    runLoop(S, Do->getCond(), Do->getBody(), nullptr);
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(S)) {
    run(Switch->getInit());
    run(Switch->getConditionVariableDeclStmt());
    bool ByIndex = Table.fromIndex(evaluate(Switch->getCond()).Number);
    guarded(ByIndex ? inexact() : always(), [&] {
      for (const Stmt *Child : Switch->getBody()->children()) {
        if (isa<SwitchCase>(Child))
          forgetChanged(Switch->getBody());
        run(Child);
      }
    });
    forgetChanged(Switch->getBody());
  } else if (const auto *Case = dyn_cast<SwitchCase>(S)) {
    run(Case->getSubStmt());
  } else if (const auto *Attributed = dyn_cast<AttributedStmt>(S)) {
    run(Attributed->getSubStmt());
  } else if (const auto *Directive = dyn_cast<OMPExecutableDirective>(S)) {
    runOpenMP(*Directive);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    Value Result =
        Return->getRetValue() ? evaluate(Return->getRetValue()) : Value();
    if (!Frames.empty())
      Frames.back().Returned.push_back(Result);
  } else {
    // Labels, `try`, assembly and range-based loops.
    giveUpOn(S);
    forgetChanged(S);
    guarded(inexact(), [&] {
      const auto *Captured = dyn_cast<CapturedStmt>(S);
      if (Captured)
        return run(Captured->getCapturedStmt());
      for (const Stmt *Child : S->children()) {
        run(Child);
        forgetChanged(S);
      }
    });
    for (Origin &Reached : Found.Origins)
      Reached.Lost |= !isa<CXXForRangeStmt>(S);
  }
}

bool Place::isSameAs(const Place &Other) const {
  return From == Other.From && Local == Other.Local &&
         llvm::equal(Selectors, Other.Selectors,
                     [](const Selector &A, const Selector &B) {
                       return A.Kind == B.Kind && A.Field == B.Field &&
                              A.Index == B.Index;
                     });
}

Facts Access::facts() const {
  Facts Common = When.empty() ? Facts() : When.begin()->Holds;
  for (const Path &Way : When)
    std::erase_if(Common, [&](const Polynomial &Fact) {
      return !Way.Holds.contains(Fact);
    });
  return Common;
}

std::unique_ptr<AccessList> findAccesses(const Program &P, const Stmt *Region) {
  auto Found = std::make_unique<AccessList>();
  Interpreter(P, Region, *Found, Found->Table).run(Region);
  return Found;
}

std::vector<Polynomial> valuesBefore(const Program &P, const Stmt *Region,
                                     Symbols &Table,
                                     llvm::ArrayRef<const Expr *> Integers) {
  AccessList Unused;
  Interpreter Machine(P, Region, Unused, Table);
  std::vector<Polynomial> Values;
  for (const Expr *E : Integers)
    Values.push_back(Machine.valueOf(E));
  return Values;
}

std::unique_ptr<AccessList>
findAccesses(const Program &P, const CountedLoop &Loop, const Construct *Own) {
  auto Found = std::make_unique<AccessList>();
  Interpreter Machine(P, Loop.For, *Found, Found->Table);
  if (Own)
    Machine.privatise(*Own);
  Found->Index = Machine.runCounted(Loop);
  return Found;
}

} // namespace offloadcc
