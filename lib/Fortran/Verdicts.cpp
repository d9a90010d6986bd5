#include "Verdicts.h"
#include "Accumulation.h"
#include "Dependence.h"
#include "offloadcc/Image/LoopMark.h"
#include "offloadcc/kernel.h"

using namespace mlir;

namespace offloadcc::fortran {
namespace {

class Judge {
public:
  Judge(Builder &B, ComputeRegion &R, Liveness &Live, fir::DoLoopOp Loop)
      : B(B), R(R), Live(Live), Loop(Loop), Facts(R.factsOf(Loop)),
        Accesses(accessesIn(Loop)), Body(Live.flowOf(Loop.getRegion())) {}

  Verdict run();

private:
  std::string findObstacle();
  std::string addDeclaredReductions();
  std::string classify(Value Variable);
  bool isDeclaredPrivate(Value Variable) const;
  std::optional<Operator> reductionInside(Value Variable) const;
  bool isUpdated(Value Variable) const;
  bool isReduced(Value Variable) const {
    return llvm::any_of(Result.Reductions, [&](const Reduction &Each) {
      return Each.Variable == Variable;
    });
  }

  Builder &B;
  ComputeRegion &R;
  Liveness &Live;
  fir::DoLoopOp Loop;
  const LoopFacts &Facts;
  SmallVector<Access> Accesses;
  Flow Body;
  Verdict Result;
};

/// By this loop, or by one inside it.
bool Judge::isDeclaredPrivate(Value Variable) const {
  return llvm::any_of(R.Loops, [&](const auto &Each) {
    return Loop->isAncestor(Each.first) &&
           Each.second.Privates.contains(Variable);
  });
}

/// The operator, if only inner loops that reduce \p Variable use it.
std::optional<Operator> Judge::reductionInside(Value Variable) const {
  std::optional<Operator> Found;
  for (const Access &Made : Accesses) {
    if (Made.Ref.Root != Variable || Made.IsDescriptor)
      continue;
    const Reduction *Nearest = nullptr;
    for (Operation *Op = Made.Op; Op != Loop; Op = Op->getParentOp())
      for (const Reduction &Each : R.factsOf(Op).Reductions)
        Nearest = Each.Variable == Variable ? &Each : Nearest;
    if (!Nearest || Nearest->Section ||
        Found.value_or(Nearest->Kind) != Nearest->Kind)
      return std::nullopt;
    Found = Nearest->Kind;
  }
  return Found;
}

/// Whether a new value of it may be computed from another iteration's.
bool Judge::isUpdated(Value Variable) const {
  SmallVector<Operation *> Stores;
  llvm::SmallSetVector<Operation *, 16> Sources;
  for (const Access &Made : Accesses)
    if (Made.Ref.Root == Variable && Made.Writes && Made.IsExact) {
      Stores.push_back(Made.Op);
      if (Operation *Stored = Made.Op->getOperand(0).getDefiningOp())
        Sources.insert(Stored);
    }
  DominanceInfo Dominators;
  for (size_t Next = 0; Next < Sources.size(); ++Next) {
    if (auto Load = dyn_cast<fir::LoadOp>(Sources[Next]);
        Load && Load.getMemref() == Variable &&
        llvm::none_of(Stores, [&](Operation *Store) {
          return Dominators.properlyDominates(Store, Load);
        }))
      return true;
    for (Value Each : Sources[Next]->getOperands())
      if (Operation *Def = Each.getDefiningOp(); Def && Loop->isAncestor(Def))
        Sources.insert(Def);
  }
  return false;
}

std::string Judge::addDeclaredReductions() {
  auto IsWritten = [&](Value Variable) {
    return llvm::any_of(Accesses, [&](const Access &Made) {
      return Made.Ref.Root == Variable && Made.Writes;
    });
  };
  for (const Reduction &Each :
       llvm::concat<const Reduction>(Facts.Reductions, R.Reductions)) {
    if (isReduced(Each.Variable) || !IsWritten(Each.Variable))
      continue;
    if ((Each.Section && !findAccumulation(Each.Variable, Accesses)) ||
        isAssumedSize(Each.Variable))
      return fmt::format("only a part of '{}' is reduced; reduce into an array "
                         "of its own",
                         nameOf(Each.Variable));
    Result.Reductions.push_back(Each);
  }
  return "";
}

std::string Judge::classify(Value Variable) {
  if (isReduced(Variable) || Loop->isAncestor(Variable.getDefiningOp()))
    return "";
  bool IsOwn = isDeclaredPrivate(Variable);
  if (R.SharedScalars.contains(Variable))
    return "";
  std::string Name = nameOf(Variable);
  if (IsOwn || !Body.Exposed.contains(Variable)) {
    Result.Temporaries.insert(Variable);
    return "";
  }
  std::optional<Operator> Kind = reductionInside(Variable);
  if (!Kind && isScalar(Variable) && !B.Job.Opts.Plain)
    if (std::optional<Accumulation> Found =
            findAccumulation(Variable, Accesses))
      Kind = Found->Kind;
  if (Kind) {
    Result.Reductions.push_back({Variable, *Kind});
    return "";
  }

  std::string Carried = fmt::format(
      "'{}' {} a value from one iteration to the next; if it is a "
      "temporary, add 'private({})'",
      Name, Body.SurelyExposed.contains(Variable) ? "carries" : "may carry",
      Name);
  auto HasWrite = [&](bool IsExact) {
    return llvm::any_of(Accesses, [&](const Access &Made) {
      return Made.Ref.Root == Variable && Made.Writes &&
             Made.IsExact == IsExact;
    });
  };
  if (!Facts.IsIndependent || isUpdated(Variable) ||
      (Body.SurelyExposed.contains(Variable) && HasWrite(/*IsExact=*/true)))
    return Carried;
  // A procedure that is given a shared scalar may only read it, may update it
  // atomically, or may use it as a temporary.
  if (!isPrivate(Variable) && HasWrite(/*IsExact=*/false)) {
    if (R.isListed(Variable) && !HasWrite(/*IsExact=*/true))
      return "";
    if (!isLocal(Variable.getDefiningOp<hlfir::DeclareOp>()) ||
        R.isListed(Variable) ||
        Live.readAfter(R.Body, Loop->getParentOfType<func::FuncOp>())
            .contains(Variable))
      return fmt::format(
          "a procedure may change '{0}'; give it INTENT(IN) there, "
          "or list '{0}' in a data clause or in 'private'",
          Name);
  }
  Result.Temporaries.insert(Variable);
  return "";
}

std::string Judge::findObstacle() {
  if (Facts.IsSequential)
    return "it is marked 'seq'";
  if (!Facts.Obstacle.empty())
    return Facts.Obstacle;
  if (!Facts.IsIndependent && (B.Job.Opts.Plain || B.Job.Opts.NoAutoParallel))
    return "it is not marked 'independent'";
  if (callsGangRoutine(B, Loop))
    return "it calls a 'gang' routine";
  if (std::string Why = addDeclaredReductions(); !Why.empty())
    return Why;
  for (Value Each : Body.Written)
    if (std::string Why = classify(Each); !Why.empty())
      return Why;
  // An array that only inner loops reduce is still the outer loop's result.
  for (const auto &[Inner, Clauses] : R.Loops)
    for (const Reduction &Each : Clauses.Reductions)
      if (Loop->isProperAncestor(Inner) && !isScalar(Each.Variable) &&
          !isPrivate(Each.Variable) && R.isOutside(Each.Variable) &&
          !isAssumedSize(Each.Variable) && !isReduced(Each.Variable))
        if (std::optional<Operator> Kind = reductionInside(Each.Variable))
          Result.Reductions.push_back({Each.Variable, *Kind});

  auto IsOwn = [&](Value Variable) {
    return Result.Temporaries.contains(Variable) || isReduced(Variable) ||
           isDeclaredPrivate(Variable);
  };
  std::string Why = findDependence(Loop, IsOwn);
  if (!Facts.IsIndependent || Why.empty())
    return Why;
  Result.IsUnproved = true;
  return findCertainRace(Loop, [&](Value Variable) {
    return IsOwn(Variable) || (isPrivate(Variable) && !isScalar(Variable));
  });
}

Verdict Judge::run() {
  Result.Obstacle = findObstacle();
  return std::move(Result);
}

/// Lets \p Step be reordered, and gives a maximum the form `x > m ? x : m`,
/// which the CPU image vectorises.
void loosen(Builder &B, Operation *Step, Value Variable,
            SmallVector<Operation *> &Steps) {
  if (!fir::isa_real(Step->getResult(0).getType()))
    return;
  if (isa<arith::AddFOp, arith::SubFOp, arith::MulFOp>(Step)) {
    auto Flags = cast<arith::ArithFastMathInterface>(Step);
    Step->setAttr(Flags.getFastMathAttrName(),
                  arith::FastMathFlagsAttr::get(
                      B.getContext(), Flags.getFastMathFlagsAttr().getValue() |
                                          arith::FastMathFlags::reassoc));
    return;
  }
  auto Select = dyn_cast<arith::SelectOp>(Step);
  auto Test =
      Select ? Select.getCondition().getDefiningOp<arith::CmpFOp>() : nullptr;
  auto IsRunning = [&](Value Each) {
    Operation *Def = withoutConversions(Each).getDefiningOp();
    return llvm::is_contained(Steps, Def) ||
           (isa_and_nonnull<fir::LoadOp>(Def) &&
            Def->getOperand(0) == Variable);
  };
  Value Left = Step->getOperand(Select ? 1 : 0);
  Value Right = Step->getOperand(Select ? 2 : 1);
  if (!IsRunning(Left))
    return;
  using enum arith::CmpFPredicate;
  bool IsMax = Test ? llvm::is_contained({OGT, OGE}, Test.getPredicate())
                    : isa<arith::MaxNumFOp>(Step);
  B.before(Step);
  auto New = B.make<arith::SelectOp>(
      B.make<arith::CmpFOp>(IsMax ? OGT : OLT, Right, Left), Right, Left);
  Step->replaceAllUsesWith(New);
  *llvm::find(Steps, Step) = New;
  Step->erase();
  if (Test)
    Test.erase();
}

/// Whether an iteration may leave something in memory that the next uses again,
/// other than a scalar of the thread's own.
bool reusesMemory(fir::DoLoopOp Loop, const Verdict &Found) {
  return llvm::any_of(accessesIn(Loop), [&](const Access &Made) {
    // flang counts the trips of a loop that has an EXIT in a bare variable.
    if (!Made.Writes || Made.Address.getDefiningOp<fir::AllocaOp>())
      return false;
    if (Made.IsDescriptor || !Made.Ref.variable())
      return true;
    Value Root = Made.Ref.Root;
    bool IsOwn = isPrivate(Root) || Loop->isAncestor(Root.getDefiningOp()) ||
                 llvm::any_of(Found.Reductions, [&](const Reduction &Each) {
                   return Each.Variable == Root;
                 });
    return isScalar(Root) != IsOwn;
  });
}

/// Whether, besides, all that is an iteration's own will be in registers.
/// LLVM's vectoriser takes that on trust, and the CPU device's sees for itself.
bool keepsToRegisters(fir::DoLoopOp Loop) {
  bool IsPlain = true;
  Loop.walk([&](Operation *Op) {
    IsPlain &=
        otherEffectsOf(Op) == Effects::None &&
        !isa<fir::AllocMemOp, fir::AllocaOp, hlfir::AssociateOp,
             hlfir::ElementalOp>(Op) &&
        llvm::none_of(Op->getResultTypes(), llvm::IsaPred<hlfir::ExprType>);
  });
  return IsPlain && llvm::all_of(accessesIn(Loop), [&](const Access &Made) {
           Value Root = Made.Ref.Root;
           // A scalar that is not the region's own may stay in memory.
           return !Made.Writes || (Made.IsExact && Made.Ref.variable() &&
                                   isScalar(Made.Address) &&
                                   (!isScalar(Root) || isPrivate(Root) ||
                                    Loop->isAncestor(Root.getDefiningOp())));
         });
}

/// Whether the program may count on the order of the iterations, though it
/// calls them independent. The only gang may keep its scratch in a shared
/// array, and a GPU runs a loop inside a `vector` loop in order.
bool mayRelyOnOrder(const ComputeRegion &R, fir::DoLoopOp Loop) {
  auto IsVector = [&](Operation *Op) {
    return R.factsOf(Op).Levels & OFFLOADCC_VECTOR;
  };
  for (Operation *Op = Loop->getParentOp(); Op; Op = Op->getParentOp())
    if (IsVector(Op))
      return true;
  const Clause *Gangs = R.Source.Written.find(ClauseKind::NumGangs);
  return Gangs && !IsVector(Loop) &&
         llvm::none_of(Gangs->Operands, [](const Operand &Count) {
           unsigned Number = 0;
           return !Count.Text.trim().getAsInteger(10, Number) && Number > 1;
         });
}

} // namespace

Verdicts judgeLoops(Builder &B, ComputeRegion &R) {
  Verdicts All;
  Liveness Live;
  for (fir::DoLoopOp Loop : allOf<fir::DoLoopOp>(R.Body))
    All[Loop] = Judge(B, R, Live, Loop).run();
  return All;
}

void addVectorHints(Builder &B, ComputeRegion &R, const Verdicts &All) {
  if (B.Job.Opts.Plain)
    return;
  MLIRContext *Context = B.getContext();
  for (const auto &[Op, Found] : All) {
    auto Loop = cast<fir::DoLoopOp>(Op);
    if (!Found.isParallel() || (Found.IsUnproved && mayRelyOnOrder(R, Loop)))
      continue;
    // An inner sum with no directive keeps its order, so the loop around it can
    // take the lanes.
    auto Outer = Loop->getParentOfType<fir::DoLoopOp>();
    bool MayRegroup = R.factsOf(Loop).Written || !indexOf(Loop) ||
                      !All.contains(Outer) ||
                      !All.find(Outer)->second.isParallel();
    if (MayRegroup)
      for (const Reduction &Each : Found.Reductions)
        if (auto Sum = findAccumulation(Each.Variable, accessesIn(Loop)))
          for (size_t Next = 0; Next < Sum->Steps.size(); ++Next)
            loosen(B, Sum->Steps[Next], Each.Variable, Sum->Steps);
    if ((MayRegroup || Found.Reductions.empty()) && !B.Job.Opts.Checks &&
        !Loop.getLoopAnnotation() && !reusesMemory(Loop, Found))
      Loop.setLoopAnnotationAttr(LLVM::LoopAnnotationAttr::get(
          Context, {}, {}, {}, {}, {}, {}, {},
          LLVM::LoopPipelineAttr::get(
              Context, /*disable=*/B.getBoolAttr(!keepsToRegisters(Loop)),
              B.getI32IntegerAttr(loopMark(B.placeOf(Loop).Line))),
          {}, {}, {}, {}, {}, {}, {}));
  }
}

} // namespace offloadcc::fortran
