// A formula converts each of the user's integers to 64 bits. The text has a
// cast only where C would otherwise compute something else: with two `int`s,
// `n < m` has none, and `(offloadcc_index)n * m` has one.
#include "Formulas.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/LangOptions.h"

using namespace clang;

namespace offloadcc {
namespace {

using Kind = Formula::Kind;

/// The type that C gives to some text.
enum class CType { Int, Index, Other };

struct Printed {
  InfixText Text;
  CType Type = CType::Other;
};

const char *castTo(IntegerType Type) {
  switch (Type.Width) {
  case 8:
    return Type.IsSigned ? "(signed char)" : "(unsigned char)";
  case 16:
    return Type.IsSigned ? "(short)" : "(unsigned short)";
  case 32:
    return Type.IsSigned ? "(int)" : "(unsigned)";
  default:
    return Type.IsSigned ? "(offloadcc_index)" : "(offloadcc_size)";
  }
}

Printed toIndex(const Printed &Value) {
  return {InfixText::prefix(castTo(IndexType), Value.Text), CType::Index};
}

Printed printConstant(int64_t Value) {
  if (std::abs(Value) != Formula::Infinity)
    return {InfixText::number(Value),
            std::abs(Value) > INT32_MAX ? CType::Index : CType::Int};
  InfixText Largest("__PTRDIFF_MAX__");
  return {InfixText::binary(
              BO_Div, Value < 0 ? InfixText::prefix("-", Largest) : Largest,
              InfixText::number(2)),
          CType::Index};
}

/// Whether \p F, a Binary of two `int`s, gives the same in 32 bits as in 64.
bool fitsInt(const Formula &F) {
  const Formula &Right = F.operands()[1];
  int64_t Constant = Right.is(Kind::Constant) ? Right.value() : -1;
  if (F.opcode() == BO_Div || F.opcode() == BO_Rem)
    return Constant > 0;
  if (F.opcode() == BO_Shr)
    return Constant >= 0 && Constant < 32;
  return BinaryOperator::isBitwiseOp(F.opcode());
}

class Printer {
public:
  Printer(const LangOptions &Language, ExpressionSpeller Spell)
      : Language(Language), Spell(Spell) {}

  Printed print(const Formula &F) const;

private:
  CType typeOf(const Expr *E) const;
  Printed printConversion(const Formula &F) const;
  Printed printBinary(const Formula &F) const;
  Printed printOffset(const InfixText &Pointer, const Formula &Count) const;
  std::vector<InfixText> printOperands(const Formula &F) const;

