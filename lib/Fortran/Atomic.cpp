#include "Atomic.h"

using namespace mlir;

namespace offloadcc::fortran {
namespace {

constexpr auto Relaxed = LLVM::AtomicOrdering::monotonic;

/// An assignment, with the code that comes before it.
struct Assignment {
  Operation *First = nullptr;
  hlfir::AssignOp Assign = nullptr;

  /// The load that is the whole right side, but for conversions, or null.
  fir::LoadOp onlyLoad() {
    return withoutConversions(Assign.getRhs()).getDefiningOp<fir::LoadOp>();
  }
};

/// An assignment of a number or a logical to a variable, or nothing.
std::optional<Assignment> assignmentAfter(Operation *Before) {
  for (Operation *Op = Before; (Op = Op->getNextNode());) {
    auto Assign = dyn_cast<hlfir::AssignOp>(Op);
    if (Assign && fir::isa_trivial(Assign.getRhs().getType()) &&
        hlfir::Entity(Assign.getLhs()).isScalar())
      return Assignment{Before->getNextNode(), Assign};
    if (Assign || isa<fir::DoLoopOp>(Op))
      break;
  }
  return std::nullopt;
}

/// The location that one construct acts on.
class Target {
public:
  Target(Builder &B, Value Variable)
      : B(B), Element(hlfir::getFortranElementType(Variable.getType())),
        Bits(B.getIntegerType(widthOf(Element))),
        Address(B.as(LLVM::LLVMPointerType::get(B.getContext()),
                     hlfir::genVariableRawAddress(
                         B.Loc, B,
                         hlfir::derefPointersAndAllocatables(
                             B.Loc, B, hlfir::Entity(Variable))))) {}

  static unsigned widthOf(Type Given) {
    if (auto Pair = dyn_cast<ComplexType>(Given))
      return 2 * widthOf(Pair.getElementType());
    if (auto Logical = dyn_cast<fir::LogicalType>(Given))
      return 8 * Logical.getFKind();
    return Given.getIntOrFloatBitWidth();
  }

  Value read() { return reinterpret(Element, readBits()); }
  /// Returns the old value.
  Value modify(LLVM::AtomicBinOp How, Value Operand) {
    bool IsSwap = How == LLVM::AtomicBinOp::xchg;
    if (IsSwap)
      Operand = reinterpret(Bits, B.as(Element, Operand));
    Value Old = B.make<LLVM::AtomicRMWOp>(How, Address, Operand, Relaxed);
    return IsSwap ? reinterpret(Element, Old) : Old;
  }
  /// Stores what \p Compute makes of the old value, and returns the old one.
  Value update(function_ref<Value(Value)> Compute) {
    auto Retry = B.make<scf::WhileOp>(Bits, readBits());
    Block *Try = B.createBlock(&Retry.getBefore(), {}, Bits, B.Loc);
    Value Old = Try->getArgument(0);
    Value New = B.as(Element, Compute(reinterpret(Element, Old)));
    Value Outcome = B.make<LLVM::AtomicCmpXchgOp>(
        Address, Old, reinterpret(Bits, New), Relaxed, Relaxed);
    B.make<scf::ConditionOp>(
        B.genNot(B.Loc, B.make<LLVM::ExtractValueOp>(Outcome, 1)),
        Value(B.make<LLVM::ExtractValueOp>(Outcome, 0)));
    Block *Again = B.createBlock(&Retry.getAfter(), {}, Bits, B.Loc);
    B.make<scf::YieldOp>(Again->getArguments());
    B.setInsertionPointAfter(Retry);
    return reinterpret(Element, Retry.getResult(0));
  }

private:
  Value readBits() {
    auto Load = B.make<LLVM::LoadOp>(Bits, Address, widthOf(Element) / 8);
    Load.setOrdering(Relaxed);
    return Load;
  }
  Value reinterpret(Type To, Value V) {
    if (fir::isa_real(Element))
      return B.make<arith::BitcastOp>(To, V);
    if (!fir::isa_complex(Element))
      return B.as(To, V);
    Value Storage = B.local(Bits);
    B.storeUnchecked(V, B.as(B.getRefType(V.getType()), Storage));
    return B.loadUnchecked(B.as(B.getRefType(To), Storage));
  }

