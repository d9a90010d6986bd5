#include "offloadcc/Analysis/Symbolic/Formula.h"
#include "llvm/ADT/STLExtras.h"

using namespace clang;

namespace offloadcc {

struct Formula::Node {
  Kind Which;
  /// A constant's value, a leaf's number, an opcode, or the width of a type,
  /// which is negative if the type is signed.
  int64_t Detail = 0;
  llvm::SmallVector<Formula, 2> Operands = {};
  const Expr *Written = nullptr;
  size_t Size = 1;
};

/// Zero for the kinds that have more than operands.
[[maybe_unused]] static size_t operandCount(Formula::Kind Which) {
  using enum Formula::Kind;
  switch (Which) {
  case Constant:
  case Leaf:
  case Convert:
  case Binary:
    return 0;
  case Negate:
  case AddressOf:
  case FirstElement:
  case SizeOf:
  case ArrayLength:
    return 1;
  case Least:
  case Greatest:
  case ElementOffset:
  case ByteOffset:
    return 2;
  case Conditional:
  case Outside:
    return 3;
  case Disjoint:
  case LowestRow:
  case HighestRow:
  case RowsApart:
    return 4;
  }
  llvm_unreachable("not a kind of formula");
}

static void addLeaves(const Formula &F, std::vector<Formula> &Found) {
  if (F.is(Formula::Kind::Leaf))
    Found.push_back(F);
  for (const Formula &Operand : F.operands())
    addLeaves(Operand, Found);
}

Formula::Formula(Node Made) : Root(std::make_shared<Node>(std::move(Made))) {
  for (const Formula &Operand : Root->Operands) {
    assert(!Operand.empty() && "an operand is missing");
    Root->Size += Operand.size();
  }
}

Formula::Formula(Kind Which, llvm::ArrayRef<Formula> Operands)
    : Formula(Node{Which, 0, {Operands.begin(), Operands.end()}}) {
  assert(!Operands.empty() && Operands.size() == operandCount(Which));
}

Formula Formula::constant(int64_t Value) {
  assert(Value != INT64_MIN && "it has no negation, and no literal in C");
  return Formula(Node{Kind::Constant, Value});
}

Formula Formula::leaf(size_t Number) {
  return Formula(Node{Kind::Leaf, static_cast<int64_t>(Number)});
}

Formula Formula::convert(const Formula &Value, IntegerType To) {
  assert(llvm::is_contained({8U, 16U, 32U, 64U}, To.Width));
  int64_t Width = To.Width;
  return Formula(Node{Kind::Convert, To.IsSigned ? -Width : Width, {Value}});
}

Formula Formula::binary(BinaryOperatorKind Opcode, const Formula &Left,
                        const Formula &Right) {
  assert(Opcode >= BO_Mul && Opcode <= BO_LOr && Opcode != BO_Cmp);
  return Formula(Node{Kind::Binary, Opcode, {Left, Right}});
}

Formula::Kind Formula::kind() const {
  assert(!empty());
  return Root->Which;
}

llvm::ArrayRef<Formula> Formula::operands() const {
  return Root ? Root->Operands : llvm::ArrayRef<Formula>();
}

int64_t Formula::value() const {
  assert(is(Kind::Constant));
  return Root->Detail;
}

IntegerType Formula::type() const {
  assert(is(Kind::Convert));
  return {static_cast<unsigned>(std::abs(Root->Detail)), Root->Detail < 0};
}

BinaryOperatorKind Formula::opcode() const {
  assert(is(Kind::Binary));
  return static_cast<BinaryOperatorKind>(Root->Detail);
}

const Expr *Formula::expression() const {
  assert(is(Kind::Leaf));
  return Root->Written;
}

void Formula::setExpression(const Expr *E) const {
  assert(!expression() && "a plan may already hold the leaf");
  Root->Written = E;
}

size_t Formula::size() const { return Root ? Root->Size : 0; }

std::vector<Formula> Formula::leaves() const {
  std::vector<Formula> Found;
  addLeaves(*this, Found);
  return Found;
}

std::vector<const Expr *> Formula::expressions() const {
  assert(canEvaluate());
  std::vector<const Expr *> Found;
  for (const Formula &Leaf : leaves())
    Found.push_back(Leaf.expression());
  return Found;
}

bool Formula::canEvaluate() const {
  return is(Kind::Leaf)
             ? expression() != nullptr
             : llvm::all_of(operands(), std::mem_fn(&Formula::canEvaluate));
}

std::strong_ordering Formula::operator<=>(const Formula &Other) const {
  if (Root == Other.Root || size() != Other.size())
    return size() <=> Other.size();
  const Node &Left = *Root, &Right = *Other.Root;
  if (Left.Which != Right.Which)
    return Left.Which <=> Right.Which;
  if (Left.Detail != Right.Detail)
    return Left.Detail <=> Right.Detail;
  // Two tables of symbols give out the same numbers.
  if (Left.Which == Kind::Leaf)
    return Root <=> Other.Root;
  return std::lexicographical_compare_three_way(
      Left.Operands.begin(), Left.Operands.end(), Right.Operands.begin(),
      Right.Operands.end());
}

} // namespace offloadcc
