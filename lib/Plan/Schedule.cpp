// Decides which loops run in parallel, on which gangs, with what private data.
#include "Planning.h"
#include "Scheduling.h"
#include "offloadcc/Analysis/Symbolic/Dependence.h"
#include "offloadcc/Analysis/Syntax/Liveness.h"
#include "offloadcc/Analysis/Syntax/PrivateIndex.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

using CK = ClauseKind;

unsigned constantOr(const Program &P, const Expr *E, unsigned Default) {
  std::optional<llvm::APSInt> Value =
      E ? E->getIntegerConstantExpr(P.Context) : std::nullopt;
  return Value ? Value->getLimitedValue(64) : Default;
}

unsigned gangLevelOf(const Program &P, const Directive *D) {
  if (!D || !D->has(CK::Gang) || D->has(CK::Seq))
    return 0;
  unsigned Dimension = constantOr(P, D->argument(CK::GangDimension), 1);
  return Dimension == 3 ? Gang3 : Dimension == 2 ? Gang2 : Gang;
}

bool callsGangRoutine(const Program &P, const Uses &Used) {
  return llvm::any_of(Used.Calls, [&](const auto &Call) {
    const Directive *Routine = Call.second ? P.routineOf(Call.second) : nullptr;
    return Routine && Routine->has(CK::Gang);
  });
}

/// Whether a gang routine in \p S, as far as it can be seen, acts outside its
/// loops or wants their results. Then only one gang gets it right.
bool routineNeedsOneGang(const Program &P, const Stmt *S, bool InRoutine,
                         unsigned Depth = 0) {
  constexpr unsigned DeepestCall = 8;
  if (!S)
    return false;
  if (const Construct *Inner = P.constructAt(S);
      Inner && InRoutine && !Inner->has(CK::Seq))
    return Inner->has(CK::Reduction);
  if (const auto *Call = dyn_cast<CallExpr>(S); Call && Call->getDirectCallee())
    if (const Directive *Routine = P.routineOf(Call->getDirectCallee());
        Routine && Routine->has(CK::Gang))
      return Depth == DeepestCall ||
             routineNeedsOneGang(P, Call->getDirectCallee()->getBody(), true,
                                 Depth + 1);
  if (InRoutine && isa<Expr>(S) && collectUses(P, S).WritesMemory)
    return true;
  return llvm::any_of(S->children(), [&](const Stmt *Child) {
    return routineNeedsOneGang(P, Child, InRoutine, Depth);
  });
}

class Scheduler {
public:
  Scheduler(const Program &P, Kernel &K, PlanOptions Allowed)
      : P(P), K(K), Region(*K.Region), Allowed(Allowed),
        InKernels(Region.Kind == DirectiveKind::Kernels) {}

  void run() {
    listRegionPrivates();
    for (const Stmt *S : K.Statements)
      visit(S, Region.HasLoop && S == Region.Body ? &Region : nullptr, nullptr);
    assignGangs();
    for (LoopPlan &Loop : K.Loops)
      finish(Loop);
  }

private:
  void listRegionPrivates() {
    if (!Region.isCompute() || InKernels)
      return;
    for (auto [C, Ref] : Region.items()) {
      Private Data{variableOf(Ref.Base.Value), &Ref,
                   C.Kind == CK::FirstPrivate};
      // A first-private scalar is just an argument.
      if ((C.Kind == CK::Private && !Region.HasLoop) ||
          (Data.Initialised && (Data.isArray() || !Data.Variable)))
        K.Privates.push_back(Data);
      if (C.Kind == CK::Reduction && !lists(K.Reductions, Data))
        K.Reductions.push_back({Data, C.Operator});
    }
    K.ReducedThroughout = K.Reductions.size();
  }

