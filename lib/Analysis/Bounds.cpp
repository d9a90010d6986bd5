#include "offloadcc/Analysis/Bounds.h"
#include "Aliasing.h"
#include "offloadcc/Analysis/Extent.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace offloadcc {
namespace {

/// Whether the region may change an integer in memory that it also reads at a
/// fixed place, and that a formula could therefore have wrong.
bool changesItsSizes(const Program &P, const Construct &Region,
                     const AccessList &Found, const Extent &Whole) {
  Aliasing Alias(P, Region.Function);
  for (const Access &Read : Found.All) {
    const Origin *From = Read.Where.From;
    if (Read.Writes || !From || Read.Leaf.empty() ||
        !StringRef(Whole.Start + Whole.Length).contains(Read.Leaf) ||
        (From->Object && From->Object->getType()->isScalarType()))
      continue;
    // Separate data is taken not to hold the sizes, as in a data clause.
    for (const Access &Write : Found.All)
      if (Write.Writes && Write.Where.From == From &&
          !Alias.areApart(Read, Write))
        return true;
  }
  return false;
}

std::string forPeople(const Program &P, const Symbols &Table,
                      const Polynomial &Value) {
  std::string Text = Table.formula(Table.text(Value)).spell([&](const Expr *E) {
    return P.text(E);
  });
  for (auto [Noise, Plain] : {std::pair<StringRef, StringRef>(
                                  R"(\(offloadcc_index\)\(([^()]*)\))", "\\1"),
                              {"offloadcc_least", "min"},
                              {"offloadcc_greatest", "max"}})
    for (llvm::Regex Pattern(Noise); Pattern.match(Text);)
      Text = Pattern.sub(Plain, Text);
  bool IsSum = !Value.symbol() && Text.starts_with("(");
  return IsSum ? Text.substr(1, Text.size() - 2) : Text;
}

} // namespace

std::optional<InferredSection>
inferSection(const Program &P, const Construct &Region, const Expr *Pointer) {
  std::unique_ptr<AccessList> Found = findAccesses(P, Region.Body);
  auto Target = llvm::find_if(Found->Origins, [&](const Origin &Candidate) {
    return !Candidate.Object && Candidate.Written &&
           !Candidate.Text.starts_with("&") &&
           isSameExpression(Candidate.Written, Pointer);
  });
  if (Target == Found->Origins.end() || Target->Lost ||
      findVariableUses(P, Region.Body).Changed.contains(variableOf(Pointer)))
    return std::nullopt;

  std::vector<Subscript> All;
  bool Written = false;
  for (const Access &One : Found->All) {
    if (One.Where.From != &*Target)
      continue;
    All.push_back({One.Where.Selectors.front().Index, One.When});
    Written |= One.Writes;
    if (One.Where.Flattened && One.Where.Selectors.front().Index.constant())
      return std::nullopt;
  }
  std::optional<Extent> Whole = exactExtent(Found->Table, All);
  if (!Whole || changesItsSizes(P, Region, *Found, *Whole))
    return std::nullopt;
  return InferredSection{
      Found->Table.formula(Whole->Start), Found->Table.formula(Whole->Length),
      Written,
      P.Opts.Info ? forPeople(P, Found->Table, Whole->UsualStart) + ":" +
                        forPeople(P, Found->Table, Whole->UsualLength)
                  : ""};
}

} // namespace offloadcc
