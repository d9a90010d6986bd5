// Scalars, arrays and objects, whether a clause lists them or not.
#include "Objects.h"
#include "Steps.h"
#include "offloadcc/Analysis/Syntax/Liveness.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

/// Whether \p Part, of the array that \p Item lists, is sent and is all of
/// it.
bool isSentWhole(const Steps &S, const Listing &Item, const Section &Part) {
  if (!Item.By->copiesIn() || Item.By->With.Into)
    return false;
  const ArrayType *Array = S.P.Context.getAsArrayType(Item.base()->getType());
  const Expr *Length = Item.By->With.Length.Value;
  if (!Array || !Length)
    return llvm::all_of(Part.Dimensions,
                        std::mem_fn(&Section::Bounds::IsWhole));
  if (const auto *Fixed = dyn_cast<ConstantArrayType>(Array))
    return valueOf(S.P, Length) ==
           static_cast<int64_t>(
               S.P.Context.getConstantArrayElementCount(Fixed));
  const auto *Varying = dyn_cast<VariableArrayType>(Array);
  return Varying && !Varying->getElementType()->isArrayType() &&
         isSameExpression(Varying->getSizeExpr(), Length);
}

/// Whether the device may have a copy of \p Variable already.
bool mayBePresent(const Steps &S, const VarDecl *Variable) {
  if (!Variable || S.U.isDeclareTarget(Variable) ||
      isKept(S.P, Variable, S.D.Function))
    return true;
  if (!Variable->hasLocalStorage() || Variable->getType()->isReferenceType())
    return !Variable->getType()->isScalarType() || S.U.knows(Fact::KeepsData);
  return S.U.knows(Fact::KeepsData) &&
         (!Variable->getType()->isScalarType() ||
          mayBeAliased(S.P, Variable, S.D.Function));
}

bool isCopiedByDefault(const Steps &S, const VarDecl *Variable) {
  return S.CopiesScalars && objectType(Variable)->isScalarType() &&
         !objectType(Variable)->isPointerType();
}

/// Whether the region can take the scalar \p Variable by value.
bool takesValue(const Steps &S, const VarDecl *Variable) {
  if (!Variable || !objectType(Variable)->isScalarType() ||
      S.U.isDeclareTarget(Variable) || isKept(S.P, Variable, S.D.Function) ||
      S.Used.mayWrite(Variable))
    return false;
  return llvm::none_of(S.K->Captures, [&](const Capture &C) {
    return C.Variable == Variable && C.Form == Capture::InPlace;
  });
}

void translateWhole(Steps &S, const VarDecl *Variable, const std::string &Name,
                    bool In, bool Back, bool Lasts) {
  bool IsScalar = objectType(Variable)->isScalarType();
  if (In && !Lasts && takesValue(S, Variable) &&
      !isCopiedByDefault(S, Variable)) {
    if (objectType(Variable)->isPointerType())
      S.Handles.push_back(Name);
    return;
  }
  bool IsIdle = !In && !Back && S.Used.of(Variable).empty();
  if ((IsIdle && !S.CopiesScalars) ||
      (!In && !Back && S.U.isDeclareTarget(Variable)))
    return;
  if (!Lasts && !IsIdle && !S.isSent(Variable) &&
      !assignsFirst(S.P, S.D.Body, Variable)) {
    bool IsRead = llvm::any_of(S.Used.of(Variable), [](const Use &Named) {
      return Named.How == Effect::Read ||
             (Named.InOpenMPClause && !Named.IsOnlyListed);
    });
    // LEO's copy starts as zero.
    if (Back && S.Test.empty() && objectType(Variable)->isArithmeticType() &&
        (IsRead || onlyAccumulates(S.P, S.D.Body, Variable))) {
      S.Zeroed.emplace_back(Name + " = 0;");
      In = true;
    } else if (IsScalar ? onlyAccumulates(S.P, S.D.Body, Variable) ||
                              (!S.Used.mayWrite(Variable) && IsRead)
                        : S.showsUnsetData(Variable, /*IsSentInPart=*/false)) {
      S.clear({Name});
    }
  }
  S.Data.add(
      {Name, In, Back, mayBePresent(S, Variable) || S.Cleared.has(Name)});
}

