// A kernel takes the first of three forms that is right for it:
//
//   one loop    `target teams distribute [parallel for [simd]]`
//   many gangs  `target teams`, with `distribute` on each gang loop
//   one gang    `target`, with `parallel for` on each parallel loop
//
// The last is always right, as OpenACC lets a region have one gang, unless the
// program asks for a number of gangs and can tell. OpenMP may start fewer teams
// than it is asked for, so each gang is then a thread of `target parallel`.
#include "Gangs.h"
#include "Privates.h"
#include "Sections.h"
#include "llvm/ADT/StringExtras.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

using CK = ClauseKind;

class Scheduler {
public:
  Scheduler(Rewrite &Out, const Kernel &K, Style How, LoopDirectives &Inner)
      : Out(Out), P(Out.P), K(K), Region(*K.Region), How(How), Inner(Inner),
        Nests(Out, K, How), Loops(Out, K, Nests, Inner),
        HasOneGang(Nests.hasOneGang()),
        HasGangCount(Region.Kind == DirectiveKind::Parallel &&
                     Region.has(CK::NumGangs) && !HasOneGang) {}

  Launch run() {
    for (const Clause &C : Region.Clauses)
      if (C.Kind == CK::NumWorkers || C.Kind == CK::VectorLength)
        for (Operand Size : C.Arguments)
          Out.keepEffects(Size.Value);
    if (How >= Style::Sequential)
      Out.note("its loops now run in order, as the uses of this macro or "
               "template cannot all be shared alike");
    Launch Result;
    ShowsGangs = HasGangCount && (repeatsEffects() || addsToGangCopy());
    bool IsShared = !ShowsGangs &&
                    llvm::all_of(K.Reductions,
                                 [&](const Reduction &Data) {
                                   return whyNotReduced(Out, Data).empty();
                                 }) &&
                    (asOneLoop(Result) || asManyGangs(Result));
    if (ShowsGangs)
      asThreads(Result);
    else if (!IsShared)
      asOneGang(Result);
    for (const Clause &C : Region.all(CK::NumGangs))
      for (Operand Size : C.Arguments)
        if (!ShowsGangs)
          Out.keepEffects(Size.Value);
    addKernelPrivates(Result);
    return Result;
  }

private:
  bool reducesOnlyForKernel(const LoopPlan &Loop) const {
    return llvm::all_of(Loop.Reductions, [&](const Reduction &Data) {
      return llvm::any_of(K.Reductions, [&](const Reduction &Own) {
        return Own.isSameAs(Data);
      });
    });
  }

  bool asOneLoop(Launch &Result) {
    std::vector<const LoopPlan *> Outermost = Nests.loopsIn(nullptr);
    if (K.Statements.size() != 1 || Outermost.size() != 1)
      return false;
    const LoopPlan &Loop = *Outermost.front();
    if (Loop.Loop != P.unwrap(K.Statements.front()) || Loop.Nest.empty() ||
        !Nests.conditionOf(Loop).empty() || !(Loop.Levels & AnyGang) ||
        HasOneGang || !reducesOnlyForKernel(Loop) ||
        callsRoutine(P, K.Used, CK::Gang) ||
        (!Loop.Written && Loop.Loop != Region.Body &&
         !Out.canInsertAround(Loop.Loop)))
      return false;
    std::optional<Nest> Found = Nests.share(Loop, Extent::WholeKernel);
    ShowsGangs = Found && HasGangCount && Found->Shared.CountsIterations;
    if (!Found || ShowsGangs)
      return false;
    Result = {Loops.distribute(*Found), {}, &Loop};
    Result.Directive.Name.insert(0, "target teams ");
    for (const Reduction &Data : K.Reductions)
      addReduction(Out, K, Data, Result.Directive);
    return true;
  }

  bool isInGangLoop(const Stmt *S) const {
    return llvm::any_of(K.Loops, [&](const LoopPlan &Loop) {
      return (Loop.Levels & AnyGang) && holds(P, Loop.Loop, S);
    });
  }

