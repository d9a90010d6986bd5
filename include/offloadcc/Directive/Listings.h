// Which data clauses are in force at a construct.
#ifndef OFFLOADCC_DIRECTIVE_LISTINGS_H
#define OFFLOADCC_DIRECTIVE_LISTINGS_H

#include "offloadcc/Directive/Program.h"
#include <variant>

namespace offloadcc {

/// One item of a data clause.
struct Listing {
  const Construct *In;
  const Clause *By;
  const DataRef *Ref;

  const clang::Expr *base() const { return Ref->Base.Value; }
  /// The number of elements in the first dimension, or null.
  const clang::Expr *length() const;
  /// Whether LEO's modifiers leave allocation and destination as they are.
  bool isPlain() const;
};

/// A variable, or an expression such as `s->p` or `this`.
using DataName = std::variant<const clang::VarDecl *, const clang::Expr *>;

std::vector<Listing> listingsOf(const Construct &C);
/// The items of \p C that list \p Data or a section of it.
std::vector<Listing> listingsOf(const Construct &C, DataName Data);

/// The items of \p Where, then those of the constructs around it from the
/// innermost out, then those of each `declare` in scope.
std::vector<Listing> listingsInForce(const Program &P, const Construct &Where);
/// Those of them that list \p Data or a section of it.
std::vector<Listing> listingsCovering(const Program &P, const Construct &Where,
                                      DataName Data);
/// The clause of the first of those, or null.
const Clause *clauseCovering(const Program &P, const Construct &Where,
                             DataName Data);

} // namespace offloadcc

#endif
