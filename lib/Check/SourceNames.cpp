#include "SourceNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace offloadcc::check {
namespace {

struct Object {
  std::string Path;
  /// Null if it is not known.
  const DIType *Type = nullptr;
  /// Path is a pointer to the object, so `->` leads to a member.
  bool IsPointedAt = false;
};

bool isUsersName(StringRef Name) {
  bool IsReserved =
      Name.size() > 1 && Name[0] == '_' && (Name[1] == '_' || isUpper(Name[1]));
  return !Name.empty() && !IsReserved && Name != "this" &&
         !Name.starts_with("offloadcc") && !Name.starts_with(".");
}

Object variable(StringRef Name, const DIType *Type) {
  return {isUsersName(Name) ? Name.str() : "", Type};
}

/// \p Type without typedefs, qualifiers and array bounds.
const DIType *elementType(const DIType *Type) {
  while (Type) {
    if (Type->getTag() == DW_TAG_array_type)
      Type = cast<DICompositeType>(Type)->getBaseType();
    else if (is_contained({DW_TAG_typedef, DW_TAG_const_type,
                           DW_TAG_volatile_type, DW_TAG_restrict_type,
                           DW_TAG_atomic_type},
                          Type->getTag()))
      Type = cast<DIDerivedType>(Type)->getBaseType();
    else
      break;
  }
  return Type;
}

/// Null for a union too, whose members an offset does not tell apart.
const DICompositeType *asRecord(const DIType *Type) {
  Type = elementType(Type);
  return Type && is_contained({DW_TAG_structure_type, DW_TAG_class_type},
                              Type->getTag())
             ? cast<DICompositeType>(Type)
             : nullptr;
}

/// The member of \p Record that holds the bit \p Offset, or else the base.
const DIDerivedType *partAt(const DICompositeType &Record, uint64_t Offset) {
  const DIDerivedType *Base = nullptr;
  for (const DINode *Element : Record.getElements()) {
    const auto *Part = dyn_cast<DIDerivedType>(Element);
    if (!Part || Part->isStaticMember() || Part->isVirtual() ||
        Part->getOffsetInBits() > Offset)
      continue;
    uint64_t Inside = Offset - Part->getOffsetInBits();
    if (Part->getTag() == DW_TAG_member && Inside < Part->getSizeInBits())
      return Part;
    if (const DICompositeType *Parent = asRecord(Part->getBaseType());
        Part->getTag() == DW_TAG_inheritance && Parent &&
        partAt(*Parent, Inside))
      Base = Part;
  }
  return Base;
}

/// The outermost member of \p Whole that starts at the bit \p Offset. With
/// \p MayBeBase, a base class that starts there will do.
Object memberAt(Object Whole, uint64_t Offset, bool MayBeBase) {
  while (const DICompositeType *Record = asRecord(Whole.Type)) {
    if (Record->getSizeInBits())
      Offset %= Record->getSizeInBits();
    const DIDerivedType *Part = partAt(*Record, Offset);
    if (!Part)
      break;
    Offset -= Part->getOffsetInBits();
    Whole.Type = Part->getBaseType();
    // Neighbouring bit-fields share one address.
    if (isUsersName(Part->getName()) && !Part->isBitField()) {
      if (!Whole.Path.empty())
        Whole.Path += Whole.IsPointedAt ? "->" : ".";
      Whole.Path += Part->getName();
      Whole.IsPointedAt = false;
    }
    if (!Offset && (MayBeBase || Part->getTag() == DW_TAG_member))
      return Whole;
  }
  return {Whole.Path};
}

/// What \p Pointer, a pointer or a reference, leads to.
Object targetOf(Object Pointer) {
  // The first member of a global has the global's own address.
  while (asRecord(Pointer.Type))
    Pointer = memberAt(Pointer, 0, /*MayBeBase=*/false);
  const auto *Type = dyn_cast_or_null<DIDerivedType>(elementType(Pointer.Type));
  return {Pointer.Path, Type ? Type->getBaseType() : nullptr,
          Type && Type->getTag() == DW_TAG_pointer_type};
}

Object partOf(const Object &Whole, const GEPOperator &Step,
              const DataLayout &Layout) {
  Type *Indexed = Step.getSourceElementType();
  const DICompositeType *Record = asRecord(Whole.Type);
  // Clang reaches a base class, and a part of a global, by a number of bytes.
  bool ByBytes =
      Record && Indexed->isIntegerTy(8) && Step.hasAllConstantIndices();
  SmallMapVector<Value *, APInt, 4> Subscripts;
  APInt Offset(64, 0);
  if (!(ByBytes || (Indexed->isStructTy() && Step.getNumIndices() > 1)) ||
      !Step.collectOffset(Layout, 64, Subscripts, Offset))
    return {Whole.Path, Whole.Type};
  // The pointer has been cast to another type.
  if (!Record || Offset.isNegative() ||
      Layout.getTypeAllocSizeInBits(Indexed) > Record->getSizeInBits())
    return {Whole.Path};
  return memberAt(Whole, 8 * Offset.getZExtValue(), ByBytes);
}

Object globalAt(const GlobalVariable &Global) {
  SmallVector<DIGlobalVariableExpression *, 1> Found;
  Global.getDebugInfo(Found);
  if (!Found.empty())
    return variable(Found[0]->getVariable()->getName(),
                    Found[0]->getVariable()->getType());
  // A variable that another file defines has only its symbol.
  return variable(Global.isDeclaration() ? demangle(Global.getName()) : "",
                  nullptr);
}

/// The result type of the method that \p Call calls, or null.
const DIType *methodResult(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  const DISubprogram *Method = Callee ? Callee->getSubprogram() : nullptr;
  if (!Method || !Method->getType())
    return nullptr;
  auto Types = Method->getType()->getTypeArray();
  return Types.size() > 1 && Types[1] && Types[1]->isObjectPointer() ? Types[0]
                                                                     : nullptr;
}

Object objectAt(const Value *Pointer, const SourceNames &Names,
                const DataLayout &Layout, int Depth) {
  constexpr int MaxDepth = 12;
  auto At = [&](const Value *Inner) {
    return Depth < MaxDepth ? objectAt(Inner, Names, Layout, Depth + 1)
                            : Object();
  };
  if (const DILocalVariable *Local = Names.variableAt(Pointer))
    return variable(Local->getName(), Local->getType());
  if (const auto *Global = dyn_cast<GlobalVariable>(Pointer))
    return globalAt(*Global);
  if (const auto *Load = dyn_cast<LoadInst>(Pointer))
    return targetOf(At(Load->getPointerOperand()));
  if (const auto *Step = dyn_cast<GEPOperator>(Pointer))
    return partOf(At(Step->getPointerOperand()), *Step, Layout);
  if (const auto *Call = dyn_cast<CallBase>(Pointer))
    if (const DIType *Result = methodResult(*Call))
      return targetOf({At(Call->getArgOperand(0)).Path, Result});
  return {};
}

} // namespace

SourceNames::SourceNames(const Function &F) : Layout(F.getDataLayout()) {
  for (const Instruction &Step : instructions(F))
    for (const DbgVariableRecord &Record :
         filterDbgVars(Step.getDbgRecordRange()))
      if (!Record.isDbgValue() &&
          isa_and_nonnull<AllocaInst, Argument>(Record.getAddress()))
        Variables.try_emplace(Record.getAddress(), Record.getVariable());
}

StringRef SourceNames::variableName(const Value *Storage) const {
  const DILocalVariable *Found = variableAt(Storage);
  return Found ? Found->getName() : "";
}

std::string SourceNames::pathTo(const Value *Pointer) const {
  return objectAt(Pointer, *this, Layout, 0).Path;
}

} // namespace offloadcc::check
