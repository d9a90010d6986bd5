#include "SurplusDimensions.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

bool equals(const Program &P, const Expr *E, int Wanted) {
  std::optional<llvm::APSInt> Value = E->getIntegerConstantExpr(P.Context);
  return Value && *Value == Wanted;
}

/// `[:n]` or `[0:n]`.
bool isLengthOnly(const Program &P, const Dimension &Dim) {
  return Dim.Length && !Dim.Stride &&
         Dim.Length.Value->getType()->isIntegerType() &&
         (!Dim.Start || equals(P, Dim.Start.Value, 0));
}

/// Then a section may mean the elements that the object stands for.
bool maySubscript(const Program &P, QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition())
    return Class || Type->isVectorType();
  auto LacksIt = [&](const CXXRecordDecl *Each) {
    return Each->lookup(
                   P.Context.DeclarationNames.getCXXOperatorName(OO_Subscript))
               .empty() &&
           Each->conversion_begin() == Each->conversion_end();
  };
  return !LacksIt(Class) || !Class->forallBases(LacksIt);
}

const Expr *productOf(ASTContext &Context, const Expr *Left,
                      const Expr *Right) {
  auto Widened = [&](const Expr *Factor) {
    auto *Value = const_cast<Expr *>(Factor);
    auto Convert = [&](QualType To, CastKind How) {
      Value = ImplicitCastExpr::Create(Context, To, How, Value, nullptr,
                                       VK_PRValue, {});
    };
    if (Value->isGLValue())
      Convert(Value->getType().getUnqualifiedType(), CK_LValueToRValue);
    Convert(Context.LongTy, CK_IntegralCast);
    return Value;
  };
  return BinaryOperator::Create(Context, Widened(Left), Widened(Right), BO_Mul,
                                Context.LongTy, VK_PRValue, OK_Ordinary,
                                SourceLocation(), {});
}

void fold(Program &P, DataRef &Ref) {
  QualType Type = Ref.Base.Value->getType();
  size_t Rank = 0;
  for (; Type->isPointerType() || Type->isArrayType(); ++Rank)
    Type = Type->isArrayType()
               ? P.Context.getAsArrayType(Type)->getElementType()
               : Type->getPointeeType();
  if (Ref.Dimensions.size() <= Rank || maySubscript(P, Type))
    return;
  MutableArrayRef Folded =
      MutableArrayRef(Ref.Dimensions).drop_front(Rank ? Rank - 1 : 0);
  if (!llvm::all_of(Folded,
                    [&](const Dimension &Dim) { return isLengthOnly(P, Dim); }))
    return;
  const Expr *&Length = Folded.front().Length.Value;
  if (Rank == 0) {
    if (!Type->isRecordType() || Folded.size() > 1 || !equals(P, Length, 1))
      return;
    P.Diags.warn(Warning::Dialect, Ref.Range,
                 fmt::format("'{0}' is no array, so '{1}' is read as '{0}'",
                             P.text(Ref.Base.Value), Ref.Text));
  } else {
    for (const Dimension &Dim : Folded.drop_front())
      Length = productOf(P.Context, Length, Dim.Length.Value);
    P.Diags.warn(Warning::Dialect, Ref.Range,
                 fmt::format("'{}' has more dimensions than '{}'; the last "
                             "length is read as '{}'",
                             Ref.Text, P.text(Ref.Base.Value), P.text(Length)));
  }
  Ref.Dimensions.resize(Rank);
}

} // namespace

void foldSurplusDimensions(Program &P, Construct &D) {
  if (D.isLEO())
    return;
  for (Clause &By : D.Clauses)
    if (!By.isPrivate())
      for (DataRef &Ref : By.Refs)
        fold(P, Ref);
}

} // namespace offloadcc
