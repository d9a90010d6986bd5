// A function may run on either side, so its calls to a routine with `bind` must
// choose as they run. A region's own calls need no choice.
#include "Planning.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/CharInfo.h"

using namespace clang;

namespace offloadcc {

static const Clause *bindOf(const Program &P, const FunctionDecl *Function) {
  const Directive *Routine = Function ? P.routineOf(Function) : nullptr;
  return Routine ? Routine->find(ClauseKind::Bind) : nullptr;
}

void findBoundCalls(const Program &P, ProgramPlan &Plan) {
  if (llvm::none_of(llvm::make_first_range(P.Routines),
                    [&](const FunctionDecl *Each) { return bindOf(P, Each); }))
    return;
  llvm::SetVector<const FunctionDecl *> Reached;
  auto Add = [&](const FunctionDecl *Function) {
    if (Function && Function->isDefined() && !bindOf(P, Function) &&
        !Function->getDefinition()->isTemplated())
      Reached.insert(Function->getDefinition());
  };
  // A lambda that is written inside some code is a part of that code.
  auto AddCallees = [&](const Uses &Code) {
    for (const auto &[Call, Callee] : Code.Calls)
      if (Callee && !Code.Lambdas.contains(Callee->getParent()))
        Add(Callee);
  };
  llvm::for_each(llvm::make_first_range(P.Routines), Add);
  for (const Construct &D : P.Constructs)
    if (D.isCompute())
      AddCallees(collectUses(P, D.Body));

  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    const Uses &Code = collectUses(P, Reached[Next]->getBody());
    AddCallees(Code);
    for (const auto &[Call, Callee] : Code.Calls) {
      const Clause *Bind = bindOf(P, Callee);
      if (!Bind)
        continue;
      if (Call->getStmtClass() == Stmt::CallExprClass &&
          isValidAsciiIdentifier(Bind->Words.front())) {
        Plan.BoundCalls.emplace_back(cast<CallExpr>(Call), Bind->Words.front());
        continue;
      }
      P.Diags.error(Call->getSourceRange(),
                    "outside a region, 'bind' works only for a plain function");
      P.Diags.note(Bind->Range, "call the other function under 'if "
                                "(acc_on_device(acc_device_not_host))'");
    }
  }
}

} // namespace offloadcc
