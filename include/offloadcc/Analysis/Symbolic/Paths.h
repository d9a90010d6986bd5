// The conditions under which control reaches a point in the code.
#ifndef OFFLOADCC_ANALYSIS_SYMBOLIC_PATHS_H
#define OFFLOADCC_ANALYSIS_SYMBOLIC_PATHS_H

#include "offloadcc/Support/Polynomial.h"
#include <memory>
#include <set>

namespace offloadcc {

/// Polynomials that are all at least zero.
using Facts = std::set<Polynomial>;

/// One way for control to arrive somewhere.
struct Path {
  Facts Holds;
  /// False if the path also depends on a loop index in a way that Holds does
  /// not describe, as under `if (i % 2)`.
  bool Exact = true;
  /// False if the path also depends on stored data, as under `if (mask[i])`.
  bool Certain = true;

  friend auto operator<=>(const Path &, const Path &) = default;
};

/// Alternative paths; with none, control never arrives. Copies share their
/// storage, since the accesses in one block all have the same paths.
class Paths {
public:
  Paths(std::initializer_list<Path> All = {}) : Paths(std::set<Path>(All)) {}
  explicit Paths(std::set<Path> All)
      : Ways(std::make_shared<const std::set<Path>>(std::move(All))) {}

  auto begin() const { return Ways->begin(); }
  auto end() const { return Ways->end(); }
  size_t size() const { return Ways->size(); }
  bool empty() const { return Ways->empty(); }
  /// The facts that hold on every path.
  Facts common() const;

  bool operator==(const Paths &Other) const {
    return Ways == Other.Ways || *Ways == *Other.Ways;
  }
  std::strong_ordering operator<=>(const Paths &Other) const {
    return Ways == Other.Ways ? std::strong_ordering::equal
                              : *Ways <=> *Other.Ways;
  }

private:
  std::shared_ptr<const std::set<Path>> Ways;
};

const Paths &always();
/// Depends on stored data: one path that is not Certain.
const Paths &perhaps();
/// Depends on anything: one path that is not Exact.
const Paths &inexact();
/// Conjunction and disjunction. Too many paths become one inexact path.
Paths both(const Paths &First, const Paths &Second);
Paths either(const Paths &First, const Paths &Second);

} // namespace offloadcc

#endif
