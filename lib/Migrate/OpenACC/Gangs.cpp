// A kernel takes the first of three forms that is right for it:
//
//   one loop    `target teams distribute [parallel for [simd]]`
//   many gangs  `target teams`, with `distribute` on each gang loop
//   one gang    `target`, with `parallel for` on each parallel loop
//
// The last is always right, as OpenACC lets a region have one gang.
#include "Gangs.h"
#include "Sections.h"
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
        HasOneGang(Nests.hasOneGang()) {}

  Launch run() {
    checkGangCount();
    if (How == Style::Sequential)
      Out.note("its loops now run in order, as the uses of this macro or "
               "template cannot all be shared alike");
    Launch Result;
    if (!asOneLoop(Result) && !asManyGangs(Result))
      asOneGang(Result);
    addKernelPrivates(Result.Directive);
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
    if (!Found)
      return false;
    Result = {Loops.distribute(*Found), {}, &Loop};
    Result.Directive.Name.insert(0, "target teams ");
    for (const Reduction &Data : K.Reductions)
      addReduction(Out, Data, Result.Directive);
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

  void checkGangCount() {
    for (const Clause &C : Region.Clauses)
      if (llvm::is_contained({CK::NumGangs, CK::NumWorkers, CK::VectorLength},
                             C.Kind) &&
          llvm::any_of(C.Arguments, [&](Operand Size) {
            return !collectUses(P, Size.Value).Stores.empty();
          }))
        Out.decline(
            fmt::format("the argument of '{}' has a side effect", C.Name),
            "move that to a statement of its own");
    if (Region.Kind != DirectiveKind::Parallel || !Region.has(CK::NumGangs) ||
        HasOneGang)
      return;
    bool Counts = llvm::any_of(K.Statements, [&](const Stmt *Part) {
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
    if (Counts)
      Out.decline("the result depends on the number of gangs, and OpenMP may "
                  "start fewer teams than it is asked for",
                  "put the code that each gang runs in a 'loop gang' of that "
                  "many iterations");
  }

  bool asManyGangs(Launch &Result) {
    if (!K.ManyGangs || HasOneGang || !K.Privates.empty() ||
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
      if (Found && Found->Shared.Clauses.hasClause("lastprivate(") &&
          Region.has(CK::NumGangs))
        Out.decline(
            "a gang keeps a value from one loop to the next, and OpenMP may "
            "start fewer teams than it is asked for",
            "keep the value in an array, by the index of the loop");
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
      addReduction(Out, Data, Teams);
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
    if (!K.ReducedThroughout || Region.HasLoop)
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
    for (const Reduction &Data :
         ArrayRef(K.Reductions).take_front(K.ReducedThroughout))
      addReduction(Out, Data, Result.Directive);
  }

  void addKernelPrivates(Pragma &Directive) {
    for (const Private &Data : K.Privates) {
      bool IsUsed = llvm::any_of(
          llvm::concat<const Use>(K.Used.Variables, K.Used.Members),
          [&](const Use &U) { return Data.isNamedBy(U); });
      // A section that no thread changes is merely copied in; see Compute.cpp.
      if (!IsUsed || isSharedCopy(P, K, Data))
        continue;
      std::string Item = privateItem(Out, Data);
      if (Data.Initialised && Data.Variable && Region.has(CK::NumGangs) &&
          !HasOneGang && onlyAccumulates(P, Region.Body, Data.Variable))
        Out.decline(
            fmt::format("each gang adds to its own '{}', and OpenMP may "
                        "start another number of teams",
                        Item),
            "make it a reduction, or work it out from the index");
      if (!Directive.lists(Item))
        Directive.list(Data.Initialised ? "firstprivate(" : "private(", Item);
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
  bool HasOneGang;
};

} // namespace

bool isSharedCopy(const Program &P, const Kernel &K, const Private &Data) {
  return Data.Initialised && Data.Variable && Data.type()->isPointerType() &&
         !clauseCovering(P, *K.Region, Data.Variable) &&
         llvm::none_of(K.Used.of(Data.Variable),
                       std::mem_fn(&Use::mayWriteTarget));
}

Launch scheduleKernel(Rewrite &Out, const Kernel &K, Style How,
                      LoopDirectives &Inner) {
  return Scheduler(Out, K, How, Inner).run();
}

} // namespace offloadcc::migrate
