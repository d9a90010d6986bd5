// What an object of a given type is made of.
#ifndef OFFLOADCC_ANALYSIS_SYNTAX_TYPES_H
#define OFFLOADCC_ANALYSIS_SYNTAX_TYPES_H

#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace offloadcc {

/// An object, or one of its bases, members or elements. One Subobject stands
/// for all the elements of an array.
struct Subobject {
  clang::QualType Type;
  /// The object that holds this one. Null for the whole object.
  const Subobject *Parent = nullptr;
  /// Both are null for an element, and for the whole object.
  const clang::FieldDecl *Field = nullptr;
  const clang::CXXBaseSpecifier *Base = nullptr;

  bool isElement() const { return Parent && !Field && !Base; }
};

enum class Walk { Enter, Skip, Stop };

/// Visits an object of type \p Whole and then its parts, bases before members.
/// Follows no pointer or reference. Returns whether \p Visit gave Stop.
bool forEachSubobject(clang::QualType Whole,
                      llvm::function_ref<Walk(const Subobject &)> Visit);

/// Whether \p Wanted is true of the object or of any part of it.
bool hasSubobject(clang::QualType Whole,
                  llvm::function_ref<bool(const Subobject &)> Wanted);

/// False only if the object is known to hold no address: no pointer, reference
/// or vtable pointer, and no part of a type that is incomplete or unknown.
bool mayHoldAddress(clang::QualType Type);

/// Whether no valid program changes an object that it sees as \p Type through
/// that view, short of a cast: it is const, and has no `mutable` part.
bool isReadOnly(clang::QualType Type);

/// The type of the object that a variable or reference names.
inline clang::QualType objectType(const clang::ValueDecl *Variable) {
  return clang::cast<clang::ValueDecl>(Variable->getMostRecentDecl())
      ->getType()
      .getNonReferenceType();
}

inline bool isDataPointer(clang::QualType Type) {
  return Type->isPointerType() && !Type->isFunctionPointerType();
}

} // namespace offloadcc

#endif
