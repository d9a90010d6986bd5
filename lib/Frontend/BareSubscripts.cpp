#include "BareSubscripts.h"
#include "offloadcc/Analysis/Syntax/Uses.h"
#include "offloadcc/Directive/Listings.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

/// `t[2][3]` as its base and subscripts, through rows that are pointers too.
/// Nothing if \p Ref has a colon, or does not end in a subscript.
std::optional<DataRef> withAllSubscripts(DataRef Ref) {
  if (Ref.Dimensions.empty() ||
      !llvm::all_of(Ref.Dimensions, std::mem_fn(&Dimension::IsIndex)))
    return std::nullopt;
  while (const auto *Row = dyn_cast<ArraySubscriptExpr>(Ref.Base.Value)) {
    Ref.Base.Value = Row->getBase()->IgnoreParenImpCasts();
    Ref.Dimensions.insert(
        Ref.Dimensions.begin(),
        {{Ref.Base.Slot, Row->getIdx()}, {}, {}, true, Row->getRBracketLoc()});
  }
  return Ref;
}

/// Whether a subscript is the declared bound, as in a declarator.
bool repeatsBound(const Program &P, const DataRef &Ref) {
  QualType Type = Ref.Base.Value->getType();
  for (const Dimension &Dim : Ref.Dimensions) {
    const ArrayType *Array = P.Context.getAsArrayType(Type);
    const auto *Fixed = dyn_cast_or_null<ConstantArrayType>(Array);
    auto Index = Dim.Start.Value->getIntegerConstantExpr(P.Context);
    if (Fixed && Index && Fixed->getSExtSize() > 1 &&
        *Index == Fixed->getSExtSize())
      return true;
    Type = Array ? Array->getElementType() : Type->getPointeeType();
    if (Type.isNull())
      break;
  }
  return false;
}

/// How the regions under a construct use the array that it lists.
struct ArrayUses {
  /// With the clause's own subscript, or with one that changes in the region.
  bool AtListed = false, AtVarying = false;
  /// With no subscript, as in a call.
  bool AsPointer = false;
};

ArrayUses findArrayUses(const Program &P, const Construct &D,
                        const DataRef &Ref) {
  ArrayUses Found;
  for (const Construct *Child : D.Children) {
    ArrayUses Inner = D.isCompute() ? Found : findArrayUses(P, *Child, Ref);
    Found = {Found.AtListed || Inner.AtListed,
             Found.AtVarying || Inner.AtVarying,
             Found.AsPointer || Inner.AsPointer};
  }
  if (!D.isCompute())
    return Found;
  const Uses &Used = collectUses(P, D.Body);
  llvm::DenseSet<const Expr *> Indexed;
  forEachStatement(P, D.Body, [&](const Stmt *S) {
    const auto *Element = dyn_cast<ArraySubscriptExpr>(S);
    if (!Element || !isSameExpression(Element->getBase(), Ref.Base.Value))
      return;
    Indexed.insert(Element->getBase()->IgnoreParenImpCasts());
    bool Varies =
        llvm::any_of(collectUses(P, Element->getIdx()).Variables,
                     [&](const Use &U) { return Used.mayWrite(U.Variable); });
    Found.AtVarying |= Varies;
    Found.AtListed |=
        !Varies &&
        isSameExpression(Element->getIdx(), Ref.Dimensions[0].Start.Value);
  });
  for (const Use &U : llvm::concat<const Use>(Used.Variables, Used.Members))
    Found.AsPointer |= U.Where && U.How != Effect::Unevaluated &&
                       !Indexed.contains(U.Where) &&
                       isSameExpression(U.Where, Ref.Base.Value);
  return Found;
}

std::string spellSection(const Program &P, const DataRef &Ref, bool AsLengths) {
  std::string Text = P.text(Ref.Base.Value);
  for (const Dimension &Dim : Ref.Dimensions)
    Text += fmt::format(fmt::runtime(AsLengths ? "[0:{}]" : "[{}:1]"),
                        P.text(Dim.Start.Value));
  return Text;
}

void readItem(Program &P, const Construct &D, const Clause &By, DataRef &Ref) {
  std::optional<DataRef> Whole = withAllSubscripts(Ref);
  if (!Whole || llvm::any_of(Whole->Dimensions, [&](const Dimension &Dim) {
        auto Index = Dim.Start.Value->getIntegerConstantExpr(P.Context);
        return Index && Index->isZero();
      }))
    return;
  const Expr *Base = Whole->Base.Value;
  auto NoteForms = [&] {
    P.Diags.note(Ref.Range,
                 fmt::format("write '{}' for the elements from the start, or "
                             "'{}' for that one",
                             spellSection(P, *Whole, true),
                             spellSection(P, *Whole, false)));
  };
  if (!repeatsBound(P, *Whole)) {
    ArrayUses Found = findArrayUses(P, D, *Whole);
    // Beside another item of the same array, it is one of several elements.
    bool IsAlone = listingsOf(D, Base).size() + (Base != Ref.Base.Value) == 1;
    if (Found.AtListed || !IsAlone)
      return;
    if (!P.Opts.Nvc && !Found.AtVarying) {
      if (!Found.AsPointer || !By.allocates())
        return;
      P.Diags.warn(Warning::UnknownLength, Ref.Range,
                   fmt::format("'{}' is one element, but the region may use "
                               "any of '{}'",
                               Ref.Text, P.text(Base)));
      return NoteForms();
    }
    // One element that is present stands for its mapping.
    if (!P.Opts.Nvc && !By.allocates() && Base->getType()->isPointerType()) {
      Ref.Base.Value = Base;
      return Ref.Dimensions.clear();
    }
  }
  P.Diags.warn(Warning::Dialect, Ref.Range,
               fmt::format("'{}' has no colon; it is read as '{}', as nvc does",
                           Ref.Text, spellSection(P, *Whole, true)));
  NoteForms();
  for (Dimension &Dim : Whole->Dimensions)
    Dim = {{}, Dim.Start, {}, false, Dim.Location};
  Ref = *Whole;
  if (const VarDecl *Variable = variableOf(Base))
    P.Mapped.insert(Variable);
}

} // namespace

void readBareSubscripts(Program &P, Construct &D) {
  if (D.isLEO() || !(D.isCompute() || D.Kind == DirectiveKind::Data))
    return;
  for (Clause &By : D.Clauses)
    if (By.allocates() || By.Kind == ClauseKind::Present ||
        By.Kind == ClauseKind::NoCreate)
      for (DataRef &Ref : By.Refs)
        readItem(P, D, By, Ref);
}

} // namespace offloadcc
