// What code does to the data that a gang's lanes each have a copy of, and to
// the data that they share.
#ifndef OFFLOADCC_PLAN_LANEEFFECTS_H
#define OFFLOADCC_PLAN_LANEEFFECTS_H

#include "offloadcc/Plan/Kernel.h"

namespace offloadcc {

/// \p K has its captures.
class LaneEffects {
public:
  LaneEffects(const Program &P, const Kernel &K) : P(P), K(K) {}

  /// Whether every lane can run \p S, and end with the same private data as
  /// the others and no change to anything else.
  bool canRepeat(const clang::Stmt *S) const;
  /// Whether one lane can run \p S for them all.
  bool canDelegate(const clang::Stmt *S) const;
  /// Whether the lanes' private data is alike after they share \p Loop, once
  /// they have combined what laneReductions() gives.
  bool canShare(const LoopPlan &Loop) const;
  /// The reductions of \p Loop whose result the gang goes on to use.
  std::vector<Reduction> laneReductions(const LoopPlan &Loop) const;
  /// Whether \p S reads what another lane may write.
  bool readsShared(const clang::Stmt *S) const;
  /// Whether each lane has its own \p Variable where \p S uses it.
  bool isPerLaneIn(const clang::VarDecl *Variable, const clang::Stmt *S) const;

private:
  const Private *privateFor(const Use &U) const;
  bool isPerLane(const Use &U) const;
  bool isPartialResult(const Use &U) const;
  /// Whether the data that \p U names lasts no longer than \p S.
  bool endsWith(const Use &U, const clang::Stmt *S, const Uses &Inside) const;
  bool isUsedOnlyIn(const clang::VarDecl *Variable, const Uses &Inside) const;
  /// Uses of the lanes' own data that \p S may change, and that outlasts it.
  std::vector<Use> privateWrites(const clang::Stmt *S,
                                 const Uses &Inside) const;
  bool isDeadAfter(const Use &U, const clang::Stmt *S) const;
  bool isInScope(const clang::VarDecl *Variable, const clang::Stmt *S) const;
  bool isInsideLoop(const clang::Stmt *S) const;

  const Program &P;
  const Kernel &K;
  /// The uses that let a pointer lead to private data, once they are wanted.
  mutable std::optional<std::vector<Use>> Pointed;
  mutable llvm::DenseMap<const clang::Expr *, const Private *> Copies;
  mutable llvm::DenseMap<std::pair<const clang::VarDecl *, const clang::Stmt *>,
                         bool>
      Dead;
};

/// The accesses in \p Loop that are far apart in neighbouring iterations.
std::vector<const clang::Expr *> scatteredAccesses(const Program &P,
                                                   const CountedLoop &Loop);

/// The small private arrays that might go to a GPU's shared memory.
VariableSet findGangArrays(const Program &P, const Kernel &K);

/// Whether the lanes fill the gang's \p Array together, and use it as nothing
/// else, if they share \p Loops.
bool lanesFill(const Program &P, const Kernel &K, const clang::VarDecl *Array,
               llvm::ArrayRef<LoopPlan *> Loops);

} // namespace offloadcc

#endif