  void visit(const Stmt *S, const Construct *Written, const LoopPlan *Parent) {
    if (!S || isa<LambdaExpr>(S) ||
        (isa<CompoundStmt>(S) && !collectUses(P, S).HasLoop))
      return;
    if (const Construct *Inner = P.constructAt(S)) {
      // A compute construct in an orphaned loop has a plan of its own.
      if (!Inner->isCompute() || Inner == &Region)
        visit(Inner->Body, Inner->HasLoop ? Inner : nullptr, Parent);
      return;
    }
    if (const auto *Attributed = dyn_cast<AttributedStmt>(S))
      return visit(Attributed->getSubStmt(), Written, Parent);
    if (isLoop(S) && (Written || (InKernels && isa<ForStmt>(S)))) {
      LoopPlan &Loop = K.Loops.emplace_back(LoopPlan{S, Written, Parent});
      describe(Loop);
      Parent = &Loop;
      if (!Loop.Nest.empty())
        return visit(Loop.Nest.back().For->getBody(), nullptr, Parent);
    }
    forEachChild(S, [&](const Stmt *Child) { visit(Child, nullptr, Parent); });
  }

  void describe(LoopPlan &Loop) {
    if (Loop.Written)
      listClauses(Loop, *Loop.Written);
    LoopDecision Found =
        decideLoop(P, Loop.Loop, Loop.Written, Region, Allowed);
    if (Found.Obstacle.empty()) {
      if (InKernels && !Region.HasLoop)
        listClauses(Loop, Region);
      Found.Obstacle =
          shareScalars(Loop, *Found.Counted, Found.IsDeclaredParallel);
    }
    if (Found.Obstacle.empty()) {
      Loop.Nest = {*Found.Counted};
      Loop.Condition = Found.Condition;
      Loop.BoundMayChange = Found.BoundMayChange;
      collapse(Loop, Found.IsDeclaredParallel);
      return;
    }
    inform(Loop, "Loop runs sequentially: " + Found.Obstacle);
    if (Found.IsDeclaredParallel && P.Opts.Optimise)
      P.Diags.warn(Warning::SequentialLoop, Loop.Loop->getBeginLoc(),
                   "this loop runs sequentially: " + Found.Obstacle);
  }

  void listClauses(LoopPlan &Loop, const Construct &Holder) {
    for (auto [C, Ref] : Holder.items()) {
      Private Data{variableOf(Ref.Base.Value), &Ref};
      if (lists(Loop.Privates, Data) || lists(Loop.Reductions, Data))
        continue;
      if (C.Kind == CK::Private && (Holder.HasLoop || Data.isArray()))
        Loop.Privates.push_back(Data);
      if (C.Kind == CK::Reduction && Holder.HasLoop)
        Loop.Reductions.push_back({Data, C.Operator});
    }
  }

  bool isShared(const VarDecl *Variable) const {
    return isSharedByGangs(P, K, Variable);
  }

  /// Finds the scalars that no clause lists and that need one. Returns what
  /// stands in the way, if anything does.
  std::string shareScalars(LoopPlan &Loop, const CountedLoop &Counted,
                           bool IsDeclaredParallel) {
    const LoopScalars &Scalars = classifyScalars(P, Counted, Region.Function);
    const Uses &Body = collectUses(P, Counted.For->getBody());
    auto Any = [&](const VarDecl *Variable, bool (*Test)(const Use &)) {
      return llvm::any_of(Body.of(Variable), Test);
    };
    for (const VarDecl *Variable : Scalars.Carried)
      if (InKernels && isShared(Variable) &&
          !isDataPointer(objectType(Variable)) &&
          Any(Variable,
              [](const Use &U) { return U.mayWrite() && !U.AsConst; }))
        return fmt::format("'{}' passes from one iteration to another; list it "
                           "in 'private' or 'reduction'",
                           Variable->getNameAsString());
    for (const VarDecl *Variable : Scalars.Private)
      if (Any(Variable, [](const Use &U) { return U.How != Effect::Write; }) &&
          isShared(Variable) && !lists(Loop.Privates, {Variable}))
        Loop.Privates.push_back(
            {.Variable = Variable,
             .IsWrittenBack = mayBeResult(Loop, Body, Variable)});
    for (const ScalarReduction &Found : Scalars.Reductions) {
      Loop.Reductions.push_back(
          {{Found.Variable}, Found.Operator, Found.SkipsNaN});
      Loop.NeedsOrder |=
          !IsDeclaredParallel && Found.Freedom == Regrouping::InOrder;
    }
    return P.Opts.Optimise || Scalars.Reductions.empty()
               ? ""
               : "it has a reduction that no clause lists";
  }

