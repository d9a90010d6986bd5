// A kernel takes the first of three forms that is right for it:
//
//   one loop    `target teams distribute [parallel for [simd]]`
//   many gangs  `target teams`, with `distribute` on each gang loop
//   one gang    `target`, with `parallel for` on each parallel loop
//
// The last is always right, as OpenACC lets a region have one gang.
#include "Loops.h"
#include "Sections.h"
#include "Sharing.h"
#include "offloadcc/Analysis/Syntax/Jumps.h"
#include "offloadcc/Analysis/Syntax/Liveness.h"
#include "offloadcc/Analysis/Syntax/VectorSafety.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

using CK = ClauseKind;

bool says(const LoopPlan &Loop, CK Level) {
  return Loop.Written && Loop.Written->has(Level);
}

bool namesLanes(const LoopPlan &Loop) {
  return says(Loop, CK::Worker) || says(Loop, CK::Vector);
}

/// What the loops inside some code may still take.
enum class Free { Threads, Lanes };

/// Loops that run as one, and the clauses that they need.
struct Nest {
  std::vector<const LoopPlan *> Joined;
  size_t Depth;
  Sharing Shared;

  const Stmt *innermost() const { return Joined.back()->Loop; }
  Pragma directive(std::string Name) const {
    Pragma Result = {std::move(Name)};
    if (Depth > 1)
      Result.add(fmt::format("collapse({})", Depth));
    Result.append(Shared.Clauses);
    return Result;
  }
};

class Scheduler {
public:
  Scheduler(Rewrite &Out, const Kernel &K, Style How, LoopDirectives &Inner)
      : Out(Out), P(Out.P), K(K), Region(*K.Region), How(How), Inner(Inner),
        HasOneGang(hasOneGang()) {}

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

  void runOrphan() {
    const Directive *Routine = P.routineOf(Region.Function);
    bool HasThreads =
        Routine && (Routine->has(CK::Gang) || Routine->has(CK::Worker));
    place(K.Loops.front(), HasThreads ? Free::Threads : Free::Lanes);
  }

private:
  Formula conditionOf(const LoopPlan &Loop) const {
    return Loop.Nest.empty()
               ? Formula()
               : whenLoopRuns(P, Loop.Condition, Loop.Nest.front());
  }

  bool hasOneGang() const {
    const Clause *Count = Region.find(CK::NumGangs);
    return Count && llvm::all_of(Count->Arguments, [&](Operand Size) {
             return valueOf(P, Size.Value) == 1;
           });
  }

  /// The outermost loops that lie strictly inside \p Outer, or with null, in
  /// the kernel.
  std::vector<const LoopPlan *> loopsIn(const Stmt *Outer) const {
    auto IsInside = [&](const Stmt *Around, const LoopPlan &Loop) {
      return !Around || (Around != Loop.Loop && holds(P, Around, Loop.Loop));
    };
    std::vector<const LoopPlan *> Found;
    for (const LoopPlan &Loop : K.Loops)
      if (IsInside(Outer, Loop) &&
          llvm::none_of(K.Loops, [&](const LoopPlan &Between) {
            return IsInside(Outer, Between) && IsInside(Between.Loop, Loop);
          }))
        Found.push_back(&Loop);
    return Found;
  }

  /// The first loop of a range-based `for` over an array needs no count.
  bool isSharedRange(const LoopPlan &Loop) const {
    const auto *Range = dyn_cast<CXXForRangeStmt>(Loop.Loop);
    return Range && Loop.Written && !says(Loop, CK::Seq) &&
           !says(Loop, CK::Auto) &&
           (Region.Kind == DirectiveKind::Parallel ||
            says(Loop, CK::Independent)) &&
           !Range->getInit() &&
           Range->getRangeInit()->getType()->isArrayType() &&
           !isa<DecompositionDecl>(Range->getLoopVariable()) &&
           !jumpsOf(P, Range->getBody()).outOfLoop();
  }

