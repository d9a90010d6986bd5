#include "offloadcc/Analysis/Syntax/Uses.h"
#include "Snippet.h"

using namespace clang;

namespace offloadcc {
namespace {

std::string nameOf(Effect How) {
  constexpr const char *Names[] = {"unevaluated", "read", "lend", "write",
                                   "escape"};
  return Names[static_cast<int>(How)];
}

/// The \p Part of each use of \p Name.
std::string effects(StringRef Code, StringRef Name, Effect Use::*Part) {
  return ask(Code, [&](const Snippet &S) {
    std::vector<std::string> Found;
    for (const Use &U : collectUses(S.P, S.Marked).of(S.variable(Name)))
      Found.push_back(nameOf(U.*Part));
    return fmt::format("{}", fmt::join(Found, " "));
  });
}
std::string onX(StringRef Code) { return effects(Code, "x", &Use::How); }
std::string behindA(StringRef Code) {
  return effects(Code, "a", &Use::OnTarget);
}

std::string summaryOf(StringRef Code) {
  return ask(Code, [](const Snippet &S) {
    const Uses &Used = collectUses(S.P, S.Marked);
    return words({{Used.ReadsMemory, "reads"},
                  {Used.WritesMemory, "writes"},
                  {Used.HasUnknownCode, "unknown"},
                  {Used.LoopDepth, fmt::format("depth {}", Used.LoopDepth)}});
  });
}

// clang-format off
TEST(Uses, TellsReadsFromWrites) {
  EXPECT_EQ(onX("n = x;"), "read");
  EXPECT_EQ(onX("x = 1, x++, x += x;"), "write write write read");
  EXPECT_EQ(onX("n = sizeof x;"), "unevaluated");
  EXPECT_EQ(onX("(n ? x : m) = 1;"), "escape");
  EXPECT_EQ(onX("k = &x;"), "escape");
  EXPECT_EQ(onX("n = &x == k;"), "lend");
  EXPECT_EQ(onX("int &y = x;"), "escape");
  EXPECT_EQ(onX("unseen(&x);"), "escape");
  EXPECT_EQ(onX("asm(\"\" : \"+r\"(x));"), "escape");
}

TEST(Uses, LooksBeyondExpressions) {
  EXPECT_EQ(onX("int y[x + 1];"), "read");
  EXPECT_EQ(onX("int y[2] = {x, 1};"), "read");
  EXPECT_EQ(onX("auto f = [=] { return x; };"), "read");
  EXPECT_EQ(onX("auto f = [&] { x = 1; };"), "escape");
  EXPECT_EQ(onX("PRAGMA(omp parallel reduction(+: x)) {}"), "write");
  EXPECT_EQ(onX("ACC(parallel num_gangs(x)) {}"), "");
  EXPECT_EQ(onX("ACC(loop private(a[0:x])) for (;;) {}"), "read");
}

TEST(Uses, FollowsCalls) {
  EXPECT_EQ(onX("int get(const int &y) { return y; } $ get(x);"), "read");
  EXPECT_EQ(onX("void set(int &y) { y = 1; } $ set(x);"), "escape");
  EXPECT_EQ(onX("int get(int *y) { return *y; } $ get(&x);"), "read");
  EXPECT_EQ(onX("void cheat(const int &y) { (int &)y = 1; } $ cheat(x);"), "escape");
  EXPECT_EQ(onX("int &same(int &y) { return y; } $ n = same(x);"), "read");
  EXPECT_EQ(onX("int deep(int &y) { return deep(y); } $ deep(x);"), "escape");
}

TEST(Uses, FollowsPointers) {
  EXPECT_EQ(behindA("s = a[n];"), "read");
  EXPECT_EQ(behindA("*(a + n) = 0;"), "write");
  EXPECT_EQ(behindA("b = a;"), "escape");
  EXPECT_EQ(behindA("if (a) {}"), "read");
  EXPECT_EQ(behindA("void fill(double *p) { p[1] = 0; } $ fill(a);"), "write");
}

TEST(Uses, SummarisesCode) {
  EXPECT_EQ(summaryOf("x = sqrt(s);"), "");
  EXPECT_EQ(summaryOf("s = *a;"), "reads");
  EXPECT_EQ(summaryOf("a[0] = 1;"), "reads writes");
  EXPECT_EQ(summaryOf("unseen();"), "reads writes");
  EXPECT_EQ(summaryOf("new int;"), "reads writes unknown");
  EXPECT_EQ(summaryOf("struct T { ~T(); } t;"), "reads writes unknown");
  EXPECT_EQ(summaryOf("while (n) { for (;;) {} do {} while (m); }"), "depth 2");
}
// clang-format on

} // namespace
} // namespace offloadcc
