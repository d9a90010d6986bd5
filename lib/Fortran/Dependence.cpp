// Each access becomes a path of members and subscripts, and each subscript a
// polynomial. Two paths are apart if they differ in a member, or if a subscript
// cannot have one value in two iterations. Overflow is an error in Fortran, so
// subscripts do not wrap.
#include "Dependence.h"
#include "offloadcc/Support/Polynomial.h"
#include <map>

using namespace mlir;

namespace offloadcc::fortran {
namespace {

struct Subscript {
  Value First;
  /// Null unless it is a range.
  Value Stride = {};
  /// Null, or the element of that range which a later step takes, from 1.
  Value Element = {};
};

/// A member's name, or subscripts.
struct Part {
  StringRef Member;
  SmallVector<Subscript, 3> Subscripts = {};
};

struct Path {
  Value Root;
  SmallVector<Part, 2> Parts = {};
  /// The parts name exactly what is accessed.
  bool IsComplete = true;
  /// The number of parts before the last pointer that is followed.
  std::optional<size_t> PointerAt = {};
  bool IsTarget = false;
};

bool hasRange(const Part &Each) {
  return llvm::any_of(Each.Subscripts, [](const Subscript &One) {
    return One.Stride && !One.Element;
  });
}

void addSubscripts(Path &Found, hlfir::DesignateOp Step) {
  Part New;
  auto Next = Step.getIndices().begin();
  for (bool IsRange : Step.getIsTriplet()) {
    New.Subscripts.push_back({*Next, IsRange ? Next[2] : Value()});
    Next += IsRange ? 3 : 1;
  }
  if (llvm::none_of(Found.Parts, hasRange) || Step.getComponent())
    return Found.Parts.push_back(New);
  // It takes from a section, whose lower bounds are 1.
  Found.IsComplete = hasRange(Found.Parts.back()) && !hasRange(New);
  const Subscript *Taken = New.Subscripts.begin();
  if (Found.IsComplete)
    for (Subscript &Each : Found.Parts.back().Subscripts)
      if (Each.Stride)
        Each.Element = Taken++->First;
}

Path pathOf(const Access &Made) {
  Reference Ref = originOf(Made.Address);
  Path Found{Ref.Root};
  Found.IsTarget = Ref.variable() && mayBeAliased(Ref.variable());
  bool IsReshaped = false;
  auto Follow = [&](Type Descriptor) {
    if (fir::isPointerType(Descriptor))
      Found.PointerAt = Found.IsComplete ? Found.Parts.size() : SIZE_MAX;
  };
  for (Operation *Step : Ref.Steps) {
    auto Designate = dyn_cast<hlfir::DesignateOp>(Step);
    if (isa<fir::LoadOp>(Step)) {
      Follow(Step->getResult(0).getType());
    } else if (isa<fir::CoordinateOp, fir::ArrayCoorOp,
                   hlfir::ParentComponentOp>(Step)) {
      Found.IsComplete = false;
    } else if (!Designate) {
      // Such a view may have other lower bounds than a section's.
      IsReshaped |= isa<fir::ReboxOp, fir::ConvertOp, hlfir::CopyInOp>(Step) ||
                    (isa<hlfir::DeclareOp>(Step) &&
                     cast<hlfir::DeclareOp>(Step).getShape() &&
                     !isa<fir::ShapeType>(
                         cast<hlfir::DeclareOp>(Step).getShape().getType()) &&
                     llvm::any_of(Found.Parts, hasRange));
    } else if ((Found.IsComplete &= !IsReshaped)) {
      if (Designate.getComponent()) {
        // As in a%x, where a is an array.
        if (hlfir::Entity(Designate.getMemref()).isArray()) {
          Found.IsComplete = false;
          continue;
        }
        Found.Parts.push_back({*Designate.getComponent()});
      }
      if (!Designate.getIndices().empty())
        addSubscripts(Found, Designate);
    }
  }
  if (!Made.IsDescriptor && fir::isBoxAddress(Made.Address.getType()))
    Follow(fir::unwrapRefType(Made.Address.getType()));
  // A procedure may go on from the element that it is given.
  if (!Made.IsExact && !Made.IsAtomic && isa<fir::CallOp>(Made.Op) &&
      Made.Writes && !Found.Parts.empty() && Found.Parts.back().Member.empty())
    Found.Parts.pop_back();
  return Found;
}

Type elementOf(const Access &Made) {
  return hlfir::getFortranElementType(
      withoutConversions(Made.Address).getType());
}

/// Whether the paths could meet other than by having the same root and parts.
bool mayAlias(const Access &A, const Path &Left, const Access &B,
              const Path &Right) {
  if (!Left.Root || !Right.Root)
    return true;
  auto IsEquivalenced = [](const Path &Each) {
    return Each.IsTarget &&
           isa<fir::PointerType>(
               Each.Root.getDefiningOp()->getOperand(0).getType());
  };
  if (Left.Root != Right.Root && IsEquivalenced(Left) && IsEquivalenced(Right))
    return true;
  // A pointer has the type of its target, and none points at a descriptor.
  auto IsPlain = [](const Access &Each) {
    return Each.IsDescriptor || fir::isa_trivial(elementOf(Each));
  };
  if (IsPlain(A) && IsPlain(B) &&
      (A.IsDescriptor != B.IsDescriptor ||
       (elementOf(A) != elementOf(B) && !fir::isa_complex(elementOf(A)) &&
        !fir::isa_complex(elementOf(B)))))
    return false;
  if (Left.PointerAt || Right.PointerAt)
    return (Left.PointerAt || Left.IsTarget) &&
           (Right.PointerAt || Right.IsTarget);
  // Two TARGET arguments may be one, or one may be a global.
  auto IsDummy = [](const Path &Each) {
    return Each.IsTarget &&
           cast<hlfir::DeclareOp>(Each.Root.getDefiningOp()).getDummyScope();
  };
  return Left.Root != Right.Root && Left.IsTarget && Right.IsTarget &&
         (IsDummy(Left) || IsDummy(Right));
}

bool differInMember(const Path &Left, const Path &Right) {
  for (auto [A, B] : llvm::zip(Left.Parts, Right.Parts))
    if (A.Member.empty() != B.Member.empty())
      return false;
    else if (A.Member != B.Member)
      return true;
  return false;
}

bool mayOverlap(const Access &A, const Path &Left, const Access &B,
                const Path &Right) {
  if (mayAlias(A, Left, B, Right))
    return true;
  // A member's descriptor lies in its parent, but its data does not.
  if (A.IsDescriptor != B.IsDescriptor &&
      (A.IsDescriptor ? Left.Parts.size() <= Right.Parts.size()
                      : Right.Parts.size() <= Left.Parts.size()) &&
      Left.IsComplete && Right.IsComplete)
    return false;
  return Left.Root == Right.Root && !differInMember(Left, Right);
}

class Analysis {
public:
  Analysis(fir::DoLoopOp Loop, PrivateTest IsPrivate);