  /// Whether what each gang runs for itself changes only its own variables.
  bool isRedundantCodePrivate() const {
    auto IsOwn = [&](const Expr *Target) {
      const VarDecl *Variable = variableOf(Target);
      const VarDecl *Root = variableOf(rootOf(Target));
      return Variable
                 ? !isMappedFor(K, Variable) &&
                       llvm::none_of(K.Reductions,
                                     [&](const Reduction &Data) {
                                       return Data.Variable == Variable;
                                     })
                 : Root && K.declares(Root) && !mayHoldAddress(Root->getType());
    };
    return llvm::all_of(K.Used.Stores,
                        [&](const Expr *Target) {
                          return isInGangLoop(Target) || IsOwn(Target);
                        }) &&
           llvm::all_of(K.Used.Calls, [&](const CallSite &Call) {
             const Directive *Routine =
                 Call.second ? P.routineOf(Call.second) : nullptr;
             return isInGangLoop(Call.first) ||
                    (Routine && Routine->has(CK::Gang)) ||
                    !collectUses(P, Call.first).hasOpaqueCall();
           });
  }

  /// Whether code that each gang runs for itself changes shared data.
  bool repeatsEffects() const {
    return llvm::any_of(K.Statements, [&](const Stmt *Part) {
      return llvm::any_of(statementsIn(P, Part), [&](const Stmt *S) {
        const Expr *Target = assignedBy(S);
        const auto *Call = dyn_cast<CallExpr>(S);
        if ((!Target && !Call) || isInGangLoop(S))
          return false;
        if (Call)
          return collectUses(P, S).hasOpaqueCall() &&
                 !callsRoutine(P, collectUses(P, S), CK::Gang);
        const VarDecl *Root = variableOf(rootOf(Target));
        bool IsReduced = llvm::any_of(K.Reductions, [&](const Reduction &Data) {
          return Data.Variable == Root;
        });
        return IsReduced ||
               (Root && onlyAccumulates(P, S, Root) && !K.declares(Root) &&
                (isMappedFor(K, Root) || !variableOf(Target)));
      });
    });
  }

  bool addsToGangCopy() const {
    return llvm::any_of(K.Privates, [&](const Private &Data) {
      return Data.Initialised && Data.Variable &&
             onlyAccumulates(P, Region.Body, Data.Variable);
    });
  }

  /// Shares \p Loop among the threads that stand for gangs. False if it cannot.
  bool shareAmongThreads(const LoopPlan &Loop) {
    if (!Loop.Written || Loop.Nest.empty() || (Loop.Levels & AnyGang) != Gang ||
        Region.find(CK::NumGangs)->Arguments.size() > 1 ||
        !Nests.conditionOf(Loop).empty() || Loop.BoundMayChange ||
        llvm::any_of(Loop.Nest, [&](const CountedLoop &Counted) {
          return !whyNotCanonical(P, Counted).empty() ||
                 isMiscountedWhenCollapsed(P.Context, Counted);
        }))
      return false;
    Pragma For = Nest{{&Loop}, Loop.Nest.size(), {}}.directive("for");
    For.add("schedule(static)");
    for (const Private &Data : Loop.Privates)
      if (Data.Ref && !isPrivateSection(Data))
        For.list("private(", privateItem(Out, Data));
    Loops.write(Loop, For);
    Loops.placeInside(Loop.Loop, Free::Lanes);
    return true;
  }

