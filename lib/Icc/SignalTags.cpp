#include "offloadcc/Icc/Lowering.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {

void initialiseTags(const Program &P, Edits &Changes) {
  for (const Construct &D : P.Constructs) {
    const Expr *Tag = D.isLEO() ? D.argument(ClauseKind::Signal) : nullptr;
    const VarDecl *Variable = Tag ? variableOf(Tag) : nullptr;
    if (!Variable || !Variable->isLocalVarDecl() ||
        !Variable->hasLocalStorage() || Variable->hasInit() ||
        Variable->getEndLoc() != Variable->getLocation() ||
        !(Variable->getType()->isPointerType() ||
          Variable->getType()->isIntegerType()))
      continue;
    unsigned Name = P.Tokens.indexOf(Variable->getLocation());
    if (P.Tokens[Name + 1].Token.isOneOf(tok::semi, tok::comma))
      Changes.replace(
          {Name, Name},
          fmt::format("{0} = (__typeof__({0}))(offloadcc_index)&{0}",
                      Variable->getNameAsString()));
  }
}

} // namespace offloadcc
