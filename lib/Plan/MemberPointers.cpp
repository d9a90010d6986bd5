// Finds, by their types, the pointers and references inside the objects that a
// kernel is given: the one that `v[i]` follows in `v`, or a lambda's captures.
#include "Planning.h"
#include "ReachedCode.h"
#include "offloadcc/Plan/HostPointers.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace offloadcc {
namespace {

/// Each pointer in an array costs a look-up at each launch.
constexpr uint64_t MaxDataPointers = 64;
/// References may form a cycle.
constexpr size_t MaxReferences = 4;

/// What \p Field of a closure holds, or null for any other field.
const LambdaCapture *captureOf(const FieldDecl *Field) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Field->getParent());
  return Class && Class->isLambda()
             ? Class->captures_begin() + Field->getFieldIndex()
             : nullptr;
}

/// The member that \p Part is, or is an element of. May be null.
const FieldDecl *fieldOf(const Subobject &Part) {
  return Part.isElement() ? fieldOf(*Part.Parent) : Part.Field;
}

/// Whether \p Root is an array that drew -Woffload-pointer-array, which need
/// not be an error.
bool isPointerArray(const Program &P, const Kernel &K, const Expr *Root) {
  QualType Type = Root->getType();
  if (!variableOf(Root) || !(Type->isArrayType() || isDataPointer(Type)))
    return false;
  std::vector<Listing> Items = listingsCovering(P, *K.Region, Root);
  bool IsCopied =
      Items.empty() ? Type->isArrayType()
                    : Items.back().By->copiesIn() &&
                          (Type->isArrayType() || (Items.back().length() &&
                                                   !isOneObject(K.Used, Root)));
  return IsCopied &&
         copiesHostPointers(
             P, *K.Region, Root,
             P.Context.getBaseElementType(
                 Type->isArrayType() ? Type : Type->getPointeeType()));
}

class Finder {
public:
  Finder(const Program &P, const Kernel &K, const ReachedCode &Code,
         const Expr *Root, std::vector<ImplicitItem> &Items)
      : P(P), Context(P.Context), Code(Code), Root(Root),
        MayBeIndexed(variableOf(Root) && isDataPointer(Root->getType()) &&
                     !isOneObject(K.Used, Root)),
        IsPointerArray(isPointerArray(P, K, Root)), Items(Items) {}

  void run() {
    QualType Type = Root->getType();
    std::string Text = isa<CXXThisExpr>(Root) ? "" : P.text(Root);
    bool IsBehindPointer = isDataPointer(Type);
    if (IsBehindPointer)
      Type = Type->getPointeeType();
    if (Type->isRecordType() && !Text.empty())
      Text += IsBehindPointer ? "->" : ".";
    visit(Type, {{0}, Text});
  }

private:
  /// \p Start's text ends in `.` or `->` if \p Type has members.
  void visit(QualType Type, const MemberPlace &Start) {
    forEachSubobject(Type, [&](const Subobject &Part) {
      if (Part.Type->isPointerType() || Part.Type->isReferenceType())
        if (std::optional<MemberPlace> Place = placeOf(Part, Start))
          addPointer(Part, *Place);
      // Nothing says which member of a union holds the value.
      return Part.Type->isUnionType() ? Walk::Skip : Walk::Enter;
    });
  }

  /// Nothing for a part whose places are not evenly spaced or not constant.
  std::optional<MemberPlace> placeOf(const Subobject &Part,
                                     const MemberPlace &Start) const {
    if (!Part.Parent)
      return Start;
    std::optional<MemberPlace> Place = placeOf(*Part.Parent, Start);
    QualType Outer = Part.Parent->Type;
    if (!Place || (Part.Base && Part.Base->isVirtual()))
      return std::nullopt;
    if (Part.isElement()) {
      const ConstantArrayType *Array = Context.getAsConstantArrayType(Outer);
      if (!Array || !Outer->isConstantSizeType() || Array->isZeroSize() ||
          (Place->Count > 1 && Place->Pitch != sizeOf(Outer)))
        return std::nullopt;
      Place->Count *= Array->getZExtSize();
      Place->Pitch = sizeOf(Part.Type);
      Place->Text += Part.Type->isRecordType() ? "[i]." : "[i]";
      return Place;
    }
    const ASTRecordLayout &Layout =
        Context.getASTRecordLayout(Outer->getAsRecordDecl());
    if (Part.Base) {
      Place->Offsets.back() +=
          Layout.getBaseClassOffset(Part.Type->getAsCXXRecordDecl())
              .getQuantity();
      return Place;
    }
    Place->Offsets.back() +=
        Layout.getFieldOffset(Part.Field->getFieldIndex()) / 8;
    if (const LambdaCapture *Held = captureOf(Part.Field))
      Place->Text = Held->capturesVariable()
                        ? Held->getCapturedVar()->getNameAsString()
                        : "this";
    else
      Place->Text += Part.Field->getName();
    if (Part.Type->isRecordType() && !Part.Field->isAnonymousStructOrUnion())
      Place->Text += '.';
    return Place;
  }

