#include "Region.h"
#include <stdexcept>
#include <utility>

namespace differential {

static unsigned needsMet(const Region &R) {
  unsigned Met = (R.IsCxx ? InCxx : InC) | (R.IsLeo ? InLeo : InAcc) |
                 (R.Here.HasDirective ? WithDirective : WithoutDirective);
  if (R.Here.IsOrdered)
    Met |= Ordered;
  if (!R.IsRegular)
    Met |= Irregular;
  if (R.MayBeRefused)
    Met |= Refusable;
  if (R.Chunked != Chunking::Threads && !R.IsDoubled && !R.IsAsync)
    Met |= Alone;
  if (R.Here.StatementDepth < 2 && !R.IsStreamed)
    Met |= Nesting;
  if (R.Current.Kind == Compute::Parallel || R.Current.Kind == Compute::Serial)
    Met |= InParallel;
  return Met;
}

const Form &pickForm(Region &R, std::span<const Form> Table, unsigned Met) {
  Met |= needsMet(R);
  std::vector<const Form *> Allowed;
  for (const Form &Row : Table)
    if (!(Row.Needs & ~Met))
      Allowed.push_back(&Row);
  return *R.pick(Allowed);
}

template <typename Function>
static Text conditionally(Region &R, Function Draw) {
  bool Was = std::exchange(R.Here.IsConditional, true);
  Text Code = Draw();
  R.Here.IsConditional = Was;
  return Code;
}

static Text replacement(Region &R, char Letter, Bindings &Names) {
  if (auto Bound = Names.find(Letter); Bound != Names.end())
    return Bound->second;
  switch (Letter) {
  case 'E':
    return drawValue(R);
  case 'G':
    return conditionally(R, [&] { return drawValue(R); });
  case 'C':
    return drawCondition(R);
  case 'K':
    return fmt::format("{}u", 1 + R.below(99));
  case 'S':
    return conditionally(R, [&] { return drawStore(R); });
  case 'B':
    return conditionally(R, [&] {
      ++R.Here.StatementDepth;
      Text Code = drawStatements(R, R.oneIn(4) ? 2 : 1);
      --R.Here.StatementDepth;
      return "\n" + Code;
    });
  case 'X':
    return conditionally(R, [&] { return drawWildLoad(R); });
  case 'x':
  case 'y':
  case 'z':
    return Names[Letter] = R.local(Text(1, Letter));
  case 'f':
  case 'g':
    return Names[Letter] = R.global(Text(1, Letter));
  case 'T':
  case 'U':
    return Names[Letter] = drawIntegerType(R);
  case 't':
    return R.Here.Running;
  case 'k':
    return R.Scalar;
  case 'L':
    return R.Low;
  case 'H':
    return R.High;
  case 'D':
    return R.IsLeo ? "omp" : "acc";
  default:
    throw std::logic_error(fmt::format("${} is not bound", Letter));
  }
}

Text expand(Region &R, std::string_view Pattern, Bindings &Names) {
  Text Code;
  for (std::size_t At = 0; At < Pattern.size(); ++At)
    if (Pattern[At] == '$')
      Code += replacement(R, Pattern[++At], Names);
    else
      Code += Pattern[At];
  return Code;
}

Text expand(Region &R, std::string_view Pattern) {
  Bindings Names;
  return expand(R, Pattern, Names);
}

Instance declare(Region &R, const Form &Row, Bindings Names) {
  R.note(Row.Feature);
  auto Place = [&](Text &Where, const char *Pattern, const char *End) {
    if (*Pattern)
      Where += expand(R, Pattern, Names) + End;
  };
  Place(R.File, Row.File, "\n");
  Place(R.Current.Before, Row.Before, "\n");
  Place(R.Current.Clauses, Row.Clauses, "");
  Place(R.Top, Row.Top, "\n");
  Place(R.Current.After, Row.After, "\n");
  return {&Row, std::move(Names)};
}

Text instantiate(Region &R, const Form &Row, Bindings Names) {
  Instance Declared = declare(R, Row, std::move(Names));
  return expand(R, Row.Code, Declared.Names);
}

} // namespace differential
