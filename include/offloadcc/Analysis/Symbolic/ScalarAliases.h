// Whether a region may reach a scalar variable by some way besides its name.
#ifndef OFFLOADCC_ANALYSIS_SYMBOLIC_SCALARALIASES_H
#define OFFLOADCC_ANALYSIS_SYMBOLIC_SCALARALIASES_H

#include "offloadcc/Analysis/Symbolic/Aliasing.h"

namespace offloadcc {

class ScalarAliases {
public:
  ScalarAliases(const Program &P, const Construct &Region)
      : P(P), Region(Region) {}

  /// False for a constant, and for a local whose address is never taken.
  bool isExposed(const clang::VarDecl *Variable) const;
  /// False if the region is proved not to write \p Variable by another way, nor
  /// to read by another way what it writes by name.
  /// With OutsideArrays, a subscript that varies is taken to be into an array.
  enum Reach { Anywhere, OutsideArrays };
  bool mayConflict(const clang::VarDecl *Variable, Reach Which = Anywhere);

private:
  const Program &P;
  const Construct &Region;
  std::shared_ptr<AccessList> Accesses;
};

} // namespace offloadcc

#endif
