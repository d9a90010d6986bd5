#include "Construct.h"
#include "offloadcc/abi.h"

using namespace mlir;

namespace offloadcc::fortran {
namespace {

/// What follows `offloadcc_mark_` if \p Op calls a marker; otherwise empty.
StringRef markerName(Operation *Op) {
  StringRef Name = calleeName(Op);
  return Name.consume_front("_QPoffloadcc_mark_") ? Name : "";
}

size_t numberOf(Operation *Marker) {
  return *fir::getIntIfConstant(Marker->getOperand(0));
}

/// Moves the code after \p Start, up to the next directive marker, to \p Into.
void takeOperand(Operation *Start, OperandCode &Into) {
  Operation *Call = nullptr;
  for (Operation *Op = Start->getNextNode();
       markerName(Op).empty() || markerName(Op) == "value";
       Op = Start->getNextNode()) {
    Call = markerName(Op) == "value" ? Op : Call;
    Op->moveBefore(&Into.Steps, Into.Steps.end());
  }
  Into.CleanUp = Call->getNextNode();
  Into.Entity = Call->getOperand(0);
  Call->erase();
  // These only made the marker's argument.
  while (Operation *Def = Into.Entity.getDefiningOp()) {
    if (!isa<fir::ConvertOp, fir::VolatileCastOp, fir::EmboxOp, fir::ReboxOp,
             fir::BoxAddrOp, fir::UnboxCharOp>(Def) ||
        Def->getBlock() != &Into.Steps)
      break;
    Into.Entity = Def->getOperand(0);
    if (Def->use_empty())
      Def->erase();
  }
  if (auto Variable = Into.Entity.getDefiningOp<hlfir::DeclareOp>())
    Into.Entity = Variable.getBase();
}

/// The BLOCK around a directive's markers saves and restores the stack.
void eraseBlock(Operation *LastMarker) {
  auto Restore = dyn_cast<LLVM::StackRestoreOp>(LastMarker->getNextNode());
  if (!Restore)
    return;
  Operation *Save = Restore.getPtr().getDefiningOp();
  Restore.erase();
  if (Save->use_empty())
    Save->erase();
}

void validate(Builder &B, const Clause &Listed, const Operand &Each,
              const OperandCode &Code) {
  Type Element = hlfir::getFortranElementType(Code.Entity.getType());
  bool IsScalar = hlfir::Entity(Code.Entity).isScalar();
  auto Require = [&](bool Holds, StringRef What) {
    if (!Holds)
      B.Job.Diags.error(Each.At, "'" + Each.Text + "' in '" + Listed.Name +
                                     "' must be " + What);
  };
  switch (Listed.Kind) {
  case ClauseKind::Data:
    if (Listed.Flags & OFFLOADCC_ATTACH)
      return Require(wholeOf(Code.Entity).getDefiningOp<fir::LoadOp>(),
                     "a pointer or an allocatable");
    [[fallthrough]];
  case ClauseKind::DevicePtr:
  case ClauseKind::UseDevice:
  case ClauseKind::Private:
  case ClauseKind::FirstPrivate:
    return Require(Code.isConstant() || referenceOf(Code.Entity).variable(),
                   "a variable, a member or a section");
  case ClauseKind::Reduction: {
    bool IsLogical = Listed.Reduces >= Operator::And;
    bool IsInteger = fir::isa_integer(Element);
    if (!referenceOf(Code.Entity).variable() || Code.isConstant())
      return Require(false, "a variable");
    if (IsLogical)
      return Require(isa<fir::LogicalType>(Element), "logical");
    if (Listed.Reduces >= Operator::BitAnd)
      return Require(IsInteger, "an integer");
    if (Listed.Reduces >= Operator::Max)
      return Require(IsInteger || fir::isa_real(Element), "an integer or real");
    return Require(IsInteger || fir::isa_real(Element) ||
                       fir::isa_complex(Element),
                   "a number");
  }
  case ClauseKind::If:
  case ClauseKind::Self:
    return Require(IsScalar && (isa<fir::LogicalType>(Element) ||
                                fir::isa_integer(Element)),
                   "a logical scalar");
  default:
    return Require(IsScalar && fir::isa_integer(Element), "an integer scalar");
  }
}

} // namespace

void OperandCode::evaluate(Builder &B, function_ref<void(Value)> Use) const {
  hlfir::DeclareOp Root = referenceOf(Entity).variable();
  Value IsPresent = Root && Root->getBlock() != &Steps
                        ? B.presenceOf(Root.getBase())
                        : Value();
  B.when(IsPresent, [&] {
    IRMapping Copies;
    for (Operation &Op : const_cast<Block &>(Steps)) {
      if (&Op == CleanUp)
        Use(Copies.lookupOrDefault(Entity));
      B.clone(Op, Copies);
    }
    if (!CleanUp)
      Use(Copies.lookupOrDefault(Entity));
  });
}

Value OperandCode::load(Builder &B) const {
  Type Element = hlfir::getFortranElementType(Entity.getType());
  Value Result = B.local(Element);
  B.storeUnchecked(B.createIntegerConstant(B.Loc, B.getI8Type(), 0), Result);
  evaluate(B, [&](Value Found) {
    B.storeUnchecked(hlfir::loadTrivialScalar(B.Loc, B, hlfir::Entity(Found)),
                     Result);
  });
  return B.loadUnchecked(Result);
}

bool OperandCode::isConstant() const {
  if (auto Temporary = Entity.getDefiningOp<hlfir::AssociateOp>()) {
    Value Source = withoutConversions(Temporary.getSource());
    if (auto Copied = Source.getDefiningOp<hlfir::AsExprOp>())
      Source = Copied.getVar();
    return matchPattern(Source, m_Constant()) ||
           hlfir::Entity(Source).isParameter();
  }
  hlfir::DeclareOp Root = referenceOf(Entity).variable();
  return Root && hlfir::Entity(Root.getBase()).isParameter();
}

Value wholeOf(Value Entity) {
  auto Part = Entity.getDefiningOp<hlfir::DesignateOp>();
  return Part && !Part.getComponent() && !Part.getIndices().empty() &&
                 Part.getSubstring().empty() && !Part.getComplexPart()
             ? Part.getMemref()
             : Entity;
}

std::string commonBlockSymbol(const Operand &Listed) {
  StringRef Name = Listed.Text.trim("/ ");
  return Name.empty() ? "__BLNK__" : Name.str() + "_";
}

Value Construct::load(Builder &B, ClauseKind Kind) const {
  const Clause *Found = Written.find(Kind);
  return Found && !Found->Operands.empty()
             ? codeOf(Found->Operands.front()).load(B)
             : Value();
}

std::list<Construct> bindDirectives(Builder &B, func::FuncOp Function) {
  std::map<size_t, SmallVector<Operation *>> Markers;
  Function.walk([&](Operation *Op) {
    if (llvm::is_contained({"operand", "begin", "end"}, markerName(Op)))
      Markers[numberOf(Op)].push_back(Op);
  });
  std::list<Construct> Found;
  for (auto &[Number, Calls] : Markers) {
    const Directive &Written = B.Job.Source.Directives[Number];
    Construct New{Written};
    llvm::erase_if(Calls, [&](Operation *Call) {
      if (markerName(Call) == "operand")
        return false;
      (markerName(Call) == "end" ? New.End : New.Anchor) = Call;
      eraseBlock(Call);
      return true;
    });
    if (!New.Anchor) {
      B.Job.Diags.error(Written.At,
                        "the end of this '" + Written.Name +
                            "' is reached without its start",
                        "a construct must be in one procedure, and no branch "
                        "may enter it");
      continue;
    }
    Operation **Next = Calls.begin();
    for (const Clause &Listed : Written.Clauses)
      for (const Operand &Each : Listed.Operands)
        if (!Each.isCommonBlock()) {
          takeOperand(*Next, New.Operands[&Each]);
          (*Next++)->erase();
          validate(B, Listed, Each, New.codeOf(Each));
        } else if (Listed.Kind != ClauseKind::Data) {
          B.Job.Diags.error(Each.At,
                            "a common block cannot be in '" + Listed.Name + "'",
                            "list its variables");
        }
    for (const Construct &Outer : Found)
      if (&Outer.Written == Written.Parent)
        New.Parent = &Outer;
    Found.push_back(std::move(New));
  }
  return Found;
}

} // namespace offloadcc::fortran