bool isReduced(const Steps &S, const VarDecl *Variable) {
  return llvm::any_of(S.Used.of(Variable), [](const Use &Named) {
    return Named.InOpenMPClause && !Named.IsOnlyListed;
  });
}

/// Some other member of the object is listed.
void translateImplicitMember(Steps &S, const ImplicitItem &Item) {
  const Expr *Root = rootOf(Item.Expression);
  const RecordDecl *Class = classOf(Root);
  if (Item.AsValue || !Class)
    return;
  if (S.U.isDeclareTarget(variableOf(Root)) ||
      S.U.knows(Fact::MappedWhole, Class) ||
      isKept(S.P, variableOf(Root), S.D.Function))
    S.update({S.Out.text(Item.Expression)}, true, Item.Out);
  if (!S.U.isDeclareTarget(variableOf(Root)) && listingsOf(S.D, Root).empty())
    S.Data.add({objectItem(S.Out, Root), true, Item.Out});
}

void translateImplicitItem(Steps &S, const ImplicitItem &Item) {
  const VarDecl *Variable = Item.Variable;
  const Expr *Named = Item.Expression;
  if (Named && isa<MemberExpr>(Named))
    return translateImplicitMember(S, Item);
  if (!Item.In) {
    if (!S.Data.has(objectItem(S.Out, Named)))
      S.Data.add(
          {objectItem(S.Out, Named), true, writesObject(S.P, *S.K, Named)});
    return;
  }
  if (Named && Named->getType()->isPointerType()) {
    if (!Item.MustBePresent)
      S.Data.add({objectItem(S.Out, Named), true, Item.Out, true});
    return;
  }
  std::string Name = Named ? S.P.text(Named) : Variable->getNameAsString();
  bool IsKept = isKept(S.P, Variable, S.D.Function);
  if (IsKept)
    keepLocal(S.Out, S.D, Variable, S.DeviceNumber);
  if (isCopiedByDefault(S, Variable)) {
    if (bool Always = mayBePresent(S, Variable);
        Always || Variable->getType().isConstant(S.P.Context))
      S.Data.add({Name, true, Item.Out, Always});
    return;
  }
  if (takesValue(S, Variable)) {
    if (objectType(Variable)->isPointerType())
      S.Handles.push_back(Name);
    return;
  }
  bool IsScalar = objectType(Variable)->isScalarType(),
       Always = mayBePresent(S, Variable);
  // OpenMP's default gives the region a copy of a scalar, and copies the
  // rest.
  if (!Always &&
      (IsScalar ? !mayBeAliased(S.P, Variable, S.D.Function) &&
                      !isLiveAfter(S.P, Variable, S.D.Marker, S.D.Function) &&
                      !isReduced(S, Variable)
                : Item.Out))
    return;
  if (!Variable->getType().isConstant(S.P.Context) ||
      !S.U.isDeclareTarget(Variable))
    S.Data.add({Name, true, Item.Out, Always});
}

} // namespace

