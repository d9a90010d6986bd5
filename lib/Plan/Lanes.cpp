// Chooses the loops that the workers and vector lanes of a gang share. A gang
// of the CPU device has one of each, so this matters only on a GPU.
//
// Every lane runs the code around those loops, on its own copy of the gang's
// private data, except for statements that change shared data, which the first
// lane runs for all. A kernel that cannot be run like that gets one lane.
#include "LaneEffects.h"
#include "Planning.h"
#include "offloadcc/Analysis/Symbolic/Dependence.h"
#include "offloadcc/Analysis/Syntax/Liveness.h"

using namespace clang;

namespace offloadcc {
namespace {

/// A shorter loop would leave most of a warp idle.
constexpr int64_t FewestTrips = 16;
/// Each lane has its own copy of an array that is reduced.
constexpr int64_t LargestReducedArray = 16 << 10;

/// One way for the lanes to run a statement.
struct LanePlan {
  std::vector<LoopPlan *> Shared = {};
  std::vector<const Stmt *> Delegated = {};
  /// The parallel loops around the first shared one, innermost first.
  std::vector<LoopPlan *> Around = {};
  /// Whether a lane may come to use shared data that another has written.
  bool NeedsBarriers = false;

  void add(const LanePlan &Next) {
    if (Shared.empty())
      Around = Next.Around;
    llvm::append_range(Shared, Next.Shared);
    llvm::append_range(Delegated, Next.Delegated);
    NeedsBarriers |=
        Next.NeedsBarriers || Shared.size() > 1 || !Delegated.empty();
  }
};

bool asksFor(const LoopPlan &Loop, ClauseKind Level) {
  return Loop.Written && Loop.Written->has(Level);
}

class LanePlanner {
public:
  LanePlanner(const Program &P, Kernel &K, PlanOptions Allowed)
      : P(P), K(K), Allowed(Allowed), Effects(P, K) {}

  /// Changes nothing, and returns false, if it drops some of
  /// GpuPlan::GangArrays.
  bool run() {
    VariableSet &Arrays = K.Gpu.GangArrays;
    if (!isWorthLanes()) {
      Arrays.clear();
      return true;
    }
    auto GangLoops = llvm::make_filter_range(K.Loops, [](const LoopPlan &Loop) {
      return Loop.Levels && !Loop.Nest.empty();
    });
    GangLoopsMatch = llvm::range_size(GangLoops) > 1 &&
                     llvm::any_of(GangLoops, [&](const LoopPlan &Loop) {
                       return !Effects.canShare(Loop);
                     });
    std::optional<LanePlan> Best = planAll(K.Statements);
    if (Arrays.remove_if([&](const VarDecl *Array) {
          return !Best || !lanesFill(P, K, Array, Best->Shared);
        }))
      return false;
    if (Best && !Best->Shared.empty()) {
      Best->NeedsBarriers |= !Arrays.empty();
      commit(*Best);
    }
    return true;
  }

private:
  bool isWorthLanes() const {
    auto IsTooLarge = [&](const Reduction &Data) {
      if (!Data.isArray())
        return false;
      if (Data.type()->isConstantArrayType() &&
          Data.type()->isConstantSizeType())
        return P.Context.getTypeSizeInChars(Data.type()).getQuantity() >
               LargestReducedArray;
      std::optional<int64_t> Length =
          Data.Ref && Data.Ref->Dimensions.size() == 1
              ? constantOf(P, Data.Ref->Dimensions[0].Length.Value)
              : std::nullopt;
      return !Length || *Length > LargestReducedArray / 8;
    };
    return K.Region->Kind != DirectiveKind::Serial && !K.Loops.empty() &&
           llvm::none_of(K.Reductions, IsTooLarge) &&
           llvm::none_of(K.Captures, [](const Capture &Each) {
             return Each.Form == Capture::WrittenBack;
           });
  }

