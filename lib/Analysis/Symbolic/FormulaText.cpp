#include "offloadcc/Analysis/Symbolic/FormulaText.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include <fmt/ranges.h>

using namespace clang;

namespace offloadcc {

std::string InfixText::asOperand(Precedence Needed) const {
  return Binds < Needed ? '(' + Text + ')' : Text;
}

InfixText InfixText::number(int64_t Value) {
  return {std::to_string(Value),
          Value < 0 ? Precedence::Unary : Precedence::Postfix};
}

InfixText InfixText::prefix(StringRef Operator, const InfixText &Operand) {
  // `--x` would be a decrement.
  bool WouldJoin = Operator == "-" && Operand.Text.starts_with('-');
  return {Operator.str() + Operand.asOperand(WouldJoin ? Precedence::Postfix
                                                       : Precedence::Unary),
          Precedence::Unary};
}

InfixText InfixText::binary(BinaryOperatorKind Opcode, const InfixText &Left,
                            const InfixText &Right) {
  auto Join = [&](Precedence Result, Precedence OfLeft, Precedence OfRight) {
    return InfixText(fmt::format("{} {} {}", Left.asOperand(OfLeft),
                                 BinaryOperator::getOpcodeStr(Opcode).str(),
                                 Right.asOperand(OfRight)),
                     Result);
  };
  using enum Precedence;
  if (BinaryOperator::isMultiplicativeOp(Opcode))
    return Join(Multiplicative, Multiplicative, Unary);
  if (BinaryOperator::isAdditiveOp(Opcode))
    return Join(Additive, Additive, Multiplicative);
  if (BinaryOperator::isComparisonOp(Opcode))
    return Join(Comparison, Additive, Additive);
  if (Opcode == BO_LAnd)
    return Join(And, And, And);
  if (Opcode == BO_LOr)
    return Join(Or, Left.Binds == Or ? Or : Comparison,
                Right.Binds == Or ? Or : Comparison);
  assert(BinaryOperator::isShiftOp(Opcode) ||
         BinaryOperator::isBitwiseOp(Opcode));
  return Join(Bitwise, Unary, Unary);
}

InfixText InfixText::conditional(const InfixText &Condition,
                                 const InfixText &IfTrue,
                                 const InfixText &IfFalse) {
  return {fmt::format("{} ? {} : {}", Condition.asOperand(Precedence::Or),
                      IfTrue.asOperand(Precedence::Or), IfFalse.Text),
          Precedence::Conditional};
}

InfixText InfixText::call(StringRef Function, ArrayRef<InfixText> Arguments) {
  return fmt::format(
      "{}({})", Function.str(),
      fmt::join(llvm::map_to_vector(Arguments, std::mem_fn(&InfixText::Text)),
                ", "));
}

InfixText InfixText::firstElement(const InfixText &Array) {
  return Array.asOperand(Precedence::Postfix) + "[0]";
}

static InfixText describeNumber(const Formula &Value, ExpressionSpeller Spell) {
  using enum Formula::Kind;
  auto Operand = [&](size_t Position) {
    return describeNumber(Value.operands()[Position], Spell);
  };
  switch (Value.kind()) {
  case Constant:
    return InfixText::number(Value.value());
  case Leaf:
    return Spell(Value.expression());
  case Convert:
    if (auto [Width, IsSigned] = Value.type(); Width < 32)
      return InfixText::prefix(
          fmt::format("({}int{}_t)", IsSigned ? "" : "u", Width), Operand(0));
    return Operand(0);
  case Negate:
    return InfixText::prefix("-", Operand(0));
  case Binary:
    return InfixText::binary(Value.opcode(), Operand(0), Operand(1));
  case Conditional:
    return Value.operands()[2] == Formula::constant(0)
               ? Operand(1)
               : InfixText::conditional(Operand(0), Operand(1), Operand(2));
  case Least:
    return InfixText::call("min", {Operand(0), Operand(1)});
  case Greatest:
    return InfixText::call("max", {Operand(0), Operand(1)});
  default:
    llvm_unreachable("only generated code works with addresses and sizes");
  }
}

std::string describe(const Formula &Value, ExpressionSpeller Spell) {
  return describeNumber(Value, Spell).str();
}

} // namespace offloadcc
