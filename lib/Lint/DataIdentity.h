// Gives data one name, whichever parameter, alias or member the code uses.
#ifndef OFFLOADCC_LINT_DATAIDENTITY_H
#define OFFLOADCC_LINT_DATAIDENTITY_H

#include "FileFacts.h"

namespace offloadcc::rules {

/// An object, or the block that a pointer leads to.
struct Datum {
  /// Null for the outermost function's `*this`.
  const clang::VarDecl *Root = nullptr;
  /// Null follows a pointer, or goes to the elements of a standard container.
  std::vector<const clang::FieldDecl *> Steps = {};
  /// It may be any other datum.
  bool Loose = false;
  /// Behind a member or a global, which any function may have set.
  bool Indirect = false;
  /// Its address may have been stored in such a pointer.
  bool Shared = false;
  /// Code that is not given its address may still get to it.
  bool Reachable = false;

  /// Stands for data that has no name.
  static Datum anything() { return {.Loose = true, .Reachable = true}; }

  bool isSameAs(const Datum &Other) const {
    return Root == Other.Root && Steps == Other.Steps && !isAnything() &&
           !Other.isAnything();
  }
  bool isAnything() const { return Loose && !Root; }
  /// A whole counts as its parts, and a pointer as its target.
  bool mayAlias(const Datum &Other) const;
};

/// The names in one function. In a call, its parameters are the caller's data.
class DataNames {
public:
  DataNames(FileFacts &Code, const clang::FunctionDecl &Function,
            const DataNames *Caller = nullptr,
            const clang::CallExpr *Call = nullptr);

  Datum objectOf(const clang::Expr *Lvalue) const;
  Datum targetOf(const clang::Expr *Pointer) const;
  /// What a clause that lists \p Base means.
  Datum listed(const clang::Expr *Base) const;
  Datum of(const AccessList &Found, const Origin *From) const;
  /// Includes the members on the way to \p Where.
  Datum of(const AccessList &Found, const Place &Where) const;

  /// Whether this function or a caller made it, so that its history is known.
  bool isNew(const Datum &Data) const;

  const clang::FunctionDecl &Function;
  const DataNames *const Caller;

private:
  Datum variable(const clang::VarDecl *Variable) const;
  Datum targetOf(const clang::VarDecl *Pointer) const;
  Datum self() const;
  Datum member(Datum Object, const clang::FieldDecl *Field) const;
  Datum follow(Datum Holder) const;

  FileFacts &Code;
  const PointerUses &Pointers;
  const clang::Expr *Object = nullptr;
  llvm::DenseMap<const clang::VarDecl *, const clang::Expr *> Arguments;
};

} // namespace offloadcc::rules

#endif
