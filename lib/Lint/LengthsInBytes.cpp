// -Woffload-length-in-bytes: a length that is multiplied by the size of an
// element.
#include "Rules.h"
#include "Sizes.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::rules {

/// Removes a last or first factor that is written out in the directive.
static FixItHint removeFactor(const Program &P, const Expr *Length,
                              const Expr *Size) {
  const auto *Product = dyn_cast<BinaryOperator>(Length->IgnoreParenImpCasts());
  if (!Product || Size->getBeginLoc().isMacroID() ||
      Size->getEndLoc().isMacroID() || Product->getOperatorLoc().isMacroID())
    return {};
  for (auto [Dropped, Kept] : {std::pair(Product->getLHS(), Product->getRHS()),
                               std::pair(Product->getRHS(), Product->getLHS())})
    if (Dropped->IgnoreImpCasts() == Size) {
      const SourceManager &Sources = P.Context.getSourceManager();
      return FixItHint::CreateReplacement(
          Sources.getExpansionRange(Product->getSourceRange()),
          Lexer::getSourceText(
              Sources.getExpansionRange(Kept->getSourceRange()), Sources,
              P.Context.getLangOpts()));
    }
  return {};
}

void lintLengthUnits(FileFacts &Code, const Listing &Item) {
  const Program &P = Code.P;
  const Expr *Length = Item.length();
  QualType Element = Item.base()->getType();
  for (const Dimension &Dim : Item.Ref->Dimensions)
    if (!Element.isNull()) {
      Element = elementOf(P.Context, Element);
      Length = Dim.Length.Value;
    }
  if (Item.Ref->Dimensions.empty()) {
    Element = elementOf(P.Context, Element);
  }
  int64_t Size = sizeOf(P.Context, Element);
  if (!Length || Size <= 1)
    return;
  const Expr *Held = Code.onlyValueOf(Length, Item.In->Function);
  const UnaryExprOrTypeTraitExpr *Factor = findSizeFactor(Held ? Held : Length);
  if (!Factor)
    return;
  QualType Measured = Factor->getTypeOfArgument();
  bool IsElement = P.Context.hasSameUnqualifiedType(Measured, Element);
  if (!IsElement &&
      !P.Context.hasSameUnqualifiedType(P.Context.getBaseElementType(Measured),
                                        P.Context.getBaseElementType(Element)))
    return;
  // A block of that many elements may really have been allocated.
  if (const Expr *Source = Code.onlyValueOf(Item.base(), Item.In->Function)) {
    auto [Factors, Unit] = allocationSize(P.Context, Source);
    if (Unit == Size && isSameExpression(Factors.front(), Length))
      return;
  }
  P.Diags.warn(
      Warning::LengthInBytes, Length->getSourceRange(),
      fmt::format("the length of '{}' is in bytes, so {} times too much "
                  "is copied",
                  P.text(Item.base()), Size));
  // One `length` may serve several items of different types.
  bool IsCertain = IsElement && !Held &&
                   (!Item.Ref->Dimensions.empty() || Item.By->Refs.size() == 1);
  P.Diags.note(Length->getSourceRange(),
               "a length counts elements; leave out the 'sizeof'",
               IsCertain ? removeFactor(P, Length, Factor) : FixItHint());
}

} // namespace offloadcc::rules