  bool isParallel(const LoopPlan &Loop) const {
    return (!Loop.Nest.empty() || isSharedRange(Loop)) &&
           How != Style::Sequential &&
           (How == Style::Best || (Loop.Written && conditionOf(Loop).empty() &&
                                   (Region.Kind != DirectiveKind::Kernels ||
                                    says(Loop, CK::Independent)))) &&
           (!HasOneGang || namesLanes(Loop));
  }

  /// How many of the loops of \p Loop OpenMP can share.
  size_t canonicalDepth(const LoopPlan &Loop, bool IsJoined) const {
    size_t Depth = 0;
    for (const CountedLoop &Counted : Loop.Nest) {

      if (!whyNotCanonical(P, Counted).empty() ||
          isa_and_nonnull<AttributedStmt>(
              P.parent(Counted.For, Region.Function)) ||
          (isMiscountedWhenCollapsed(P.Context, Counted) &&
           (Depth || IsJoined || Loop.Nest.size() > 1)))
        break;
      ++Depth;
    }
    return Depth;
  }

  /// Whether \p Next is all of the body of \p Found, and can be collapsed too.
  bool canJoin(const Nest &Found, const LoopPlan &Next) const {
    const LoopPlan &First = *Found.Joined.front(), &Last = *Found.Joined.back();
    const Stmt *Body = Last.Nest.back().For->getBody();
    while (isa<CompoundStmt>(Body) && cast<CompoundStmt>(Body)->size() == 1)
      Body = cast<CompoundStmt>(Body)->body_front();
    if (P.unwrap(Body) != Next.Loop || !isParallel(Next) || Next.Nest.empty() ||
        !conditionOf(Next).empty() || Next.BoundMayChange || Next.NeedsOrder ||
        namesLanes(First) || namesLanes(Next) || says(Next, CK::Gang) ||
        canonicalDepth(Next, true) != Next.Nest.size() ||
        canonicalDepth(Last, true) != Last.Nest.size() || How != Style::Best)
      return false;
    const Uses &Whole = collectUses(P, First.Loop);
    for (const CountedLoop &Counted : Next.Nest) {
      Uses Header =
          collectUses(P, {Counted.First, Counted.Bound, Counted.Step});
      if (Header.ReadsMemory || !Header.Calls.empty() ||
          llvm::any_of(Header.Variables, [&](const Use &U) {
            return Whole.mayWrite(U.Variable) ||
                   Whole.Declared.contains(U.Variable);
          }))
        return false;
    }
    return llvm::all_of(Next.Reductions, [&](const Reduction &Data) {
      return llvm::any_of(First.Reductions, [&](const Reduction &Outer) {
        return Outer.isSameAs(Data) && Outer.Operator == Data.Operator;
      });
    });
  }

  /// Nothing if \p Loop must run in order. If that is news, says why.
  std::optional<Nest> share(const LoopPlan &Loop, Extent Covers) {
    if (!isParallel(Loop))
      return std::nullopt;
    Nest Found = {{&Loop}, canonicalDepth(Loop, false), {}};
    std::string &Obstacle = Found.Shared.Obstacle;
    if (Loop.BoundMayChange)
      Obstacle = "it may change its own bound";
    else if (Loop.NeedsOrder)
      Obstacle = "its result depends on the order of equal values; list its "
                 "'reduction' to allow any order";
    else if (!Loop.Nest.empty() && !Found.Depth)
      Obstacle = whyNotCanonical(P, Loop.Nest.front()).empty()
                     ? "another pragma stands before it"
                     : whyNotCanonical(P, Loop.Nest.front()).str();
    if (Obstacle.empty()) {
      for (auto Next = loopsIn(Loop.Loop);
           Found.Depth && Next.size() == 1 && canJoin(Found, *Next[0]);
           Next = loopsIn(Found.innermost())) {
        Found.Joined.push_back(Next[0]);
        Found.Depth += Next[0]->Nest.size();
      }
      // The indices of loops that are not collapsed are ordinary variables.
      LoopPlan Shortened = Loop;
      Shortened.Nest.resize(std::min(Found.Depth, Loop.Nest.size()));
      std::vector<const LoopPlan *> Joined = Found.Joined;
      Joined.front() = &Shortened;
      Found.Shared = shareLoop(Out, K, Joined, Covers);
    }
    if (Obstacle.empty())
      return Found;
    noteSequential(Loop, Obstacle);
    return std::nullopt;
  }

