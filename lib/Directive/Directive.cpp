#include "offloadcc/Directive/Directive.h"

namespace offloadcc {
namespace {

using DK = DirectiveKind;

struct ClauseRow {
  unsigned char Maps, In, Out, Allocates, Finds, Private, Level;
};

const ClauseRow &rowOf(ClauseKind Kind) {
  static constexpr ClauseRow Rows[] = {
#define CLAUSE(Id, ...) {__VA_ARGS__},
#include "offloadcc/Directive/Clauses.def"
  };
  return Rows[static_cast<int>(Kind)];
}

constexpr std::pair<ReductionOperator, llvm::StringLiteral> Operators[] = {
    {ReductionOperator::Add, "+"},    {ReductionOperator::Multiply, "*"},
    {ReductionOperator::Max, "max"},  {ReductionOperator::Min, "min"},
    {ReductionOperator::BitAnd, "&"}, {ReductionOperator::BitOr, "|"},
    {ReductionOperator::BitXor, "^"}, {ReductionOperator::And, "&&"},
    {ReductionOperator::Or, "||"}};

} // namespace

llvm::StringRef spelling(ReductionOperator Operator) {
  for (auto [Each, Text] : Operators)
    if (Each == Operator)
      return Text;
  llvm_unreachable("not a reduction operator");
}

std::optional<ReductionOperator>
reductionOperatorSpelled(llvm::StringRef Text) {
  for (auto [Operator, Each] : Operators)
    if (Each == Text)
      return Operator;
  return std::nullopt;
}

bool Clause::mapsData() const { return rowOf(Kind).Maps; }
bool Clause::copiesIn() const { return rowOf(Kind).In; }
bool Clause::copiesOut() const { return rowOf(Kind).Out; }
bool Clause::allocates() const { return rowOf(Kind).Allocates; }
bool Clause::onlyFinds() const { return rowOf(Kind).Finds; }
bool Clause::isPrivate() const { return rowOf(Kind).Private; }
bool Clause::isLevel() const { return rowOf(Kind).Level; }

bool Directive::isLEO() const {
  return llvm::is_contained({DK::Offload, DK::OffloadTransfer, DK::OffloadWait},
                            Kind);
}

bool Directive::isCompute() const {
  return llvm::is_contained(
      {DK::Parallel, DK::Kernels, DK::Serial, DK::Offload}, Kind);
}

bool Directive::takesStatement() const {
  return isCompute() ||
         llvm::is_contained({DK::Loop, DK::Data, DK::HostData, DK::Atomic},
                            Kind);
}

std::vector<ClauseItem> Directive::items() const {
  std::vector<ClauseItem> All;
  for (const Clause &C : Clauses)
    for (const DataRef &Ref : C.Refs)
      All.push_back({C, Ref});
  return All;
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
