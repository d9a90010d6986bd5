#include "Plan.h"
#include "Accumulation.h"
#include "Dependence.h"
#include "LoopClauses.h"
#include "Statements.h"
#include "offloadcc/kernel.h"

using namespace mlir;

namespace offloadcc::fortran {
namespace {

constexpr unsigned AllThreads = OFFLOADCC_GANG | OFFLOADCC_VECTOR;

/// A loop of so few trips is better unrolled than shared.
bool isShort(fir::DoLoopOp Loop) {
  constexpr int64_t MaxTrips = 16;
  std::optional<int64_t> First = fir::getIntIfConstant(Loop.getLowerBound()),
                         Last = fir::getIntIfConstant(Loop.getUpperBound());
  return First && Last && std::abs(*Last - *First) < MaxTrips;
}

bool isGangLoop(const LoopFacts &Facts) {
  return Facts.IsIndependent &&
         (!Facts.Levels || Facts.Levels & OFFLOADCC_GANGS);
}

class Planner {
public:
  Planner(Builder &B, ComputeRegion &R, const Verdicts &All)
      : B(B), R(R), All(All), Accesses(accessesIn(R.Body)),
        Whole(Live.flowOf(R.Body, R.Body)),
        ReadLater(
            Live.readAfter(R.Body, R.Body->getParentOfType<func::FuncOp>())),
        NamesGangs(R.is(DirectiveKind::Parallel) &&
                   R.Source.Written.find(ClauseKind::NumGangs)) {}

  SmallVector<Launch, 0> run();

private:
  const Verdict &verdictOf(Operation *Loop) const {
    return All.find(Loop)->second;
  }
  bool isLiveAfter(Value Variable, Operation *Op);
  bool mayChange(const Access &Read, ArrayRef<Access> Others) const;
  std::string findObstacle(const Statement &Given, fir::DoLoopOp Loop);
  bool isInvariant(Value V, fir::DoLoopOp Outer, ArrayRef<Access> Inside) const;
  bool joins(const Nest &Outer, fir::DoLoopOp Inner) const;
  bool hostCanRun(const Statement &Given, bool IsControl) const;
  bool hostCanEnter(const Statement &Given) const;
  void cut(Block &Body, bool IsRepeated);
  bool isCutRight() const;
  Launch planWhole();
  void placeScalars(Launch &Each);
  void explain();

