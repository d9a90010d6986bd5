// Finds directives that are wrong. docs/diagnostics.md has the
// rules.
#ifndef OFFLOADCC_LINT_LINT_H
#define OFFLOADCC_LINT_LINT_H

#include "offloadcc/Directive/Listings.h"

namespace offloadcc {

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

/// An access that certainly leaves the section which Item lists.
struct StrayAccess {
  const clang::Expr *Site;
  Listing Item;
  std::string Message;
};

/// What -Woffload-out-of-bounds says of the sections of \p Region.
std::vector<StrayAccess> findStrayAccesses(const Program &P,
                                           const Construct &Region);

} // namespace offloadcc

#endif
