#include "offloadcc/Analysis/Syntax/Calls.h"
#include "Snippet.h"

using namespace clang;

namespace offloadcc {
namespace {

/// The effects of the first call in the code.
std::string callEffects(StringRef Code) {
  return ask(Code, [](const Snippet &S) {
    std::optional<CallEffects> Found =
        effectsOf(S.P, collectUses(S.P, S.Marked).Calls.front());
    if (!Found)
      return std::string("unknown");
    return words({{Found->ReadsMemory, "reads"},
                  {Found->Writes == CallEffects::ItsObject, "object"},
                  {Found->Writes == CallEffects::Anything, "writes"},
                  {Found->HasLoop, "loop"}});
  });
}

// clang-format off
TEST(Calls, KnowsTheLibrary) {
  EXPECT_EQ(callEffects("sqrt(s);"), "");
  EXPECT_EQ(callEffects("fmax(s, s);"), "");
  EXPECT_EQ(callEffects("__builtin_frexp(s, k);"), "writes");
  EXPECT_EQ(callEffects("malloc(8);"), "unknown");
  EXPECT_EQ(callEffects("double exp10(double); $ exp10(s);"), "unknown");
}

TEST(Calls, ReadsDefinitions) {
  EXPECT_EQ(callEffects("int f(int y) { int z = y; return ++z; } $ f(n);"), "");
  EXPECT_EQ(callEffects("int f(int y) { while (y) --y; return y; } $ f(n);"), "loop");
  EXPECT_EQ(callEffects("int g; int f() { return g; } $ f();"), "reads");
  EXPECT_EQ(callEffects("const int g = 1; int f() { return g; } $ f();"), "");
  EXPECT_EQ(callEffects("int g; void f() { g = 1; } void h() { f(); } $ h();"), "reads writes");
  EXPECT_EQ(callEffects("void f(int *p) { *p = 1; } $ f(k);"), "reads writes");
  EXPECT_EQ(callEffects("struct T { int p; void f() { p = 1; } } t; $ t.f();"), "reads object");
}

TEST(Calls, GivesUpOnWhatMayBeReplaced) {
  EXPECT_EQ(callEffects("unseen();"), "unknown");
  EXPECT_EQ(callEffects("void (*f)(); $ f();"), "unknown");
  EXPECT_EQ(callEffects("int f(int y) { return f(y); } $ f(n);"), "unknown");
  EXPECT_EQ(callEffects("__attribute__((weak)) void f() {} $ f();"), "unknown");
  EXPECT_EQ(callEffects("struct T { virtual void f() {} } *t; $ t->f();"), "unknown");
  EXPECT_EQ(callEffects("ACC(routine seq bind(g)) void f() {} $ f();"), "unknown");
}
// clang-format on

} // namespace
} // namespace offloadcc
