#include "offloadcc/Plan/InlinedGlobals.h"
#include "offloadcc/Analysis/Syntax/Calls.h"
#include "offloadcc/Plan/Kernel.h"

using namespace clang;

namespace offloadcc {

VariableSet inlinedGlobals(const Program &P, const Construct &Region) {
  VariableSet Read, Written;
  if (!P.Opts.Nvc || Region.isLEO())
    return Read;
  const Uses &Own = collectUses(P, Region.Body);
  forEachCallee(P, Own, [&](const FunctionDecl &Callee) {
    const Uses *Inside =
        Callee.getBody() && !Own.Lambdas.contains(Callee.getParent())
            ? usesOfFunction(P, &Callee)
            : nullptr;
    for (const Use &U : Inside ? ArrayRef(Inside->Variables) : ArrayRef<Use>())
      if (U.Variable->isFileVarDecl() && U.How != Effect::Unevaluated &&
          !needsNoCapture(P, U))
        (U.mayWrite() ? Written : Read).insert(U.Variable);
    return true;
  });
  Read.remove_if([&](const VarDecl *Global) {
    return Written.contains(Global) || Own.mayWrite(Global) ||
           !Global->getType()->isArithmeticType() || Global->getTLSKind() ||
           Global->getType().isConstant(P.Context) ||
           clauseCovering(P, Region, Global) ||
           findVariable(P, Global->getName(), Region) != Global;
  });
  return Read;
}

} // namespace offloadcc
