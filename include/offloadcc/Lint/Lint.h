// Finds directives that are wrong. docs/diagnostics.md has the
// rules.
#ifndef OFFLOADCC_LINT_LINT_H
#define OFFLOADCC_LINT_LINT_H

namespace offloadcc {

struct Program;
struct ProgramPlan;

/// The rules about what a clause or a routine leaves off the device. They hold
/// for the device's parse as for the host's.
void lintTransfers(const Program &P);

/// The rules that look at one clause or directive, and under Options::LintOnly
/// those that follow data through the host's code.
void lintHostCode(const Program &P);

/// The rules about what moves with no clause, and under Options::LintOnly those
/// about races and portability.
void lintPlans(const Program &P, const ProgramPlan &Plan);

} // namespace offloadcc

#endif
