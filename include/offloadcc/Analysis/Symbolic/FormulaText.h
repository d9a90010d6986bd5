// Prints a formula for people, and places parentheses for any printer that
// follows C's precedence.
#ifndef OFFLOADCC_ANALYSIS_SYMBOLIC_FORMULATEXT_H
#define OFFLOADCC_ANALYSIS_SYMBOLIC_FORMULATEXT_H

#include "offloadcc/Analysis/Symbolic/Formula.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace offloadcc {

/// The text of an expression, and how tightly its outermost operator binds.
class InfixText {
public:
  /// \p Text needs no parentheses anywhere, as a name or a call does not.
  InfixText(std::string Text) : Text(std::move(Text)) {}

  static InfixText number(int64_t Value);
  /// \p Operator is `-`, `&` or a cast.
  static InfixText prefix(llvm::StringRef Operator, const InfixText &Operand);
  /// Also has the parentheses that -Wall asks for, as in `(a && b) || c`.
  static InfixText binary(clang::BinaryOperatorKind Opcode,
                          const InfixText &Left, const InfixText &Right);
  static InfixText conditional(const InfixText &Condition,
                               const InfixText &IfTrue,
                               const InfixText &IfFalse);
  static InfixText call(llvm::StringRef Function,
                        llvm::ArrayRef<InfixText> Arguments);
  static InfixText firstElement(const InfixText &Array);

  const std::string &str() const { return Text; }

private:
  /// From the loosest to the tightest.
  enum class Precedence {
    Conditional,
    Or,
    And,
    Bitwise,
    Comparison,
    Additive,
    Multiplicative,
    Unary,
    Postfix
  };

  InfixText(std::string Text, Precedence Binds)
      : Text(std::move(Text)), Binds(Binds) {}
  /// The text, in parentheses if it binds less tightly than \p Needed.
  std::string asOperand(Precedence Needed) const;

  std::string Text;
  Precedence Binds = Precedence::Postfix;
};

using ExpressionSpeller = llvm::function_ref<std::string(const clang::Expr *)>;

/// The number \p Value as a person would write it, with no guard against a
/// division by zero and no conversion to `int` or a wider type: `min(n, m) -
/// 1`.
std::string describe(const Formula &Value, ExpressionSpeller Spell);

} // namespace offloadcc

#endif