  uint64_t sizeOf(QualType Type) const {
    return Context.getTypeSizeInChars(Type).getQuantity();
  }

  void addPointer(const Subobject &Part, const MemberPlace &Place) {
    const FieldDecl *Field = fieldOf(Part);
    const LambdaCapture *Held = Field ? captureOf(Field) : nullptr;
    QualType Target = Part.Type->getPointeeType();
    bool IsFunction = Target->isFunctionType();
    // The object itself is a pointer, or an array of them.
    bool IsWhole =
        !Field && (IsFunction || IsPointerArray || Place.Offsets.size() > 1);
    bool IsNamed = IsWhole || Held || (Field && Code.names(Field));
    bool IsReference =
        Part.Type->isReferenceType() || (Held && Held->capturesThis());
    if (!IsNamed && (!Field || !Code.hasUnseenCode() || IsReference ||
                     (Place.Count > 1 && !IsPointerArray)))
      return;
    if (Place.Count > MaxDataPointers && !IsFunction && !IsPointerArray)
      return;

    const Decl *Name = Held && Held->capturesVariable()
                           ? Held->getCapturedVar()->getCanonicalDecl()
                           : Field;
    bool IsWritten = Code.mayWrite(Name ? Name : Referent);
    bool CanChange =
        !IsReference && !Part.Type.isConstQualified() && !IsPointerArray;
    Items.push_back(
        {.Expression = Root,
         .In = false,
         .Followed = true,
         .IsFunction = IsFunction,
         .Assigned = CanChange && (IsWritten || Code.hasUnseenCode()),
         .AssignedUnseen = CanChange && !IsWritten && Code.hasUnseenCode(),
         .Member = Place,
         .OnlyIfPartlyPresent = IsPointerArray && !IsFunction});
    if (MayBeIndexed && (IsPointerArray || (IsFunction && IsNamed)))
      Items.back().Member->ElementSize =
          sizeOf(Root->getType()->getPointeeType());
    if (IsReference && !IsFunction)
      addReferent(Target, Place, Field, Name, IsWritten);
  }

  /// The object that a reference leads to moves like a variable in no clause.
  void addReferent(QualType Type, MemberPlace Place, const FieldDecl *Field,
                   const Decl *Name, bool IsWritten) {
    const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
    // The host cannot be sure that a pointer may be followed.
    if ((Root->getType()->isPointerType() && !isa<CXXThisExpr>(Root)) ||
        Place.Count > 1 || Place.Offsets.size() > MaxReferences ||
        Type->isIncompleteType() || !Type->isConstantSizeType() ||
        P.Opts.Managed ||
        (Class && (Code.mayPassEndOf(*Class->getDefinition()) ||
                   Code.dependsOnDynamicType(*Class->getDefinition()))))
      return;
    Place.Offsets.push_back(0);
    MemberPlace Object = Place;
    Object.Size = sizeOf(Type);
    Items.push_back(
        {.Expression = Root,
         .Out = IsWritten || !P.Opts.Optimise ||
                ((Class || !captureOf(Field) || Code.hasUnseenCode()) &&
                 !isReadOnly(Type)),
         .Member = Object});
    if (Class)
      Place.Text = Place.Text == "this" ? "" : Place.Text + '.';
    llvm::SaveAndRestore Inside(Referent, Name);
    visit(Type, Place);
  }

  const Program &P;
  const ASTContext &Context;
  const ReachedCode &Code;
  const Expr *Root;
  bool MayBeIndexed, IsPointerArray;
  std::vector<ImplicitItem> &Items;
  /// The variable or field that names the object being visited.
  const Decl *Referent = variableOf(Root);
};

} // namespace

std::vector<ImplicitItem> findMemberPointers(const Program &P, const Kernel &K,
                                             const ReachedCode &Code,
                                             ArrayRef<const Expr *> Roots) {
  std::vector<ImplicitItem> Items;
  for (const Expr *Root : Roots)
    Finder(P, K, Code, Root, Items).run();
  return Items;
}

} // namespace offloadcc
