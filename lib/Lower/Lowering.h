// The parts of the lowering, and what they share.
#ifndef OFFLOADCC_LOWER_LOWERING_H
#define OFFLOADCC_LOWER_LOWERING_H

#include "Records.h"
#include "offloadcc/Plan/Plan.h"

namespace offloadcc {

/// What one construct turns into.
struct Output {
  Edits Changes;
  /// In C, kernels follow their function, and are declared at the top.
  std::string Functions, Prototypes;
  /// See KernelInterface.
  std::vector<std::string> Arguments;
  bool IsTiled = false;
  std::vector<const clang::VarDecl *> Globals;
  /// Whether the function must keep `this` in a variable.
  bool NeedsThis = false;
};

struct Lowering {
  const Program &P;
  const Construct &D;
  const RegionPlan &Region;
  /// For generated functions, as in `offloadcc_main_18`.
  std::string Name;
  PlanOptions Allowed;
  /// What the device's parse found for this region, or null.
  const KernelInterface *Device;
  Output &Out;

  /// From the pragma to the end of the statement.
  TokenRange range() const;
  /// Puts \p Statements after the comment that the pragma has become.
  void atPragma(const Code &Statements) const {
    Out.Changes.surround(P.Tokens.pragma(D.Token), "", Statements.str());
  }
  /// Closes, after the directive's statement, a block that atPragma() opened.
  void closeBlock() const;
  /// Declares the directive's offloadcc_site, and returns its address.
  std::string site(Code &Host) const;
};

void lowerOpenACC(const Lowering &L);
void lowerLEO(const Lowering &L);
void lowerAtomic(const Program &P, const Construct &Atomic, Edits &Changes,
                 PlanOptions Allowed, bool InKernel);

/// Moves the kernel's statements to a function. Adds to \p Host the declaration
/// of `offloadcc_launch_`, and returns the items that its reductions need.
std::vector<std::string> outline(const Lowering &L, const Kernel &K,
                                 const std::string &Name, Code &Host);

/// Declares each of RegionPlan::HostIndices again, around its loop.
void hideHostIndices(const Lowering &L);

/// Carries out ProgramPlan::BoundCalls.
void lowerBoundCalls(const Program &P, const ProgramPlan &Plan, Edits &Changes);

/// What C needs before it calls \p Name in place of \p Callee. May be empty.
std::string declarationOfBound(const Program &P, const clang::Expr *Callee,
                               const std::string &Name);

void lowerOrphanedLoop(const Lowering &L);

} // namespace offloadcc

#endif