  /// A shared scalar that each iteration sets before it reads it is mostly a
  /// temporary. But one iteration alone may set it, for the code that follows.
  bool mayBeResult(const LoopPlan &Loop, const Uses &Body,
                   const VarDecl *Variable) const {
    return !objectType(Variable)->isPointerType() &&
           isLiveAfter(P, Variable, Loop.Loop, Region.Function) &&
           llvm::none_of(Body.Constructs, [&](const Construct *Inner) {
             std::optional<CountedLoop> Counted =
                 Inner->HasLoop ? matchCountedLoop(P.unwrap(Inner->Body))
                                : std::nullopt;
             return Counted && Counted->Index == Variable;
           });
  }

  /// Joins as many of the loops as can be. The rest run inside, in order, which
  /// gives the same result.
  void collapse(LoopPlan &Loop, bool IsDeclaredParallel) {
    if (!Loop.Written || !Loop.Condition.empty())
      return;
    const Clause *Tile = Loop.Written->find(CK::Tile);
    size_t Wanted = std::max<size_t>(
        Tile ? Tile->Arguments.size() : 1,
        constantOr(P, Loop.Written->argument(CK::Collapse), 1));
    const Uses &Whole = collectUses(P, Loop.Loop);
    while (Loop.Nest.size() < Wanted) {
      const Stmt *Inner = withoutBraces(Loop.Nest.back().For->getBody());
      LoopDecision Found = decideLoop(P, Inner, Loop.Written, Region, Allowed);
      if (!Found.Obstacle.empty() || !Found.Condition.empty())
        return;
      Uses Header = collectUses(
          P, {Found.Counted->First, Found.Counted->Bound, Found.Counted->Step});
      if (llvm::any_of(Header.Variables, [&](const Use &U) {
            return llvm::any_of(Whole.of(U.Variable),
                                [](const Use &Other) {
                                  return Other.mayWrite() && !Other.AsConst;
                                }) ||
                   Whole.Declared.contains(U.Variable);
          })) {
        if (IsDeclaredParallel)
          P.Diags.warn(Warning::Dialect, Inner->getBeginLoc(),
                       "this loop is not collapsed, as its bounds change with "
                       "the loops around it");
        return;
      }
      Loop.Nest.push_back(*Found.Counted);
    }
  }

  unsigned enclosingLevels(const LoopPlan &Loop) const {
    unsigned Levels = 0;
    for (const LoopPlan *Outer = Loop.Parent; Outer; Outer = Outer->Parent)
      Levels |= Outer->Levels;
    return Levels;
  }

  void assignGangs() {
    if (Region.Kind == DirectiveKind::Serial)
      return;
    if (InKernels) {
      // Nothing makes gangs wait for each other, so they share one whole loop.
      if (K.Statements.size() == 1 && !K.Loops.empty() &&
          K.Loops[0].Loop == P.unwrap(K.Statements[0]) &&
          !K.Loops[0].Nest.empty())
        K.Levels = K.Loops[0].Levels = Gang;
      K.ManyGangs = K.Levels;
      return;
    }
    for (LoopPlan &Loop : K.Loops) {
      Loop.Levels = gangLevelOf(P, Loop.Written);
      if (Loop.Levels & enclosingLevels(Loop)) {
        Loop.Levels = 0;
        P.Diags.warn(Warning::Dialect, Loop.Written->find(CK::Gang)->Range,
                     "'gang' is ignored inside another 'gang' loop");
      }
      K.Levels |= Loop.Levels;
    }
    if (callsGangRoutine(P, K.Used) &&
        !routineNeedsOneGang(P, Region.Body, /*InRoutine=*/false))
      K.Levels |= Gang;
    K.ManyGangs = K.Levels || Region.has(CK::NumGangs);
    assignImplicitGangs();
  }

