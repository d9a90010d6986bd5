#include "offloadcc/Directive/Directive.h"

namespace offloadcc {

llvm::StringRef spelling(ReductionOperator Operator) {
  static constexpr llvm::StringLiteral Spellings[] = {
      "+", "*", "max", "min", "&", "|", "^", "&&", "||"};
  return Spellings[static_cast<int>(Operator)];
}

bool Clause::copiesIn() const {
  return Kind == ClauseKind::CopyIn || Kind == ClauseKind::Copy ||
         Kind == ClauseKind::UpdateDevice;
}

bool Clause::copiesOut() const {
  return Kind == ClauseKind::CopyOut || Kind == ClauseKind::Copy ||
         Kind == ClauseKind::UpdateHost;
}

bool Directive::takesStatement() const {
  return Kind <= DirectiveKind::HostData || Kind == DirectiveKind::Atomic ||
         Kind == DirectiveKind::Offload;
}

const Clause *Directive::find(ClauseKind Wanted) const {
  for (const Clause &C : llvm::reverse(Clauses))
    if (C.Kind == Wanted)
      return &C;
  return nullptr;
}

const clang::Expr *Directive::argument(ClauseKind Wanted) const {
  const Clause *C = find(Wanted);
  return C && !C->Arguments.empty() ? C->Arguments.front().Value : nullptr;
}

} // namespace offloadcc