  Builder &B;
  ComputeRegion &R;
  const Verdicts &All;
  Liveness Live;
  SmallVector<Access> Accesses;
  Flow Whole;
  VariableSet ReadLater;
  bool NamesGangs;
  SmallVector<Launch, 0> Launches;
  /// Why a loop with a parallel verdict is not shared.
  DenseMap<Operation *, std::string> Refusals;
};

bool Planner::isLiveAfter(Value Variable, Operation *Op) {
  if (Op != R.Body && Live.readAfter(Op, R.Body).contains(Variable))
    return true;
  return !isPrivate(Variable) && R.isOutside(Variable) &&
         (R.isListed(Variable) || ReadLater.contains(Variable) ||
          !isLocal(Variable.getDefiningOp<hlfir::DeclareOp>()));
}

bool Planner::mayChange(const Access &Read, ArrayRef<Access> Others) const {
  return llvm::any_of(Others, [&](const Access &Each) {
    return Each.Writes && mayOverlap(Read, Each);
  });
}

/// Every thread runs what the statement has around its loop.
std::string Planner::findObstacle(const Statement &Given, fir::DoLoopOp Loop) {
  SmallVector<Access> Inside = accessesIn(Loop);
  Value Index = indexOf(Loop);
  for (Operation &Op : Given.operations())
    if (&Op != Loop &&
        (otherEffectsOf(&Op) == Effects::Anything || isa<fir::AllocMemOp>(Op) ||
         llvm::any_of(Op.getResultTypes(), llvm::IsaPred<hlfir::ExprType>)))
      return "its bounds call a procedure, or it needs a temporary array";
  for (const Access &Each : Given.ownAccesses())
    if (Each.Writes ? Each.Ref.Root != Index : mayChange(Each, Inside))
      return Each.Writes ? "its statement does more than run it"
                         : "it changes what its bounds were computed from";
  for (Value Each : verdictOf(Loop).Temporaries) {
    if (!R.isOutside(Each) || !isLiveAfter(Each, Given.Last))
      continue;
    if (Each == Index ? Live.readAfter(Given.Last, R.Body).contains(Each)
                      : !isScalar(Each))
      return fmt::format("'{}' is used after it", nameOf(Each));
  }
  return "";
}

bool Planner::isInvariant(Value V, fir::DoLoopOp Outer,
                          ArrayRef<Access> Inside) const {
  if (!Outer.getRegion().isAncestor(V.getParentRegion()))
    return true;
  Operation *Def = V.getDefiningOp();
  if (!Def || Def->getNumRegions() ||
      (isa<fir::LoadOp>(Def)
           ? mayChange(accessesIn(Def).front(), Inside)
           : !isMemoryEffectFree(Def) && !isa<hlfir::DesignateOp>(Def)))
    return false;
  return llvm::all_of(Def->getOperands(), [&](Value Each) {
    return isInvariant(Each, Outer, Inside);
  });
}

/// Whether \p Inner, in the last loop of \p Outer, can be shared out with it.
bool Planner::joins(const Nest &Outer, fir::DoLoopOp Inner) const {
  fir::DoLoopOp Root = Outer.Loops.front(), Parent = Outer.Loops.back();
  const Verdict &Own = verdictOf(Inner);
  if (!Own.isParallel() || isShort(Inner))
    return false;
  for (const Reduction &Each : Own.Reductions)
    if (llvm::none_of(verdictOf(Root).Reductions, [&](const Reduction &Other) {
          return Other.Variable == Each.Variable && Other.Kind == Each.Kind;
        }))
      return false;
  for (Operation &Op : *Parent.getBody()) {
    if (&Op == Inner)
      continue;
    if (Op.getNumRegions() || otherEffectsOf(&Op) != Effects::None ||
        llvm::any_of(accessesIn(&Op), [&](const Access &Each) {
          return Each.Writes && Each.Ref.Root != indexOf(Parent) &&
                 Each.Ref.Root != indexOf(Inner);
        }))
      return false;
  }
  SmallVector<Access> Inside = accessesIn(Root);
  return llvm::all_of(Inner->getOperands().take_front(3), [&](Value Each) {
    return isInvariant(Each, Root, Inside);
  });
}

/// The host reads the device's data only to steer a loop or a test.
bool Planner::hostCanRun(const Statement &Given, bool IsControl) const {
  for (Operation &Op : Given.operations())
    if ((Op.getNumRegions() && !IsControl) ||
        (&Op != Given.holder() && otherEffectsOf(&Op) != Effects::None) ||
        isa<fir::AllocMemOp, hlfir::DeclareOp>(Op))
      return false;
  return llvm::all_of(Given.ownAccesses(), [&](const Access &Each) {
    Value Root = Each.Ref.Root;
    if (!Each.Ref.variable() || !Each.IsExact || !R.isOutside(Root))
      return false;
    if (isScalar(Root))
      return IsControl || !R.isListed(Root);
    return IsControl && !Each.Writes && !isPrivate(Root) &&
           isa<fir::LoadOp>(Each.Op) && !Whole.Written.contains(Root) &&
           (Each.IsDescriptor ||
            fir::isa_trivial(Each.Op->getResult(0).getType()));
  });
}

/// Whether the host can run a loop or an IF, and launch what is inside it.
bool Planner::hostCanEnter(const Statement &Given) const {
  Operation *Holder = Given.holder();
  if (!isa_and_nonnull<fir::DoLoopOp, fir::IfOp>(Holder) ||
      (isa<fir::IfOp>(Holder) && Holder->getNumResults()) ||
      !hostCanRun(Given, /*IsControl=*/true))
    return false;
  for (Operation &Op : Given.operations())
    for (Value Each : Op.getResults())
      if (!fir::isa_trivial(Each.getType()) &&
          llvm::any_of(Each.getUsers(), [&](Operation *By) {
            return Holder->isProperAncestor(By);
          }))
        return false;
  return llvm::all_of(Holder->getRegions(), [&](Region &Inner) {
    return Inner.empty() ||
           (!statementsOf(Inner.front()).back().holder() &&
            hostCanRun(statementsOf(Inner.front()).back(), /*IsControl=*/true));
  });
}

void Planner::cut(Block &Body, bool IsRepeated) {
  SmallVector<Statement> Statements = statementsOf(Body);
  Statements.pop_back();
  Launch *Serial = nullptr;
  for (const Statement &Each : Statements) {
    if (auto Loop = dyn_cast_or_null<fir::DoLoopOp>(Each.holder());
        Loop && verdictOf(Loop).isParallel()) {
      Nest Shared{{Loop}, AllThreads};
      while (fir::DoLoopOp Inner = onlyLoopIn(Shared.Loops.back()))
        if (joins(Shared, Inner))
          Shared.Loops.push_back(Inner);
        else
          break;
      std::string Why = findObstacle(Each, Loop);
      if (IsRepeated && isShort(Loop) && !R.factsOf(Loop).IsIndependent &&
          allOf<fir::DoLoopOp>(Loop).size() == 1)
        Why = "it is too short for a launch of its own";
      if (Why.empty()) {
        Launches.push_back({Each.First, Each.Last, {Shared}});
        Serial = nullptr;
        continue;
      }
      Refusals[Loop] = Why;
    }

    size_t Before = Launches.size();
    if (Operation *Holder = Each.holder(); hostCanEnter(Each)) {
      for (Region &Inner : Holder->getRegions())
        if (!Inner.empty())
          cut(Inner.front(), IsRepeated || isa<fir::DoLoopOp>(Holder));
      if (llvm::any_of(llvm::drop_begin(Launches, Before),
                       [](const Launch &One) { return !One.Nests.empty(); })) {
        Serial = nullptr;
        continue;
      }
      Launches.truncate(Before);
      Serial = Serial ? &Launches.back() : nullptr;
    }
    if (hostCanRun(Each, /*IsControl=*/false))
      Serial = nullptr;
    else if (Serial)
      Serial->Last = Each.Last;
    else
      Serial = &Launches.emplace_back(Launch{Each.First, Each.Last});
  }
}

bool Planner::isCutRight() const {
  auto IsShared = [](const Launch &Each) { return !Each.Nests.empty(); };
  if (llvm::none_of(Launches, IsShared))
    return false;
  if (NamesGangs &&
      (R.Source.Written.find(ClauseKind::NumGangs)->Operands.size() > 1 ||
       llvm::any_of(Launches, [&](const Launch &Each) {
         return !IsShared(Each) ||
                !isGangLoop(R.factsOf(Each.Nests.front().Loops.front()));
       })))
    return false;

  // A launch's private arrays and pointers do not outlast it.
  DenseMap<Value, Operation *> Users;
  for (const Access &Made : Accesses) {
    Value Root = Made.Ref.Root;
    if (!Made.Ref.variable() || !R.isOutside(Root))
      continue;
    const auto *In = llvm::find_if(Launches, [&](const Launch &Each) {
      Operation *Outer =
          Each.First->getBlock()->findAncestorOpInBlock(*Made.Op);
      return Outer && !Outer->isBeforeInBlock(Each.First) &&
             !Each.Last->isBeforeInBlock(Outer);
    });
    bool IsInNest = In != Launches.end() && IsShared(*In);
    // The region's own reduction starts from the identity.
    if (!IsInNest &&
        llvm::any_of(
            R.Reductions,
            [&](const Reduction &Each) { return Each.Variable == Root; }) &&
        (NamesGangs || !findAccumulation(Root, Accesses)))
      return false;
    bool IsOwn =
        isPrivate(Root)
            ? llvm::any_of(Accesses,
                           [&](auto &Other) {
                             return Other.Ref.Root == Root && Other.Writes;
                           })
            : Whole.Written.contains(Root);
    if (isScalar(Root) || !IsOwn)
      continue;
    if (In == Launches.end())
      return false;
    Operation *Scope = IsInNest ? In->Nests.front().Loops.front() : In->First;
    bool IsTemporary = IsInNest && verdictOf(Scope).Temporaries.contains(Root);
    if (!IsTemporary && Users.try_emplace(Root, Scope).first->second != Scope)
      return false;
    // One that a loop of the host makes private would pass between its trips.
    if (!IsTemporary && In->First->getParentOp() != R.Body &&
        llvm::none_of(R.Loops, [&](const auto &Loop) {
          return Scope->isAncestor(Loop.first) &&
                 Loop.second.Privates.contains(Root);
        }))
      return false;
  }
  return true;
}

/// One launch of all the region, with as many gangs as can safely run it.
Launch Planner::planWhole() {
  Launch Only{R.Body, R.Body};
  Only.Reductions = R.Reductions;
  if (!R.is(DirectiveKind::Parallel))
    return Only;
  findGangLoops(R, All, R.Body, 0, Only);
  auto Around = [&](Operation *Op) -> Operation * {
    for (const Nest &Each : Only.Nests)
      if (Each.Loops.front()->isAncestor(Op))
        return Each.Loops.front();
    return nullptr;
  };
  bool IsSafe = true;
  for (const Nest &Each : Only.Nests)
    for (const Reduction &One : verdictOf(Each.Loops.front()).Reductions) {
      if (isPrivate(One.Variable) || !R.isOutside(One.Variable)) {
        IsSafe &= NamesGangs;
      } else if (llvm::none_of(Only.Reductions, [&](const Reduction &Known) {
                   return Known.Variable == One.Variable;
                 })) {
        Only.Reductions.push_back(One);
        IsSafe &= llvm::all_of(Accesses, [&](const Access &Made) {
          return Made.Ref.Root != One.Variable || Around(Made.Op);
        });
      }
    }
  if (!NamesGangs) {
    SmallVector<Operation *> Sharers;
    for (const Nest &Each : Only.Nests)
      Sharers.push_back(Each.Loops.front());
    R.Body.walk([&](Operation *Op) {
      if (isa<fir::CallOp>(Op) && callsGangRoutine(B, Op))
        Sharers.push_back(Op);
      else if (!Around(Op))
        IsSafe &= otherEffectsOf(Op) != Effects::Anything;
    });
    Operation *Sharer = Sharers.size() == 1 ? Sharers.front() : nullptr;
    IsSafe &= Sharer && Sharer->getParentOp() == R.Body &&
              R.Body.getRegion().hasOneBlock() && Only.InOrder.empty();
    // The other code may only prepare private data, from what stays as it is.
    SmallVector<Access> Inside = IsSafe ? accessesIn(Sharer) : Accesses;
    IsSafe = IsSafe && llvm::all_of(Accesses, [&](const Access &Made) {
               Operation *Outer =
                   Sharer->getBlock()->findAncestorOpInBlock(*Made.Op);
               if (Outer == Sharer)
                 return true;
               if (Made.Reads && Sharer->isBeforeInBlock(Outer))
                 return false;
               return !Made.Ref.variable() || isPrivate(Made.Ref.Root) ||
                      (!Made.Writes && !mayChange(Made, Inside));
             });
  }
  if (!IsSafe)
    return {R.Body, R.Body, {}, {}, false, R.Reductions};
  Only.HasGangs = true;
  return Only;
}

void Planner::placeScalars(Launch &Each) {
  Each.Scalars = Live.flowOf(Each.First, Each.Last);
  VariableSet Temporaries;
  for (const Nest &Shared : Each.Nests)
    Temporaries.insert_range(verdictOf(Shared.Loops.front()).Temporaries);
  bool IsOneNest = !Each.HasGangs && !Each.Nests.empty();
  if (IsOneNest) {
    Each.Reductions = verdictOf(Each.Nests.front().Loops.front()).Reductions;
    // A private array ends with the launch, and so would its total.
    llvm::erase_if(Each.Reductions, [&](const Reduction &One) {
      return !R.isOutside(One.Variable) ||
             (isPrivate(One.Variable) && !isScalar(One.Variable));
    });
  }
  VariableSet Used = Each.Scalars.Exposed;
  Used.insert_range(Each.Scalars.Written);
  for (Value Variable : Used) {
    if (!R.isOutside(Variable) || !isScalar(Variable))
      continue;
    bool IsReduced = llvm::any_of(Each.Reductions, [&](const Reduction &One) {
      return One.Variable == Variable;
    });
    bool IsWritten = Each.Scalars.Written.contains(Variable);
    bool IsReturned =
        IsReduced || (IsWritten && isLiveAfter(Variable, Each.Last));
    bool IsIndex =
        IsOneNest && llvm::any_of(Each.Nests.front().Loops, [&](auto Loop) {
          return indexOf(Loop) == Variable;
        });
    if (IsReduced || IsIndex)
      ;
    else if (R.SharedScalars.contains(Variable))
      Each.InPlace.insert(Variable);
    else if (IsOneNest && IsReturned && Temporaries.contains(Variable))
      Each.LastValues.insert(Variable);
    else if (IsWritten ? IsReturned && !Temporaries.contains(Variable)
                       : R.isListed(Variable))
      Each.InPlace.insert(Variable);
    Each.IsAwaited |=
        IsReturned && Each.Last != R.Body &&
        R.listingsOf(Variable, nameOf(Variable)).empty() &&
        llvm::any_of(Accesses, [&](const Access &Made) {
          return Made.Ref.Root == Variable &&
                 (Each.Last->getParentOp() != R.Body ||
                  Each.Last->isBeforeInBlock(
                      Each.Last->getBlock()->findAncestorOpInBlock(*Made.Op)));
        });
  }
}

void Planner::explain() {
  std::string Procedure = procedureOf(R.Body);
  DenseMap<Operation *, std::string> Shared;
  for (const Launch &Each : Launches) {
    for (const Nest &One : Each.Nests)
      for (fir::DoLoopOp Loop : One.Loops)
        Shared[Loop] = One.Levels & OFFLOADCC_VECTOR ? "gang, vector" : "gang";
    for (const Reduction &One : Each.Reductions)
      B.Job.Diags.inform(
          Procedure,
          B.placeOf(Each.Nests.empty() ? Each.First : Each.Nests[0].Loops[0])
              .Line,
          fmt::format("Generating reduction({}:{})", spellingOf(One.Kind).str(),
                      nameOf(One.Variable)));
  }
  for (const auto &[Loop, Found] : All) {
    bool IsInShared = false;
    for (Operation *Op = Loop->getParentOp(); Op != R.Body;
         Op = Op->getParentOp())
      IsInShared |= Shared.contains(Op);
    std::string Why =
        Found.isParallel() ? Refusals.lookup(Loop) : Found.Obstacle;
    const LoopFacts &Facts = R.factsOf(Loop);
    bool IsSerial = R.is(DirectiveKind::Serial) || Launches.front().HasGangs;
    if (Why.empty() && !IsInShared && !Shared.contains(Loop))
      Why = IsSerial ? "each gang runs all of it"
                     : "the code around it must run in order, on the device";
    B.Job.Diags.inform(Procedure, B.placeOf(Loop).Line,
                       Shared.contains(Loop)
                           ? "Loop is parallel: " + Shared[Loop]
                       : Why.empty() ? "Loop is independent, within one thread"
                                     : "Loop runs sequentially: " + Why);
    if (Facts.IsIndependent && !Shared.contains(Loop) && !Why.empty() &&
        !R.is(DirectiveKind::Serial) && !(IsSerial && Found.isParallel()) &&
        !(IsInShared && Why == Facts.Obstacle) && !callsGangRoutine(B, Loop))
      B.Job.Diags.warn(Warning::SequentialLoop, Facts.Written->At,
                       "this loop runs in order, as " + Why);
  }
  for (const auto &[Loop, Facts] : R.Loops)
    if (!All.contains(Loop) && Facts.IsIndependent &&
        !R.is(DirectiveKind::Serial))
      B.Job.Diags.warn(
          Warning::SequentialLoop, Facts.Written->At,
          "this loop runs in order, as its trips cannot be counted "
          "when it starts");
}

SmallVector<Launch, 0> Planner::run() {
  bool MayCut = !R.is(DirectiveKind::Serial) &&
                R.Body.getRegion().hasOneBlock() &&
                !callsGangRoutine(B, R.Body);
  if (MayCut)
    cut(R.Body.getRegion().front(), /*IsRepeated=*/false);
  if (!MayCut || !isCutRight()) {
    Launches = {planWhole()};
    Refusals.clear();
  }
  for (Launch &Each : Launches)
    placeScalars(Each);
  explain();
  for (Launch &Each : Launches) {
    if (!B.Job.Opts.Checks || Each.Nests.empty())
      continue;
    for (Operation &Op : rangeOf(Each.First, Each.Last))
      for (fir::DoLoopOp Loop : allOf<fir::DoLoopOp>(&Op))
        if (verdictOf(Loop).isParallel() && verdictOf(Loop).IsUnproved)
          Each.Watched.push_back(Loop);
    // One thread runs the iterations that it watches.
    if (!Each.Watched.empty() && !Each.HasGangs)
      Each.Nests.front() = {{Each.Nests.front().Loops.front()}, 0};
  }
  return std::move(Launches);
}

} // namespace

void findGangLoops(ComputeRegion &R, const Verdicts &All, Operation *Code,
                   unsigned Taken, Launch &Into) {
  const LoopFacts &Facts = R.factsOf(Code);
  unsigned Levels = Facts.Levels & OFFLOADCC_GANGS & ~Taken;
  bool HoldsGangLoop = llvm::any_of(R.Loops, [&](const auto &Each) {
    return Code->isProperAncestor(Each.first) &&
           Each.second.Levels & OFFLOADCC_GANGS;
  });
  if (Facts.IsIndependent && !Facts.Levels && !Taken && !HoldsGangLoop)
    Levels = OFFLOADCC_GANGS;
  if (Levels && !Facts.IsSequential) {
    const auto *Found = All.find(Code);
    if (Found == All.end() || !Found->second.isParallel())
      return Into.InOrder.push_back(Code);
    Into.Nests.push_back({{cast<fir::DoLoopOp>(Code)}, Levels});
    Taken |= Levels;
  }
  for (Region &Inner : Code->getRegions())
    for (Operation &Op : Inner.getOps())
      findGangLoops(R, All, &Op, Taken, Into);
}

SmallVector<Launch, 0> planLaunches(Builder &B, ComputeRegion &R,
                                    const Verdicts &All) {
  return Planner(B, R, All).run();
}

} // namespace offloadcc::fortran