  std::string findDependence();
  std::string findCertainRace();

private:
  struct Shared {
    Access Made;
    Path Route;
  };
  enum class Answer { Apart, SamePlace, OtherIteration, Unknown };
  static constexpr SymbolId Anything = Polynomial::Anything;

  Polynomial valueOf(Value V);
  Polynomial valueOf(const Subscript &Given);
  Polynomial loaded(fir::LoadOp Load);
  SymbolId invariantSymbol(Value V);
  bool isUnchanged(fir::LoadOp Load);
  SymbolId counterOf(fir::DoLoopOp Counted);
  Polynomial extreme(Polynomial Given, bool Highest);
  Answer compare(const Subscript &A, const Subscript &B);
  Answer compare(const Shared &A, const Shared &B);

  fir::DoLoopOp Loop;
  /// The region that holds the loop, or else its function.
  Operation *Scope;
  std::vector<Shared> All, Others;
  std::optional<std::vector<Shared>> WritesInScope;
  DenseMap<Value, Polynomial> Values;
  DenseMap<Value, SymbolId> Symbols;
  std::map<std::vector<const void *>, SymbolId> ByStructure;
  llvm::MapVector<SymbolId, fir::DoLoopOp> Counters;
  SymbolId NextSymbol = 1;
};

Analysis::Analysis(fir::DoLoopOp Loop, PrivateTest IsPrivate)
    : Loop(Loop), Scope(Loop) {
  while (!Scope->hasAttr(RegionAttribute) && !isa<func::FuncOp>(Scope))
    Scope = Scope->getParentOp();
  for (const Access &Made : accessesIn(Loop)) {
    Shared Each{Made, pathOf(Made)};
    All.push_back(Each);
    Operation *Def = Made.Ref.Root ? Made.Ref.Root.getDefiningOp() : nullptr;
    // A temporary of fixed size belongs to one statement.
    bool IsOwn =
        Def &&
        (isa<fir::AllocaOp, fir::AddrOfOp, fir::AbsentOp, fir::ZeroOp>(Def) ||
         IsPrivate(Made.Ref.Root) ||
         (Loop->isAncestor(Def) &&
          !(Made.Ref.variable() && globalOf(Made.Ref.variable()))));
    if (!IsOwn || Each.Route.PointerAt)
      Others.push_back(Each);
  }
}

bool Analysis::isUnchanged(fir::LoadOp Load) {
  if (!Loop->isAncestor(Load) && !WritesInScope) {
    WritesInScope.emplace();
    for (const Access &Made : accessesIn(Scope))
      if (Made.Writes)
        WritesInScope->push_back({Made, pathOf(Made)});
  }
  Access Read = accessesIn(Load).front();
  Path Route = pathOf(Read);
  return !fir::isa_volatile_type(Load.getMemref().getType()) &&
         llvm::none_of(Loop->isAncestor(Load) ? All : *WritesInScope,
                       [&](const Shared &Each) {
                         return Each.Made.Writes &&
                                mayOverlap(Read, Route, Each.Made, Each.Route);
                       });
}

/// Values that are computed alike from what the loop does not change share a
/// symbol.
SymbolId Analysis::invariantSymbol(Value V) {
  if (auto Known = Symbols.find(V); Known != Symbols.end())
    return Known->second;
  Operation *Def = V.getDefiningOp();
  bool IsInside = Loop.getRegion().isAncestor(V.getParentRegion());
  auto Load = dyn_cast_or_null<fir::LoadOp>(Def);
  SymbolId Found = Anything;
  if (Def && (Scope->isAncestor(Def) || isa<arith::ConstantOp>(Def)) &&
      !Def->getNumRegions() &&
      (Load ? isUnchanged(Load) : isMemoryEffectFree(Def))) {
    std::vector<const void *> Key = {
        Def->getName().getAsOpaquePointer(), V.getType().getAsOpaquePointer(),
        Def->getPropertiesAsAttribute().getAsOpaquePointer(),
        reinterpret_cast<void *>(cast<OpResult>(V).getResultNumber() + 1L)};
    for (Value Each : Def->getOperands())
      Key.push_back(reinterpret_cast<void *>(0L + invariantSymbol(Each)));
    if (!llvm::is_contained(llvm::drop_begin(Key, 4), nullptr))
      Found = ByStructure.try_emplace(Key, NextSymbol++).first->second;
  }
  if (Found == Anything && !IsInside)
    Found = NextSymbol++;
  return Symbols[V] = Found;
}

SymbolId Analysis::counterOf(fir::DoLoopOp Counted) {
  for (auto [Symbol, Known] : Counters)
    if (Known == Counted)
      return Symbol;
  Counters[NextSymbol] = Counted;
  return NextSymbol++;
}

Polynomial Analysis::loaded(fir::LoadOp Load) {
  Reference Ref = referenceOf(Load.getMemref());
  if (Ref.variable() && Ref.isWhole() && Loop->isAncestor(Load)) {
    for (auto Outer = Load->getParentOfType<fir::DoLoopOp>();
         Outer && Loop->isAncestor(Outer);
         Outer = Outer->getParentOfType<fir::DoLoopOp>())
      if (indexOf(Outer) == Ref.Root)
        return Polynomial::of(counterOf(Outer));
    // A temporary that is set once, earlier in the iteration.
    SmallVector<const Access *> Stores;
    for (const Shared &Each : All)
      if (Each.Made.Writes && Each.Made.Ref.Root == Ref.Root)
        Stores.push_back(&Each.Made);
    if (Stores.size() == 1 && Stores[0]->IsExact &&
        !mayBeAliased(Ref.variable())) {
      Operation *Store = Stores[0]->Op;
      Operation *Later = Store->getBlock()->findAncestorOpInBlock(*Load);
      if (Later && Store->isBeforeInBlock(Later))
        return valueOf(Store->getOperand(0));
    }
  }
  return Polynomial::of(invariantSymbol(Load));
}

Polynomial Analysis::valueOf(Value V) {
  if (auto Known = Values.find(V); Known != Values.end())
    return Known->second;
  auto Width = [](Value Each) {
    return Each.getType().isIndex()     ? 64
           : Each.getType().isInteger() ? Each.getType().getIntOrFloatBitWidth()
                                        : 0;
  };
  Operation *Def = V.getDefiningOp();
  auto Counted = dyn_cast<fir::DoLoopOp>(V.getParentRegion()->getParentOp());
  Polynomial Found;
  if (APInt Number; matchPattern(V, m_ConstantInt(&Number)) && Width(V) <= 64)
    Found = Number.getSExtValue();
  else if (Counted && V == Counted.getInductionVar() &&
           Loop->isAncestor(Counted))
    Found = Polynomial::of(counterOf(Counted));
  else if (isa_and_nonnull<arith::AddIOp>(Def))
    Found = valueOf(Def->getOperand(0)) + valueOf(Def->getOperand(1));
  else if (isa_and_nonnull<arith::SubIOp>(Def))
    Found = valueOf(Def->getOperand(0)) - valueOf(Def->getOperand(1));
  else if (isa_and_nonnull<arith::MulIOp>(Def))
    Found = valueOf(Def->getOperand(0)) * valueOf(Def->getOperand(1));
  else if (isa_and_nonnull<hlfir::NoReassocOp, fir::ConvertOp>(Def) &&
           Width(Def->getOperand(0)) > 1 &&
           Width(Def->getOperand(0)) <= Width(V))
    Found = valueOf(Def->getOperand(0));
  else if (auto Load = dyn_cast_or_null<fir::LoadOp>(Def))
    Found = loaded(Load);
  else
    Found = Polynomial::of(invariantSymbol(V));
  return Values[V] = Found;
}

Polynomial Analysis::valueOf(const Subscript &Given) {
  if (!Given.Stride)
    return valueOf(Given.First);
  return Given.Element ? valueOf(Given.First) + (valueOf(Given.Element) - 1) *
                                                    valueOf(Given.Stride)
                       : Polynomial::of(Anything);
}

/// The highest or lowest value of \p Given over the inner loops.
Polynomial Analysis::extreme(Polynomial Given, bool Highest) {
  constexpr int MaxLoops = 16;
  for (int Round = 0; Round < MaxLoops; ++Round) {
    SmallVector<SymbolId, 8> Used = Given.symbols();
    const SymbolId *Inner = llvm::find_if(Used, [&](SymbolId Each) {
      return Counters.contains(Each) && Counters[Each] != Loop;
    });
    if (Inner == Used.end())
      return Given;
    fir::DoLoopOp Counted = Counters[*Inner];
    std::optional<int64_t> Step = valueOf(Counted.getStep()).constant();
    std::optional<int64_t> Scale = Given.coefficient(*Inner).constant();
    if (!Step || !Scale)
      break;
    bool TakesLast = ((*Step > 0) == (*Scale > 0)) == Highest;
    Given =
        Given.substitute(*Inner, valueOf(TakesLast ? Counted.getUpperBound()
                                                   : Counted.getLowerBound()));
  }
  return Polynomial::of(Anything);
}

Analysis::Answer Analysis::compare(const Subscript &A, const Subscript &B) {
  Polynomial Left = valueOf(A), Right = valueOf(B);
  if (Left.mentions(Anything) || Right.mentions(Anything))
    return Answer::Unknown;
  SymbolId Own = counterOf(Loop);
  Polynomial Scale = Left.coefficient(Own);
  if (Scale != Right.coefficient(Own) ||
      llvm::any_of(Scale.symbols(),
                   [&](SymbolId Each) { return Counters.contains(Each); }))
    return Answer::Unknown;
  Left = Left - Scale * Polynomial::of(Own);
  Right = Right - Scale * Polynomial::of(Own);
  // How far each may lie above the other, in one iteration.
  Polynomial Above = extreme(Left, true) - extreme(Right, false);
  Polynomial Below = extreme(Right, true) - extreme(Left, false);
  std::optional<int64_t> Distance = Left.excessOver(Right);
  if (Scale == 0) {
    auto IsNegative = [&](const Polynomial &Each) {
      return Each.constant().value_or(0) < 0;
    };
    return IsNegative(Above) || IsNegative(Below) ? Answer::Apart
           : Distance == 0                        ? Answer::SamePlace
                                                  : Answer::Unknown;
  }
  if (Above.mentions(Anything) || Below.mentions(Anything) ||
      Above.mentions(Own) || Below.mentions(Own))
    return Answer::Unknown;
  // An iteration moves on by at least this, which may exceed all that it spans.
  Polynomial Leap = Scale * valueOf(Loop.getStep()).constant().value_or(1);
  for (const Polynomial &Gap : {Leap, -Leap})
    if (Gap.excessOver(Above).value_or(0) > 0 &&
        Gap.excessOver(Below).value_or(0) > 0)
      return Answer::Apart;
  if (!Distance || Above != -Below || !Leap.constant() || Leap == 0)
    return Answer::Unknown;
  if (*Distance % *Leap.constant())
    return Answer::Apart;
  return valueOf(Loop.getStep()).constant() ? Answer::OtherIteration
                                            : Answer::Unknown;
}

Analysis::Answer Analysis::compare(const Shared &A, const Shared &B) {
  if (!mayOverlap(A.Made, A.Route, B.Made, B.Route))
    return Answer::Apart;
  if (!A.Route.Root || A.Route.Root != B.Route.Root ||
      A.Route.PointerAt != B.Route.PointerAt || A.Route.PointerAt == SIZE_MAX)
    return Answer::Unknown;
  // A pointer must be the same one in both, and in every iteration.
  size_t Fixed = A.Route.PointerAt.value_or(0);
  if (A.Route.PointerAt && llvm::any_of(All, [&](const Shared &Each) {
        return Each.Made.Writes && Each.Made.IsDescriptor &&
               Each.Route.Root == A.Route.Root;
      }))
    return Answer::Unknown;
  Answer Found = A.Route.IsComplete && B.Route.IsComplete &&
                         A.Route.Parts.size() == B.Route.Parts.size()
                     ? Answer::SamePlace
                     : Answer::Unknown;
  size_t Depth = 0;
  for (auto [Left, Right] : llvm::zip(A.Route.Parts, B.Route.Parts)) {
    bool LeadsToPointer = Depth++ < Fixed;
    if (Left.Member != Right.Member)
      return LeadsToPointer || Left.Member.empty() || Right.Member.empty()
                 ? Answer::Unknown
                 : Answer::Apart;
    for (auto [One, Other] : llvm::zip(Left.Subscripts, Right.Subscripts)) {
      Answer Here = compare(One, Other);
      if (LeadsToPointer &&
          (Here != Answer::SamePlace ||
           llvm::any_of(valueOf(One).symbols(), [&](SymbolId Each) {
             return Counters.contains(Each);
           })))
        return Answer::Unknown;
      if (Here == Answer::Apart)
        return Here;
      Found = std::max(Found, Here);
    }
  }
  return Found;
}

std::string quoted(const Access &Made) {
  return Made.Ref.variable() && !Made.Ref.name().starts_with('.')
             ? "'" + Made.Ref.name() + "'"
             : "a temporary";
}

std::string describe(const Access &Write, const Access &Other, bool IsCertain) {
  if (Write.Ref.name() != Other.Ref.name())
    return fmt::format("{} may overlap {}; if it does not, mark the loop "
                       "'independent'",
                       quoted(Write), quoted(Other));
  return fmt::format("one iteration writes {} where another {}{}",
                     quoted(Write), IsCertain ? "" : "may ",
                     std::string(Other.Reads ? "read" : "write") +
                         (IsCertain ? "s it" : " it"));
}

std::string Analysis::findDependence() {
  constexpr size_t MaxPairs = 1 << 20;
  std::string Why;
  Loop.walk([&](Operation *Op) {
    Effects Other = otherEffectsOf(Op);
    auto IsVisible = [](const Shared &Each) {
      hlfir::DeclareOp Variable =
          Each.Route.Root ? Each.Route.Root.getDefiningOp<hlfir::DeclareOp>()
                          : nullptr;
      return Each.Made.Writes && (Each.Route.PointerAt || Each.Route.IsTarget ||
                                  (Variable && globalOf(Variable)));
    };
    if (Other == Effects::None || !Why.empty() ||
        (Other == Effects::ReadsGlobals && llvm::none_of(Others, IsVisible)))
      return;
    StringRef Callee = calleeName(Op);
    Why = Callee.empty() || Callee.starts_with("_Fortran")
              ? "it has a statement whose effects are not known"
              : fmt::format("the effects of '{}' are not known; if the "
                            "iterations are, mark the loop 'independent'",
                            sourceName(Callee));
  });
  size_t Pairs = 0;
  for (const Shared &Write : Others)
    for (const Shared &Other : Others) {
      if (!Why.empty() || !Write.Made.Writes)
        break;
      if (++Pairs > MaxPairs)
        return "it has too many accesses to analyse";
      if (Write.Made.Escapes)
        return "a pointer is set to " + quoted(Write.Made);
      if (Answer Found = compare(Write, Other); Found != Answer::Apart)
        Why = describe(Write.Made, Other.Made, Found != Answer::Unknown);
    }
  return Why;
}

std::string Analysis::findCertainRace() {
  auto AlwaysRuns = [&](const Shared &Each) {
    Operation *Outer = Each.Made.Op->getParentOp();
    while (Outer != Loop && isa<fir::DoLoopOp>(Outer))
      Outer = Outer->getParentOp();
    return Outer == Loop && Each.Made.IsExact && !Each.Made.IsDescriptor;
  };
  for (const Shared &Write : Others)
    if (Write.Made.Writes && AlwaysRuns(Write))
      for (const Shared &Read : Others)
        if (Read.Made.Reads && Read.Route.Root == Write.Route.Root &&
            AlwaysRuns(Read) &&
            llvm::is_contained({Answer::SamePlace, Answer::OtherIteration},
                               compare(Write, Read)))
          return describe(Write.Made, Read.Made, true);
  return "";
}

} // namespace

std::string findDependence(fir::DoLoopOp Loop, PrivateTest IsPrivate) {
  return Analysis(Loop, IsPrivate).findDependence();
}

std::string findCertainRace(fir::DoLoopOp Loop, PrivateTest IsPrivate) {
  return Analysis(Loop, IsPrivate).findCertainRace();
}

bool mayOverlap(const Access &A, const Access &B) {
  return mayOverlap(A, pathOf(A), B, pathOf(B));
}

} // namespace offloadcc::fortran
