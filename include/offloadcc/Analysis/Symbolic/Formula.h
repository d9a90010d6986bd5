// An expression that an analysis wants the generated code to evaluate, such as
// a bound of a section or a test for overlap.
//
// A formula is an immutable tree whose leaves are the user's own expressions.
// Lower/Formulas.cpp prints one as C, and FormulaText.h prints one for people.
#ifndef OFFLOADCC_ANALYSIS_SYMBOLIC_FORMULA_H
#define OFFLOADCC_ANALYSIS_SYMBOLIC_FORMULA_H

#include "clang/AST/OperationKinds.h"
#include "llvm/ADT/ArrayRef.h"
#include <compare>
#include <memory>
#include <vector>

namespace clang {
class Expr;
} // namespace clang

namespace offloadcc {

/// An integer type of 8, 16, 32 or 64 bits.
struct IntegerType {
  unsigned Width;
  bool IsSigned;

  bool operator==(const IntegerType &) const = default;
};

/// The type of constants and of subscripts.
constexpr IntegerType IndexType = {64, true};

/// Copies share their nodes, so they are cheap. Evaluation has no side effects.
class Formula {
public:
  /// Each comment lists the operands. Numbers have IndexType unless it says
  /// otherwise.
  enum class Kind {
    Constant,
    /// An expression of the user's, with the type that it has there.
    Leaf,
    /// (value): converted to type(), modulo its range.
    Convert,
    /// (value)
    Negate,
    /// (left, right): C's opcode(). Both operands have the same type.
    Binary,
    /// (condition, if true, if false)
    Conditional,
    /// (a, b)
    Least,
    Greatest,

    /// (object)
    AddressOf,
    /// (pointer, count): the pointer, moved on by so many elements or bytes.
    ElementOffset,
    ByteOffset,
    /// (pointer or array): `operand[0]`.
    FirstElement,
    /// (object): its size in bytes.
    SizeOf,
    /// (array): the number of its elements.
    ArrayLength,

    /// (begin, end, other begin, other end): whether two half-open ranges of
    /// memory share no byte.
    Disjoint,
    /// (pointer, object, size): whether the pointer is to none of the bytes of
    /// the object.
    Outside,
    /// (table, first, count, bytes), about the pointers `table[first:count]`:
    /// the lowest or highest of them moved on by so many bytes, and whether
    /// they are sorted and at least so many bytes apart.
    LowestRow,
    HighestRow,
    RowsApart
  };

  /// Lies beyond every subscript, and two of them can be added.
  static constexpr int64_t Infinity = INT64_MAX / 2;

  /// The empty formula, which stands for the lack of one.
  Formula() = default;
  /// For the kinds that have nothing but operands.
  Formula(Kind Which, llvm::ArrayRef<Formula> Operands);
  static Formula constant(int64_t Value);
  static Formula convert(const Formula &Value, IntegerType To);
  static Formula binary(clang::BinaryOperatorKind Opcode, const Formula &Left,
                        const Formula &Right);

  bool empty() const { return !Root; }
  Kind kind() const;
  bool is(Kind Which) const { return !empty() && kind() == Which; }
  llvm::ArrayRef<Formula> operands() const;
  /// Of a Constant, a Convert and a Binary.
  int64_t value() const;
  IntegerType type() const;
  clang::BinaryOperatorKind opcode() const;
  /// Of a Leaf. Null while the analysis has met no expression that gives the
  /// value before the code starts, as for a member that only a callee reads.
  const clang::Expr *expression() const;

  /// The number of nodes, counting a shared one each time that it is used.
  size_t size() const;
  /// From left to right, with repeats.
  std::vector<Formula> leaves() const;
  /// The expressions of those leaves. Requires canEvaluate().
  std::vector<const clang::Expr *> expressions() const;
  /// Whether every leaf has an expression. True of each formula in a plan.
  bool canEvaluate() const;

  /// By structure. A leaf equals only its own copies.
  std::strong_ordering operator<=>(const Formula &Other) const;
  bool operator==(const Formula &Other) const { return (*this <=> Other) == 0; }

private:
  /// Makes the leaves, and gives them their expressions.
  friend class Symbols;
  struct Node;

  explicit Formula(Node Made);
  /// Leaves are ordered by \p Number.
  static Formula leaf(size_t Number);
  void setExpression(const clang::Expr *E) const;

  std::shared_ptr<Node> Root;
};

} // namespace offloadcc

#endif
