#include "offloadcc/Analysis/Symbolic/Bounds.h"
#include "Lower/Formulas.h"
#include "Snippet.h"

using namespace clang;

namespace offloadcc {
namespace {

/// Passes the section of \p Pointer in a region with this \p Body to \p Print.
std::string withSection(
    StringRef Body, StringRef Pointer,
    llvm::function_ref<std::string(const Program &, const InferredSection &)>
        Print) {
  return ask("ACC(parallel) {" + Body.str() + "}", [&](const Snippet &S) {
    SectionInference Found =
        inferSection(S.P, S.P.Constructs.front(), S.expression(Pointer));
    return Found.Section       ? Print(S.P, *Found.Section)
           : Found.IsPastLimit ? "past the limit"
                               : "unknown";
  });
}

std::string section(StringRef Body, StringRef Pointer = "a") {
  return withSection(Body, Pointer,
                     [](const Program &, const InferredSection &Found) {
                       return words({{true, Found.Text},
                                     {Found.Written, "written"},
                                     {Found.MayOvershoot, "may overshoot"}});
                     });
}

std::string lengthInC(StringRef Body) {
  return withSection(
      Body, "a", [](const Program &P, const InferredSection &Found) {
        return printFormula(Found.Length, P.Context.getLangOpts(),
                            [&](const Expr *E) { return P.text(E); });
      });
}

// clang-format off
TEST(Bounds, FindsTheSmallestSection) {
  EXPECT_EQ(section("s = a[3];"), "3:1");
  EXPECT_EQ(section("for (int i = 0; i < n; ++i) a[i] = 0;"), "0:n written");
  EXPECT_EQ(section("for (int i = 1; i < n; ++i) s += a[i - 1] + a[i + 1];"), "0:n + 1");
  EXPECT_EQ(section("for (int i = n; i >= m; --i) s += a[i];"), "m:n - m + 1");
  EXPECT_EQ(section("for (int i = 0; i < n; ++i) for (int j = 0; j < m; ++j) s += a[i * m + j];"), "0:m * n");
  EXPECT_EQ(section("for (int i = 0; i < n; ++i) if (i < m) s += a[i];"), "0:min(n - 1, m - 1) + 1");
  EXPECT_EQ(section("for (int i = 0; i < n; i += 2) s += a[i];"), "0:2 * ((n - 1) / 2) + 1");
  EXPECT_EQ(section("for (int i = 0; i < n; ++i) if (k[i]) s += a[i];"), "0:n may overshoot");
  EXPECT_EQ(section("for (int i = 0; i < n; ++i) for (int j = 0; j < m; ++j) s += rows[i][j];", "rows"), "0:n][0:m");
}

TEST(Bounds, NeverGuesses) {
  EXPECT_EQ(section("for (int i = 0; i < n; ++i) s += a[k[i]];"), "unknown");
  EXPECT_EQ(section("for (int i = 0; i < n; ++i) s += a[i * i];"), "unknown");
  EXPECT_EQ(section("for (int i = 0; i < n; ++i) s += *a++;"), "unknown");
  EXPECT_EQ(section("while (x < n) s += a[x++];"), "unknown");
  EXPECT_EQ(section("s = a[0]; unseen(a);"), "unknown");
  EXPECT_EQ(section("s = a[0]; for (;;) for (;;) for (;;) for (;;) for (;;) for (;;) for (;;) for (;;) for (;;) s = a[x++];"), "past the limit");
}

TEST(Bounds, GuardsTheFormula) {
  EXPECT_EQ(lengthInC("for (int i = 0; i < n; ++i) a[i] = 0;"), "n > 0 ? n : 0");
  EXPECT_EQ(lengthInC("for (long i = m; i < l; ++i) a[i] = 0;"), "l > m ? l - m : 0");
  EXPECT_EQ(lengthInC("for (int i = m; i <= n; ++i) a[i] = 0;"), "n >= m ? (offloadcc_index)n - m + 1 : 0");
  EXPECT_EQ(lengthInC("for (int i = 0; i < *k; ++i) a[i] = 0;"), "k && *k > 0 ? *k : 0");
}
// clang-format on

} // namespace
} // namespace offloadcc
