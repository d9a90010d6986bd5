#include "Interpreter.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace offloadcc {
namespace {

bool hasSubscript(const Stmt *S) {
  return S && (isa<ArraySubscriptExpr, BinaryOperator, CallExpr>(S) ||
               llvm::any_of(S->children(), hasSubscript));
}

/// Whether \p Field is an array that people let run on past its struct.
bool isOpenEnded(const ASTContext &Context, const FieldDecl &Field) {
  const ConstantArrayType *Array =
      Context.getAsConstantArrayType(Field.getType());
  return Field.getType()->isIncompleteArrayType() ||
         (Array && Array->getZExtSize() <= 1 &&
          Field.getFieldIndex() + 1 ==
              llvm::range_size(Field.getParent()->fields()));
}

} // namespace

Origin *Interpreter::origin(const Origin &Described) {
  Origin *&Known = Origins[Described.Address];
  if (!Known)
    Known = &Found.Origins.emplace_back(Described);
  if (Frames.empty() && !Known->Written)
    Known->Written = Described.Written;
  return Known;
}

/// Nothing if \p Where is unknown, or has a subscript that varies.
std::optional<FixedPlace> Interpreter::fixedPlaceOf(const Place &Where) const {
  if (!Where.From)
    return std::nullopt;
  FixedPlace Fixed{Where.From->Address, {}, Where.BaseOffset};
  for (const Selector &Part : Where.Selectors) {
    if (Table.varies(Part.Index))
      return std::nullopt;
    Fixed.Steps.emplace_back(Part.Index, Part.Field);
  }
  return Fixed;
}

/// \p E if it means the same, and is safe to evaluate, before the code starts.
const Expr *Interpreter::ifSpellable(const Expr *E) const {
  if (!Frames.empty() || (Conditional && hasSubscript(E)))
    return nullptr;
  bool Spellable = true;
  forEachStatement(P, E, [&](const Stmt *S) {
    const auto *Use = dyn_cast<DeclRefExpr>(S);
    const VarDecl *Variable = Use ? variableOf(Use) : nullptr;
    if (assignedBy(S) || isa<StmtExpr, LambdaExpr>(S) ||
        (isa<CallExpr>(S) && collectUses(P, S).WritesMemory) ||
        (Use && isa<BindingDecl>(Use->getDecl())) ||
        (Variable && (Locals.contains(Variable) || Private.contains(Variable) ||
                      Values.contains(Variable))))
      Spellable = false;
  });
  return Spellable ? E->IgnoreParens() : nullptr;
}

const Interpreter::Value *Interpreter::held(const void *Slot) const {
  if (const auto *Known = Values.find(Slot); Known != Values.end())
    return &Known->second;
  auto Known = Constants.find(Slot);
  return Known == Constants.end() ? nullptr : &Known->second;
}

Interpreter::Value Interpreter::heldOrUnknown(const void *Slot) const {
  const Value *Known = held(Slot);
  return Known ? *Known : Value();
}

/// Whether all that changes \p Variable is an assignment to its name.
bool Interpreter::hasSlot(const VarDecl *Variable) const {
  QualType Type = objectType(Variable);
  // A callee's name for a global may be another copy than the region's.
  return Type->isScalarType() && !Type.isVolatileQualified() &&
         !Escaped.contains(Variable) &&
         (Frames.empty() || Variable->hasLocalStorage());
}

/// The member of the running lambda's closure that \p Use stands for. Null if
/// it certainly is the variable that the code around knows by that name.
const FieldDecl *Interpreter::closureField(const DeclRefExpr &Use) const {
  if (Frames.empty() || !Use.refersToEnclosingVariableOrCapture() ||
      !isLambdaCallOperator(Frames.back().Function))
    return nullptr;
  const CXXRecordDecl *Closure =
      cast<CXXMethodDecl>(Frames.back().Function)->getParent();
  llvm::DenseMap<const ValueDecl *, FieldDecl *> Fields;
  FieldDecl *ThisField = nullptr;
  Closure->getCaptureFields(Fields, ThisField);
  const FieldDecl *Field = Fields.lookup(Use.getDecl());
  if (!Field || !Field->getType()->isReferenceType())
    return Field;
  const Origin *Holder = Frames.back().This.Target.From;
  bool IsMadeHere =
      collectUses(P, Whole).Lambdas.contains(Closure) ||
      Locals.contains(variableOf(&Use)) ||
      (Holder && Holder->Object && Holder->Object->isLocalVarDecl() &&
       Holder->Object->hasLocalStorage() &&
       Holder->Object->getDeclContext() == Use.getDecl()->getDeclContext());
  return IsMadeHere ? nullptr : Field;
}

