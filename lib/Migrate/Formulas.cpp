// Prints formulas for a file that people will read and keep. Unlike
// Lower/Formulas.cpp, this has no helper of ours to call, and widens only
// products and unsigned values.
#include "Sections.h"
#include "offloadcc/Analysis/Symbolic/Test.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

using Kind = Formula::Kind;

/// Past these, a person would rather write the clause.
constexpr size_t MaxNodes = 150, MaxCharacters = 400;

const Formula &withoutWidening(const Formula &F) {
  return F.is(Kind::Convert) && F.type() == IndexType ? F.operands()[0] : F;
}

class Printer {
public:
  explicit Printer(const Rewrite &Out) : Out(Out) {}

  InfixText print(const Formula &F);

  bool Failed = false;

private:
  InfixText printConversion(const Formula &F);
  InfixText printBinary(const Formula &F);
  InfixText address(const Formula &F) {
    // Pointers of two types cannot be compared.
    return F.is(Kind::ByteOffset)
               ? print(F)
               : InfixText::prefix("(const char *)", print(F));
  }
  bool isNarrow(const Formula &F) const;

  const Rewrite &Out;
};

/// Whether the text of \p F has a type that is narrower than `long`.
bool Printer::isNarrow(const Formula &F) const {
  const Formula &Value = withoutWidening(F);
  if (Value.is(Kind::Leaf))
    return Value.expression()->getType()->isSignedIntegerType() &&
           Out.P.Context.getTypeSize(Value.expression()->getType()) < 64;
  return Value.is(Kind::Constant) ||
         ((Value.is(Kind::Negate) || Value.is(Kind::Binary)) &&
          (!Value.is(Kind::Binary) || Value.opcode() != BO_Mul) &&
          llvm::all_of(Value.operands(),
                       [&](const Formula &Each) { return isNarrow(Each); }));
}

InfixText Printer::printConversion(const Formula &F) {
  const Formula &Value = F.operands()[0];
  if (F.type() == IndexType && Value.is(Kind::Leaf) &&
      Value.expression()->getType()->isSignedIntegerType())
    return print(Value);
  auto [Width, IsSigned] = F.type();
  StringRef Name = Width == 8    ? "char"
                   : Width == 16 ? "short"
                   : Width == 32 ? "int"
                                 : "long";
  return InfixText::prefix(fmt::format("({}{})",
                                       !IsSigned    ? "unsigned "
                                       : Width == 8 ? "signed "
                                                    : "",
                                       Name.str()),
                           print(Value));
}

InfixText Printer::printBinary(const Formula &F) {
  const Formula &Left = F.operands()[0], &Right = F.operands()[1];
  bool Grows = F.opcode() == BO_Mul || F.opcode() == BO_Shl;
  if (!Grows || !isNarrow(Left) || !isNarrow(Right))
    return InfixText::binary(F.opcode(), print(Left), print(Right));
  return InfixText::binary(F.opcode(),
                           Left.is(Kind::Constant)
                               ? InfixText(print(Left).str() + 'L')
                               : InfixText::prefix("(long)", print(Left)),
                           print(Right));
}

InfixText Printer::print(const Formula &F) {
  auto Operand = [&](size_t Position) { return print(F.operands()[Position]); };
  auto Precedes = [&](size_t End, size_t Begin) {
    return InfixText::binary(BO_LE, address(F.operands()[End]),
                             address(F.operands()[Begin]));
  };
  switch (F.kind()) {
  case Kind::Constant:
    return InfixText::number(F.value());
  case Kind::Leaf:
    return Out.operand(F.expression());
  case Kind::Convert:
    return printConversion(F);
  case Kind::Negate:
    return InfixText::prefix("-", Operand(0));
  case Kind::Binary:
    return printBinary(F);
  case Kind::Conditional:
    return InfixText::conditional(Operand(0), Operand(1), Operand(2));
  case Kind::Least:
  case Kind::Greatest:
    return InfixText::conditional(
        InfixText::binary(F.is(Kind::Least) ? BO_LT : BO_GT, Operand(0),
                          Operand(1)),
        Operand(0), Operand(1));
  case Kind::AddressOf:
    return InfixText::prefix("&", Operand(0));
  case Kind::ElementOffset:
  case Kind::ByteOffset: {
    InfixText Base =
        F.is(Kind::ByteOffset) ? address(F.operands()[0]) : Operand(0);
    return F.operands()[1] == Formula::constant(0)
               ? Base
               : InfixText::binary(BO_Add, Base, Operand(1));
  }
  case Kind::FirstElement:
    return InfixText::firstElement(Operand(0));
  case Kind::SizeOf:
    return InfixText::prefix("(long)", InfixText::call("sizeof", {Operand(0)}));
  case Kind::Disjoint:
    return InfixText::binary(BO_LOr, Precedes(1, 2), Precedes(3, 0));
  default:
    Failed = true;
    return InfixText::number(0);
  }
}

void addOperands(const Formula &F, BinaryOperatorKind Opcode,
                 std::vector<Formula> &Found) {
  if (!F.is(Kind::Binary) || F.opcode() != Opcode)
    return Found.push_back(withoutWidening(F));
  for (const Formula &Each : F.operands())
    addOperands(Each, Opcode, Found);
}

