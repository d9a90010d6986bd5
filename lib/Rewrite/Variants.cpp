// Gives each instantiation of a template its own lowering of a directive.
#include "Lowering.h"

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

std::optional<Output> Variants::chosenByName(const TokenLog &Tokens,
                                             TokenRange Range) const {
  Output Result = All.front().Out;
  // A `declare` lasts to the end of the block that it is in.
  if (All.front().Instances.front()->Kind == DirectiveKind::Declare)
    return std::nullopt;
  std::map<std::string, const Variant *> ByName;
  std::string Text = "{";
  for (const Variant &Each : All) {
    // The two passes over a LEO region agree on one list of arguments.
    if (Each.Instances.front()->isLEO() &&
        Each.Out.Interface.Arguments != Result.Interface.Arguments)
      return std::nullopt;
    std::vector<std::string> Tests;
    for (const Construct *Instance : Each.Instances) {
      std::string Name = PredefinedExpr::ComputeName(
          PredefinedIdentKind::PrettyFunction, Instance->Function);
      if (ByName.try_emplace(Name, &Each).first->second != &Each)
        return std::nullopt;
      Tests.push_back(fmt::format("!__builtin_strcmp(__PRETTY_FUNCTION__, {})",
                                  stringLiteral(Name)));
    }
    Text += fmt::format(
        "\nif constexpr ({}) {{{}\n}} else", fmt::join(Tests, " || "),
        renderMoved(Tokens, Each.Out.Changes, Range, Range.First));
    Result.NeedsThis |= Each.Out.NeedsThis;
  }
  Result.Changes.replace(
      Range, Text + lineMark(Tokens, Tokens.location(Range.First)) +
                 "static_assert(!*__PRETTY_FUNCTION__, \"this directive was "
                 "not lowered for this instantiation\"); }");
  return Result;
}

} // namespace offloadcc
