// -Woffload-race: the iterations of a loop that is declared parallel all write
// one place, with values that differ. Accumulations are left to
// MissingReductions.cpp.
#include "FlowQueries.h"
#include "ParallelLoops.h"
#include "Rules.h"
#include "offloadcc/Analysis/Symbolic/CertainAccesses.h"
#include "offloadcc/Analysis/Syntax/Scalars.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::rules {
namespace {

/// A parallel loop of either dialect.
struct SharedLoop {
  CountedLoop Loop;
  const FunctionDecl *Function;
  /// The OpenACC directive, or null for OpenMP.
  const Construct *Own;
  SourceLocation Directive;
  /// Whether all the threads that share the iterations have the same variable.
  std::function<bool(const VarDecl *)> Shares;
};

/// Null for `this`, and for what has no name.
const VarDecl *rootVariable(const Origin &From) {
  return From.Object
             ? From.Object
             : variableOf(From.Written ? rootOf(From.Written) : nullptr);
}

/// A quick test that most loops pass.
bool storesOnlyByIndex(const Program &P, const CountedLoop &Loop) {
  const Uses &Body = collectUses(P, Loop.For->getBody());
  return !Body.hasOpaqueCall() &&
         llvm::all_of(Body.Stores, [&](const Expr *Target) {
           const VarDecl *Variable = variableOf(Target);
           return (Variable && Variable->getType()->isScalarType()) ||
                  mentionsVariable(Target, Loop.Index->getCanonicalDecl());
         });
}

class RaceFinder {
public:
  RaceFinder(const Program &P, const SharedLoop &Shared)
      : P(P), Shared(Shared),
        Found(findAccesses(P, Shared.Loop, Shared.Own, Goal::Order)),
        Values(P, Shared.Loop) {}

  void run();

private:
  bool isShared(const Origin &From) const;
  bool isSameInEachIteration(const Place &Where) const;
  bool isUpdate(const Access &Write) const;
  bool isLeftToReductionRule(const Access &Write) const;
  bool storesDifferentValues(const Access &Write) const;
  bool scalarRaces(const VarDecl *Variable) const;
  void report(const Access &Write) const;

