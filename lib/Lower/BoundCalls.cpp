// Calls to routines with `bind`.
#include "Lowering.h"

using namespace clang;

namespace offloadcc {

std::string declarationOfBound(const Program &P, const Expr *Callee,
                               const std::string &Name) {
  if (P.Context.getLangOpts().CPlusPlus)
    return "";
  const auto *Known = P.Context.getTranslationUnitDecl()
                          ->lookup(&P.Context.Idents.get(Name))
                          .find_first<FunctionDecl>();
  return Known && !Known->isExternallyVisible()
             ? ""
             : fmt::format("extern __typeof__({}) {};", P.text(Callee), Name);
}

void lowerBoundCalls(const Program &P, const ProgramPlan &Plan,
                     Edits &Changes) {
  // By where each ends, which puts a call before one that it is an argument of.
  std::map<unsigned, std::pair<const CallExpr *, std::string>> InOrder;
  for (const auto &Each : Plan.BoundCalls)
    InOrder.emplace(P.Tokens.indexOf(Each.first->getEndLoc()), Each);
  for (const auto &[Last, Each] : InOrder) {
    const auto &[Call, Name] = Each;
    TokenRange Callee = P.Tokens.rangeOf(Call->getCallee()->getSourceRange());
    std::set<std::string> Macros;
    std::string Arguments =
        renderExpression(P.Tokens, Changes, {Callee.Last + 1, Last}, Macros);
    std::string Text =
        fmt::format("(OFFLOADCC_IS_ON_DEVICE() ? {1}{0} : {2}{0})", Arguments,
                    Name, P.Tokens.text(Callee));
    if (std::string Declaration =
            declarationOfBound(P, Call->getCallee(), Name);
        !Declaration.empty())
      Text = fmt::format("(__extension__({{ {} {}; }}))", Declaration, Text);
    Changes.replace({Callee.First, Last}, withoutMacros(Text, Macros));
  }
}

} // namespace offloadcc
