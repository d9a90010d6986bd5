// Parses a few statements, so that a case can be one line: code in, text out.
#ifndef OFFLOADCC_TEST_SNIPPET_H
#define OFFLOADCC_TEST_SNIPPET_H

#include "offloadcc/Directive/Program.h"
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

namespace offloadcc {

struct Snippet {
  const Program &P;
  const clang::FunctionDecl *Function;
  /// The statement after the `@`, or else the function's body.
  const clang::Stmt *Marked;

  /// A parameter of the function, or one of its locals.
  const clang::VarDecl *variable(llvm::StringRef Name) const;
  /// The first expression in the function that is written as \p Text.
  const clang::Expr *expression(llvm::StringRef Text) const;
};

/// Parses \p Code as C++ and returns what \p Question says of it.
///
/// \p Code is `statements`, or `declarations $ statements`. The statements are
/// the body of a function with the parameters
///
///     int n, int m, unsigned u, long l, int x, double s, double *a, double *b,
///     double *__restrict r, int *k, double **rows
///
/// and `ACC(...)` stands for `#pragma acc ...`.
std::string ask(llvm::StringRef Code,
                llvm::function_ref<std::string(const Snippet &)> Question);

/// The words whose conditions hold, with spaces between.
std::string words(std::initializer_list<std::pair<bool, std::string>> All);

} // namespace offloadcc

#endif