  void asThreads(Launch &Result) {
    std::vector<std::string> Counts;
    for (Operand Size : Region.find(CK::NumGangs)->Arguments)
      Counts.push_back(Out.operand(Size.Value));
    Pragma &Team = Result.Directive;
    Team = {"target parallel"};
    Team.add("num_threads(" + llvm::join(Counts, " * ") + ')');
    bool CanShare = !callsRoutine(P, K.Used, CK::Gang);
    for (const LoopPlan &Loop : K.Loops)
      if (Loop.Levels & AnyGang)
        CanShare &= shareAmongThreads(Loop);
      else if (!isInGangLoop(Loop.Loop))
        Loops.keepPrivates(Loop);
    for (const Use &U : K.Used.Variables) {
      auto IsNamed = [&](const Private &Data) { return Data.isNamedBy(U); };
      if (!U.mayWrite() || K.declares(U.Variable) ||
          llvm::any_of(K.Privates, IsNamed) ||
          llvm::any_of(K.Reductions, IsNamed))
        continue;
      if (isMappedFor(K, U.Variable)) {
        CanShare &= !K.privateFor(P, U) || K.privateFor(P, U)->Ref;
        continue;
      }
      // An explicit `firstprivate` would keep a pointer's host address.
      CanShare &= !objectType(U.Variable)->isPointerType();
      Team.list("firstprivate(", U.Variable->getNameAsString());
    }
    for (const Reduction &Data : K.Reductions)
      addReduction(Out, K, Data, Team);
    if (!CanShare)
      Out.decline("the result depends on the number of gangs, and OpenMP may "
                  "start fewer teams than it is asked for",
                  "put the code that each gang runs in a 'loop gang' of that "
                  "many iterations");
    Out.note("each gang is now a thread of one team, as the result depends on "
             "their number");
  }

  bool asManyGangs(Launch &Result) {
    if (ShowsGangs || !K.ManyGangs || HasOneGang || !K.Privates.empty() ||
        How != Style::Best || Region.Kind != DirectiveKind::Parallel ||
        Region.HasLoop || callsRoutine(P, K.Used, CK::Gang) ||
        !isRedundantCodePrivate())
      return false;
    std::vector<Nest> Shared;
    for (const LoopPlan &Loop : K.Loops) {
      if (llvm::any_of(Shared,
                       [&](const Nest &Outer) {
                         return holds(P, Outer.Joined.front()->Loop, Loop.Loop);
                       }) ||
          !Loop.Written)
        continue;
      std::optional<Nest> Found;
      if ((Loop.Levels & AnyGang) && Nests.conditionOf(Loop).empty() &&
          reducesOnlyForKernel(Loop))
        Found = Nests.share(Loop, Extent::Part);
      // A gang keeps a value from one loop to the next.
      ShowsGangs = Found && HasGangCount &&
                   Found->Shared.Clauses.hasClause("lastprivate(");
      if (!Found || Found->Shared.Clauses.hasClause("lastprivate("))
        return false;
      Shared.push_back(*Found);
    }
    Pragma Teams = {"target teams"};
    for (const Use &U : K.Used.Variables) {
      bool IsOutside = U.Where && !isInGangLoop(U.Where);
      if (IsOutside && llvm::any_of(K.Reductions, [&](const Reduction &Data) {
            return Data.isNamedBy(U);
          }))
        return false;
      if (!U.mayWrite() || K.declares(U.Variable) || K.privateFor(P, U) ||
          isMappedFor(K, U.Variable) ||
          (!IsOutside && llvm::all_of(Shared, [&](const Nest &Each) {
            return !holds(P, Each.Joined.front()->Loop, U.Where) ||
                   Each.Shared.Clauses.lists(U.Variable->getName());
          })))
        continue;
      if (objectType(U.Variable)->isPointerType())
        return false;
      Teams.list("firstprivate(", U.Variable->getNameAsString());
    }
    if (Shared.empty() ||
        llvm::any_of(K.Used.Constructs, [&](const Construct *D) {
          return D->Kind == DirectiveKind::Atomic && !isInGangLoop(D->Marker);
        }))
      return false;
    for (const Reduction &Data : K.Reductions)
      addReduction(Out, K, Data, Teams);
    for (const Nest &Each : Shared) {
      Pragma Directive = Loops.distribute(Each);
      if (Directive.Name == "distribute")
        std::erase_if(Directive.Clauses, [](const auto &Clause) {
          return Clause.Head.starts_with("reduction");
        });
      // A gang may use what it wrote in the same iteration of another loop.
      if (Shared.size() > 1 ||
          K.Used.LoopDepth >
              collectUses(P, Each.Joined.front()->Loop).LoopDepth)
        Directive.add("dist_schedule(static)");
      Loops.write(*Each.Joined.front(), Directive);
    }
    Result.Directive = Teams;
    return true;
  }