  void assignImplicitGangs() {
    const Directive *Routine = P.routineOf(Region.Function);
    if (!Region.isCompute() && !(Routine && Routine->has(CK::Gang)))
      return;
    bool GangsAreGiven = K.ManyGangs || !Region.isCompute();
    std::vector<LoopPlan *> Outermost;
    for (LoopPlan &Loop : K.Loops) {
      bool NamesLanes =
          Loop.Written->has(CK::Worker) || Loop.Written->has(CK::Vector);
      bool Inside = false;
      for (const LoopPlan *Outer = Loop.Parent; Outer; Outer = Outer->Parent)
        Inside |= Outer->Levels || !Outer->Nest.empty();
      const Uses &Body = collectUses(P, Loop.Loop);
      if (Loop.Levels || Inside || Loop.Written->has(CK::Seq) ||
          (NamesLanes && (GangsAreGiven || Loop.Written != &Region)) ||
          callsGangRoutine(P, Body) ||
          llvm::any_of(Body.Constructs,
                       [&](const Construct *C) { return gangLevelOf(P, C); }))
        continue;
      // A loop that must run in order still runs once, not once in each gang.
      if (!Loop.Nest.empty() || GangsAreGiven)
        Outermost.push_back(&Loop);
    }
    if (!GangsAreGiven && !gangsCanShare(P, K, Outermost))
      return;
    for (LoopPlan *Loop : Outermost) {
      K.Levels |= Loop->Levels = Gang;
      K.ManyGangs = true;
    }
  }

  bool isPrivateAround(const LoopPlan &Loop, const Private &Data) const {
    for (const LoopPlan *Outer = Loop.Parent; Outer; Outer = Outer->Parent)
      if (lists(Outer->Privates, Data) ||
          (Outer->ReducesAcrossGangs && lists(Outer->Reductions, Data)))
        return true;
    for (const Clause &C : Region.all(CK::FirstPrivate))
      for (const DataRef &Ref : C.Refs)
        if (Data.isSameAs({variableOf(Ref.Base.Value), &Ref}))
          return true;
    return (Data.Variable && K.declares(Data.Variable)) ||
           lists(K.Privates, Data) ||
           lists(ArrayRef(K.Reductions).take_front(K.ReducedThroughout), Data);
  }

  void finish(LoopPlan &Loop) {
    if (Loop.Levels)
      for (const CountedLoop &Counted : Loop.Nest)
        if (!lists(Loop.Privates, {Counted.Index}))
          Loop.Privates.push_back({Counted.Index});
    if (std::optional<CountedLoop> Counted = matchCountedLoop(Loop.Loop);
        Counted && Loop.Written && !lists(Loop.Privates, {Counted->Index}) &&
        isShared(Counted->Index) && !isPrivateAround(Loop, {Counted->Index}) &&
        takesOwnIndex(P, *Counted, Region))
      Loop.Privates.push_back({Counted->Index});
    // The original needs a place on the device, though the text never names it.
    for (Private &Data : Loop.Privates) {
      Data.IsWrittenBack = Data.IsWrittenBack && !isPrivateAround(Loop, Data);
      if (Data.IsWrittenBack)
        K.Used.Variables.push_back({nullptr, Data.Variable, Effect::Write});
    }
    if (Loop.Levels && Region.isCompute())
      reduceAcrossGangs(Loop);
    if (Loop.Nest.empty())
      return;
    if (!P.Opts.LintOnly && P.Opts.Optimise && Allowed.UseTypes) {
      chooseHint(P, K, Loop);
      Loop.BlockSizes = chooseBlockSizes(P, Loop);
    }
    if (!Region.isCompute() && !P.routineOf(Region.Function))
      return;
    inform(Loop, fmt::format("Loop is parallel{}: {}",
                             Loop.Condition.empty()
                                 ? Loop.NeedsOrder ? " on the CPU device" : ""
                                 : " if a run-time test finds no overlap",
                             Loop.Levels ? "gang, vector" : "vector"));
    for (const Reduction &Reduced : Loop.Reductions)
      if (!Reduced.Ref)
        inform(Loop, fmt::format("Generating implicit reduction({}:{})",
                                 spelling(Reduced.Operator).str(),
                                 Reduced.Variable->getNameAsString()));
  }