void translateVariable(Steps &S, const Listing &Item, const DataRef &There) {
  const Expr *Base = There.Base.Value, *Root = rootOf(Base);
  const VarDecl *Variable = variableOf(Base), *Holder = variableOf(Root);
  bool In = Item.By->copiesIn(), Back = Item.By->copiesOut();
  S.Bounds.clear();
  Section Part = Base->getType()->isPointerType()
                     ? Section{S.Out.text(Base)}
                     : S.sectionOfItem(Item, There);
  bool IsKept =
      Holder &&
      !isDataPointer(Root->getType()) == !isDataPointer(Base->getType()) &&
      isKept(S.P, Holder, S.D.Function);
  bool Lasts =
      IsKept || S.U.isDeclareTarget(Holder) ||
      (isInsideObject(Item) && Root && Root->getType()->isPointerType() &&
       classOf(Root) && S.U.knows(Fact::MappedWhole, classOf(Root)));
  if (IsKept)
    keepLocal(S.Out, S.D, Holder, S.DeviceNumber);
  if (Holder && isReadOnly(S.P.Context.getBaseElementType(Holder->getType())) &&
      !Holder->getType()->isPointerType())
    Back = false;
  if (Variable && Part.Dimensions.empty() && S.RunsCode && !Item.By->With.Into)
    return translateWhole(S, Variable, Part.str(), In, Back, Lasts);
  if (isInsideObject(Item) && S.RunsCode && !Item.By->With.Into && !Lasts &&
      Part.isContiguous() && (!Root || classOf(Root)))
    return S.Data.add({Part.str(), In, Back, true});
  if (!Lasts && !S.RunsCode) {
    if (Back || (In && (!Holder || isInsideObject(Item))))
      S.Out.decline(
          fmt::format("nothing keeps '{}' on the device between directives",
                      There.Text),
          "transfer its whole object with 'free_if(0)' first");
    return;
  }
  llvm::append_range(S.Repeated, S.Bounds);
  // The region may use the rest of the variable too.
  std::string Whole = Root && classOf(Root) && Root != Base
                          ? objectItem(S.Out, Root)
                          : S.Out.text(Base);
  if (!Lasts && Variable && S.showsUnsetData(Variable, In) &&
      !isSentWhole(S, Item, Part))
    S.clear({Whole});
  if (!Lasts && Part.isContiguous() && !Item.By->With.Into &&
      !S.isListedTwice(Item, Part)) {
    if (!S.Cleared.has(Whole))
      S.Around.add({Whole});
    return S.Data.add({Part.str(), In, Back, true});
  }
  if (!Lasts && !S.Cleared.has(Whole)) {
    S.Enters[""].add({Whole});
    S.Exits[""].add({Whole});
  }
  // The region would otherwise take the host's value of a scalar.
  if (S.RunsCode && Variable && objectType(Variable)->isScalarType() &&
      !S.U.knows(Fact::Declared, Variable))
    S.Data.add({Whole});
  if (Item.By->With.Into)
    return S.copyInto(Item, Part);
  S.update(Part, In, Back);
}

void translateImplicitData(Steps &S) {
  for (const Capture &C : S.K->Captures)
    if (C.Form == Capture::PerThread)
      S.Out.decline(
          fmt::format("a region cannot use the thread-private '{}' in "
                      "OpenMP",
                      C.Variable->getNameAsString()),
          "copy it to a local variable");
  for (const Use &Named : S.Used.Variables)
    if (const VarDecl *Variable = Named.Variable;
        isDataPointer(objectType(Variable)) &&
        !S.Used.Declared.contains(Variable) &&
        !Variable->getType()->isVoidPointerType() &&
        listingsOf(S.D, Variable).empty() &&
        isKept(S.P, Variable, S.D.Function) && !S.Data.has(Variable->getName()))
      S.keepPointer(Variable);
  std::vector<const VarDecl *> Partial;
  widenMembers(S.Out, *S.K, S.Data, Partial);
  for (const ImplicitItem &Item : S.K->Items)
    if (!Item.Member && !Item.namesOnlyPointer() &&
        !llvm::is_contained(Partial, Item.Expression
                                         ? variableOf(rootOf(Item.Expression))
                                         : Item.Variable))
      translateImplicitItem(S, Item);
  attachMembers(S.Out, *S.K, S.Data);
  // A listed member pointer is attached only within its object.
  for (const Listing &Item : listingsOf(S.D))
    if (const Expr *Root = rootOf(Item.base());
        isa<MemberExpr>(Item.base()) && isDataPointer(Item.base()->getType()) &&
        classOf(Root) && (!S.Used.Members.empty() || S.Used.hasOpaqueCall())) {
      if (!S.Data.has(objectItem(S.Out, Root)) &&
          listingsOf(S.D, Root).empty() &&
          !S.U.isDeclareTarget(variableOf(Root)))
        S.Data.add(
            {objectItem(S.Out, Root), true, writesObject(S.P, *S.K, Root)});
      if (!S.Data.hasSectionOf(S.Out.operand(Item.base())))
        S.Data.add({S.Out.operand(Item.base()) + "[:0]"});
    }
}

} // namespace offloadcc::migrate
