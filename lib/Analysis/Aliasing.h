// What the language and the function's own text say about overlap.
#ifndef OFFLOADCC_ANALYSIS_ALIASING_H
#define OFFLOADCC_ANALYSIS_ALIASING_H

#include "offloadcc/Analysis/Accesses.h"
#include "offloadcc/Analysis/Uses.h"

namespace offloadcc {

class Aliasing {
public:
  Aliasing(const Program &P, const clang::FunctionDecl *Function);

  /// Whether the types, or the origins if they differ, keep the two apart.
  bool areApart(const Access &A, const Access &B) const;
  /// Whether a pointer may lead to a scalar variable.
  bool isReachable(const clang::VarDecl *Scalar) const;

private:
  bool typesDiffer(const Access &A, const Access &B) const;
  bool excludes(const Origin &One, const Origin &Other) const;
  bool isIncoming(const Origin &Pointer) const;
  bool isAllocated(const Origin &Pointer) const;

  const Program &P;
  const offloadcc::Uses &Uses;
  /// Pointer variables and fields from which the function makes other pointers.
  llvm::SmallPtrSet<const clang::Decl *, 8> Copied;
  /// Pointers that are given a new block, and that are given anything else.
  VariableSet Allocated, Assigned;
};

} // namespace offloadcc

#endif