  std::optional<LanePlan> planAll(ArrayRef<const Stmt *> Statements) {
    LanePlan All;
    for (const Stmt *S : Statements) {
      std::optional<LanePlan> Next = S ? plan(S) : LanePlan();
      if (!Next)
        return std::nullopt;
      All.add(*Next);
    }
    return All;
  }

  std::optional<LanePlan> plan(const Stmt *S) {
    LoopPlan *Loop = parallelLoopAt(S);
    if (Loop && !collectUses(P, Loop->Nest.back().For->getBody()).HasLoop &&
        canTakeLanes(*Loop))
      return LanePlan{{Loop}};
    std::optional<LanePlan> Inside = planParts(P.unwrap(S), Loop);
    bool HasLanes = Inside && !Inside->Shared.empty();
    if (Loop && canTakeLanes(*Loop) && (!HasLanes || isBetter(*Loop, *Inside)))
      return LanePlan{{Loop}};
    if (HasLanes)
      return Inside;
    if (std::optional<LanePlan> Repeated = repeat(S))
      return Repeated;
    if (Effects.canDelegate(S))
      return LanePlan{.Delegated = {S}, .NeedsBarriers = true};
    return Inside;
  }

  std::optional<LanePlan> repeat(const Stmt *S) const {
    if (S && !Effects.canRepeat(S))
      return std::nullopt;
    return LanePlan{.NeedsBarriers = S && Effects.readsShared(S)};
  }

  /// Plans the statements under \p S, whose own expressions every lane runs.
  std::optional<LanePlan> planParts(const Stmt *S, LoopPlan *Loop) {
    SmallVector<const Stmt *> Heads, Parts;
    if (Loop) {
      for (const CountedLoop &Counted : Loop->Nest)
        llvm::append_values(Heads, Counted.First, Counted.Bound, Counted.Step);
      Parts = {Loop->Nest.back().For->getBody()};
    } else if (const auto *Block = dyn_cast<CompoundStmt>(S)) {
      llvm::append_range(Parts, Block->body());
    } else if (const auto *If = dyn_cast<IfStmt>(S); If && !If->isConstexpr()) {
      Heads = {If->getInit(), If->getConditionVariableDeclStmt(),
               If->getCond()};
      Parts = {If->getThen(), If->getElse()};
    } else if (const auto *For = dyn_cast<ForStmt>(S)) {
      Heads = {For->getInit(), For->getConditionVariableDeclStmt(),
               For->getCond(), For->getInc()};
      Parts = {For->getBody()};
    } else if (const auto *While = dyn_cast<WhileStmt>(S)) {
      Heads = {While->getConditionVariableDeclStmt(), While->getCond()};
      Parts = {While->getBody()};
    } else if (const auto *Do = dyn_cast<DoStmt>(S)) {
      Heads = {Do->getCond()};
      Parts = {Do->getBody()};
    } else {
      return std::nullopt;
    }

    std::optional<LanePlan> All = planAll(Parts);
    if (!All ||
        !llvm::all_of(Heads, [&](const Stmt *Head) { return repeat(Head); }))
      return std::nullopt;
    if (!Loop) {
      All->NeedsBarriers |= !isa<CompoundStmt, IfStmt>(S) ||
                            llvm::any_of(Heads, [&](const Stmt *Head) {
                              return repeat(Head)->NeedsBarriers;
                            });
      return All;
    }
    // A loop that stays as it is written counts in the user's own variable.
    if (!Loop->Levels &&
        !llvm::all_of(Loop->Nest, [&](const CountedLoop &Counted) {
          return repeat(Counted.For->getInc());
        }))
      return std::nullopt;
    All->Around.push_back(Loop);
    All->NeedsBarriers |= !Loop->Condition.empty();
    return All;
  }

  LoopPlan *parallelLoopAt(const Stmt *S) {
    S = P.unwrap(S);
    for (LoopPlan &Loop : K.Loops)
      if (Loop.Loop == S)
        return Loop.Nest.empty() ? nullptr : &Loop;
    return isa<ForStmt>(S) ? addUnmarkedLoop(S) : nullptr;
  }

