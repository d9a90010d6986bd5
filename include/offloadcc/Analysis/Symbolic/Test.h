// A condition that an analysis has decided, or leaves to run time.
#ifndef OFFLOADCC_ANALYSIS_SYMBOLIC_TEST_H
#define OFFLOADCC_ANALYSIS_SYMBOLIC_TEST_H

#include "offloadcc/Analysis/Symbolic/Formula.h"

namespace offloadcc {

/// True, false, or a conjunction of formulas. `&` and `|` fold what is known,
/// and evaluate their operands from left to right.
class Test {
public:
  Test(bool Known) : Possible(Known) {}
  static Test atRunTime(const Formula &Condition);

  bool isTrue() const { return Possible && Conjuncts.empty(); }
  bool isFalse() const { return !Possible; }
  /// How many conditions are left to run time.
  size_t size() const { return Conjuncts.size(); }
  bool canEvaluate() const;

  Formula formula() const;
  /// `this ? IfTrue : IfFalse`, or one of the two where that is enough.
  Formula select(const Formula &IfTrue,
                 const Formula &IfFalse = Formula::constant(0)) const;

  bool operator==(const Test &) const = default;
  friend Test operator&(Test Left, const Test &Right);
  friend Test operator|(const Test &Left, const Test &Right);

private:
  bool Possible;
  std::vector<Formula> Conjuncts;
};

} // namespace offloadcc

#endif
