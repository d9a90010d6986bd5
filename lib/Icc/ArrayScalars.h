// In `a[:] /= a[0]`, `a[:] = rand()` and `t[k++][:] = 0`, what has rank 0 is
// evaluated once. Under a condition, that is when it is first needed.
#ifndef OFFLOADCC_ICC_ARRAYSCALARS_H
#define OFFLOADCC_ICC_ARRAYSCALARS_H

#include "offloadcc/Directive/Program.h"
#include "offloadcc/Source/Edits.h"

namespace offloadcc {

/// The children of \p S as it was written, without nulls.
llvm::SmallVector<const clang::Stmt *> partsOf(const clang::Stmt *S);

/// The loops for one statement or reduction.
struct SectionLoops {
  std::vector<std::string> Indices, Lengths;
  /// Declares what is evaluated once, before the loops.
  std::string Setup;
  std::set<std::string> Macros;
  /// The names in the scalar statements under an `if`, which run for each
  /// element.
  llvm::DenseSet<const clang::IdentifierInfo *> PerElement;
};

/// What an expression does with an operand of rank 0.
enum class OperandUse {
  Value,
  /// Subscripts it, assigns to it or passes it, and so may need the object.
  Object
};

class ScalarHoister {
public:
  ScalarHoister(const Program &P, Edits &Changes) : P(P), Changes(Changes) {}

  /// Moves the evaluation of \p S, which has rank 0, out of \p Loops.
  void hoist(const clang::Stmt *S, OperandUse Use, bool IsGuarded,
             SectionLoops &Loops);

private:
  bool isStable(const clang::Expr *E, bool IsValue) const;
  bool
  namesAny(const clang::Stmt *S,
           const llvm::DenseSet<const clang::IdentifierInfo *> &Words) const;
  void declareScalar(const clang::Expr *E, bool IsValue, bool IsGuarded,
                     SectionLoops &Loops);
  TokenRange rangeOf(const clang::Stmt *S) const {
    return P.Tokens.rangeOf(S->getSourceRange());
  }

  const Program &P;
  Edits &Changes;
  unsigned Names = 0;
};

} // namespace offloadcc

#endif
