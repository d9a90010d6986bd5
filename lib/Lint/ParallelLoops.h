// The loops that the user has declared parallel, in OpenACC and in the OpenMP
// of a LEO region.
#ifndef OFFLOADCC_LINT_PARALLELLOOPS_H
#define OFFLOADCC_LINT_PARALLELLOOPS_H

#include "offloadcc/Analysis/Syntax/CountedLoop.h"
#include "offloadcc/Analysis/Syntax/Uses.h"
#include "clang/AST/StmtOpenMP.h"

namespace offloadcc::rules {

/// Whether the `loop` directive of \p C promises that the iterations are
/// independent, outside a `serial` region.
bool isDeclaredIndependent(const Construct &C);

/// Whether \p C asks for a gang's workers or vector lanes.
bool asksForLanes(const Construct &C);

/// The innermost construct, from \p Region in, that holds \p S and is declared
/// independent. Null if there is none.
const Construct *independentLoopAround(const Program &P,
                                       const Construct &Region,
                                       const clang::Stmt *S);

/// An `omp for` or `omp parallel for` that holds no other OpenMP directive.
struct OpenMPLoop {
  const clang::OMPExecutableDirective *Directive;
  /// The `parallel` directive: Directive itself, or one around it.
  const clang::OMPExecutableDirective *Team;
  CountedLoop Loop;

  /// Whether the team's threads all have the same \p Variable.
  bool shares(const Program &P, const clang::VarDecl *Variable) const;
};

std::vector<OpenMPLoop> openMPLoopsIn(const Program &P,
                                      const Construct &Region);

/// The variables of a loop whose values follow from its index, as `t` does
/// after `t = a[i]`.
class IterationValues {
public:
  IterationValues(const Program &P, const CountedLoop &Loop);

  bool contains(const clang::VarDecl *Variable) const {
    return Derived.contains(Variable);
  }
  /// Whether \p S names one of them.
  bool differIn(const clang::Stmt *S) const;

private:
  const Program &P;
  VariableSet Derived;
};

} // namespace offloadcc::rules

#endif
