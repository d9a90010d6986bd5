#include "offloadcc/Lint/Lint.h"
#include "Rules.h"

namespace offloadcc {

using namespace rules;

void lint(const Program &P) {
  Survey Code(P);
  for (const Construct &C : P.Constructs)
    for (const Listing &Item : listingsOf(C)) {
      checkLengthUnits(Code, Item);
      checkCopyable(Code, Item);
    }
  if (!P.Opts.LintOnly)
    return;

  llvm::SetVector<const clang::FunctionDecl *> Functions;
  for (const Construct &C : P.Constructs) {
    if (!C.Function)
      continue;
    Functions.insert(C.Function);
    checkReductions(Code, C);
    // With managed memory there is one copy, and the clauses move nothing.
    if (P.Opts.Managed)
      continue;
    for (const Listing &Item : listingsOf(C)) {
      checkSectionBounds(Code, Item);
      checkRepeatedTransfer(Code, Item);
    }
    if (C.isCompute()) {
      checkLoopBounds(Code, C);
      checkMembersAreSent(Code, C);
      checkImplicitCopies(Code, C);
    }
  }
  if (!P.Opts.Managed)
    for (const clang::FunctionDecl *Function : Functions)
      checkDataFlow(Code, *Function);
}

} // namespace offloadcc
