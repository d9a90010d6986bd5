// Scalars, arrays and objects, whether a clause lists them or not.
#include "Objects.h"
#include "Steps.h"
#include "offloadcc/Analysis/Syntax/Liveness.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

class VariableTranslator {
public:
  explicit VariableTranslator(Steps &S)
      : S(S), Out(S.Out), U(S.U), P(S.P), D(S.D), K(S.K), Used(S.Used) {}

  void translateVariable(const Listing &Item, const DataRef &There) {
    const Expr *Base = There.Base.Value, *Root = rootOf(Base);
    const VarDecl *Variable = variableOf(Base), *Holder = variableOf(Root);
    bool In = Item.By->copiesIn(), Back = Item.By->copiesOut();
    S.Bounds.clear();
    Section Part = Base->getType()->isPointerType()
                       ? Section{Out.text(Base)}
                       : S.sectionOfItem(Item, There);
    bool IsKept =
        Holder &&
        !isDataPointer(Root->getType()) == !isDataPointer(Base->getType()) &&
        isKept(P, Holder, D.Function);
    bool Lasts =
        IsKept || U.isDeclareTarget(Holder) ||
        (isInsideObject(Item) && Root && Root->getType()->isPointerType() &&
         classOf(Root) && U.knows(Fact::MappedWhole, classOf(Root)));
    if (IsKept)
      keepLocal(Out, D, Holder, S.DeviceNumber);
    if (Holder && isReadOnly(P.Context.getBaseElementType(Holder->getType())) &&
        !Holder->getType()->isPointerType())
      Back = false;
    if (Variable && Part.Dimensions.empty() && S.RunsCode &&
        !Item.By->With.Into)
      return translateWhole(Variable, Part.str(), In, Back, Lasts);
    if (isInsideObject(Item) && S.RunsCode && !Item.By->With.Into && !Lasts &&
        Part.isContiguous() && (!Root || classOf(Root)))
      return S.Data.add({Part.str(), In, Back, true});
    if (!Lasts && !S.RunsCode) {
      if (Back || (In && (!Holder || isInsideObject(Item))))
        Out.decline(
            fmt::format("nothing keeps '{}' on the device between directives",
                        There.Text),
            "transfer its whole object with 'free_if(0)' first");
      return;
    }
    llvm::append_range(S.Repeated, S.Bounds);
    // The region may use the rest of the variable too.
    std::string Whole = Root && classOf(Root) && Root != Base
                            ? objectItem(Out, Root)
                            : Out.text(Base);
    if (!Lasts && Variable && S.showsUnsetData(Variable, In) &&
        !isSentWhole(Item, Part))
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
        !U.knows(Fact::Declared, Variable))
      S.Data.add({Whole});
    if (Item.By->With.Into)
      return S.copyInto(Item, Part);
    S.update(Part, In, Back);
  }

  void translateImplicitData() {
    for (const Capture &C : K->Captures)
      if (C.Form == Capture::PerThread)
        Out.decline(
            fmt::format("a region cannot use the thread-private '{}' in "
                        "OpenMP",
                        C.Variable->getNameAsString()),
            "copy it to a local variable");
    for (const Use &Named : Used.Variables)
      if (const VarDecl *Variable = Named.Variable;
          isDataPointer(objectType(Variable)) &&
          !Used.Declared.contains(Variable) &&
          !Variable->getType()->isVoidPointerType() &&
          listingsOf(D, Variable).empty() && isKept(P, Variable, D.Function) &&
          !S.Data.has(Variable->getName()))
        S.keepPointer(Variable);
    std::vector<const VarDecl *> Partial;
    widenMembers(Out, *K, S.Data, Partial);
    for (const ImplicitItem &Item : K->Items)
      if (!Item.Member && !Item.namesOnlyPointer() &&
          !llvm::is_contained(Partial, Item.Expression
                                           ? variableOf(rootOf(Item.Expression))
                                           : Item.Variable))
        translateImplicitItem(Item);
    attachMembers(Out, *K, S.Data);
    // A listed member pointer is attached only within its object.
    for (const Listing &Item : listingsOf(D))
      if (const Expr *Root = rootOf(Item.base());
          isa<MemberExpr>(Item.base()) &&
          isDataPointer(Item.base()->getType()) && classOf(Root) &&
          (!Used.Members.empty() || Used.hasOpaqueCall())) {
        if (!S.Data.has(objectItem(Out, Root)) && listingsOf(D, Root).empty() &&
            !U.isDeclareTarget(variableOf(Root)))
          S.Data.add({objectItem(Out, Root), true, writesObject(P, *K, Root)});
        if (!S.Data.hasSectionOf(Out.operand(Item.base())))
          S.Data.add({Out.operand(Item.base()) + "[:0]"});
      }
  }