  /// A loop with no directive, inside one that has, if it is provably parallel.
  LoopPlan *addUnmarkedLoop(const Stmt *S) {
    TokenRange Text = P.Tokens.statement(S);
    auto Holds = [&](const LoopPlan &Loop) {
      return P.Tokens.statement(Loop.Loop).contains(Text.First);
    };
    auto IsHeld = [&](const LoopPlan &Loop) {
      return Text.contains(P.Tokens.statement(Loop.Loop).First);
    };
    std::optional<CountedLoop> Counted = matchCountedLoop(S);
    const FunctionDecl *Function = K.Region->Function;
    if (!Allowed.AutoParallel || !Allowed.UseTypes || !P.Opts.AutoParallel ||
        !P.Opts.Optimise || !Counted || llvm::none_of(K.Loops, Holds) ||
        llvm::any_of(K.Loops, IsHeld) ||
        llvm::any_of(K.Loops,
                     [&](const LoopPlan &Loop) {
                       return Holds(Loop) && asksFor(Loop, ClauseKind::Vector);
                     }) ||
        !Effects.canRepeat(Counted->For->getInc()) ||
        (!isa<DeclStmt>(Counted->For->getInit()) &&
         isLiveAfter(P, Counted->Index, S, Function)))
      return nullptr;
    const Independence &Found = analyseDependences(P, *Counted, Function);
    if (Found.Obstacle || Found.BoundMayChange)
      return nullptr;
    // The analysis counts on each lane having its own temporaries.
    LoopScalars Scalars = classifyScalars(P, *Counted, Function);
    if (!Scalars.Reductions.empty() ||
        !llvm::all_of(Scalars.Private, [&](const VarDecl *Variable) {
          return Effects.isPerLaneIn(Variable, S);
        }))
      return nullptr;
    return &UnmarkedLoops.emplace_back(
        LoopPlan{.Loop = S, .Nest = {*Counted}, .Condition = Found.Condition});
  }

  bool isShort(const LoopPlan &Loop) const {
    int64_t Trips = 1;
    for (const CountedLoop &Counted : Loop.Nest) {
      std::optional<int64_t> First = constantOf(P, Counted.First),
                             Bound = constantOf(P, Counted.Bound);
      if (!First || !Bound)
        return false;
      Trips *= std::min<uint64_t>(
          llvm::AbsoluteDifference<__int128>(*Bound, *First), FewestTrips);
    }
    return Trips < FewestTrips;
  }

  bool canTakeLanes(const LoopPlan &Loop) const {
    // Sharing a loop rewrites its head, which would part it from its pragmas.
    bool HasAttributes =
        llvm::any_of(Loop.Nest, [&](const CountedLoop &Counted) {
          return isa_and_nonnull<AttributedStmt>(
              P.parent(Counted.For, K.Region->Function));
        });
    bool HoldsGangLoop = llvm::any_of(K.Loops, [&](const LoopPlan &Inner) {
      return Inner.Levels && &Inner != &Loop &&
             P.Tokens.statement(Loop.Loop).contains(
                 P.Tokens.statement(Inner.Loop).First);
    });
    bool IsWanted =
        Loop.Levels ||
        (Allowed.UseTypes && !HasAttributes && !Loop.BoundMayChange &&
         (asksFor(Loop, ClauseKind::Vector) || !isShort(Loop)));
    return IsWanted && !HoldsGangLoop && !(Loop.Levels && GangLoopsMatch) &&
           Effects.canShare(Loop);
  }

