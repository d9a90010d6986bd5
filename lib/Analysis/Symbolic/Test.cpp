#include "offloadcc/Analysis/Symbolic/Test.h"
#include "llvm/ADT/STLExtras.h"

namespace offloadcc {

Test Test::atRunTime(const Formula &Condition) {
  assert(!Condition.empty());
  Test Result = true;
  Result.Conjuncts.push_back(Condition);
  return Result;
}

bool Test::canEvaluate() const {
  return llvm::all_of(Conjuncts, std::mem_fn(&Formula::canEvaluate));
}

Formula Test::formula() const {
  if (Conjuncts.empty())
    return Formula::constant(Possible);
  Formula All = Conjuncts.front();
  for (const Formula &Next : llvm::drop_begin(Conjuncts))
    All = Formula::binary(clang::BO_LAnd, All, Next);
  return All;
}

Formula Test::select(const Formula &IfTrue, const Formula &IfFalse) const {
  if (Conjuncts.empty() || IfTrue == IfFalse)
    return Possible ? IfTrue : IfFalse;
  return {Formula::Kind::Conditional, {formula(), IfTrue, IfFalse}};
}

Test operator&(Test Left, const Test &Right) {
  if (Left.isFalse() || Right.isFalse())
    return false;
  for (const Formula &Conjunct : Right.Conjuncts)
    if (!llvm::is_contained(Left.Conjuncts, Conjunct))
      Left.Conjuncts.push_back(Conjunct);
  return Left;
}

Test operator|(const Test &Left, const Test &Right) {
  if (Left.isTrue() || Right.isFalse())
    return Left;
  if (Right.isTrue() || Left.isFalse() || Left == Right)
    return Right;
  return Test::atRunTime(
      Formula::binary(clang::BO_LOr, Left.formula(), Right.formula()));
}

} // namespace offloadcc