  const LangOptions &Language;
  ExpressionSpeller Spell;
};

CType Printer::typeOf(const Expr *E) const {
  // In C++ an alias may depend on a template's parameter. It keeps its cast, so
  // that the instantiations can share one text.
  QualType Type =
      Language.CPlusPlus ? E->getType() : E->getType().getCanonicalType();
  const auto *Builtin = dyn_cast<BuiltinType>(Type.getTypePtr());
  if (!Builtin || E->refersToBitField())
    return CType::Other;
  switch (Builtin->getKind()) {
  case BuiltinType::Int:
    return CType::Int;
  case BuiltinType::Long:
  case BuiltinType::LongLong:
    return CType::Index;
  default:
    return CType::Other;
  }
}

Printed Printer::printConversion(const Formula &F) const {
  const Formula *Value = &F.operands()[0];
  // The outer conversion keeps no bit that this one could change.
  if (Value->is(Kind::Convert) && Value->type().Width == 64)
    Value = &Value->operands()[0];
  Printed Inner = print(*Value);
  if (F.type() == IndexType)
    return Inner.Type == CType::Other ? toIndex(Inner) : Inner;
  return {InfixText::prefix(castTo(F.type()), Inner.Text),
          F.type() == IntegerType{32, true} ? CType::Int : CType::Other};
}

Printed Printer::printBinary(const Formula &F) const {
  BinaryOperatorKind Opcode = F.opcode();
  Printed Left = print(F.operands()[0]), Right = print(F.operands()[1]);
  auto Join = [&](CType Type) {
    return Printed{InfixText::binary(Opcode, Left.Text, Right.Text), Type};
  };
  if (BinaryOperator::isLogicalOp(Opcode))
    return Join(CType::Int);
  if (BinaryOperator::isComparisonOp(Opcode)) {
    // Compilers warn about a constant that is out of the range of `int`.
    if (Left.Type == CType::Int && Right.Type == CType::Index &&
        F.operands()[1].is(Kind::Constant))
      Left = toIndex(Left);
    return Join(CType::Int);
  }
  if (Left.Type == CType::Other || Right.Type == CType::Other)
    return Join(CType::Other);
  // A shift has the type of its left operand alone.
  bool IsShift = BinaryOperator::isShiftOp(Opcode);
  if (Left.Type == CType::Index || (Right.Type == CType::Index && !IsShift))
    return Join(CType::Index);
  if (fitsInt(F))
    return Join(CType::Int);
  Printed &Widened =
      F.operands()[0].is(Kind::Constant) && !IsShift ? Right : Left;
  Widened = toIndex(Widened);
  return Join(CType::Index);
}

Printed Printer::printOffset(const InfixText &Pointer,
                             const Formula &Count) const {
  if (Count == Formula::constant(0))
    return {Pointer};
  if (Count.is(Kind::Constant) && Count.value() < 0)
    return {
        InfixText::binary(BO_Sub, Pointer, printConstant(-Count.value()).Text)};
  return {InfixText::binary(BO_Add, Pointer, print(Count).Text)};
}

std::vector<InfixText> Printer::printOperands(const Formula &F) const {
  std::vector<InfixText> Texts;
  for (const Formula &Operand : F.operands())
    Texts.push_back(print(Operand).Text);
  return Texts;
}

Printed Printer::print(const Formula &F) const {
  auto Operand = [&](size_t Position) { return print(F.operands()[Position]); };
  auto Call = [&](StringRef Function, CType Result) {
    return Printed{InfixText::call(Function, printOperands(F)), Result};
  };
  switch (F.kind()) {
  case Kind::Constant:
    return printConstant(F.value());
  case Kind::Leaf:
    return {Spell(F.expression()), typeOf(F.expression())};
  case Kind::Convert:
    return printConversion(F);
  case Kind::Negate: {
    Printed Value = Operand(0);
    if (Value.Type == CType::Int)
      Value = toIndex(Value);
    return {InfixText::prefix("-", Value.Text), Value.Type};
  }
  case Kind::Binary:
    return printBinary(F);
  case Kind::Conditional: {
    Printed IfTrue = Operand(1), IfFalse = Operand(2);
    return {InfixText::conditional(Operand(0).Text, IfTrue.Text, IfFalse.Text),
            IfTrue.Type == CType::Int ? IfFalse.Type : IfTrue.Type};
  }
  case Kind::Least:
    return Call("offloadcc_least", CType::Index);
  case Kind::Greatest:
    return Call("offloadcc_greatest", CType::Index);
  case Kind::AddressOf:
    return {InfixText::prefix("&", Operand(0).Text)};
  case Kind::ElementOffset:
    return printOffset(Operand(0).Text, F.operands()[1]);
  case Kind::ByteOffset:
    return printOffset(InfixText::prefix("(const char *)", Operand(0).Text),
                       F.operands()[1]);
  case Kind::FirstElement:
    return {InfixText::firstElement(Operand(0).Text)};
  case Kind::SizeOf:
    return toIndex(Call("sizeof", CType::Other));
  case Kind::ArrayLength:
    return Call("OFFLOADCC_EXTENT", CType::Index);
  case Kind::Disjoint:
    return Call("OFFLOADCC_DISJOINT", CType::Int);
  case Kind::Outside:
    return Call("OFFLOADCC_OUTSIDE", CType::Int);
  case Kind::LowestRow:
  case Kind::HighestRow: {
    std::vector<InfixText> Arguments = printOperands(F);
    Arguments.insert(Arguments.end() - 1,
                     InfixText::number(F.is(Kind::HighestRow)));
    return {InfixText::call("offloadcc_rows_edge", Arguments)};
  }
  case Kind::RowsApart:
    return Call("offloadcc_rows_apart", CType::Int);
  }
  llvm_unreachable("not a kind of formula");
}

} // namespace

std::string printFormula(const Formula &F, const LangOptions &Language,
                         ExpressionSpeller Spell) {
  assert(!F.empty() && F.canEvaluate());
  return Printer(Language, Spell).print(F).Text.str();
}

} // namespace offloadcc