  bool isBetter(const LoopPlan &Outer, const LanePlan &Inside) const {
    auto IsAskedFor = [](const LoopPlan *Loop) {
      return asksFor(*Loop, ClauseKind::Vector);
    };
    if (IsAskedFor(&Outer) != llvm::any_of(Inside.Shared, IsAskedFor))
      return IsAskedFor(&Outer);
    unsigned Scattered = scatteredAccesses(P, Outer.Nest.back()).size(),
             ScatteredInside = 0;
    bool Combines = false;
    for (const LoopPlan *Inner : Inside.Shared) {
      ScatteredInside += scatteredAccesses(P, Inner->Nest.back()).size();
      Combines |= !Effects.laneReductions(*Inner).empty();
    }
    if (Scattered != ScatteredInside)
      return Scattered < ScatteredInside;
    return Combines || Inside.NeedsBarriers;
  }

  /// Lanes that never wait for each other can also split the loops around
  /// theirs, so that a gang takes a tile of the data and not a row.
  bool canTile(const LanePlan &Chosen) const {
    if (Chosen.NeedsBarriers || GangLoopsMatch || Chosen.Around.empty() ||
        K.Levels != Gang || Chosen.Around.back()->Levels != Gang)
      return false;
    // A `cache` outside the lanes' loop is of the data of one gang's iteration.
    TokenRange Inner = P.Tokens.statement(Chosen.Shared.front()->Loop);
    if (llvm::any_of(P.Caches, [&](const Directive *Cache) {
          return K.Tokens.contains(Cache->Token) &&
                 !Inner.contains(Cache->Token);
        }))
      return false;
    return llvm::all_of(
        llvm::concat<LoopPlan *const>(Chosen.Shared, Chosen.Around),
        [&](const LoopPlan *Loop) {
          return Effects.laneReductions(*Loop).empty() &&
                 Effects.canShare(*Loop);
        });
  }

  void commit(const LanePlan &Chosen) {
    llvm::MapVector<LoopPlan *, unsigned> Added;
    if (canTile(Chosen)) {
      LoopPlan *Second = Chosen.Around.size() > 1 ? Chosen.Around.end()[-2]
                                                  : Chosen.Shared.front();
      Added[Chosen.Around.back()] = Worker;
      if (canTakeLanes(*Second))
        Added[Second] = Strip;
    }
    for (LoopPlan *Loop : Chosen.Shared) {
      Added[Loop] |= Vector;
      Loop->WaitsForLanes = Chosen.NeedsBarriers;
      Loop->LaneReductions = Effects.laneReductions(*Loop);
      if (!Loop->Levels)
        K.Levels |= Loop->LaneReductions.empty() ? InnerLanes
                                                 : InnerLanes | ReducingLanes;
    }
    K.Delegated = Chosen.Delegated;
    for (auto [Loop, Levels] : Added) {
      K.Levels |= Levels;
      Loop->Levels |= Levels;
      for (const CountedLoop &Counted : Loop->Nest)
        if (llvm::none_of(Loop->Privates, [&](const Private &Data) {
              return Data.Variable == Counted.Index;
            }))
          Loop->Privates.push_back({Counted.Index});
      if (llvm::any_of(UnmarkedLoops,
                       [&](const LoopPlan &Each) { return &Each == Loop; }))
        K.Loops.push_back(*Loop);
    }
  }

  const Program &P;
  Kernel &K;
  PlanOptions Allowed;
  LaneEffects Effects;
  std::deque<LoopPlan> UnmarkedLoops;
  /// Whether a gang may carry private data from one gang loop to another, which
  /// must then give it the same iterations.
  bool GangLoopsMatch = false;
};

} // namespace

void assignLanes(const Program &P, Kernel &K, PlanOptions Allowed) {
  if (Allowed.UseTypes && P.Opts.Optimise)
    K.Gpu.GangArrays = findGangArrays(P, K);
  // Each further try is without the arrays that the last one had no use for.
  constexpr int MaxTries = 3;
  for (int Try = 1; !LanePlanner(P, K, Allowed).run(); ++Try)
    if (Try + 1 == MaxTries)
      K.Gpu.GangArrays.clear();
}

} // namespace offloadcc