private:
  /// Whether \p Part, of the array that \p Item lists, is sent and is all of
  /// it.
  bool isSentWhole(const Listing &Item, const Section &Part) const {
    if (!Item.By->copiesIn() || Item.By->With.Into)
      return false;
    const ArrayType *Array = P.Context.getAsArrayType(Item.base()->getType());
    const Expr *Length = Item.By->With.Length.Value;
    if (!Array || !Length)
      return llvm::all_of(Part.Dimensions,
                          std::mem_fn(&Section::Bounds::IsWhole));
    if (const auto *Fixed = dyn_cast<ConstantArrayType>(Array))
      return valueOf(P, Length) ==
             static_cast<int64_t>(
                 P.Context.getConstantArrayElementCount(Fixed));
    const auto *Varying = dyn_cast<VariableArrayType>(Array);
    return Varying && !Varying->getElementType()->isArrayType() &&
           isSameExpression(Varying->getSizeExpr(), Length);
  }

  /// Whether the device may have a copy of \p Variable already.
  bool mayBePresent(const VarDecl *Variable) const {
    if (!Variable || U.isDeclareTarget(Variable) ||
        isKept(P, Variable, D.Function))
      return true;
    if (!Variable->hasLocalStorage() || Variable->getType()->isReferenceType())
      return !Variable->getType()->isScalarType() || U.knows(Fact::KeepsData);
    return U.knows(Fact::KeepsData) && (!Variable->getType()->isScalarType() ||
                                        mayBeAliased(P, Variable, D.Function));
  }

  bool isCopiedByDefault(const VarDecl *Variable) const {
    return S.CopiesScalars && objectType(Variable)->isScalarType() &&
           !objectType(Variable)->isPointerType();
  }

  /// Whether the region can take the scalar \p Variable by value.
  bool takesValue(const VarDecl *Variable) const {
    if (!Variable || !objectType(Variable)->isScalarType() ||
        U.isDeclareTarget(Variable) || isKept(P, Variable, D.Function) ||
        Used.mayWrite(Variable))
      return false;
    return llvm::none_of(K->Captures, [&](const Capture &C) {
      return C.Variable == Variable && C.Form == Capture::InPlace;
    });
  }

  void translateWhole(const VarDecl *Variable, const std::string &Name, bool In,
                      bool Back, bool Lasts) {
    bool IsScalar = objectType(Variable)->isScalarType();
    if (In && !Lasts && takesValue(Variable) && !isCopiedByDefault(Variable)) {
      if (objectType(Variable)->isPointerType())
        S.Handles.push_back(Name);
      return;
    }
    bool IsIdle = !In && !Back && Used.of(Variable).empty();
    if ((IsIdle && !S.CopiesScalars) ||
        (!In && !Back && U.isDeclareTarget(Variable)))
      return;
    if (!Lasts && !IsIdle && !S.isSent(Variable) &&
        !assignsFirst(P, D.Body, Variable)) {
      bool IsRead = llvm::any_of(Used.of(Variable), [](const Use &Named) {
        return Named.How == Effect::Read ||
               (Named.InOpenMPClause && !Named.IsOnlyListed);
      });
      // LEO's copy starts as zero.
      if (Back && S.Test.empty() && objectType(Variable)->isArithmeticType() &&
          (IsRead || onlyAccumulates(P, D.Body, Variable))) {
        S.Zeroed.emplace_back(Name + " = 0;");
        In = true;
      } else if (IsScalar
                     ? onlyAccumulates(P, D.Body, Variable) ||
                           (!Used.mayWrite(Variable) && IsRead)
                     : S.showsUnsetData(Variable, /*IsSentInPart=*/false)) {
        S.clear({Name});
      }
    }
    S.Data.add({Name, In, Back, mayBePresent(Variable) || S.Cleared.has(Name)});
  }

  void translateImplicitItem(const ImplicitItem &Item) {
    const VarDecl *Variable = Item.Variable;
    const Expr *Named = Item.Expression;
    if (Named && isa<MemberExpr>(Named))
      return translateImplicitMember(Item);
    if (!Item.In) {
      if (!S.Data.has(objectItem(Out, Named)))
        S.Data.add({objectItem(Out, Named), true, writesObject(P, *K, Named)});
      return;
    }
    if (Named && Named->getType()->isPointerType()) {
      if (!Item.MustBePresent)
        S.Data.add({objectItem(Out, Named), true, Item.Out, true});
      return;
    }
    std::string Name = Named ? P.text(Named) : Variable->getNameAsString();
    bool IsKept = isKept(P, Variable, D.Function);
    if (IsKept)
      keepLocal(Out, D, Variable, S.DeviceNumber);
    if (isCopiedByDefault(Variable)) {
      if (bool Always = mayBePresent(Variable);
          Always || Variable->getType().isConstant(P.Context))
        S.Data.add({Name, true, Item.Out, Always});
      return;
    }
    if (takesValue(Variable)) {
      if (objectType(Variable)->isPointerType())
        S.Handles.push_back(Name);
      return;
    }
    bool IsScalar = objectType(Variable)->isScalarType(),
         Always = mayBePresent(Variable);
    // OpenMP's default gives the region a copy of a scalar, and copies the
    // rest.
    if (!Always &&
        (IsScalar ? !mayBeAliased(P, Variable, D.Function) &&
                        !isLiveAfter(P, Variable, D.Marker, D.Function) &&
                        !isReduced(Variable)
                  : Item.Out))
      return;
    if (!Variable->getType().isConstant(P.Context) ||
        !U.isDeclareTarget(Variable))
      S.Data.add({Name, true, Item.Out, Always});
  }

  bool isReduced(const VarDecl *Variable) const {
    return llvm::any_of(Used.of(Variable), [](const Use &Named) {
      return Named.InOpenMPClause && !Named.IsOnlyListed;
    });
  }

  /// Some other member of the object is listed.
  void translateImplicitMember(const ImplicitItem &Item) {
    const Expr *Root = rootOf(Item.Expression);
    const RecordDecl *Class = classOf(Root);
    if (Item.AsValue || !Class)
      return;
    if (U.isDeclareTarget(variableOf(Root)) ||
        U.knows(Fact::MappedWhole, Class) ||
        isKept(P, variableOf(Root), D.Function))
      S.update({Out.text(Item.Expression)}, true, Item.Out);
    if (!U.isDeclareTarget(variableOf(Root)) && listingsOf(D, Root).empty())
      S.Data.add({objectItem(Out, Root), true, Item.Out});
  }

  Steps &S;
  Rewrite &Out;
  Unit &U;
  const Program &P;
  const Construct &D;
  const Kernel *K;
  const Uses &Used;
};

} // namespace

void translateVariable(Steps &S, const Listing &Item, const DataRef &There) {
  VariableTranslator(S).translateVariable(Item, There);
}

void translateImplicitData(Steps &S) {
  VariableTranslator(S).translateImplicitData();
}

} // namespace offloadcc::migrate
