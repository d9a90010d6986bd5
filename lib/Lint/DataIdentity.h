// Gives data one name, whichever parameter, alias or member the code uses.
#ifndef OFFLOADCC_LINT_DATAIDENTITY_H
#define OFFLOADCC_LINT_DATAIDENTITY_H

#include "FileFacts.h"

namespace offloadcc::rules {

/// An object, or the block that a pointer leads to.
struct DataIdentity {
  /// Null for the outermost function's `*this`.
  const clang::VarDecl *Root = nullptr;
  /// Null follows a pointer, or goes to the elements of a standard container.
  std::vector<const clang::FieldDecl *> Steps = {};
  /// The data may be any other data, as behind a pointer that has been
  /// reassigned.
  bool MayBeAny = false;
  /// Behind a member or a global, which any function may have set.
  bool Indirect = false;
  /// The address may have been stored in such a pointer.
  bool Shared = false;
  /// Code that is not given the address may still get to the data.
  bool Reachable = false;

  /// Stands for data that has no name.
  static DataIdentity anything() {
    return {.MayBeAny = true, .Reachable = true};
  }

  bool isSameAs(const DataIdentity &Other) const {
    return Root == Other.Root && Steps == Other.Steps && !isAnything() &&
           !Other.isAnything();
  }
  bool isAnything() const { return MayBeAny && !Root; }
  /// A whole counts as its parts, and a pointer as its target.
  bool mayAlias(const DataIdentity &Other) const;
};

/// The names in one function. In a call, its parameters are the caller's data.
class DataNames {
public:
  DataNames(FileFacts &Code, const clang::FunctionDecl &Function,
            const DataNames *Caller = nullptr,
            const clang::CallExpr *Call = nullptr);

  DataIdentity objectOf(const clang::Expr *Lvalue) const;
  DataIdentity targetOf(const clang::Expr *Pointer) const;
  /// What a clause that lists \p Base means.
  DataIdentity listed(const clang::Expr *Base) const;
  DataIdentity of(const AccessList &Found, const Origin *From) const;
  /// Includes the members on the way to \p Where.
  DataIdentity of(const AccessList &Found, const Place &Where) const;

  /// Whether this function or a caller made \p Data, so that its history is
  /// known.
  bool isNew(const DataIdentity &Data) const;

  const clang::FunctionDecl &Function;
  const DataNames *const Caller;

private:
  DataIdentity variable(const clang::VarDecl *Variable) const;
  DataIdentity targetOf(const clang::VarDecl *Pointer) const;
  DataIdentity self() const;
  DataIdentity member(DataIdentity Object, const clang::FieldDecl *Field) const;
  DataIdentity follow(DataIdentity Holder) const;

  FileFacts &Code;
  const PointerUses &Pointers;
  const clang::Expr *Object = nullptr;
  llvm::DenseMap<const clang::VarDecl *, const clang::Expr *> Arguments;
};

} // namespace offloadcc::rules

#endif
