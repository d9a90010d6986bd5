#include "DataIdentity.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace offloadcc::rules {
namespace {

bool isContainer(const CXXRecordDecl *Class) {
  return Class && Class->hasDefinition() && isStandardOwner(*Class);
}

/// Leaves out the library's own members, from the innermost container on.
bool cutAtContainer(DataIdentity &Data) {
  for (size_t At = Data.Steps.size(); At > 0 && Data.Steps[At - 1]; --At)
    if (isContainer(dyn_cast<CXXRecordDecl>(Data.Steps[At - 1]->getParent()))) {
      Data.Steps.resize(At - 1);
      return true;
    }
  return false;
}

DataIdentity contentsOf(DataIdentity Container) {
  Container.Steps.push_back(nullptr);
  return Container;
}

} // namespace

bool DataIdentity::mayAlias(const DataIdentity &Other) const {
  if (MayBeAny || Other.MayBeAny)
    return true;
  if (Root == Other.Root &&
      llvm::all_of(llvm::zip(Steps, Other.Steps), [](const auto &Pair) {
        auto [Mine, Theirs] = Pair;
        return Mine == Theirs ||
               (Mine && Theirs && Mine->getParent()->isUnion());
      }))
    return true;
  return (Indirect && Other.Shared) || (Other.Indirect && Shared);
}

DataNames::DataNames(FileFacts &Code, const FunctionDecl &Function,
                     const DataNames *Caller, const CallExpr *Call)
    : Function(Function), Caller(Caller), Code(Code),
      Pointers(Code.usesIn(&Function)) {
  if (!Call)
    return;
  llvm::ArrayRef<const Expr *> Given;
  std::tie(Object, Given) = operandsOf(*Call);
  for (auto [Parameter, Argument] : llvm::zip(Function.parameters(), Given))
    Arguments[Parameter] = Argument;
}

DataIdentity DataNames::self() const {
  if (!Caller)
    return {.Reachable = true};
  if (!Object)
    return DataIdentity::anything();
  return Object->getType()->isPointerType() ? Caller->targetOf(Object)
                                            : Caller->objectOf(Object);
}

DataIdentity DataNames::variable(const VarDecl *Variable) const {
  QualType Type = Variable->getType();
  const Expr *Argument = Arguments.lookup(Variable);
  bool IsLocal = Pointers.Variables.Locals.contains(Variable);
  if (Type->isReferenceType() && Argument)
    return Caller->objectOf(Argument);
  if (Type->isReferenceType() && !isa<ParmVarDecl>(Variable))
    return IsLocal && Variable->getInit() &&
                   !mentionsVariable(Variable->getInit(), Variable)
               ? objectOf(Variable->getInit())
               : DataIdentity::anything();
  bool IsKept = Pointers.Kept.contains(Variable);
  // A struct that is copied shares the targets of its pointers.
  bool IsCopy = Type->isRecordType() &&
                !isContainer(Type->getAsCXXRecordDecl()) &&
                (Argument || Pointers.Redirected.contains(Variable));
  return {.Root = Variable,
          .MayBeAny = IsCopy,
          .Shared = IsKept && !Type->isPointerType(),
          .Reachable = IsKept || !IsLocal};
}

DataIdentity DataNames::member(DataIdentity Object,
                               const FieldDecl *Field) const {
  Object.Steps.push_back(Field);
  Object.Reachable |= Pointers.Kept.contains(Field);
  return Object;
}

DataIdentity DataNames::follow(DataIdentity Holder) const {
  const ValueDecl *Pointer = Holder.Root;
  if (!Holder.Steps.empty())
    Pointer = Holder.Steps.back();
  Holder.MayBeAny |= !Pointer || Pointers.Redirected.contains(Pointer);
  Holder.Indirect =
      !Holder.Steps.empty() || (Holder.Root && Holder.Root->hasGlobalStorage());
  Holder.Shared = Pointers.Kept.contains(Pointer);
  Holder.Steps.push_back(nullptr);
  return Holder;
}

DataIdentity DataNames::targetOf(const VarDecl *Pointer) const {
  if (Pointer->getType()->isReferenceType())
    return follow(variable(Pointer));
  DataIdentity Own = follow(variable(Pointer));
  if (const Expr *Argument = Arguments.lookup(Pointer)) {
    DataIdentity Given = Caller->targetOf(Argument);
    if (!Given.isAnything() && !Pointers.Variables.Changed.contains(Pointer))
      return Given;
    Own.MayBeAny = true;
    return Own;
  }
  std::vector<const Expr *> Sources = Pointers.Sources.lookup(Pointer);
  // An alias comes after what it stands for, which also ends the recursion.
  if (Own.MayBeAny && Sources.size() == 1 &&
      Pointers.Variables.Locals.contains(Pointer) &&
      !Pointers.Variables.Escaped.contains(Pointer)) {
    bool ComesAfter = true;
    forEachStatement(Code.P, Sources.front(), [&](const Stmt *S) {
      if (const auto *Use = dyn_cast<DeclRefExpr>(S))
        ComesAfter &= !Pointers.Variables.Locals.contains(variableOf(Use)) ||
                      Use->getDecl()->getID() < Pointer->getID();
    });
    DataIdentity Aliased = ComesAfter ? targetOf(Sources.front()) : Own;
    Aliased.Reachable |= Own.Reachable;
    Aliased.Shared |= Own.Shared;
    if (!Aliased.MayBeAny)
      return Aliased;
  }
  // The user's own function may return any address.
  if (llvm::any_of(Sources, [&](const Expr *Source) {
        const auto *Call = dyn_cast<CallExpr>(Source->IgnoreParenCasts());
        return Call && !isLibraryFunction(Code.P, Call->getDirectCallee());
      }))
    Own.Indirect = Own.Reachable = true;
  return Own;
}

