#include "offloadcc/Analysis/Syntax/CountedLoop.h"
#include "Snippet.h"

using namespace clang;

namespace offloadcc {
namespace {

/// The first value, the test and the step.
std::string header(StringRef Code) {
  return ask(Code, [](const Snippet &S) -> std::string {
    std::optional<CountedLoop> Loop = matchCountedLoop(S.Marked);
    if (!Loop)
      return "not counted";
    return fmt::format("{} {} {} {}{}{}", S.P.text(Loop->First),
                       BinaryOperator::getOpcodeStr(Loop->Comparison).str(),
                       S.P.text(Loop->Bound), Loop->Subtracts ? '-' : '+',
                       Loop->Step ? S.P.text(Loop->Step) : "1",
                       indexMayWrap(S.P.Context, *Loop) ? " may wrap" : "");
  });
}

// clang-format off
TEST(CountedLoop, AcceptsEachSpelling) {
  EXPECT_EQ(header("@for (int i = 0; i < n; i++);"), "0 < n +1");
  EXPECT_EQ(header("@for (x = m; n >= x; x += 2);"), "m <= n +2");
  EXPECT_EQ(header("@for (int i{1}; i != n; i = 3 + i);"), "1 != n +3");
  EXPECT_EQ(header("@for (int i = n; i > 0; i = i - m);"), "n > 0 -m");
  EXPECT_EQ(header("@for (double *p = a; p < b; ++p);"), "a < b +1");
}

TEST(CountedLoop, RejectsOtherLoops) {
  EXPECT_EQ(header("@for (int i = 1; i < n; i *= 2);"), "not counted");
  EXPECT_EQ(header("@for (int i = 0; i < n - i; ++i);"), "not counted");
  EXPECT_EQ(header("@for (int i = 0; i < n; i += i);"), "not counted");
  EXPECT_EQ(header("@for (int i = 0; i < n; i = 1 - i);"), "not counted");
  EXPECT_EQ(header("@for (int i = 0, j = 0; i < n; ++i);"), "not counted");
  EXPECT_EQ(header("@for (double t = 0; t < s; ++t);"), "not counted");
  EXPECT_EQ(header("@while (x < n) ++x;"), "not counted");
}

TEST(CountedLoop, KnowsWhenTheIndexMayWrap) {
  EXPECT_EQ(header("@for (unsigned i = 0; i < u; ++i);"), "0 < u +1");
  EXPECT_EQ(header("@for (unsigned i = 0; i <= u; ++i);"), "0 <= u +1 may wrap");
  EXPECT_EQ(header("@for (unsigned i = u; i > 0; i -= 2);"), "u > 0 -2 may wrap");
  EXPECT_EQ(header("@for (char i = 0; i < n; ++i);"), "0 < n +1 may wrap");
}
// clang-format on

} // namespace
} // namespace offloadcc