  void noteSequential(const LoopPlan &Loop, const std::string &Why) {
    if (Noted.insert(&Loop).second)
      Out.Made.Notes.insert({Out.U.Files.placeOf(Loop.Loop->getBeginLoc()),
                             "this loop now runs in order: " + Why, ""});
  }

  bool takesSimd(const Nest &Found) const {
    const LoopPlan &Loop = *Found.Joined.front();
    if (!says(Loop, CK::Vector) || Loop.Nest.empty() ||
        !conditionOf(Loop).empty() || Found.Depth < Loop.Nest.size())
      return false;
    const Stmt *Body = Found.Joined.back()->Nest.back().For->getBody();
    const Uses &Used = collectUses(P, Body);
    // A lane's own array would be one for all lanes, if Clang vectorises.
    return !Used.HasLoop && Used.Constructs.empty() &&
           keepsToRegisters(P, Body) &&
           (Loop.Hint == LoopPlan::AssumeIndependent || !Region.isCompute()) &&
           llvm::none_of(Loop.Privates, std::mem_fn(&Private::isArray)) &&
           llvm::none_of(Loop.Reductions, std::mem_fn(&Private::isArray)) &&
           !Found.Shared.Clauses.hasClause("firstprivate(");
  }

  void write(const LoopPlan &Loop, const Pragma &Directive) {
    if (Loop.Written && (Loop.Written != &Region || !Region.isCompute()))
      Inner[Loop.Written] = {Directive};
    else if (Loop.Written || Loop.Loop == Region.Body)
      Inner[&Region] = {Directive};
    else
      Out.insertBefore(Loop.Loop, {Directive});
  }

  /// Gives \p Loop, and those inside it, the levels that are \p Left.
  void place(const LoopPlan &Loop, Free Left) {
    bool CanWrite = Loop.Written || Loop.Loop == Region.Body ||
                    (Region.Kind == DirectiveKind::Kernels &&
                     Out.canInsertAround(Loop.Loop));
    std::optional<Nest> Found;
    if (CanWrite && (Left == Free::Threads || says(Loop, CK::Vector)))
      Found = share(Loop, Extent::Part);
    std::optional<std::string> Test;
    if (Found && !conditionOf(Loop).empty() && !(Test = testOf(Loop)))
      Found.reset();
    if (Found && Left == Free::Threads) {
      Pragma Directive = Found->directive(
          takesSimd(*Found) ? "parallel for simd" : "parallel for");
      if (Test)
        Directive.add("if(" + *Test + ')');
      write(Loop, Directive);
      return placeInside(Found->innermost(), Free::Lanes);
    }
    if (Found && takesSimd(*Found))
      return write(Loop, Found->directive("simd"));
    keepPrivates(Loop);
    placeInside(Loop.Loop, Left);
  }

  void placeInside(const Stmt *Outer, Free Left) {
    for (const LoopPlan *Loop : loopsIn(Outer))
      place(*Loop, Left);
  }

  /// The test for overlap that lets \p Loop run in parallel.
  std::optional<std::string> testOf(const LoopPlan &Loop) {
    std::optional<std::string> Test = printPlainly(Out, conditionOf(Loop));
    if (!Test)
      noteSequential(Loop, "its arrays may overlap");
    Out.Made.Notes.insert(
        {Out.U.Files.placeOf(Loop.Loop->getBeginLoc()),
         "with 'restrict' pointers, or 'loop independent', this loop would be "
         "shared among teams",
         ""});
    return Test;
  }

