#include "offloadcc/Lint/Lint.h"
#include "Rules.h"

namespace offloadcc {

using namespace rules;

void lint(const Program &P) {
  FileFacts Code(P);
  for (const Construct &C : P.Constructs)
    for (const Listing &Item : listingsOf(C)) {
      checkLengthUnits(Code, Item);
      checkCopyable(Code, Item);
    }
  for (const Construct &C : P.Constructs)
    checkLoopIsShared(P, C);
  if (!P.Opts.LintOnly)
    return;

  for (const Construct &C : P.Constructs) {
    if (!C.Function)
      continue;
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
      checkRepeatedImplicitCopies(Code, C);
    }
  }
  if (!P.Opts.Managed)
    for (const clang::FunctionDecl *Function : Code.functions())
      checkDataFlow(Code, *Function);
}

} // namespace offloadcc