Interpreter::Value Interpreter::variable(const DeclRefExpr &Use) {
  if (const FieldDecl *Field = closureField(Use))
    return member(Frames.back().This, *Field, &Use);
  if (const auto *Part = dyn_cast<BindingDecl>(Use.getDecl());
      Part && Part->getBinding())
    return evaluate(Part->getBinding());
  const VarDecl *Variable = variableOf(&Use);
  if (!Variable)
    return {};
  if (Variable->getTLSKind())
    giveUpOn(&Use);
  bool Declared = Locals.contains(Variable);
  QualType Type = Variable->getType();
  if (Declared && Type->isReferenceType())
    return heldOrUnknown(Variable);
  Value Result;
  Result.ByNameInCallee = !Frames.empty();
  if (hasSlot(Variable))
    Result.Slot = Variable;
  // `private(p[0:n])` hides what the pointer points at.
  if (Declared || (Private.contains(Variable) && Frames.empty())) {
    Result.Target.Local = true;
    return Result;
  }
  Result.Target.From = originOf(Use);
  if (!Type.getNonReferenceType()->isArrayType())
    Result.Target.Selectors.emplace_back();
  return Result;
}

Origin *Interpreter::originOf(const DeclRefExpr &Use) {
  const VarDecl *Variable = variableOf(&Use);
  auto [Known, IsSpelled] = Named.lookup(Variable);
  if (IsSpelled || (Known && Known->Written && Values.contains(Variable)))
    return Known;
  const Expr *Spelling = ifSpellable(&Use);
  Formula Name = Table.leaf(Variable, Spelling);
  QualType Type = Variable->getType();
  Origin New{.Written = Frames.empty() ? &Use : nullptr,
             .Address = Type.getNonReferenceType()->isArrayType()
                            ? Name
                            : Formula(Formula::Kind::AddressOf, Name)};
  if (Type->isReferenceType())
    New.Holder = Variable;
  else
    New.Object = Variable;
  Origin *Result = origin(New);
  Named[Variable] = {Result, Spelling != nullptr};
  return Result;
}

Interpreter::Value Interpreter::member(Value Object, const FieldDecl &Field,
                                       const Expr *E) {
  Place &Where = Object.Target;
  Object.Slot = nullptr;
  Where.Selectors.push_back(
      {Selector::Member, std::exchange(Where.BaseOffset, 0), &Field});
  Where.Flattened |= isOpenEnded(P.Context, Field);
  if (!Field.getType()->isReferenceType())
    return Object;
  record(Object, E, /*Writes=*/false,
         P.Context.getPointerType(Field.getType()->getPointeeType()));
  return loadPointer(Object, E, &Field, /*IsReference=*/true);
}

Interpreter::Value Interpreter::base(Value Object, const CastExpr &Cast) {
  QualType Type = Cast.getSubExpr()->getType();
  const CXXRecordDecl *Derived = Type->isPointerType()
                                     ? Type->getPointeeCXXRecordDecl()
                                     : Type->getAsCXXRecordDecl();
  for (const CXXBaseSpecifier *Step : Cast.path()) {
    // Only the object itself knows where a virtual base is.
    if (Step->isVirtual()) {
      lose(Object);
      return {.Target = {.Local = Object.Target.Local}};
    }
    const CXXRecordDecl *Base = Step->getType()->getAsCXXRecordDecl();
    Object.Target.BaseOffset += P.Context.getASTRecordLayout(Derived)
                                    .getBaseClassOffset(Base)
                                    .getQuantity();
    Derived = Base;
  }
  return Object;
}

Interpreter::Value Interpreter::advance(Value Pointer, const Value &Elements) {
  std::vector<Selector> &Parts = Pointer.Target.Selectors;
  Pointer.Assumed = Pointer.Assumed & Elements.Assumed;
  if (Elements.Number == 0 || !Pointer.Target.From)
    return Pointer;
  if (Parts.empty() || Parts.back().Kind != Selector::Element) {
    lose(Pointer);
    return {};
  }
  Parts.back().Index = std::move(Parts.back().Index) + Elements.Number;
  Pointer.Target.Flattened |=
      Parts.size() > 1 && Parts.end()[-2].Kind == Selector::Element;
  return Pointer;
}

void Interpreter::record(const Value &At, const Expr *E, bool Writes,
                         QualType Type) {
  if (At.Target.Local)
    return;
  if (Type.isNull())
    Type = E->getType();
  Found.All.push_back(
      {.Where = At.Target,
       .Site = Frames.empty() ? E : Frames.front().Call,
       .Type = Type,
       .When = When,
       .Writes = Writes,
       .Atomic = AtomicTarget && isSameExpression(E, AtomicTarget),
       .Conditional = Conditional,
       .ByNameInCallee = At.ByNameInCallee,
       .Lvalue = E,
       .Assumed = At.Assumed});
  // A whole array starts at its first element.
  if (At.Target.From && At.Target.Selectors.empty())
    Found.All.back().Where.Selectors.push_back(
        {Selector::Element, Table.unknown(false)});
  if (At.Target.From && !Writes && !Type->isScalarType())
    At.Target.From->Copied = true;
  if (Type.isVolatileQualified())
    giveUpOn(E);
}