  const Program &P;
  const SharedLoop &Shared;
  std::unique_ptr<AccessList> Found;
  IterationValues Values;
};

bool RaceFinder::isShared(const Origin &From) const {
  const VarDecl *Root = rootVariable(From);
  if (!Root)
    return From.Written && isa_and_nonnull<CXXThisExpr>(rootOf(From.Written)) &&
           Shared.Shares(nullptr);
  return Shared.Shares(Root);
}

bool RaceFinder::isSameInEachIteration(const Place &Where) const {
  const Symbols &Table = Found->Table;
  // A thread may have worked out its own offset before the loop.
  auto IsSharedValue = [&](SymbolId Id) {
    return llvm::all_of(Table[Id].Value.leaves(), [&](const Formula &Leaf) {
      return Leaf.expression() &&
             llvm::all_of(
                 collectUses(P, Leaf.expression()).Variables,
                 [&](const Use &U) { return Shared.Shares(U.Variable); });
    });
  };
  auto IsFixed = [&](const Polynomial &Value) {
    return llvm::all_of(Value.symbols(), IsSharedValue);
  };
  return llvm::all_of(Where.Selectors, [&](const Selector &Part) {
    return !Part.Index.mentions(*Found->Index) &&
           sweepsFixedRange(Table, Part.Index) && IsFixed(Part.Index) &&
           llvm::all_of(Part.Index.symbols(), [&](SymbolId Id) {
             return !Table[Id].Step || IsFixed(*Table[Id].Least);
           });
  });
}

/// Whether \p Write is the second half of `x += y` or `x++`.
bool RaceFinder::isUpdate(const Access &Write) const {
  return &Write != Found->All.data() && !(&Write)[-1].Writes &&
         (&Write)[-1].Lvalue == Write.Lvalue;
}

bool RaceFinder::isLeftToReductionRule(const Access &Write) const {
  const Stmt *Update = P.parent(Write.Site, Shared.Function),
             *Holder = Update ? P.parent(Update, Shared.Function) : nullptr;
  return Shared.Own && isUpdate(Write) &&
         (Holder == Shared.Loop.For || Holder == Shared.Loop.For->getBody());
}

bool RaceFinder::storesDifferentValues(const Access &Write) const {
  if (isUpdate(Write))
    return !isLeftToReductionRule(Write);
  if (Write.Site != Write.Lvalue)
    return Values.differIn(Write.Site);
  const Stmt *Store = P.parent(Write.Site, Shared.Function);
  if (const auto *Assignment = dyn_cast_or_null<CXXOperatorCallExpr>(Store))
    return Values.differIn(Assignment->getArg(Assignment->getNumArgs() - 1));
  const auto *Assignment = dyn_cast_or_null<BinaryOperator>(Store);
  return Assignment && Values.differIn(Assignment->getRHS());
}

/// OpenMP shares a temporary, or the index of an inner loop, that no clause
/// lists. OpenACC does not.
bool RaceFinder::scalarRaces(const VarDecl *Variable) const {
  if (Shared.Own ||
      !llvm::is_contained(
          classifyScalars(P, Shared.Loop, Shared.Function).Private, Variable))
    return false;
  const Stmt *Body = Shared.Loop.For->getBody();
  return llvm::any_of(collectUses(P, Body).of(Variable),
                      [](const Use &U) { return U.How == Effect::Read; }) &&
         (Values.contains(Variable) ||
          llvm::any_of(statementsIn(P, Body), [&](const Stmt *S) {
            return isa<UnaryOperator, CompoundAssignOperator>(S) &&
                   variableOf(assignedBy(S)) == Variable;
          }));
}

void RaceFinder::report(const Access &Write) const {
  const Origin &From = *Write.Where.From;
  std::string Name =
      From.Object ? From.Object->getNameAsString() : P.text(From.Written);
  const Access &First = *llvm::find_if(Found->All, [&](const Access &One) {
    return One.Where.From == &From &&
           !One.Type->isPointerType() == !Write.Type->isPointerType();
  });
  bool IsScratch =
      First.Writes && llvm::any_of(Found->All, [&](const Access &One) {
        return One.Where.From == &From && !One.Writes;
      });
  P.Diags.warn(Warning::Race, Write.Site->getSourceRange(),
               fmt::format("parallel iterations all {} the same '{}'",
                           IsScratch      ? "write and read"
                           : First.Writes ? "write"
                                          : "update",
                           IsScratch || Write.Site != Write.Lvalue
                               ? Name
                               : P.text(Write.Site)));
  std::string Advice =
      "give each iteration its own element, or run the loop in order";
  if (!First.Writes)
    Advice = "use a 'reduction' clause, or 'atomic'";
  else if (IsScratch && From.Object && !Write.ByNameInCallee)
    Advice = fmt::format(
        "add 'private({})' here, or declare it inside the loop", Name);
  else if (IsScratch && Shared.Own && variableOf(From.Written) &&
           !From.isSingleObject() && !Write.ByNameInCallee)
    Advice = fmt::format("add 'private({}[0:count])' here", Name);
  else if (IsScratch)
    Advice = "give each iteration its own, as with a local variable";
  P.Diags.note(Shared.Directive, Advice);
}

void RaceFinder::run() {
  // Unseen code may take a lock.
  if (!Found->Index || Found->Table.isExhausted() ||
      (!Shared.Own && !Found->Opaque.empty()))
    return;
  const Symbol &Index = Found->Table[*Found->Index];
  if ((*Index.Greatest - *Index.Least).constant().value_or(1) < 1)
    return;
  llvm::SmallPtrSet<const Origin *, 4> Reported;
  for (const Access &Write : Found->All) {
    const Origin *From = Write.Where.From;
    if (!Write.Writes || Write.Atomic || Write.Part != Access::InBody ||
        !From || Reported.contains(From) || !hasNoGuard(Found->Table, Write) ||
        !isSameInEachIteration(Write.Where) || !isShared(*From))
      continue;
    const VarDecl *Scalar =
        Write.ByNameInCallee ? nullptr : Write.Where.scalarVariable();
    if (Scalar ? scalarRaces(Scalar) : storesDifferentValues(Write)) {
      Reported.insert(From);
      report(Write);
    }
  }
}

/// `if (d[i] < least) { least = d[i]; where = i; }`, in which `least` is
/// reduced: each thread finds a minimum of its own, and stores where that is.
void lintPositionOfExtreme(
    const Program &P, const SharedLoop &Shared, const VariableSet &Reduced,
    llvm::function_ref<bool(const VarDecl *)> IsSharedScalar) {
  for (const Stmt *S : statementsIn(P, Shared.Loop.For->getBody())) {
    const auto *If = dyn_cast<IfStmt>(S);
    if (!If)
      continue;
    const Uses &Then = collectUses(P, If->getThen());
    const auto *Extreme = llvm::find_if(Reduced, [&](const VarDecl *Variable) {
      return Then.Changed.contains(Variable) &&
             mentionsVariable(If->getCond(), Variable);
    });
    if (Extreme == Reduced.end() || !Then.Constructs.empty() ||
        Then.hasOpaqueCall())
      continue;
    IterationValues Values(P, Shared.Loop);
    for (const Expr *Target : Then.Stores) {
      const VarDecl *Variable = variableOf(Target);
      if (!Variable || Reduced.contains(Variable) ||
          !Values.contains(Variable) || !IsSharedScalar(Variable))
        continue;
      P.Diags.warn(Warning::Race, Target->getSourceRange(),
                   fmt::format("parallel iterations race on '{}', as each "
                               "thread compares with its own '{}'",
                               Variable->getNameAsString(),
                               (*Extreme)->getNameAsString()));
      P.Diags.note(Shared.Directive,
                   fmt::format("reduce '{}' alone here, and find its position "
                               "in a second loop with 'reduction(min:{})'",
                               (*Extreme)->getNameAsString(),
                               Variable->getNameAsString()));
    }
  }
}

/// Whether a clause of \p C gives each thread its own \p Root. A null one
/// stands for `this`.
bool privatises(const Construct &C, const VarDecl *Root) {
  return llvm::any_of(C.items(), [&](const ClauseItem &Item) {
    return Item.By.isPrivate() &&
           variableOf(rootOf(Item.Ref.Base.Value)) == Root;
  });
}

/// What is private around a loop is one for each gang, so only lanes share it.
bool isSharedIn(const Program &P, const Construct &Loop, const VarDecl *Root) {
  if (llvm::any_of(
          collectUses(P, Loop.Body).Constructs,
          [&](const Construct *Inner) { return privatises(*Inner, Root); }) ||
      (privatises(Loop, Root) &&
       !(Root && variablesIn(Loop, ClauseKind::FirstPrivate).contains(Root))))
    return false;
  const Construct *Region = Loop.compute();
  if (asksForLanes(Loop))
    return true;
  for (const Construct *Outer = &Loop; Outer; Outer = Outer->Parent)
    if (privatises(*Outer, Root))
      return false;
  const Uses &Whole = collectUses(P, Region->Body);
  return !Whole.Locals.contains(Root) &&
         !(Whole.Changed.contains(Root) && Root->getType()->isScalarType());
}

/// Whether any compiler would give the iterations to more than one thread.
bool runsOnSeveralThreads(const Program &P, const LoopPlan &Plan) {
  const Construct &Loop = *Plan.Written;
  const Construct *Region = Loop.compute();
  auto IsOne = [&](ClauseKind Size) {
    return Region && constantOf(P, Region->argument(Size)) == 1;
  };
  if (asksForLanes(Loop))
    return !IsOne(Loop.has(ClauseKind::Vector) ? ClauseKind::VectorLength
                                               : ClauseKind::NumWorkers);
  // With no level, an inner loop may be meant to run in order.
  for (const LoopPlan *Outer = Plan.Parent;
       Outer && !Loop.has(ClauseKind::Gang); Outer = Outer->Parent)
    if (Outer->Written && isDeclaredIndependent(*Outer->Written))
      return false;
  return !IsOne(ClauseKind::NumGangs);
}

void lintOpenACCLoop(const Program &P, const LoopPlan &Plan) {
  const Construct &Own = *Plan.Written;
  const Construct *Region = Own.compute();
  for (const CountedLoop &Loop : Plan.Nest) {
    SharedLoop Shared{
        Loop, Own.Function, &Own, Own.Location, [&](const VarDecl *Root) {
          // Threads that share collapsed loops may have the same outer index.
          return isSharedIn(P, Own, Root) ||
                 llvm::is_contained(
                     llvm::map_range(Plan.Nest,
                                     std::mem_fn(&CountedLoop::Index)),
                     Root);
        }};
    if (!storesOnlyByIndex(P, Loop))
      RaceFinder(P, Shared).run();
    if (Region && Loop.For == Plan.Loop && Own.has(ClauseKind::Reduction))
      lintPositionOfExtreme(P, Shared, variablesIn(Own, ClauseKind::Reduction),
                            [&](const VarDecl *Variable) {
                              return !isListedBy(*Region, ClauseKind::Private,
                                                 Variable) &&
                                     clauseCovering(P, *Region, Variable);
                            });
  }
}

void lintOpenMPLoop(const Program &P, const OpenMPLoop &Found,
                    const FunctionDecl *Function) {
  if (Found.Team->hasClausesOfKind<OMPNumThreadsClause>() &&
      constantOf(P, Found.Team->getSingleClause<OMPNumThreadsClause>()
                        ->getNumThreads()) == 1)
    return;
  SharedLoop Shared{
      Found.Loop, Function, nullptr, Found.Directive->getBeginLoc(),
      [&](const VarDecl *Root) { return !Root || Found.shares(P, Root); }};
  const Uses &Body = collectUses(P, Found.Loop.For->getBody());
  if (!storesOnlyByIndex(P, Found.Loop) ||
      llvm::any_of(Body.Changed, [&](const VarDecl *Variable) {
        return Found.shares(P, Variable);
      }))
    RaceFinder(P, Shared).run();
  VariableSet Reduced;
  for (const auto *Clause :
       Found.Directive->getClausesOfKind<OMPReductionClause>())
    Reduced.insert_range(llvm::map_range(Clause->varlist(), variableOf));
  Reduced.remove(nullptr);
  if (!Reduced.empty())
    lintPositionOfExtreme(P, Shared, Reduced, Shared.Shares);
}

} // namespace

void lintRaces(const Program &P, const ConstructPlan &Plan) {
  for (const OpenMPLoop &Found : openMPLoopsIn(P, *Plan.Source))
    lintOpenMPLoop(P, Found, Plan.Source->Function);
  // A loop that the plan runs in order has drawn -Woffload-sequential-loop, and
  // has no Nest.
  for (const Kernel &K : Plan.Region.Kernels)
    for (const LoopPlan &Loop : K.Loops)
      if (Loop.Written && isDeclaredIndependent(*Loop.Written) &&
          runsOnSeveralThreads(P, Loop))
        lintOpenACCLoop(P, Loop);
}

} // namespace offloadcc::rules
