#include "offloadcc/Analysis/Bounds.h"
#include "Aliasing.h"
#include "Certainty.h"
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

std::string forPeople(const Program &P, const Symbols &Table,
                      const Extent &Whole) {
  return P.Opts.Info ? forPeople(P, Table, Whole.UsualStart) + ":" +
                           forPeople(P, Table, Whole.UsualLength)
                     : "";
}

/// The columns of `Target[i][j]`, if every row is touched alike. Otherwise a
/// row may be shorter than the others.
std::optional<Extent> findColumns(AccessList &Found, const Origin &Target) {
  std::vector<Subscript> All;
  for (const Access &One : Found.All) {
    const std::vector<Selector> &Parts = One.Where.Selectors;
    if (One.Where.From != &Target || (Parts.size() == 1 && !One.Writes))
      continue;
    if (Parts.size() < 3 || !hasNoGuard(Found.Table, One) ||
        !sweepsFixedRange(Found.Table, Parts[2].Index) ||
        llvm::any_of(Parts[2].Index.symbols(), [&](SymbolId Id) {
          return Found.Table.varies(Id) && Parts[0].Index.mentions(Id);
        }))
      return std::nullopt;
    All.push_back({Parts[2].Index, One.When});
  }
  return All.empty() ? std::nullopt : exactExtent(Found.Table, All);
}

} // namespace

std::optional<InferredSection>
inferSection(const Program &P, const Construct &Region, const Expr *Pointer) {
  std::unique_ptr<AccessList> Found = findAccesses(P, Region.Body);
  auto Target = llvm::find_if(Found->Origins, [&](const Origin &Candidate) {
    return (!Candidate.Object || Pointer->getType()->isArrayType()) &&
           Candidate.Written && !Candidate.Text.starts_with("&") &&
           isSameExpression(Candidate.Written, Pointer);
  });
  if (Target == Found->Origins.end() || Target->Lost ||
      collectUses(P, Region.Body).Changed.contains(variableOf(Pointer)))
    return std::nullopt;

  std::vector<Subscript> All;
  bool Written = false, Uncertain = false;
  for (const Access &One : Found->All) {
    if (One.Where.From != &*Target)
      continue;
    if (One.Where.Selectors.empty())
      return std::nullopt;
    Uncertain |= One.Conditional;
    All.push_back({One.Where.Selectors.front().Index, One.When});
    Written |= One.Writes;
    if (One.Where.Flattened && One.Where.Selectors.front().Index.constant())
      return std::nullopt;
  }
  std::optional<Extent> Whole = exactExtent(Found->Table, All);
  if (!Whole || changesItsSizes(P, Region, *Found, *Whole))
    return std::nullopt;
  Symbols &Table = Found->Table;
  InferredSection Result{Table.formula(Whole->Start),
                         Table.formula(Whole->Length), Written,
                         forPeople(P, Table, *Whole)};
  Result.MayOvershoot = Uncertain;
  for (const Access &Read : Found->All)
    if (!Read.Writes && Read.Site->getType()->isIntegerType() &&
        Read.Site->isLValue() && !Read.Site->refersToBitField() &&
        !Read.Leaf.empty() &&
        StringRef(Whole->Start + Whole->Length).contains(Read.Leaf))
      Result.Reads.push_back({{{"&", Read.Site}},
                              P.Context.getTypeSize(Read.Type) / 8,
                              P.text(Read.Site),
                              variableOf(Read.Site)});
  if (!Pointer->getType()->getPointeeOrArrayElementType()->isPointerType())
    return Result;
  std::optional<Extent> Columns = findColumns(*Found, *Target);
  if (!Columns || changesItsSizes(P, Region, *Found, *Columns))
    return std::nullopt;
  Result.RowStart = Table.formula(Columns->Start);
  Result.RowLength = Table.formula(Columns->Length);
  Result.Text += "][" + forPeople(P, Table, *Columns);
  return Result;
}

} // namespace offloadcc
