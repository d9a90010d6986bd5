#include "LoopClauses.h"
#include "Privates.h"
#include "offloadcc/kernel.h"

using namespace mlir;

namespace offloadcc::fortran {
namespace {

/// The loop that \p Holder was made for, or \p Holder if that has branches.
Operation *loopIn(scf::ExecuteRegionOp Holder) {
  if (Holder.getRegion().hasOneBlock())
    for (Operation &Op : Holder.getRegion().front())
      if (isa<fir::DoLoopOp, fir::DoConcurrentOp>(Op))
        return &Op;
  return Holder;
}

LoopFacts readModes(const ComputeRegion &R, const Directive &Written) {
  LoopFacts Facts{&Written};
  Facts.IsSequential = Written.find(ClauseKind::Seq);
  if (const Clause *Gang = Written.find(ClauseKind::Gang))
    Facts.Levels = Gang->Number == 3   ? unsigned{OFFLOADCC_GANG_3}
                   : Gang->Number == 2 ? unsigned{OFFLOADCC_GANG_2}
                                       : unsigned{OFFLOADCC_GANG};
  if (Written.find(ClauseKind::Worker))
    Facts.Levels |= OFFLOADCC_WORKER;
  if (Written.find(ClauseKind::Vector))
    Facts.Levels |= OFFLOADCC_VECTOR;
  Facts.IsIndependent =
      !Facts.IsSequential && !Written.find(ClauseKind::Auto) &&
      (Written.find(ClauseKind::Independent) || !R.is(DirectiveKind::Kernels));
  return Facts;
}

/// How many loops the directive is for.
int64_t depthOf(Builder &B, const Construct &Loop) {
  const Clause *Tile = Loop.Written.find(ClauseKind::Tile);
  const Clause *Collapse = Loop.Written.find(ClauseKind::Collapse);
  int64_t Depth = Tile ? Tile->Number : 1;
  if (!Collapse)
    return Depth;
  const OperandCode &Code = Loop.codeOf(Collapse->Operands.front());
  auto Temporary = Code.Entity.getDefiningOp<hlfir::AssociateOp>();
  std::optional<int64_t> Count =
      Temporary ? fir::getIntIfConstant(Temporary.getSource()) : std::nullopt;
  if (Count.value_or(0) < 1)
    B.Job.Diags.error(Collapse->At,
                      "the argument of 'collapse' must be a positive constant");
  return std::max(Depth, Count.value_or(1));
}

bool isIndexAround(Value Variable, Operation *Op) {
  for (; Op; Op = Op->getParentOp())
    if (auto Loop = dyn_cast<fir::DoLoopOp>(Op);
        Loop && indexOf(Loop) == Variable)
      return true;
  return false;
}

void addPrivate(Builder &B, ComputeRegion &R, Operation *Loop,
                const Operand &Each, const OperandCode &Code,
                LoopFacts &Facts) {
  if (Code.isConstant())
    return;
  Value Variable = variableOf(B, R, Code, Loop, /*NamesElements=*/false);
  if (!Variable)
    return B.Job.Diags.error(Each.At,
                             "'" + Each.Text + "' cannot be private here",
                             "copy it to a variable, and list that");
  // Programs list an outer loop's index, and nvfortran lets it keep its value.
  if (isIndexAround(Variable, Loop))
    return;
  Flow Inside = Liveness().flowOf(Loop, Loop);
  if (isScalar(Variable) && Inside.SurelyExposed.contains(Variable) &&
      !Inside.Written.contains(Variable))
    return B.Job.Diags.warn(
        Warning::Uninitialized, Each.At,
        "'" + Each.Text + "' is private, but the loop never sets it",
        "it keeps its value here; remove it from 'private'");
  Facts.Privates.insert(privatise(B, R, Variable, Loop, isScalar(Variable)));
}

/// Returns false if the variable cannot be named before the region.
bool addReduction(Builder &B, ComputeRegion &R, const Clause &Listed,
                  const OperandCode &Code, SmallVector<Reduction> &Found) {
  Value Variable = variableOf(B, R, Code, R.Body, /*NamesElements=*/true);
  if (!Variable)
    return false;
  bool IsSection = hlfir::Entity(Code.Entity).isArray() &&
                   wholeOf(Code.Entity) != Code.Entity;
  Found.push_back({Variable, Listed.Reduces, IsSection ? &Code : nullptr});
  return !IsSection || R.isOutside(Variable);
}

template <typename Visitor>
void forEachOperand(const Construct &Owner, ClauseKind Kind, Visitor Visit) {
  for (const Clause &Listed : Owner.Written.Clauses)
    if (Listed.Kind == Kind)
      for (const Operand &Each : Listed.Operands)
        Visit(Listed, Each, Owner.codeOf(Each));
}

/// What the loops inside a `collapse` take from the outermost.
LoopFacts inherit(const LoopFacts &Outer) {
  return {Outer.Written,    Outer.IsSequential, Outer.IsIndependent,
          OFFLOADCC_VECTOR, Outer.Privates,     Outer.Reductions,
          Outer.Obstacle};
}

std::optional<Operator> operatorOf(Attribute Given) {
  switch (cast<fir::ReduceAttr>(Given).getReduceOperation()) {
    using enum fir::ReduceOperationEnum;
  case Add:
    return Operator::Add;
  case Multiply:
    return Operator::Multiply;
  case AND:
    return Operator::And;
  case OR:
    return Operator::Or;
  case EQV:
    return Operator::Equivalent;
  case NEQV:
    return Operator::NotEquivalent;
  case MAX:
    return Operator::Max;
  case MIN:
    return Operator::Min;
  case IAND:
    return Operator::BitAnd;
  case IOR:
    return Operator::BitOr;
  case IEOR:
    return Operator::BitXor;
  }
  return std::nullopt;
}

/// The variable that a LOCAL or a REDUCE is given. An array comes in a
/// temporary descriptor.
Value originalOf(Value Given) {
  if (Given.getDefiningOp<fir::AllocaOp>())
    for (Operation *By : Given.getUsers())
      if (auto Store = dyn_cast<fir::StoreOp>(By))
        Given = Store.getValue();
  Reference Found = referenceOf(Given);
  return Found.variable() && Found.isWhole() ? Found.Root : Value();
}

/// Has the loop's body use \p Variable where it declares \p Argument.
void bindArgument(Builder &B, ComputeRegion &R, BlockArgument Argument,
                  Value Variable) {
  for (Operation *By : llvm::make_early_inc_range(Argument.getUsers())) {
    auto Inner = cast<hlfir::DeclareOp>(By);
    if (Inner.getResultTypes() == Variable.getDefiningOp()->getResultTypes()) {
      R.replace(Inner.getBase(), Variable, R.Body);
    } else {
      // The body loads the temporary descriptor at each use.
      for (Operation *Load : llvm::make_early_inc_range(Inner->getUsers())) {
        B.before(Load);
        Load->replaceAllUsesWith(ValueRange(
            B.as(Load->getResult(0).getType(), B.describe(Variable))));
        Load->erase();
      }
    }
    Inner->replaceAllUsesWith(Variable.getDefiningOp());
    Inner.erase();
  }
}

/// Whether bindArgument() understands each use of each of \p Arguments.
bool canBind(ValueRange Given, ValueRange Arguments) {
  return llvm::all_of(llvm::zip(Given, Arguments), [](auto Pair) {
    auto [Passed, Argument] = Pair;
    Value Variable = originalOf(Passed);
    return Variable && llvm::all_of(Argument.getUsers(), [&](Operation *By) {
             return isa<hlfir::DeclareOp>(By) &&
                    (By->getResultTypes() ==
                         Variable.getDefiningOp()->getResultTypes() ||
                     (!fir::isBoxAddress(Variable.getType()) &&
                      llvm::all_of(By->getUsers(), [](Operation *Use) {
                        return isa<fir::LoadOp>(Use) &&
                               Use->getBlock()->getParent();
                      })));
           });
  });
}

/// How often \p Index is a first subscript in \p Body.
size_t countFirstSubscripts(Value Index, Operation *Body) {
  std::function<bool(Value)> Uses = [&](Value Subscript) {
    Operation *Def = Subscript.getDefiningOp();
    if (auto Load = dyn_cast_or_null<fir::LoadOp>(Def))
      return Load.getMemref() == Index;
    return isa_and_nonnull<fir::ConvertOp, arith::AddIOp, arith::SubIOp>(Def) &&
           llvm::any_of(Def->getOperands(), Uses);
  };
  return llvm::count_if(allOf<hlfir::DesignateOp>(Body), [&](auto Part) {
    return !Part.getIndices().empty() && Uses(Part.getIndices().front());
  });
}

void expand(Builder &B, ComputeRegion &R, fir::DoConcurrentOp Whole) {
  auto Header = cast<fir::DoConcurrentLoopOp>(Whole.getBody()->back());
  if (!canBind(Header.getLocalVars(), Header.getRegionLocalArgs()) ||
      !canBind(Header.getReduceVars(), Header.getRegionReduceArgs()))
    return;
  LoopFacts Facts = R.factsOf(Whole);
  R.Loops.erase(Whole);
  Block &Body = Header.getRegion().front();

  // The body starts by storing each index.
  struct Axis {
    Value Index;
    size_t Number, Weight;
  };
  SmallVector<Axis> Axes;
  for (auto [Number, Counter] : llvm::enumerate(
           Body.getArguments().take_front(Header.getStep().size()))) {
    Operation *Converted = *Counter.user_begin();
    auto Store = cast<fir::StoreOp>(*Converted->user_begin());
    Value Old = Store.getMemref();
    Store.erase();
    Converted->erase();
    Value Index = addPrivateScalar(B, R.Body, fir::unwrapRefType(Old.getType()),
                                   nameOf(Old));
    Old.getDefiningOp()->replaceAllUsesWith(Index.getDefiningOp());
    Axes.push_back({Index, Number, countFirstSubscripts(Index, Header)});
  }
  llvm::sort(Axes, [](const Axis &Left, const Axis &Right) {
    return std::pair(Left.Weight, Left.Number) <
           std::pair(Right.Weight, Right.Number);
  });

  for (auto [Number, Argument] : llvm::enumerate(Header.getRegionLocalArgs())) {
    Value Original = originalOf(Header.getLocalVars()[Number]);
    Value Copy = privatise(B, R, Original, Header, /*IsFirst=*/false);
    Facts.Privates.insert(Copy);
    bindArgument(B, R, Argument, Copy);
    B.setInsertionPointToStart(&Body);
    if (B.lookup<fir::LocalitySpecifierOp>(
             cast<SymbolRefAttr>(Header.getLocalSymsAttr()[Number]))
            .getLocalitySpecifierType() ==
        fir::LocalitySpecifierType::LocalInit)
      B.make<hlfir::AssignOp>(
          hlfir::loadTrivialScalar(B.Loc, B, hlfir::Entity(Original)), Copy);
  }
  for (auto [Number, Argument] :
       llvm::enumerate(Header.getRegionReduceArgs())) {
    Value Original = originalOf(Header.getReduceVars()[Number]);
    bindArgument(B, R, Argument, Original);
    if (auto Kind = operatorOf(Header.getReduceAttrsAttr()[Number]))
      Facts.Reductions.push_back({Original, *Kind});
  }

  B.before(Whole);
  for (const Axis &Each : Axes) {
    fir::DoLoopOp Loop = makeLoop(
        B, Each.Index, Header.getLowerBound()[Each.Number],
        Header.getUpperBound()[Each.Number], Header.getStep()[Each.Number]);
    R.Loops[Loop] = Facts;
    Facts = inherit(Facts);
  }
  B.getInsertionBlock()->getOperations().splice(B.getInsertionPoint(),
                                                Body.getOperations());
  SmallVector<Value> Given(Header.getLocalVars());
  llvm::append_range(Given, Header.getReduceVars());
  Whole.erase();
  for (Value Each : Given)
    if (Each.getDefiningOp<fir::AllocaOp>() && Each.hasOneUse())
      Each.user_begin()->erase();
}

} // namespace

fir::DoLoopOp onlyLoopIn(fir::DoLoopOp Loop) {
  auto Inner = Loop.getBody()->getOps<fir::DoLoopOp>();
  return llvm::hasSingleElement(Inner) ? *Inner.begin() : nullptr;
}

void applyLoopClauses(Builder &B, ComputeRegion &R,
                      ArrayRef<const Construct *> Loops) {
  std::string Obstacle;
  auto AddReductions = [&](const Construct &Owner, SmallVector<Reduction> &To) {
    Obstacle.clear();
    forEachOperand(Owner, ClauseKind::Reduction,
                   [&](auto &Listed, const Operand &Each, auto &Code) {
                     if (!addReduction(B, R, Listed, Code, To))
                       Obstacle = fmt::format(
                           "the region changes what '{}' refers to; reduce "
                           "into a scalar, and assign that afterwards",
                           Each.Text.str());
                   });
  };
  if (!R.is(DirectiveKind::Loop))
    AddReductions(R.Source, R.Reductions);
  std::string RegionObstacle = Obstacle;

  SmallVector<Operation *> Found;
  for (const Construct *Each : Loops) {
    Found.push_back(loopIn(Each->Body));
    LoopFacts Facts = readModes(R, Each->Written);
    AddReductions(*Each, Facts.Reductions);
    Facts.Obstacle = Obstacle.empty() ? RegionObstacle : Obstacle;
    R.Loops[Found.back()] = std::move(Facts);
  }
  // An operand names the original, so the innermost loop takes its uses first.
  for (auto [Each, Loop] :
       llvm::zip_equal(llvm::reverse(Loops), llvm::reverse(Found))) {
    LoopFacts Facts = R.Loops[Loop];
    forEachOperand(*Each, ClauseKind::Private,
                   [&](auto &, const Operand &Listed, auto &Code) {
                     addPrivate(B, R, Loop, Listed, Code, Facts);
                   });
    R.Loops[Loop] = Facts;
    if (Each->Body != R.Body && Loop != Each->Body)
      dissolve(Each->Body);
    auto Counted = dyn_cast<fir::DoLoopOp>(Loop);
    // flang makes a nest of a DO CONCURRENT that has branches.
    for (int64_t Depth = depthOf(B, *Each);
         Counted && (Counted = onlyLoopIn(Counted)) &&
         (--Depth > 0 || (Loop->hasAttr(ConcurrentAttribute) &&
                          Counted->hasAttr(ConcurrentAttribute) &&
                          Counted.getLoc() == Loop->getLoc()));)
      R.Loops.insert({Counted, inherit(Facts)});
  }
}

void expandConcurrentLoops(Builder &B, ComputeRegion &R) {
  auto All = allOf<fir::DoConcurrentOp>(R.Body);
  for (auto Each : llvm::reverse(All))
    expand(B, R, Each);
}

} // namespace offloadcc::fortran
