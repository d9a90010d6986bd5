#include "offloadcc/Analysis/Symbolic/Dependence.h"
#include "Lower/Formulas.h"
#include "Snippet.h"

using namespace clang;

namespace offloadcc {
namespace {

/// "independent", the test under which the marked loop is, or the obstacle.
std::string verdict(StringRef Code) {
  return ask(Code, [](const Snippet &S) -> std::string {
    const Independence &Found =
        analyseDependences(S.P, *matchCountedLoop(S.Marked), S.Function);
    if (!Found.Obstacle && Found.Condition.empty())
      return "independent";
    if (!Found.Obstacle)
      return printFormula(Found.Condition, S.P.Context.getLangOpts(),
                          [&](const Expr *E) { return S.P.text(E); });
    using enum LoopObstacle::Kind;
    const std::map<LoopObstacle::Kind, std::string> Names = {
        {Jump, "jump"},
        {ControlChanges, "control"},
        {CarriedScalar, "carried scalar"},
        {LiveScalar, "live scalar"},
        {UnknownEffects, "unknown"},
        {MayOverlap, "overlap"},
        {FixedTarget, "fixed"},
        {RepeatedTarget, "repeated"},
        {CarriedRead, "read"},
        {CarriedWrite, "write"}};
    auto Name = Names.find(Found.Obstacle->Is);
    return Name == Names.end() ? "another obstacle" : Name->second;
  });
}

std::string overI(StringRef Body) {
  return verdict("@for (int i = 0; i < n; ++i) {" + Body.str() + "}");
}

// clang-format off
TEST(Dependence, ComparesSubscripts) {
  EXPECT_EQ(overI("a[i] += 1;"), "independent");
  EXPECT_EQ(overI("a[2 * i] = a[2 * i + 1];"), "independent");
  EXPECT_EQ(overI("a[i] = a[i + n];"), "independent");
  EXPECT_EQ(overI("for (int j = 0; j < m; ++j) a[i * m + j] = 0;"), "independent");
  EXPECT_EQ(overI("a[i] = a[i + 1];"), "read");
  EXPECT_EQ(overI("a[i] = 0, a[i + 1] = 1;"), "write");
  EXPECT_EQ(overI("a[0] = i;"), "fixed");
  EXPECT_EQ(overI("a[k[i]] += 1;"), "repeated");
  EXPECT_EQ(overI("a[i / 2] = i;"), "repeated");
  EXPECT_EQ(overI("a[(unsigned char)i] = i;"), "repeated");
}

TEST(Dependence, UsesTypesAndRestrict) {
  EXPECT_EQ(overI("a[i] = k[i + 1];"), "independent");
  EXPECT_EQ(overI("r[i] = a[i + 1];"), "independent");
  EXPECT_EQ(overI("a[i] = b[k[i]];"), "overlap");
}

TEST(Dependence, LeavesTheRestToRunTime) {
  EXPECT_EQ(overI("a[i] = b[i + 1];"), "n > 0 && OFFLOADCC_DISJOINT(b + 1, b + ((offloadcc_index)n + 1), a, a + n)");
  EXPECT_EQ(overI("a[i * m] = 0;"), "n > 0 && m > 0");
}

TEST(Dependence, SeesScalarsCallsAndJumps) {
  EXPECT_EQ(verdict("@for (int i = 0; i < n; ++i) s += a[i];"), "independent");
  EXPECT_EQ(verdict("@for (int i = 0; i < n; ++i) a[i] = s, s = a[i] * 2;"), "carried scalar");
  EXPECT_EQ(verdict("@for (int i = 0; i < n; ++i) x = i; m = x;"), "live scalar");
  EXPECT_EQ(verdict("@for (int i = 0; i < n; ++i) --n;"), "control");
  EXPECT_EQ(verdict("@for (int i = 0; i < n; ++i) if (a[i]) break;"), "jump");
  EXPECT_EQ(verdict("@for (int i = 0; i < n; ++i) unseen();"), "unknown");
  EXPECT_EQ(verdict("void set(double *p) { *p = 0; } $ @for (int i = 0; i < n; ++i) set(a + i);"), "independent");
  EXPECT_EQ(verdict("@for (int i = 0; i < n; ++i) { ACC(atomic) a[k[i]] += 1; }"), "independent");
}
// clang-format on

} // namespace
} // namespace offloadcc
