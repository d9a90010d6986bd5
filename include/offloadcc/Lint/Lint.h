// Finds data clauses that are probably wrong. docs/diagnostics.md has the
// rules.
#ifndef OFFLOADCC_LINT_LINT_H
#define OFFLOADCC_LINT_LINT_H

namespace offloadcc {

struct Program;

/// Runs the rules that look at one clause, and under Options::LintOnly those
/// that follow the code too.
void lint(const Program &P);

} // namespace offloadcc

#endif