  /// A loop that runs in order still must not change the originals of its
  /// private variables, where they are used again.
  void keepPrivates(const LoopPlan &Loop) {
    Pragma Alone = {"parallel", {{"num_threads(1)"}}};
    for (const Private &Data : Loop.Privates) {
      const VarDecl *Variable = Data.Variable;
      std::string Item = privateItem(Out, Data);
      if (Data.IsWrittenBack ||
          (Variable && collectUses(P, Loop.Loop).Declared.contains(Variable)))
        continue;
      bool IsUsedOutside =
          !Variable || !Region.isCompute() ||
          llvm::any_of(K.Used.of(Variable), [&](const Use &U) {
            return !U.Where || !K.privateFor(P, U) ||
                   (!holds(P, Loop.Loop, U.Where) && Data.Ref &&
                    !isPrivateToInnerLoop(U, Loop));
          });
      if (IsUsedOutside &&
          (!Variable || Data.isArray() || !Data.type()->isScalarType() ||
           ((Data.Ref || isMappedFor(K, Variable)) &&
            isLiveAfter(P, Variable, Loop.Loop, Region.Function))))
        Alone.list("private(", Item);
      else if (!IsUsedOutside &&
               (Data.isArray() || !Data.type()->isScalarType() ||
                Out.U.isDeclareTarget(Variable)) &&
               !K.declares(Variable))
        LeftPrivate.push_back(Item);
    }
    if (Alone.Clauses.size() == 1)
      return;
    if (jumpsOf(P, Loop.Loop).certain())
      Out.decline("a loop with private variables is left by a jump",
                  "declare them inside the loop");
    write(Loop, Alone);
  }

  /// Whether \p U is in another loop that has its own copy, and not around
  /// \p Loop.
  bool isPrivateToInnerLoop(const Use &U, const LoopPlan &Loop) const {
    return llvm::any_of(K.Loops, [&](const LoopPlan &Other) {
      return !holds(P, Other.Loop, Loop.Loop) &&
             holds(P, Other.Loop, U.Where) &&
             llvm::any_of(Other.Privates, [&](const Private &Data) {
               return Data.isNamedBy(U);
             });
    });
  }

  /// Whether the threads of a team are for the loops inside \p Found.
  bool leavesThreads(const Nest &Found) const {
    const LoopPlan &Loop = *Found.Joined.front();
    return !namesLanes(Loop) &&
           (callsRoutine(collectUses(P, Loop.Loop), CK::Worker) ||
            llvm::any_of(K.Loops, [&](const LoopPlan &Inside) {
              return !llvm::is_contained(Found.Joined, &Inside) &&
                     holds(P, Loop.Loop, Inside.Loop) && isParallel(Inside) &&
                     (namesLanes(Inside) ||
                      (Inside.Written && says(Loop, CK::Gang)));
            }));
  }

  bool callsRoutine(const Uses &Used, CK Level) const {
    return llvm::any_of(Used.Calls, [&](const CallSite &Call) {
      const Directive *Routine =
          Call.second ? P.routineOf(Call.second) : nullptr;
      return Routine && Routine->has(Level);
    });
  }

  /// `distribute`, with the levels under it that \p Found takes too.
  Pragma distribute(const Nest &Found) {
    bool IsAlone = leavesThreads(Found);
    placeInside(Found.innermost(), IsAlone ? Free::Threads : Free::Lanes);
    if (IsAlone || !takesSimd(Found))
      return Found.directive(IsAlone ? "distribute"
                                     : "distribute parallel for");
    Pragma Directive = Found.directive("distribute parallel for simd");
    // The index of a `simd` loop would otherwise come back to the host.
    for (const CountedLoop &Counted : Found.Joined.front()->Nest)
      if (!isa<DeclStmt>(Counted.For->getInit()))
        Directive.list("private(", Counted.Index->getNameAsString());
    return Directive;
  }