bool hasHugeConstant(const Formula &F) {
  return F.is(Kind::Constant) ? std::abs(F.value()) > INT32_MAX / 2
                              : llvm::any_of(F.operands(), hasHugeConstant);
}

/// The `n` of `n > 0` or `n >= 0`, or nothing.
Formula testedCount(const Formula &Test) {
  return Test.is(Kind::Binary) &&
                 (Test.opcode() == BO_GT || Test.opcode() == BO_GE) &&
                 Test.operands()[1] == Formula::constant(0) &&
                 withoutWidening(Test.operands()[0]).is(Kind::Leaf)
             ? withoutWidening(Test.operands()[0])
             : Formula();
}

/// \p Length without two kinds of test. One is that no subscript wraps around,
/// where the original found no section either. The other is the `n > 0` of
/// `n > 0 ? n : 0`, as a negative count is no length in any clause.
Formula withoutNeedlessTests(Formula Length, bool MayWrap) {
  std::vector<Formula> Tests, Factors;
  while (Length.is(Kind::Conditional) &&
         Length.operands()[2] == Formula::constant(0)) {
    addOperands(Length.operands()[0], BO_LAnd, Tests);
    Length = Formula(Length.operands()[1]);
  }
  addOperands(Length, BO_Mul, Factors);
  Test Kept = true;
  for (const Formula &Each : Tests) {
    std::vector<Formula> Choices;
    addOperands(Each, BO_LOr, Choices);
    if ((MayWrap || !hasHugeConstant(Each)) &&
        llvm::none_of(Choices, [&](const Formula &Choice) {
          return llvm::is_contained(Factors, testedCount(Choice));
        }))
      Kept = Kept & Test::atRunTime(Each);
  }
  return Kept.select(Length);
}

/// An empty section may start anywhere.
Formula withoutTest(const Program &P, const Formula &Start) {
  if (!Start.is(Kind::Conditional) ||
      Start.operands()[2] != Formula::constant(0))
    return Start;
  std::vector<Formula> Pending = {Start.operands()[1]};
  while (!Pending.empty()) {
    Formula Next = std::move(Pending.back());
    Pending.pop_back();
    if (Next.is(Kind::Leaf)
            ? !variableOf(Next.expression()) &&
                  collectUses(P, Next.expression()).ReadsMemory
            : Next.is(Kind::Binary) &&
                  (Next.opcode() == BO_Div || Next.opcode() == BO_Rem))
      return Start;
    llvm::append_range(Pending, Next.operands());
  }
  return Start.operands()[1];
}

} // namespace

std::optional<std::string> printPlainly(const Rewrite &Out, const Formula &F) {
  if (F.size() > MaxNodes)
    return std::nullopt;
  if (withoutWidening(F).is(Kind::Leaf))
    return Out.text(withoutWidening(F).expression());
  Printer Plain(Out);
  std::string Text = Plain.print(F).str();
  if (Plain.Failed || Text.size() > MaxCharacters)
    return std::nullopt;
  return Text;
}

Formula whenLoopRuns(const Program &P, const Formula &Condition,
                     const CountedLoop &Loop) {
  if (Condition.empty() || Loop.Comparison != BO_LT ||
      valueOf(P, Loop.First).value_or(-1) < 0)
    return Condition;
  std::vector<Formula> Tests;
  addOperands(Condition, BO_LAnd, Tests);
  Test Kept = true;
  for (const Formula &Each : Tests)
    if (Formula Count = testedCount(Each);
        Count.empty() || !isSameExpression(Count.expression(),
                                           Loop.Bound->IgnoreParenImpCasts()))
      Kept = Kept & Test::atRunTime(Each);
  return Kept.isTrue() ? Formula() : Kept.formula();
}

Section sectionOf(Rewrite &Out, const Expr *Pointer,
                  const InferredSection &Inferred) {
  Section Result = {Out.operand(Pointer)};
  for (auto [Start, Length] :
       {std::tie(Inferred.Start, Inferred.Length),
        std::tie(Inferred.RowStart, Inferred.RowLength)}) {
    if (Length.empty())
      break;
    auto First =
             printPlainly(Out, withoutTest(Out.P, withoutTest(Out.P, Start))),
         Count = printPlainly(
             Out,
             withoutNeedlessTests(
                 Length,
                 hasHugeConstant(
                     withoutTest(Out.P, withoutTest(Out.P, Start))) ||
                     hasHugeConstant(withoutNeedlessTests(Length, false))));
    if (!First || !Count)
      Out.decline(fmt::format("the part of '{}' that this region uses is too "
                              "intricate to write down",
                              Result.Base),
                  fmt::format("list it in a clause, as 'copy({}[0:count])'",
                              Result.Base));
    Result.Dimensions.push_back({.Start = First.value_or(""),
                                 .Length = Count.value_or(""),
                                 .IsBehindPointer = true});
  }
  return Result;
}

} // namespace offloadcc::migrate
