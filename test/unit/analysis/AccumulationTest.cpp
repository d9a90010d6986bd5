#include "offloadcc/Analysis/Syntax/Accumulation.h"
#include "Snippet.h"

using namespace clang;

namespace offloadcc {
namespace {

std::string fold(StringRef Code) {
  return ask(Code, [](const Snippet &S) -> std::string {
    std::optional<Accumulation> Found = matchAccumulation(S.P, S.Marked);
    if (!Found)
      return "none";
    return words({{true, spelling(Found->Operator).str()},
                  {Found->Freedom == Regrouping::InOrder, "in order"},
                  {Found->Freedom == Regrouping::Never, "never"},
                  {Found->SkipsNaN, "skips NaN"}});
  });
}

// clang-format off
TEST(Accumulation, MatchesOperators) {
  EXPECT_EQ(fold("@x++;"), "+");
  EXPECT_EQ(fold("@s -= *a;"), "+");
  EXPECT_EQ(fold("@s = *a + (s + *b);"), "+");
  EXPECT_EQ(fold("@x = x * n;"), "*");
  EXPECT_EQ(fold("@x ^= n;"), "^");
  EXPECT_EQ(fold("bool ok; @ok = ok && n;"), "&&");
  EXPECT_EQ(fold("bool ok; @ok = ok && *k;"), "&& never");
}

TEST(Accumulation, MatchesExtremes) {
  EXPECT_EQ(fold("@if (n > x) x = n;"), "max");
  EXPECT_EQ(fold("@x = x < n ? x : n;"), "min");
  EXPECT_EQ(fold("int most(int p, int q) { return p > q ? p : q; } $ @x = most(x, n);"), "max");
  EXPECT_EQ(fold("@s = fmax(s, *a);"), "max skips NaN");
  EXPECT_EQ(fold("@if (*a > s) s = *a;"), "max in order");
  EXPECT_EQ(fold("@if (fabs(*a) > s) s = fabs(*a);"), "max");
  EXPECT_EQ(fold("@s = s > *a ? s : *a;"), "max never");
}

TEST(Accumulation, RejectsWhatOrderChanges) {
  EXPECT_EQ(fold("@x = n - x;"), "none");
  EXPECT_EQ(fold("@x = x * n + m;"), "none");
  EXPECT_EQ(fold("@x += x;"), "none");
  EXPECT_EQ(fold("@x += s;"), "none");
  EXPECT_EQ(fold("@x /= n;"), "none");
  EXPECT_EQ(fold("@if (l > x) x = l;"), "none");
  EXPECT_EQ(fold("@if (n > x) x = m;"), "none");
}
// clang-format on

} // namespace
} // namespace offloadcc
