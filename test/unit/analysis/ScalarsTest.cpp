#include "offloadcc/Analysis/Syntax/Scalars.h"
#include "Snippet.h"

using namespace clang;

namespace offloadcc {
namespace {

/// What becomes of `x` in a loop with this \p Body.
std::string xInLoop(StringRef Body) {
  return ask("@for (int i = 0; i < n; ++i) {" + Body.str() + "}",
             [](const Snippet &S) {
               const LoopScalars &Found = classifyScalars(
                   S.P, *matchCountedLoop(S.Marked), S.Function);
               auto Has = [&](const auto &List) {
                 return llvm::is_contained(List, S.variable("x"));
               };
               auto Reduced = llvm::map_range(
                   Found.Reductions, std::mem_fn(&ScalarReduction::Variable));
               return words({{Has(Found.Private), "private"},
                             {Has(Reduced), "reduction"},
                             {Has(Found.Atomic), "atomic"},
                             {Has(Found.Carried), "carried"}});
             });
}

// clang-format off
TEST(Scalars, FindsPrivateScalars) {
  EXPECT_EQ(xInLoop("k[i] = x;"), "");
  EXPECT_EQ(xInLoop("x = i; k[i] = x;"), "private");
  EXPECT_EQ(xInLoop("if (m) x = 1; else x = 2; k[i] = x;"), "private");
  EXPECT_EQ(xInLoop("for (x = 0; x < m; ++x) k[x] = 0;"), "private");
  EXPECT_EQ(xInLoop("ACC(loop private(x)) for (int j = 0; j < m; ++j) x = j;"), "");
}

TEST(Scalars, FindsCarriedValues) {
  EXPECT_EQ(xInLoop("k[i] = x; x = i;"), "carried");
  EXPECT_EQ(xInLoop("if (m) x = 1; k[i] = x;"), "carried");
  EXPECT_EQ(xInLoop("m && (x = 1); k[i] = x;"), "carried");
  EXPECT_EQ(xInLoop("while (k[i]) x = 1; k[i] = x;"), "carried");
  EXPECT_EQ(xInLoop("switch (m) { case 0: x = 1; case 1: k[i] = x; }"), "carried");
  EXPECT_EQ(xInLoop("unseen(&x);"), "carried");
}

TEST(Scalars, FindsReductions) {
  EXPECT_EQ(xInLoop("x += k[i]; x -= 2;"), "reduction");
  EXPECT_EQ(xInLoop("if (k[i] > x) x = k[i];"), "reduction");
  EXPECT_EQ(xInLoop("x += k[i]; x *= 2;"), "carried");
  EXPECT_EQ(xInLoop("x += k[i]; k[i] = x;"), "carried");
  EXPECT_EQ(xInLoop("ACC(atomic) x += k[i];"), "atomic");
  EXPECT_EQ(xInLoop("ACC(atomic capture) k[i] = x++;"), "atomic");
}
// clang-format on

} // namespace
} // namespace offloadcc