DataIdentity DataNames::objectOf(const Expr *Lvalue) const {
  const Expr *E = Lvalue->IgnoreParenImpCasts();
  if (const VarDecl *Variable = variableOf(E))
    return variable(Variable);
  if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
    if (!Field || Field->getType()->isReferenceType())
      return DataIdentity::anything();
    return member(Member->isArrow() ? targetOf(Member->getBase())
                                    : objectOf(Member->getBase()),
                  Field);
  }
  if (const auto *Unary = dyn_cast<UnaryOperator>(E);
      Unary && Unary->getOpcode() == UO_Deref)
    return targetOf(Unary->getSubExpr());
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E);
      Element && constantOf(Code.P, Element->getIdx()) == 0)
    return targetOf(Element->getBase());
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E);
      Call && Call->getOperator() == OO_Subscript && Call->getNumArgs() == 2 &&
      isContainer(Call->getArg(0)->getType()->getAsCXXRecordDecl()) &&
      constantOf(Code.P, Call->getArg(1)) == 0)
    return contentsOf(objectOf(Call->getArg(0)));
  return DataIdentity::anything();
}

DataIdentity DataNames::targetOf(const Expr *Pointer) const {
  const Expr *E = Pointer->IgnoreParenImpCasts();
  if (isa<CXXThisExpr>(E))
    return self();
  if (E->getType()->isArrayType())
    return objectOf(E);
  if (const VarDecl *Variable = variableOf(E))
    return targetOf(Variable);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E);
      Unary && Unary->getOpcode() == UO_AddrOf)
    return objectOf(Unary->getSubExpr());
  if (const auto *Call = dyn_cast<CXXMemberCallExpr>(E);
      Call && Call->getMethodDecl() && isContainer(Call->getRecordDecl()) &&
      llvm::is_contained({"data", "get"},
                         Call->getMethodDecl()->getNameAsString())) {
    const Expr *Container = Call->getImplicitObjectArgument();
    return contentsOf(Container->getType()->isPointerType()
                          ? targetOf(Container)
                          : objectOf(Container));
  }
  return follow(objectOf(E));
}

DataIdentity DataNames::listed(const Expr *Base) const {
  return Base->getType()->isPointerType() ? targetOf(Base) : objectOf(Base);
}

DataIdentity DataNames::of(const AccessList &Found, const Origin *From) const {
  if (!From)
    return DataIdentity::anything();
  if (From->Object)
    return variable(From->Object);
  if (isa_and_nonnull<CXXThisExpr>(From->Written))
    return self();
  const auto *Variable = dyn_cast_or_null<VarDecl>(From->Holder);
  if (Variable)
    return Variable->getType()->isReferenceType() ? variable(Variable)
                                                  : targetOf(Variable);
  auto Load = llvm::find_if(
      Found.All, [&](const Access &One) { return One.Leaf == From->Address; });
  if (Load == Found.All.end() ||
      llvm::any_of(Load->Where.Selectors,
                   [](const Selector &Part) { return Part.Index != 0; }))
    return DataIdentity::anything();
  DataIdentity Holder = of(Found, Load->Where.From);
  for (const Selector &Part : Load->Where.Selectors)
    if (Part.Field)
      Holder = member(Holder, Part.Field);
  return cutAtContainer(Holder) ? contentsOf(Holder) : follow(Holder);
}

DataIdentity DataNames::of(const AccessList &Found, const Place &Where) const {
  DataIdentity Data = of(Found, Where.From);
  for (const Selector &Part : Where.Selectors) {
    if (Part.Kind == Selector::Follow)
      break;
    if (Part.Field)
      Data = member(Data, Part.Field);
  }
  cutAtContainer(Data);
  return Data;
}

bool DataNames::isNew(const DataIdentity &Data) const {
  if (Pointers.Variables.Locals.contains(Data.Root))
    return !Data.MayBeAny && !Data.Indirect && !Data.Reachable;
  return Caller && Caller->isNew(Data);
}

} // namespace offloadcc::rules