  void reduceAcrossGangs(LoopPlan &Loop) {
    // An array that only inner loops reduce is still shared by the gangs.
    const Uses &Body = collectUses(P, Loop.Loop);
    for (const Construct *Inner : Body.Constructs)
      for (const Clause &C : Inner->all(CK::Reduction))
        for (const DataRef &Ref : C.Refs) {
          Reduction Data{{variableOf(Ref.Base.Value), &Ref}, C.Operator};
          if (Data.Variable && Data.isArray() && !lists(Loop.Privates, Data) &&
              !lists(Loop.Reductions, Data) &&
              isAccumulatedOnlyIn(*Inner, Data, Body))
            Loop.Reductions.push_back(Data);
        }
    llvm::erase_if(Loop.Reductions, [&](const Reduction &Data) {
      return lists(K.Reductions, Data) && isPrivateAround(Loop, Data);
    });
    for (const Reduction &Data : Loop.Reductions) {
      if (isPrivateAround(Loop, Data))
        continue;
      Loop.ReducesAcrossGangs = true;
      auto Known = llvm::find_if(K.Reductions, [&](const Reduction &Other) {
        return Other.isSameAs(Data);
      });
      if (Known == K.Reductions.end())
        K.Reductions.push_back(Data);
      else if (Known->Operator == Data.Operator)
        Known->SkipsNaN &= Data.SkipsNaN;
      else
        P.Diags.error(
            Loop.Loop->getBeginLoc(),
            fmt::format("the gangs reduce '{}' with both '{}' and '{}'; give "
                        "each loop a region of its own",
                        Data.Ref ? Data.Ref->Text
                                 : Data.Variable->getNameAsString(),
                        spelling(Known->Operator).str(),
                        spelling(Data.Operator).str()));
    }
  }

  bool isAccumulatedOnlyIn(const Construct &Inner, const Private &Data,
                           const Uses &Outer) const {
    for (const Dimension &Dim : Data.Ref->Dimensions)
      for (const Use &U :
           collectUses(P, {Dim.Start.Value, Dim.Length.Value}).Variables)
        if (K.declares(U.Variable) || K.Used.mayWrite(U.Variable))
          return false;
    const Uses &Within = collectUses(P, Inner.Body);
    return llvm::range_size(Within.of(Data.Variable)) ==
           llvm::range_size(Outer.of(Data.Variable));
  }

  void inform(const LoopPlan &Loop, const std::string &Message) const {
    P.Diags.inform(Region.Function->getNameAsString(), Loop.Loop->getBeginLoc(),
                   Message);
  }

  const Program &P;
  Kernel &K;
  const Construct &Region;
  PlanOptions Allowed;
  bool InKernels;
};

} // namespace

bool isSharedByGangs(const Program &P, const Kernel &K,
                     const VarDecl *Variable) {
  const Construct &Region = *K.Region;
  if (!Region.isCompute() || K.declares(Variable))
    return false;
  if (Region.Kind != DirectiveKind::Kernels)
    return clauseCovering(P, Region, Variable);
  return P.Mapped.contains(Variable) ||
         isLiveAfter(P, Variable, K.Statements.back(), Region.Function);
}

void scheduleLoops(const Program &P, Kernel &K, PlanOptions Allowed) {
  Scheduler(P, K, Allowed).run();
}

Kernel planOrphanedLoop(const Program &P, const Construct &Loop,
                        PlanOptions Allowed) {
  Kernel K{&Loop,
           {Loop.Body},
           P.Tokens.statement(Loop.Body),
           collectUses(P, Loop.Body)};
  scheduleLoops(P, K, Allowed);
  return K;
}

} // namespace offloadcc
