// Tells the pointers that code only compares or assigns from those that it may
// follow. The former are scalars, and need no data.
#ifndef OFFLOADCC_ANALYSIS_SYNTAX_POINTERVALUES_H
#define OFFLOADCC_ANALYSIS_SYNTAX_POINTERVALUES_H

#include "offloadcc/Analysis/Syntax/Uses.h"
#include "offloadcc/Directive/Listings.h"

namespace offloadcc {

class PointerValues {
public:
  PointerValues(const Program &P, llvm::ArrayRef<const clang::Stmt *> Code);

  /// False if each use of \p Pointer, a variable or a member, compares it,
  /// tests it, subtracts it from another or assigns to it.
  bool mayFollow(const clang::Expr *Pointer) const;
  /// False if each use is the left side of `=`.
  bool mayRead(const clang::Expr *Pointer) const;
  bool mayAssign(const clang::Expr *Pointer) const;
  bool names(const clang::Expr *Pointer) const;

private:
  bool hasUse(const clang::Expr *Pointer,
              llvm::function_ref<bool(const Use &)> Wanted) const;

  std::vector<const Uses *> Used;
  llvm::DenseSet<const clang::Expr *> Unfollowed;
};

/// Whether \p Item, a pointer with no section, means the pointer's own value,
/// as `copy(p)` does on a region that only assigns `p`.
bool listsPointerValue(const Program &P, const Listing &Item);

/// Whether \p Code, which may be null, plainly uses more than the one element
/// that \p Pointer points at.
bool goesPastFirst(const Program &P, const clang::Stmt *Code,
                   const clang::Expr *Pointer);

/// Whether \p Item would allocate one element for a pointer with no length, and
/// its construct uses more. Only data that is present already can serve it.
bool lacksLength(const Program &P, const Listing &Item);

} // namespace offloadcc

#endif
