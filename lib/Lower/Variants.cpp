#include "Variants.h"

using namespace clang;

namespace offloadcc {

void Variants::add(const Construct &Instance, Output Out) {
  auto Same = llvm::find_if(All, [&](const Variant &Known) {
    return Known.Out.Changes == Out.Changes;
  });
  if (Same == All.end())
    Same = All.insert(Same, {std::move(Out)});
  Same->Instances.push_back(&Instance);
}

std::optional<Output> Variants::common() const {
  return All.size() == 1 ? std::optional(All.front().Out) : std::nullopt;
}

/// True in the instantiations of \p Wanted, and in no later variant's.
std::optional<std::string>
Variants::condition(const Variant &Wanted, InstantiationTests &Tests) const {
  std::set<std::string> Alternatives;
  for (const Construct *Instance : Wanted.Instances) {
    std::set<std::string> Needed;
    for (const Variant &Later : ArrayRef(&Wanted + 1, &All.back() + 1))
      for (const Construct *Other : Later.Instances) {
        std::optional<std::string> Test = Tests.test(*Instance, *Other);
        if (!Test)
          return std::nullopt;
        Needed.insert(*Test);
      }
    Alternatives.insert(fmt::format("({})", fmt::join(Needed, " && ")));
  }
  return fmt::format("{}", fmt::join(Alternatives, " || "));
}

std::optional<Output> Variants::chosen(const Program &P,
                                       InstantiationTests &Tests,
                                       TokenRange Range) const {
  Output Result = All.front().Out;
  // A `declare` lasts to the end of the block that it is in.
  if (All.front().Instances.front()->Kind == DirectiveKind::Declare)
    return std::nullopt;
  Code Choice(P);
  Choice.line("{{");
  for (const Variant &Each : All) {
    // The two passes over a LEO region agree on one list of arguments.
    if (Each.Instances.front()->isLEO() &&
        Each.Out.Arguments != Result.Arguments)
      return std::nullopt;
    bool IsLast = &Each == &All.back();
    std::optional<std::string> Condition = condition(Each, Tests);
    if (!Condition)
      return std::nullopt;
    Choice.line("{}{}{{", &Each == &All.front() ? "" : "else ",
                IsLast ? "" : "if constexpr (" + *Condition + ") ");
    Choice.verbatim(
        renderMoved(P.Tokens, Each.Out.Changes, Range, Range.First) +
        lineMark(P.Tokens, P.Tokens.location(Range.First)));
    Choice.line("}}");
    Result.NeedsThis |= Each.Out.NeedsThis;
    if (&Each != &All.front())
      Result.Prototypes += Each.Out.Prototypes;
  }
  Choice.line("}}");
  Result.Prototypes += "#include <offloadcc/variants.h>\n";
  Result.Changes.replaceMoved(Range, Choice.str());
  return Result;
}

} // namespace offloadcc
