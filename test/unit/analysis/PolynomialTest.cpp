#include "offloadcc/Support/Polynomial.h"
#include <gtest/gtest.h>

namespace offloadcc {
namespace {

const Polynomial X = Polynomial::of(1), Y = Polynomial::of(2),
                 Unknown = Polynomial::of(Polynomial::Anything);

// clang-format off
TEST(Polynomial, DoesArithmetic) {
  EXPECT_EQ((X + 1) * (X - 1), X * X - 1);
  EXPECT_EQ(X * Y - Y * X, 0);
  EXPECT_EQ((X * Y + X).substitute(1, Y + 1), Y * Y + 2 * Y + 1);
  EXPECT_EQ((3 * X * Y + Y + X).coefficient(1), 3 * Y + 1);
  EXPECT_EQ((X * Y + 2 * X + 1).divide(Y + 2), std::pair(X, Polynomial(1)));
  EXPECT_EQ((7 * X + 5).divide(2), std::pair(3 * X + 2, X + 1));
}

TEST(Polynomial, AnswersQuestions) {
  EXPECT_EQ((X - X + 4).constant(), 4);
  EXPECT_EQ((X + 4).constant(), std::nullopt);
  EXPECT_EQ(Y.symbol(), 2U);
  EXPECT_EQ((2 * Y).symbol(), std::nullopt);
  EXPECT_EQ((X + 5).excessOver(X - 2), 7);
  EXPECT_EQ((X + 5).excessOver(Y), std::nullopt);
}

TEST(Polynomial, BecomesUnknownRatherThanWrong) {
  EXPECT_EQ(Polynomial(INT64_MAX) + 1, Unknown);
  EXPECT_EQ(X * INT64_MAX * 2, Unknown);
  EXPECT_EQ(X * X * X * X * X * X * X * X * X, Unknown);
  EXPECT_EQ(Unknown - Unknown, Unknown);
  EXPECT_EQ(Unknown.excessOver(Unknown), std::nullopt);
}
// clang-format on

} // namespace
} // namespace offloadcc