  bool reducesOnlyForKernel(const LoopPlan &Loop) const {
    return llvm::all_of(Loop.Reductions, [&](const Reduction &Data) {
      return llvm::any_of(K.Reductions, [&](const Reduction &Own) {
        return Own.isSameAs(Data);
      });
    });
  }

  bool asOneLoop(Launch &Result) {
    std::vector<const LoopPlan *> Outermost = loopsIn(nullptr);
    if (K.Statements.size() != 1 || Outermost.size() != 1)
      return false;
    const LoopPlan &Loop = *Outermost.front();
    if (Loop.Loop != P.unwrap(K.Statements.front()) || Loop.Nest.empty() ||
        !conditionOf(Loop).empty() || !(Loop.Levels & AnyGang) || HasOneGang ||
        !reducesOnlyForKernel(Loop) || callsRoutine(K.Used, CK::Gang) ||
        (!Loop.Written && Loop.Loop != Region.Body &&
         !Out.canInsertAround(Loop.Loop)))
      return false;
    std::optional<Nest> Found = share(Loop, Extent::WholeKernel);
    if (!Found)
      return false;
    Result = {distribute(*Found), {}, &Loop};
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
                 !callsRoutine(collectUses(P, S), CK::Gang);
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
        Region.HasLoop || callsRoutine(K.Used, CK::Gang) ||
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
      if ((Loop.Levels & AnyGang) && conditionOf(Loop).empty() &&
          reducesOnlyForKernel(Loop))
        Found = share(Loop, Extent::Part);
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
      Pragma Directive = distribute(Each);
      if (Directive.Name == "distribute")
        std::erase_if(Directive.Clauses, [](const auto &Clause) {
          return Clause.Head.starts_with("reduction");
        });
      // A gang may use what it wrote in the same iteration of another loop.
      if (Shared.size() > 1 ||
          K.Used.LoopDepth >
              collectUses(P, Each.Joined.front()->Loop).LoopDepth)
        Directive.add("dist_schedule(static)");
      write(*Each.Joined.front(), Directive);
    }
    Result.Directive = Teams;
    return true;
  }

  void asOneGang(Launch &Result) {
    placeInside(nullptr, Free::Threads);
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
    for (const std::string &Item : LeftPrivate)
      if (!Directive.lists(Item))
        Directive.list("private(", Item);
  }

  Rewrite &Out;
  const Program &P;
  const Kernel &K;
  const Construct &Region;
  Style How;
  LoopDirectives &Inner;
  bool HasOneGang;
  /// What only loops that now run in order had as private.
  std::vector<std::string> LeftPrivate;
  std::set<const LoopPlan *> Noted;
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

void replaceInnerDirectives(Rewrite &Out, const Construct &Outer,
                            const LoopDirectives &Inner) {
  for (const Construct *D : Outer.Children) {
    if (D->Kind == DirectiveKind::Atomic)
      translateAtomic(Out, *D);
    if (D->Kind != DirectiveKind::Loop)
      continue;
    auto Found = Inner.find(D);
    Out.replace(*D, {.Own = Found == Inner.end() ? Lines() : Found->second});
    replaceInnerDirectives(Out, *D, Inner);
  }
}

void translateOrphanedLoop(Rewrite &Out, const ConstructPlan &Plan) {
  const Construct &D = *Plan.Source;
  LoopDirectives Inner;
  const Kernel &K = Plan.Region.Kernels.front();
  if (!K.Loops.empty())
    Scheduler(Out, K, Style::Best, Inner).runOrphan();
  Out.replace(D, {.Own = Inner.contains(&D) ? Inner.at(&D) : Lines()});
  replaceInnerDirectives(Out, D, Inner);
}

} // namespace offloadcc::migrate
