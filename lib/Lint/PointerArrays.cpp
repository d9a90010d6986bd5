// -Woffload-pointer-array: copying an array does not copy what its elements
// point at.
#include "Rules.h"
#include "offloadcc/Analysis/Syntax/PointerValues.h"
#include "offloadcc/Plan/HostPointers.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::rules {
namespace {

using CK = ClauseKind;

/// The pointer members that some device code may follow.
struct FollowedMembers {
  llvm::DenseSet<const Decl *> Fields;
  /// The code calls a function that this file does not show.
  bool MayFollowAny = false;

  void addOwn(const Program &P, const Stmt *Code) {
    PointerValues Values(P, Code);
    for (const Use &U : collectUses(P, Code).Members)
      if (const ValueDecl *Field = declarationOf(U.Where);
          !Fields.contains(Field) &&
          isDataPointer(P.Context.getBaseElementType(Field->getType())) &&
          Values.mayFollow(U.Where))
        Fields.insert(Field);
  }

  void add(const Program &P, const Stmt *Code) {
    addOwn(P, Code);
    const Uses &Used = collectUses(P, Code);
    MayFollowAny |=
        llvm::is_contained(llvm::make_second_range(Used.Calls), nullptr);
    forEachCallee(P, Used, [&](const FunctionDecl &Callee) {
      const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Callee);
      if (Constructor && !Constructor->isDefaulted())
        for (const CXXCtorInitializer *Initial : Constructor->inits())
          addOwn(P, Initial->getInit());
      addOwn(P, Callee.getBody());
      MayFollowAny |=
          !definitionOnHost(&Callee) && !Callee.isTrivial() &&
          !isLibraryFunction(P, &Callee) &&
          (isa<CXXMethodDecl>(Callee) ||
           llvm::any_of(Callee.parameters(), [](const ParmVarDecl *Each) {
             QualType Type = Each->getType();
             return mayHoldAddress(Type->getPointeeType().isNull()
                                       ? Type
                                       : Type->getPointeeType());
           }));
      return true;
    });
  }
};

/// In \p Region, or in all of the file's device code if that is null.
FollowedMembers findFollowedMembers(const Program &P, const Construct *Region) {
  FollowedMembers Found;
  if (Region) {
    Found.add(P, Region->Body);
    return Found;
  }
  for (const Construct &C : P.Constructs)
    if (C.isCompute())
      Found.add(P, C.Body);
  for (const FunctionDecl *Routine : llvm::make_first_range(P.Routines))
    if (!Routine->isTemplated())
      Found.add(P, Routine->getBody());
  return Found;
}

/// OpenACC lets a struct with pointers be copied for its other members. Gives a
/// pointer member of \p Element that the device may follow, or null.
const FieldDecl *findFollowedMember(const Program &P, const Construct &Where,
                                    QualType Element) {
  const FollowedMembers &Followed =
      P.remember<findFollowedMembers>(Where.isCompute() ? &Where : nullptr);
  if (Where.isLEO() || Followed.MayFollowAny)
    return findPointerMember(P, Element);
  const FieldDecl *Found = nullptr;
  hasSubobject(Element, [&](const Subobject &Part) {
    return Found = Followed.Fields.contains(Part.Field) ? Part.Field : nullptr;
  });
  return Found;
}

void reportPointerArray(const Program &P, const Construct &Where,
                        const Expr *Array, QualType Element) {
  if (!copiesHostPointers(P, Where, Array, Element))
    return;
  const FieldDecl *Member =
      isDataPointer(Element) ? nullptr : findFollowedMember(P, Where, Element);
  if (!Member && !isDataPointer(Element))
    return;
  std::string Name = P.text(Array);
  P.Diags.warn(Warning::PointerArray, Array->getSourceRange(),
               fmt::format("the elements of '{}' {} pointers, which the device "
                           "cannot follow",
                           Name, Member ? "hold" : "are"));
  std::string Inner =
      Member ? fmt::format("{}[i].{}", Name, Member->getNameAsString()) : "";
  std::string Form =
      Where.isLEO()
          ? Member ? fmt::format("in({} : length(count))", Inner)
                   : fmt::format("in({}[0:rows] : extent(0:columns))", Name)
      : Member ? fmt::format("copyin({}[0:count])", Inner)
               : fmt::format("{}[0:rows][0:columns]", Name);
  P.Diags.note(
      Array->getSourceRange(),
      fmt::format("describe what they point at too, as in '{}', or use "
                  "one flat array",
                  Form));
}

} // namespace

void lintListedPointerArray(const Program &P, const Construct &D,
                            const Clause &C, const DataRef &Ref) {
  if (!(C.copiesIn() || C.copiesOut()) || D.Kind == DirectiveKind::Update ||
      D.Kind == DirectiveKind::ExitData || !C.With.Extent.empty() ||
      isZero(P, C.With.Length.Value) || !D.Function ||
      listsPointerValue(P, {&D, &C, &Ref}))
    return;
  QualType Type = Ref.Base.Value->getType();
  auto IsOne = [&](const Expr *Length) {
    std::optional<llvm::APSInt> Value =
        Length->getIntegerConstantExpr(P.Context);
    return Value && *Value == 1;
  };
  bool IsMany = C.With.Length ? !IsOne(C.With.Length.Value) : false;
  for (const Dimension &Dim : Ref.Dimensions) {
    if (isZero(P, Dim.Length.Value))
      return;
    IsMany |= !Dim.IsIndex && !(Dim.Length && IsOne(Dim.Length.Value));
    Type = Type->isPointerType()
               ? Type->getPointeeType()
               : P.Context.getAsArrayType(Type)->getElementType();
  }
  if (Ref.Dimensions.empty() && isDataPointer(Type))
    Type = Type->getPointeeType();
  if (IsMany || Type->isArrayType() || isDataPointer(Type))
    reportPointerArray(P, D, Ref.Base.Value,
                       P.Context.getBaseElementType(Type));
}

void lintImplicitPointerArrays(const Program &P, const ConstructPlan &Plan) {
  auto Lint = [&](const ImplicitItem &Item) {
    if (Item.Variable && Item.Expression && !Item.MustBePresent &&
        objectType(Item.Variable)->isArrayType())
      reportPointerArray(
          P, *Plan.Source, Item.Expression,
          P.Context.getBaseElementType(objectType(Item.Variable)));
  };
  llvm::for_each(Plan.Region.Items, Lint);
  for (const Kernel &K : Plan.Region.Kernels)
    llvm::for_each(K.Items, Lint);
}

} // namespace offloadcc::rules
