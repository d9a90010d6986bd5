#include "offloadcc/Analysis/Syntax/PrivateIndex.h"
#include "offloadcc/Analysis/Syntax/Uses.h"

using namespace clang;

namespace offloadcc {
namespace {

/// The variables that \p Region names outside the loops that they count.
VariableSet findOtherUses(const Program &P, const Construct *Region) {
  const Uses &Whole = collectUses(P, Region->Body);
  llvm::DenseSet<const Expr *> Counting;
  auto Note = [&](const Construct *C) {
    std::optional<CountedLoop> Loop =
        C->HasLoop ? matchCountedLoop(P.unwrap(C->Body)) : std::nullopt;
    if (Loop && !mentionsVariable(Loop->First, Loop->Index))
      for (const Use &U : collectUses(P, Loop->For).of(Loop->Index))
        Counting.insert(U.Where);
  };
  Note(Region);
  llvm::for_each(Whole.Constructs, Note);
  VariableSet Others;
  for (const Use &U : Whole.Variables)
    if (!Counting.contains(U.Where))
      Others.insert(U.Variable);
  return Others;
}

} // namespace

bool takesOwnIndex(const Program &P, const CountedLoop &Loop,
                   const Construct &Region) {
  return Region.isCompute() && objectType(Loop.Index)->isScalarType() &&
         !collectUses(P, Region.Body).Declared.contains(Loop.Index) &&
         !P.remember<findOtherUses>(&Region).contains(Loop.Index);
}

} // namespace offloadcc
