// Tests, made at run time, that accesses from different origins do not overlap.
#ifndef OFFLOADCC_ANALYSIS_SYMBOLIC_FOOTPRINTS_H
#define OFFLOADCC_ANALYSIS_SYMBOLIC_FOOTPRINTS_H

#include "offloadcc/Analysis/Symbolic/Accesses.h"

namespace offloadcc {

/// The accesses with one origin, either all in it or all in its rows.
using Group = std::pair<const Origin *, bool>;
inline Group groupOf(const Access &One) {
  return {One.Where.From, One.Where.followsPointer()};
}

/// What holds at \p One about the values that do not vary.
Facts fixedFactsOf(const Symbols &Table, const Access &One);

/// Whether \p One is to a scalar variable or member at a fixed place. That is
/// in no array, so a pointer to it reaches nothing else.
bool isLoneScalar(const Symbols &Table, const Access &One);

class Footprints {
public:
  Footprints(const Program &P, Symbols &Table,
             llvm::ArrayRef<const Access *> Accesses);

  /// Whether the groups of the two, which differ, share no byte.
  Test areDisjoint(const Access &A, const Access &B);
  /// Whether \p Other cannot reach \p Scalar, judging by its pointer alone.
  Test missesScalar(const Access &Other, const Access &Scalar);
  /// Whether the rows of the group of \p Member do not overlap each other.
  Test rowsAreApart(const Access &Member);
  /// The address of \p One, which has a Leaf or is a lone scalar. Empty if it
  /// cannot be computed.
  Formula addressOf(const Access &One) const;

private:
  /// The addresses that a group lies between, if Assumed holds.
  struct Footprint {
    Test Assumed = false;
    Formula Begin = {}, End = {};
    /// For a group behind a table of pointers, that its rows do not overlap.
    Test RowsApart = false;
  };

  const Footprint &footprint(const Access &Member);
  Footprint measure(llvm::ArrayRef<const Access *> Members);
  std::optional<std::pair<Polynomial, Polynomial>>
  range(llvm::ArrayRef<const Access *> Members, unsigned Dimension,
        Test &Assumed);

  const Program &P;
  Symbols &Table;
  std::map<Group, std::vector<const Access *>> Groups;
  std::map<Group, Footprint> Measured;
  bool WritesPointers = false;
};

} // namespace offloadcc

#endif
