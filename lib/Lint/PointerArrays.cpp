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

void reportPointerArray(const Program &P, const Construct &Where,
                        const Expr *Array, QualType Element) {
  if (!copiesHostPointers(P, Where, Array, Element))
    return;
  const FieldDecl *Member = findPointerMember(P, Element);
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
