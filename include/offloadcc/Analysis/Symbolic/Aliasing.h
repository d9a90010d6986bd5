// What the language and the function's own text say about overlap.
#ifndef OFFLOADCC_ANALYSIS_SYMBOLIC_ALIASING_H
#define OFFLOADCC_ANALYSIS_SYMBOLIC_ALIASING_H

#include "offloadcc/Analysis/Symbolic/Accesses.h"
#include "offloadcc/Analysis/Syntax/Uses.h"

namespace offloadcc {

class Aliasing {
public:
  Aliasing(const Program &P, const clang::FunctionDecl *Function);

  /// Whether the two accesses cannot overlap, judging by their types, or by
  /// their origins if those differ.
  bool areApart(const Access &A, const Access &B) const;
  /// The same for all that is reached by two names, each of which is an object
  /// or a pointer.
  bool areApart(const clang::VarDecl *A, const clang::VarDecl *B) const;
  /// Whether a write through some pointer may change the variable \p Scalar.
  bool mayWriteThroughPointer(const clang::VarDecl *Scalar) const;

private:
  bool typesDiffer(const Access &A, const Access &B) const;
  bool originsDiffer(const Origin &One, const Origin &Other) const;
  bool excludes(const Origin &One, const Origin &Other) const;
  bool isUnreachable(const Place &Where) const;
  bool isIncoming(const Origin &Pointer) const;
  bool isAllocated(const Origin &Pointer) const;

  const Program &P;
  const clang::FunctionDecl *Function;
  const Uses &Whole;
  /// Pointer variables from which other pointers may be made.
  VariableSet Copied;
  /// Pointers that are given a new block, and that are given anything else.
  VariableSet Allocated, Assigned;
};

const Aliasing &aliasingIn(const Program &P,
                           const clang::FunctionDecl *Function);

} // namespace offloadcc

#endif
