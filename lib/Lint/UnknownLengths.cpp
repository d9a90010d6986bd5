// -Woffload-unknown-length: a pointer whose target must move, with no length.
#include "Rules.h"
#include "offloadcc/Analysis/Syntax/PointerValues.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::rules {
namespace {

using CK = ClauseKind;

std::string exampleWithLength(const Construct &D, const Clause &C,
                              const std::string &Name) {
  return D.isLEO() ? fmt::format("{}({} : length(count))", C.Name, Name)
                   : Name + "[0:count]";
}

} // namespace

void lintListedLength(const Program &P, const Construct &D, const Clause &C,
                      const DataRef &Ref) {
  const Expr *Base = Ref.Base.Value;
  QualType Type = Base->getType();
  auto Report = [&](SourceRange Where, bool CanGuess) {
    std::string Message =
        fmt::format("cannot tell how many elements of '{}' to {}", P.text(Base),
                    C.copiesIn() || C.copiesOut() ? "copy" : "allocate");
    if (CanGuess)
      P.Diags.warn(Warning::UnknownLength, Where, Message);
    else
      P.Diags.error(Where, Message);
    P.Diags.note(Where, fmt::format("give a length, as in '{}'",
                                    exampleWithLength(D, C, P.text(Base))));
  };
  for (const Dimension &Dim : Ref.Dimensions) {
    bool Open = Type->isPointerType() || Type->isIncompleteArrayType();
    if (Open && !Dim.Length && !Dim.IsIndex && !C.onlyFinds())
      return Report(Ref.Range, false);
    Type = Type->isPointerType()
               ? Type->getPointeeType()
               : P.Context.getAsArrayType(Type)->getElementType();
  }
  if (!Ref.Dimensions.empty() || C.With.Length || C.onlyFinds() ||
      C.Kind == CK::NoCopy || !D.Function)
    return;
  if (Type->isIncompleteArrayType())
    return Report(Ref.Range, false);
  if (!C.mapsData() || !isDataPointer(Type) || isa<CXXThisExpr>(Base) ||
      (C.With.AllocIf && isZero(P, C.With.AllocIf->Base.Value)) ||
      (D.isLEO() && C.Kind == CK::CopyIn &&
       Type->getPointeeType()->isCharType()) ||
      listsPointerValue(P, {&D, &C, &Ref}) ||
      (D.Parent && clauseCovering(P, *D.Parent, Base)))
    return;
  if (goesPastFirst(P, D.Body, Base) ||
      (D.Kind == DirectiveKind::EnterData &&
       Type->getPointeeType()->isArithmeticType()))
    Report(Ref.Range, true);
}

void lintUnlistedPointers(const Program &P, const ConstructPlan &Plan) {
  for (const Expr *Pointer : Plan.Region.UnlistedPointers) {
    std::string Name = variableOf(Pointer)->getNameAsString();
    P.Diags.warn(Warning::UnknownLength, Pointer->getSourceRange(),
                 fmt::format("pointer '{}' is used in this region but is in no "
                             "clause, so its length is unknown",
                             Name));
    P.Diags.note(Plan.Source->Location,
                 fmt::format("add 'inout({0} : length(count))', or "
                             "'nocopy({0})' if the device has it already",
                             Name));
  }
}

} // namespace offloadcc::rules
