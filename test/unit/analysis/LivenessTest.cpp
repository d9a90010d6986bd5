#include "offloadcc/Analysis/Syntax/Liveness.h"
#include "Snippet.h"

using namespace clang;

namespace offloadcc {
namespace {

std::string xAfter(StringRef Code) {
  return ask(Code, [](const Snippet &S) {
    return isLiveAfter(S.P, S.variable("x"), S.Marked, S.Function) ? "live"
                                                                   : "dead";
  });
}

// clang-format off
TEST(Liveness, FollowsControlFlow) {
  EXPECT_EQ(xAfter("@x = 1;"), "dead");
  EXPECT_EQ(xAfter("@x = 1; n = x;"), "live");
  EXPECT_EQ(xAfter("@x = 1; x = 2; n = x;"), "dead");
  EXPECT_EQ(xAfter("@x = 1; if (m) x = 2; n = x;"), "live");
  EXPECT_EQ(xAfter("while (m) { n = x; @x = 1; }"), "live");
  EXPECT_EQ(xAfter("again: n = x; @x = 1; goto again;"), "live");
  EXPECT_EQ(xAfter("@{ x = 1; return; } n = x;"), "dead");
  EXPECT_EQ(xAfter("try { @x = 1; unseen(); x = 2; } catch (...) { n = x; }"), "live");
}

TEST(Liveness, CountsUsesThatTheGraphLacks) {
  EXPECT_EQ(xAfter("k = &x; @x = 1;"), "live");
  EXPECT_EQ(xAfter("auto f = [&] { return x; }; @x = 1; f();"), "live");
  EXPECT_EQ(xAfter("@x = 1; typedef int T[x];"), "live");
  EXPECT_EQ(xAfter("@x = 1; n = sizeof x;"), "dead");
}

TEST(Liveness, KnowsThatRegionsHaveCopies) {
  EXPECT_EQ(xAfter("@x = 1; ACC(parallel) { x = 2; } n = x;"), "live");
  EXPECT_EQ(xAfter("@x = 1; ACC(parallel private(x)) { x = 2; n = x; }"), "dead");
  EXPECT_EQ(xAfter("@x = 1; PRAGMA(omp parallel private(x)) { x = 2; } n = x;"), "live");
}
// clang-format on

} // namespace
} // namespace offloadcc
