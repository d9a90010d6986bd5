// Finds where a loop that was declared parallel certainly is not.
#include "Certainty.h"
#include "Planning.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

/// A longer distance may be one that the loop never covers.
constexpr int64_t FarthestIteration = 4;

/// Whether all the threads of \p Region certainly have one copy of \p From.
bool isShared(const Origin &From, const Construct &Region, const Uses &Whole) {
  const VarDecl *Root =
      From.Written ? variableOf(rootOf(From.Written)) : nullptr;
  if (!Root || Whole.Declared.contains(Root) || From.Text.starts_with("&"))
    return false;
  auto Privatises = [&](const Construct *Holder) {
    return llvm::any_of(Holder->Clauses, [&](const Clause &C) {
      return C.Kind >= ClauseKind::Private &&
             llvm::any_of(C.Refs, [&](const DataRef &Ref) {
               return variableOf(rootOf(Ref.Base.Value)) == Root;
             });
    });
  };
  return !Privatises(&Region) && llvm::none_of(Whole.Constructs, Privatises);
}

class RaceFinder {
public:
  explicit RaceFinder(const AccessList &Found)
      : Table(Found.Table), Index(*Found.Index) {}

  /// How many iterations apart the two meet. 0 if they do in all of them.
  std::optional<int64_t> distance(const Place &A, const Place &B) const {
    if (A.From != B.From || A.Selectors.size() != B.Selectors.size())
      return std::nullopt;
    std::optional<int64_t> Apart;
    for (auto [First, Second] : llvm::zip(A.Selectors, B.Selectors)) {
      std::optional<int64_t> Gap = gap(First.Index, Second.Index);
      if (First.Kind != Second.Kind || First.Field != Second.Field || !Gap)
        return std::nullopt;
      if (!First.Index.mentions(Index)) {
        if (*Gap || !isAlikeInEachIteration(First.Index))
          return std::nullopt;
        continue;
      }
      std::optional<int64_t> Stride =
          (First.Index.coefficient(Index) * *Table[Index].Step).constant();
      if (Apart || !Stride || !*Stride || !*Gap || *Gap % *Stride ||
          !isAlikeInEachIteration(First.Index.substitute(Index, 0)))
        return std::nullopt;
      Apart = std::abs(*Gap / *Stride);
    }
    return Apart.value_or(0);
  }

private:
  /// Most pairs differ in a constant subscript, and subtracting is slow.
  static std::optional<int64_t> gap(const Polynomial &A, const Polynomial &B) {
    if (A == B)
      return 0;
    return A.constant() || B.constant() ? std::nullopt : (A - B).constant();
  }

  bool isAlikeInEachIteration(const Polynomial &Value) const {
    return !Value.mentions(Index) && sweepsFixedRange(Table, Value);
  }

  const Symbols &Table;
  SymbolId Index;
};

} // namespace

std::string findCertainRace(const Program &P, const CountedLoop &Loop,
                            const Construct &Written, const Construct &Region) {
  if (!Region.isCompute())
    return "";
  std::unique_ptr<AccessList> Found = findAccesses(P, Loop, &Written);
  if (!Found->Index)
    return "";
  RaceFinder Finder(*Found);
  auto Counts = [&](const Access &One) {
    return One.Where.From && !One.Atomic && !One.Where.Flattened;
  };
  std::optional<Uses> Whole;
  for (const Access &Write : Found->All) {
    if (!Write.Writes || !Counts(Write) || !hasNoGuard(Found->Table, Write))
      continue;
    for (const Access &Read : Found->All) {
      if (Read.Writes || !Counts(Read))
        continue;
      std::optional<int64_t> Apart = Finder.distance(Write.Where, Read.Where);
      if (!Apart || *Apart > FarthestIteration ||
          !hasNoGuard(Found->Table, Read))
        continue;
      if (!Whole)
        Whole = collectUses(P, Region.Body);
      if (!isShared(*Write.Where.From, Region, *Whole))
        break;
      return *Apart ? fmt::format("one iteration writes '{}' and another reads "
                                  "it as '{}'; write to a second array",
                                  P.text(Write.Site), P.text(Read.Site))
                    : fmt::format("every iteration writes and reads '{}'; use "
                                  "'private', 'atomic', or a scalar with "
                                  "'reduction'",
                                  P.text(Write.Site));
    }
  }
  return "";
}

} // namespace offloadcc