  Builder &B;
  Type Element, Bits;
  Value Address;
};

std::optional<LLVM::AtomicBinOp> instructionFor(Operation *Step, Value Old) {
  using enum LLVM::AtomicBinOp;
  if (Step->getNumOperands() != 2 || Step->getOperand(0) == Step->getOperand(1))
    return std::nullopt;
  bool IsLeft = Step->getOperand(0) == Old;
  return isa<arith::AddIOp>(Step)             ? add
         : isa<arith::AddFOp>(Step)           ? fadd
         : isa<arith::SubIOp>(Step) && IsLeft ? sub
         : isa<arith::AndIOp>(Step)           ? _and
         : isa<arith::OrIOp>(Step)            ? _or
         : isa<arith::XOrIOp>(Step)           ? std::optional(_xor)
                                              : std::nullopt;
}

struct Values {
  Value Old, New;
};

/// Replaces the assignment. Without \p MayIgnoreOld, its right side must use
/// the variable. Returns nothing if the statement has no atomic form.
std::optional<Values> lowerUpdate(Builder &B, Assignment Given,
                                  bool MayIgnoreOld) {
  Value Variable = Given.Assign.getLhs(), Right = Given.Assign.getRhs();
  Reference Wanted = referenceOf(Variable);
  SmallVector<Operation *> Loads;
  llvm::SmallSetVector<Operation *, 8> Steps;
  for (Operation &Op : rangeOf(Given.First, Given.Assign)) {
    auto UsesOld = [&](Value Each) {
      return llvm::is_contained(Loads, Each.getDefiningOp()) ||
             Steps.contains(Each.getDefiningOp());
    };
    // An allocatable's left side is its descriptor.
    if (isa<fir::LoadOp>(Op) && fir::isa_trivial(Op.getResult(0).getType()) &&
        (areSame(Op.getOperand(0), Variable) ||
         (fir::isBoxAddress(Variable.getType()) &&
          referenceOf(Op.getOperand(0)).name() == Wanted.name())))
      Loads.push_back(&Op);
    else if (&Op != Given.Assign && llvm::any_of(Op.getOperands(), UsesOld))
      Steps.insert(&Op);
  }
  if ((Loads.empty() && !MayIgnoreOld) ||
      llvm::any_of(Steps, [&](Operation *Step) {
        return Step->getNumRegions() || !accessesIn(Step).empty() ||
               llvm::is_contained(Wanted.Steps, Step);
      }))
    return std::nullopt;

  B.before(Given.Assign);
  Target Where(B, Variable);
  auto Compute = [&](Value Old) {
    IRMapping Copies;
    for (Operation *Load : Loads)
      Copies.map(Load->getResult(0), Old);
    for (Operation *Step : Steps)
      B.clone(*Step, Copies);
    return Copies.lookupOrDefault(Right);
  };
  std::optional<LLVM::AtomicBinOp> How;
  if (Loads.size() == 1 && Steps.size() == 1)
    How = instructionFor(Steps[0], Loads[0]->getResult(0));
  Values Found;
  if (How)
    Found.Old =
        Where.modify(*How, Steps[0]->getOperand(Steps[0]->getOperand(0) ==
                                                Loads[0]->getResult(0)));
  else if (Loads.empty() && Target::widthOf(Right.getType()) <= 64)
    Found.Old = Where.modify(LLVM::AtomicBinOp::xchg, Right);
  else
    Found.Old = Where.update(Compute);
  Found.New = Compute(Found.Old);
  B.after(Given.Assign);
  Given.Assign.erase();
  for (Operation *Each : llvm::reverse(Steps))
    Each->erase();
  for (Operation *Each : Loads)
    Each->erase();
  return Found;
}

void replace(Builder &B, fir::LoadOp Load, Value With) {
  B.before(Load);
  Load.replaceAllUsesWith(B.as(Load.getType(), With));
  Load.erase();
}

bool lowerCapture(Builder &B, Assignment First, Assignment Second) {
  auto Reads = [](Assignment Capture, Assignment Update) {
    fir::LoadOp Load = Capture.onlyLoad();
    return Load && areSame(Load.getMemref(), Update.Assign.getLhs());
  };
  if (!Reads(First, Second)) {
    std::optional<Values> Found =
        Reads(Second, First) ? lowerUpdate(B, First, false) : std::nullopt;
    if (Found)
      replace(B, Second.onlyLoad(), Found->New);
    return Found.has_value();
  }
  std::optional<Values> Found = lowerUpdate(B, Second, true);
  if (!Found)
    return false;
  Operation *Next = &*B.getInsertionPoint();
  fir::LoadOp Load = First.onlyLoad();
  for (Operation *Op = Load; Op != First.Assign; Op = *Op->user_begin())
    Op->moveBefore(Next);
  First.Assign->moveBefore(Next);
  replace(B, Load, Found->Old);
  return true;
}

} // namespace

void lowerAtomic(Builder &B, const Construct &Atomic) {
  auto Has = [&](ClauseKind Kind) { return Atomic.Written.find(Kind); };
  std::optional<Assignment> First = assignmentAfter(Atomic.Anchor);
  if (First &&
      !llvm::isPowerOf2_32(Target::widthOf(First->Assign.getRhs().getType())))
    return B.Job.Diags.error(Atomic.Written.At,
                             "'atomic' does not support this kind of real");
  StringRef Form;
  if (Has(ClauseKind::AtomicRead)) {
    if (fir::LoadOp Load = First ? First->onlyLoad() : nullptr) {
      B.before(Load);
      return replace(B, Load, Target(B, Load.getMemref()).read());
    }
    Form = "'v = x'";
  } else if (Has(ClauseKind::AtomicCapture)) {
    if (auto Second = First ? assignmentAfter(First->Assign) : std::nullopt;
        Second && lowerCapture(B, *First, *Second))
      return;
    Form = "'v = x' and an assignment to 'x', in either order";
  } else {
    if (First && lowerUpdate(B, *First, Has(ClauseKind::AtomicWrite)))
      return;
    Form = Has(ClauseKind::AtomicWrite) ? "'x = value'"
                                        : "such as 'x = x + value'";
  }
  B.Job.Diags.error(
      Atomic.Written.At, "what follows this 'atomic' has no atomic form",
      "it must be " + Form + ", where 'x' is a number or a logical");
}

} // namespace offloadcc::fortran
