#include "Lower/Formulas.h"
#include "Snippet.h"
#include "offloadcc/Analysis/Symbolic/Accesses.h"

using namespace clang;

namespace offloadcc {
namespace {

/// Passes the value of the marked expression to \p Make, and prints the result.
std::string
printed(StringRef Code, bool ForPeople,
        llvm::function_ref<Formula(const Symbols &, const Polynomial &)> Make) {
  return ask(
      Code.contains('@') ? Code.str() : "@" + Code.str() + ";",
      [&](const Snippet &S) {
        Symbols Table;
        Formula Made = Make(
            Table,
            valuesBefore(S.P, nullptr, Table, cast<Expr>(S.Marked)).front());
        auto Spell = [&](const Expr *E) { return S.P.text(E); };
        return ForPeople ? describe(Made, Spell)
                         : printFormula(Made, S.P.Context.getLangOpts(), Spell);
      });
}

std::string inC(StringRef Code) {
  return printed(Code, false, std::mem_fn(&Symbols::formula));
}
std::string inWords(StringRef Code) {
  return printed(Code, true, std::mem_fn(&Symbols::formula));
}
std::string atLeastZero(StringRef Code) {
  return printed(Code, false,
                 [](const Symbols &Table, const Polynomial &Value) {
                   return Table.testAtLeastZero(Value).formula();
                 });
}

/// Formulas over the numbers 1, 2 and 3 need no code.
const Formula One = Formula::constant(1), Two = Formula::constant(2),
              Three = Formula::constant(3);
const Test First = Test::atRunTime(One), Second = Test::atRunTime(Two),
           Third = Test::atRunTime(Three);

std::string text(const Formula &F) {
  return printFormula(F, LangOptions(), nullptr);
}

// clang-format off
TEST(Formula, CastsOnlyWhereIntCouldOverflow) {
  EXPECT_EQ(inC("n"), "n");
  EXPECT_EQ(inC("n + m"), "(offloadcc_index)m + n");
  EXPECT_EQ(inC("l + n"), "n + l");
  EXPECT_EQ(inC("2 * n * m - 1"), "2 * (offloadcc_index)m * n - 1");
  EXPECT_EQ(inC("-n"), "-(offloadcc_index)n");
  EXPECT_EQ(inC("n / 4"), "n / 4");
  EXPECT_EQ(inC("n / m"), "m != 0 ? (offloadcc_index)n / m : 0");
  EXPECT_EQ(inC("n & m"), "n & m");
  EXPECT_EQ(inC("l >> n"), "l >> n");
  EXPECT_EQ(inC("1 << n"), "(offloadcc_index)1 << (n & 63)");
}

TEST(Formula, CastsOtherTypes) {
  EXPECT_EQ(inC("u"), "(offloadcc_index)u");
  EXPECT_EQ(inC("short h; @h;"), "(offloadcc_index)h");
  EXPECT_EQ(inC("struct { int f : 3; } t; @t.f;"), "(offloadcc_index)t.f");
  EXPECT_EQ(inC("using T = int; T t; $ @t;"), "(offloadcc_index)t");
  EXPECT_EQ(inC("(short)n"), "(offloadcc_index)(short)n");
  EXPECT_EQ(inC("(unsigned long)l / 3"), "(offloadcc_index)((offloadcc_size)l / (offloadcc_size)3)");
}

TEST(Formula, MovesTermsAcrossAComparison) {
  EXPECT_EQ(atLeastZero("n - 1"), "n > 0");
  EXPECT_EQ(atLeastZero("n - m"), "n >= m");
  EXPECT_EQ(atLeastZero("n - m - 2"), "n >= (offloadcc_index)m + 2");
  EXPECT_EQ(atLeastZero("n + 3"), "n >= -3");
  EXPECT_EQ(atLeastZero("9 - n"), "n <= 9");
  EXPECT_EQ(atLeastZero("-1 - n"), "n < 0");
  EXPECT_EQ(atLeastZero("n + 5000000000"), "(offloadcc_index)n >= -5000000000");
}

TEST(Formula, IsPlainForPeople) {
  EXPECT_EQ(inWords("u"), "u");
  EXPECT_EQ(inWords("n - m"), "n - m");
  EXPECT_EQ(inWords("3 * (n / m)"), "3 * (n / m)");
  EXPECT_EQ(inWords("(n < m ? n : m) - 1"), "min(n, m) - 1");
}

TEST(Formula, ComparesByStructure) {
  EXPECT_EQ(Formula::binary(BO_Add, One, Two), Formula::binary(BO_Add, Formula::constant(1), Two));
  EXPECT_NE(Formula::binary(BO_Add, One, Two), Formula::binary(BO_Add, Two, One));
  EXPECT_NE(Formula::convert(One, {32, true}), Formula::convert(One, {32, false}));
  EXPECT_NE(Formula(), Formula::constant(0));
}

TEST(Formula, FoldsTests) {
  EXPECT_EQ(text((First & true & Second & First).formula()), "1 && 2");
  EXPECT_EQ(text(((First | Second) & Third).formula()), "(1 || 2) && 3");
  EXPECT_EQ(text(((First & Second) | Third | false).formula()), "(1 && 2) || 3");
  EXPECT_EQ(text(First.select(Second.select(Three), Third.select(Two))), "1 ? (2 ? 3 : 0) : 3 ? 2 : 0");
  EXPECT_EQ(text((First | true).select(Two)), "2");
  EXPECT_EQ(text((First & false).select(Two)), "0");
}
// clang-format on

} // namespace
} // namespace offloadcc