  void asOneGang(Launch &Result) {
    Loops.placeInside(nullptr, Free::Threads);
    // Code that looks at its copy of a reduction must find the identity there.
    ArrayRef Throughout =
        ArrayRef(K.Reductions).take_front(K.ReducedThroughout);
    if (Region.HasLoop || llvm::all_of(Throughout, [&](const Reduction &Data) {
          return Data.IsOnlyAddedTo && !whyNotReduced(Out, Data).empty();
        }))
      return;
    if (llvm::any_of(K.Used.Constructs, [&](const Construct *D) {
          return D->Kind == DirectiveKind::Atomic &&
                 llvm::none_of(Inner, [&](const auto &Entry) {
                   return holds(P, Entry.first->Body, D->Marker);
                 });
        }))
      Result.Directive = {"target parallel", {{"num_threads(1)"}}};
    else
      Result.Directive = {"target teams", {{"num_teams(1)"}}};
    for (const Reduction &Data : Throughout)
      addReduction(Out, K, Data, Result.Directive);
  }

  void addKernelPrivates(Launch &Result) {
    Pragma &Directive = Result.Directive;
    Replacement Block;
    for (const Private &Data : K.Privates) {
      if (llvm::none_of(
              llvm::concat<const Use>(K.Used.Variables, K.Used.Members),
              [&](const Use &U) { return Data.isNamedBy(U); }))
        continue;
      if (!isPrivateSection(Data)) {
        if (std::string Item = privateItem(Out, Data); !Directive.lists(Item))
          Directive.list(Data.Initialised ? "firstprivate(" : "private(", Item);
        continue;
      }
      // Its first values come by a mapping; see Compute.cpp.
      if (Data.Initialised && (clauseCovering(P, Region, Data.Variable) ||
                               Out.U.knows(Fact::Mapped, Data.Variable)))
        Out.decline(fmt::format("'{}' must start with the host's values, and "
                                "the device may have others",
                                Data.Ref->Text),
                    "copy them to an array, and make that 'firstprivate'");
      if (!isSharedCopy(K, Data))
        addCopy(Out, Region, Data, Block);
    }
    // With no number of gangs asked for, each iteration may have one to itself.
    for (const LoopPlan &Loop : K.Loops)
      Loops.copySections(Loop, &Loop == Result.Loop ? std::exchange(Block, {})
                                                    : Replacement());
    if (!Block.Before.empty()) {
      Result.Nested.emplace_back("{");
      llvm::append_range(Result.Nested, Block.Before);
      Block.After.emplace_back("}");
      Out.insertAfter(K.Statements.back(), Block.After);
    }
    for (const std::string &Item : Loops.LeftPrivate)
      if (!Directive.lists(Item))
        Directive.list("private(", Item);
  }

  Rewrite &Out;
  const Program &P;
  const Kernel &K;
  const Construct &Region;
  Style How;
  LoopDirectives &Inner;
  NestFinder Nests;
  LoopPlacer Loops;
  bool HasOneGang, HasGangCount;
  /// Whether the result depends on the number that `num_gangs` gives.
  bool ShowsGangs = false;
};

} // namespace

Launch scheduleKernel(Rewrite &Out, const Kernel &K, Style How,
                      LoopDirectives &Inner) {
  return Scheduler(Out, K, How, Inner).run();
}

} // namespace offloadcc::migrate
