#include "offloadcc/Analysis/Syntax/Types.h"

using namespace clang;

namespace offloadcc {
namespace {

/// The definition of \p Type, if it is a struct, class or union that has one.
const RecordDecl *definitionOf(QualType Type) {
  const RecordDecl *Record = Type->getAsRecordDecl();
  return Record ? Record->getDefinition() : nullptr;
}

bool walk(const Subobject &Part,
          llvm::function_ref<Walk(const Subobject &)> Visit) {
  if (Walk Next = Visit(Part); Next != Walk::Enter)
    return Next == Walk::Stop;
  if (const ArrayType *Array = Part.Type->getAsArrayTypeUnsafe())
    return walk({Array->getElementType(), &Part}, Visit);
  const RecordDecl *Record = definitionOf(Part.Type);
  if (!Record)
    return false;
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (walk({Base.getType(), &Part, nullptr, &Base}, Visit))
        return true;
  return llvm::any_of(Record->fields(), [&](const FieldDecl *Field) {
    return walk({Field->getType(), &Part, Field}, Visit);
  });
}

} // namespace

bool forEachSubobject(QualType Whole,
                      llvm::function_ref<Walk(const Subobject &)> Visit) {
  return walk({Whole}, Visit);
}

bool hasSubobject(QualType Whole,
                  llvm::function_ref<bool(const Subobject &)> Wanted) {
  return forEachSubobject(Whole, [&](const Subobject &Part) {
    return Wanted(Part) ? Walk::Stop : Walk::Enter;
  });
}

bool mayHoldAddress(QualType Type) {
  return hasSubobject(Type, [](const Subobject &Part) {
    QualType Held = Part.Type.getAtomicUnqualifiedType();
    if (Held->isArithmeticType() || Held->isEnumeralType() ||
        Held->isVectorType() || Held->isArrayType())
      return false;
    const RecordDecl *Record = definitionOf(Part.Type);
    const auto *Class = dyn_cast_or_null<CXXRecordDecl>(Record);
    return !Record || (Class && Class->isDynamicClass());
  });
}

bool isReadOnly(QualType Type) {
  return Type.isConstQualified() &&
         !hasSubobject(Type, [](const Subobject &Part) {
           return Part.Field && Part.Field->isMutable();
         });
}

} // namespace offloadcc
