// Finds where a loop that was declared parallel certainly is not.
#include "Planning.h"
#include "offloadcc/Analysis/Symbolic/CertainAccesses.h"
#include "offloadcc/Analysis/Syntax/Uses.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

/// A longer distance may be one that the loop never covers.
constexpr int64_t FarthestIteration = 4;

/// Whether all the threads of \p Region certainly have one copy of \p Root.
bool isShared(const Program &P, const VarDecl *Root, const Construct &Region) {
  const Uses &Whole = collectUses(P, Region.Body);
  if (!Root || Whole.Declared.contains(Root))
    return false;
  auto Privatises = [&](const Construct *Holder) {
    return llvm::any_of(Holder->Clauses, [&](const Clause &C) {
      return C.isPrivate() && llvm::any_of(C.Refs, [&](const DataRef &Ref) {
               return variableOf(rootOf(Ref.Base.Value)) == Root;
             });
    });
  };
  return !Privatises(&Region) && llvm::none_of(Whole.Constructs, Privatises);
}

bool isShared(const Program &P, const Origin &From, const Construct &Region) {
  return From.Written && !From.isSingleObject() &&
         isShared(P, variableOf(rootOf(From.Written)), Region);
}

/// How the uses of one array or pointer are subscripted.
class Subscripting {
public:
  void add(llvm::ArrayRef<const Expr *> Subscripts, const VarDecl *Index) {
    if (!std::exchange(IsUsed, true))
      for (const Expr *Each : Subscripts)
        Common.push_back(mentionsVariable(Each, Index) ? Each : nullptr);
    Common.truncate(std::min(Common.size(), Subscripts.size()));
    for (auto [Kept, Each] : llvm::zip(Common, Subscripts))
      if (Kept && !isSameExpression(Kept, Each))
        Kept = nullptr;
  }
  /// Whether all of them have one subscript in common, which moves with the
  /// index.
  bool keepsIterationsApart() const {
    return llvm::any_of(Common, [](const Expr *Each) { return Each; });
  }

private:
  bool IsUsed = false;
  llvm::SmallVector<const Expr *, 6> Common;
};

/// A quick test that most loops pass, and that leaves no race to be found.
bool writesOnlyItsOwnElements(const Program &P, const CountedLoop &Loop,
                              const Construct &Region) {
  const Stmt *Body = Loop.For->getBody();
  const Uses &Inside = collectUses(P, Loop.For);
  if (collectUses(P, Body).hasOpaqueCall() ||
      llvm::any_of(
          llvm::concat<const VarDecl *const>(Inside.Locals, Inside.Changed),
          [](const VarDecl *Variable) {
            return Variable->getType()->isPointerType() ||
                   Variable->getType()->isReferenceType();
          }))
    return false;
  llvm::SmallDenseMap<const VarDecl *, Subscripting, 8> Written;
  for (const Stmt *S : statementsIn(P, Body)) {
    const Expr *Target = assignedBy(S);
    if (!Target || variableOf(Target))
      continue;
    const Expr *Root = rootOf(Target);
    if (!Root)
      return false;
    if (!Written.contains(variableOf(Root)) &&
        isShared(P, variableOf(Root), Region))
      Written.try_emplace(variableOf(Root));
  }
  // In the order of statementsIn(), a[i][j] is followed by a[i] and then by a.
  llvm::SmallVector<const Expr *, 6> Subscripts;
  for (const Stmt *S : statementsIn(P, Body)) {
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(S))
      Subscripts.push_back(Element->getRHS());
    if (isa<ArraySubscriptExpr, ImplicitCastExpr, ParenExpr>(S))
      continue;
    if (const auto *Name = dyn_cast<DeclRefExpr>(S);
        Name && !Name->getType()->isArithmeticType())
      if (auto Found = Written.find(variableOf(Name)); Found != Written.end()) {
        std::ranges::reverse(Subscripts);
        Found->second.add(Subscripts, Loop.Index->getCanonicalDecl());
      }
    Subscripts.clear();
  }
  return llvm::all_of(Written, [](const auto &Each) {
    return Each.second.keepsIterationsApart();
  });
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
      std::optional<int64_t> Gap = First.Index.excessOver(Second.Index);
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
  bool isAlikeInEachIteration(const Polynomial &Value) const {
    return !Value.mentions(Index) && sweepsFixedRange(Table, Value);
  }

  const Symbols &Table;
  SymbolId Index;
};

} // namespace

std::string findCertainRace(const Program &P, const CountedLoop &Loop,
                            const Construct &Written, const Construct &Region) {
  if (!Region.isCompute() || collectUses(P, Loop.For).LoopDepth > DeepestNest ||
      writesOnlyItsOwnElements(P, Loop, Region))
    return "";
  std::unique_ptr<AccessList> Found =
      findAccesses(P, Loop, &Written, Goal::Order);
  if (!Found->Index)
    return "";
  RaceFinder Finder(*Found);
  auto Counts = [&](const Access &One) {
    return One.Where.From && !One.Atomic && !One.Where.Flattened;
  };
  for (const Access &Write : Found->All) {
    if (!Write.Writes || !Counts(Write) ||
        !isShared(P, *Write.Where.From, Region) ||
        !hasNoGuard(Found->Table, Write))
      continue;
    if (!Found->Table.spend(Found->All.size() / 4))
      break;
    for (const Access &Read : Found->All) {
      if (Read.Writes || !Counts(Read))
        continue;
      std::optional<int64_t> Apart = Finder.distance(Write.Where, Read.Where);
      if (!Apart || *Apart > FarthestIteration ||
          !hasNoGuard(Found->Table, Read))
        continue;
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
