#include "Code.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace offloadcc {

void Code::addLine(const std::string &Line) {
  Depth -= Line.starts_with('}');
  if (!P.Opts.Readable)
    Text += ' ';
  else if (!Text.empty() || Line != "{")
    Text += '\n' + std::string(2 * std::max(Depth, 0), ' ');
  Text += Line;
  Depth += Line.ends_with('{');
}

std::string Code::spell(const Expr *E) {
  const Expr *Bare = E->IgnoreImpCasts();
  if (isa<CXXThisExpr>(Bare))
    return Changes ? "offloadcc_this" : "this";
  static const Edits None;
  std::string Spelled =
      renderExpression(P.Tokens, Changes ? *Changes : None,
                       P.Tokens.rangeOf(E->getSourceRange()), Macros);
  return isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr, CallExpr, ParenExpr,
             IntegerLiteral>(Bare) &&
                 !isa<CXXOperatorCallExpr>(Bare)
             ? Spelled
             : '(' + Spelled + ')';
}

std::string Code::index(const Expr *E, StringRef Default) {
  if (!E)
    return Default.str();
  return (isa<IntegerLiteral>(E->IgnoreImpCasts()) ? "" : "(offloadcc_index)") +
         spell(E);
}

} // namespace offloadcc