void Interpreter::lose(const Value &Pointer) {
  if (Pointer.Target.From)
    Pointer.Target.From->Lost = true;
}

Interpreter::Value Interpreter::loadPointer(const Value &From, const Expr *E,
                                            const ValueDecl *Holder,
                                            bool IsReference) {
  bool Restricted = E->getType().isRestrictQualified();
  Value Result{.Number = Table.unknown(false), .Assumed = From.Assumed};
  if (Unstable.contains(E)) {
    if (From.Target.From)
      From.Target.From->Copied = true;
  } else if (std::optional<FixedPlace> Fixed = fixedPlaceOf(From.Target)) {
    Formula Leaf = Table.leaf(*Fixed, ifSpellable(E));
    Result.Target = {
        origin({.Holder = Holder,
                .Written = Frames.empty() ? E : nullptr,
                .Address = IsReference ? Formula(Formula::Kind::AddressOf, Leaf)
                                       : Leaf,
                .Restricted = Restricted,
                .Parent = From.Target.From}),
        {{}}};
  } else if (From.Target.From) {
    Result.Target = From.Target;
    Result.Target.Selectors.push_back(
        {Selector::Follow, 0, nullptr, Restricted});
    Result.Target.Selectors.emplace_back();
  }
  return Result;
}

/// Takes memory at a fixed place to hold a fixed value. The read is recorded,
/// so whoever relies on that can check it against the writes.
Interpreter::Value Interpreter::load(const Value &From, const Expr *E) {
  record(From, E, /*Writes=*/false);
  // Another thread may change the target of an `atomic` at any time.
  if (Unstable.contains(E) || E->getType().isVolatileQualified() ||
      (AtomicTarget && isSameExpression(E, AtomicTarget))) {
    lose(heldOrUnknown(From.Slot));
    if (From.Target.From && E->getType()->isPointerType())
      From.Target.From->Copied = true;
    return {Table.unknown(false)};
  }
  if (const Value *Known = held(From.Slot))
    return *Known;
  const VarDecl *Variable = variableOf(E);
  if (!From.Slot || From.Slot != Variable || From.Target.Local ||
      !Frames.empty())
    return loadUnknown(From, E);
  if (auto Known = Loaded.find(Variable); Known != Loaded.end()) {
    Found.All.back().Leaf = Known->second.second;
    return Known->second.first;
  }
  Value Result = loadUnknown(From, E);
  if (const Formula &Leaf = Found.All.back().Leaf;
      !Leaf.empty() && Leaf.canEvaluate())
    Loaded.try_emplace(Variable, Result, Leaf);
  return Result;
}

/// Follows the record of a read, where the code has stored nothing.
Interpreter::Value Interpreter::loadUnknown(const Value &From, const Expr *E) {
  const VarDecl *Variable = variableOf(E);
  if (From.Target.Local && Private.contains(Variable) &&
      E->getType()->isPointerType())
    return {.Target = {.Local = true}};
  if (Variable && Escaped.contains(Variable)) {
    if (From.Target.From)
      From.Target.From->Copied = true;
    return {Table.unknown(!E->getType()->isFloatingType())};
  }
  if (E->getType()->isPointerType()) {
    const std::vector<Selector> &Parts = From.Target.Selectors;
    const ValueDecl *Holder = Parts.empty() ? nullptr : Parts.back().Field;
    if (From.Target.From && From.Target.scalarVariable())
      Holder = From.Target.From->Object;
    Value Pointer = loadPointer(From, E, Holder, /*IsReference=*/false);
    if (Pointer.Target.From && Pointer.Target.From != From.Target.From)
      Found.All.back().Leaf = Pointer.Target.From->Address;
    return Pointer;
  }
  bool IsInteger = E->getType()->isIntegralOrEnumerationType() &&
                   P.Context.getIntWidth(E->getType()) <= 64;
  std::optional<FixedPlace> Fixed =
      IsInteger ? fixedPlaceOf(From.Target) : std::nullopt;
  if (!Fixed)
    return {Table.unknown(From.Target.Local && E->getType()->isIntegerType())};
  Formula &Leaf = Found.All.back().Leaf;
  Leaf = Table.leaf(*Fixed, ifSpellable(E));
  return {.Number = Table.invariant(Formula::convert(Leaf, IndexType),
                                    rangeOf(E->getType())),
          .Assumed = From.Assumed};
}

void Interpreter::store(const Value &To, const Value &New, const Expr *E) {
  record(To, E, /*Writes=*/true);
  if (To.Slot && (!E->getType()->isFloatingType() ||
                  Table.fromIndex(New.Number) || Values.contains(To.Slot)))
    Values[To.Slot] = New;
  if (!To.Slot || !To.Target.Local)
    lose(New);
}

} // namespace offloadcc
