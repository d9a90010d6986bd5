#include "offloadcc/Analysis/Syntax/Jumps.h"
#include "Snippet.h"

using namespace clang;

namespace offloadcc {
namespace {

std::string jumps(StringRef Code) {
  return ask(Code, [](const Snippet &S) {
    Jumps Found = jumpsOf(S.P, S.Marked);
    return words({{Found.Break, "break"},
                  {Found.Continue, "continue"},
                  {Found.Far, "far"},
                  {Found.Possible, "possible"},
                  {Found.HasEntry, "entry"}});
  });
}

// clang-format off
TEST(Jumps, FindsWaysOut) {
  EXPECT_EQ(jumps("for (;;) @{ if (n) break; else continue; }"), "break continue");
  EXPECT_EQ(jumps("for (;;) @switch (n) { case 0: break; default: continue; }"), "continue");
  EXPECT_EQ(jumps("for (;;) @{ ACC(data copy(n)) { break; } }"), "break");
  EXPECT_EQ(jumps("@while (n) return;"), "far");
  EXPECT_EQ(jumps("@{ goto out; } out:;"), "far");
  EXPECT_EQ(jumps("@{ throw 1; }"), "possible");
  EXPECT_EQ(jumps("void *to = &&out; @{ goto *to; } out:;"), "possible");
}

TEST(Jumps, IgnoresJumpsThatStayInside) {
  EXPECT_EQ(jumps("@for (;;) { if (n) break; else continue; }"), "");
  EXPECT_EQ(jumps("@{ auto f = [] { return 1; }; }"), "");
  EXPECT_EQ(jumps("@switch (n) { case 0: break; }"), "");
}

TEST(Jumps, FindsWaysIn) {
  EXPECT_EQ(jumps("@{ again: goto again; }"), "entry");
  EXPECT_EQ(jumps("switch (n) @{ case 0:; }"), "entry");
}
// clang-format on

} // namespace
} // namespace offloadcc
