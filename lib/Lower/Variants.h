// Gives each instantiation of a template its own lowering of a directive.
#ifndef OFFLOADCC_LOWER_VARIANTS_H
#define OFFLOADCC_LOWER_VARIANTS_H

#include "Instantiations.h"
#include "Lowering.h"

namespace offloadcc {

/// What one directive turns into, in each instantiation of its function.
class Variants {
public:
  void add(const Construct &Instance, Output Out);
  /// The one result that serves every instantiation, if there is one.
  std::optional<Output> common() const;
  /// All the results, under `if constexpr` tests of the template's arguments.
  /// Fails if no test tells two of them apart.
  std::optional<Output> chosen(const Program &P, InstantiationTests &Tests,
                               TokenRange Range) const;

private:
  struct Variant {
    Output Out;
    std::vector<const Construct *> Instances = {};
  };

  std::optional<std::string> condition(const Variant &Wanted,
                                       InstantiationTests &Tests) const;

  std::vector<Variant> All;
};

} // namespace offloadcc

#endif
