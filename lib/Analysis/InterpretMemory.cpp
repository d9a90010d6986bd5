#include "Interpreter.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace offloadcc {
namespace {

/// Unique to the declaration, and short.
std::string nameOf(const Decl *D) {
  return llvm::utohexstr(reinterpret_cast<uintptr_t>(D));
}

bool hasSubscript(const Stmt *S) {
  return S && (isa<ArraySubscriptExpr, BinaryOperator, CallExpr>(S) ||
               llvm::any_of(S->children(), hasSubscript));
}

} // namespace

Origin *Interpreter::origin(const Origin &Described) {
  Origin *&Known = Origins[Described.Text];
  if (!Known)
    Known = &Found.Origins.emplace_back(Described);
  if (Frames.empty() && !Known->Written)
    Known->Written = Described.Written;
  return Known;
}

/// Names a place that is the same throughout.
std::optional<std::string> Interpreter::keyOf(const Place &Where) const {
  if (!Where.From)
    return std::nullopt;
  std::string Key = Where.From->Text;
  for (const Selector &Part : Where.Selectors) {
    if (Table.varies(Part.Index))
      return std::nullopt;
    Key += '[' + Table.text(Part.Index) + ' ' + nameOf(Part.Field) + ']';
  }
  return Key;
}

/// \p E if it means the same, and is safe to evaluate, before the code starts.
const Expr *Interpreter::ifSpellable(const Expr *E) const {
  if (!Frames.empty() || (Conditional && hasSubscript(E)))
    return nullptr;
  bool Spellable = true;
  forEachStatement(P, E, [&](const Stmt *S) {
    const auto *Use = dyn_cast<DeclRefExpr>(S);
    const VarDecl *Variable = Use ? variableOf(Use) : nullptr;
    if (assignedBy(S) || isa<StmtExpr>(S) ||
        (Variable && (Uses.Locals.contains(Variable) ||
                      Private.contains(Variable) || Values.contains(Variable))))
      Spellable = false;
  });
  return Spellable ? E->IgnoreParens() : nullptr;
}

Interpreter::Value Interpreter::variable(const DeclRefExpr &Use) {
  const VarDecl *Variable = variableOf(&Use);
  if (!Variable)
    return {};
  if (!Frames.empty() && Use.refersToEnclosingVariableOrCapture() &&
      isLambdaCallOperator(Frames.back().Function)) {
    llvm::DenseMap<const ValueDecl *, FieldDecl *> Fields;
    FieldDecl *ThisField = nullptr;
    cast<CXXMethodDecl>(Frames.back().Function)
        ->getParent()
        ->getCaptureFields(Fields, ThisField);
    const FieldDecl *Field = Fields.lookup(Variable);
    if (Field && !Field->getType()->isReferenceType())
      return member(Frames.back().This, *Field, &Use);
  }
  bool Declared = Uses.Locals.contains(Variable);
  QualType Type = Variable->getType();
  if (Declared && Type->isReferenceType())
    return Values.lookup(Variable);
  Value Result;
  Result.ByNameInCallee = !Frames.empty();
  if (Type.getNonReferenceType()->isScalarType() &&
      !Uses.Escaped.contains(Variable))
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
  std::string Text = Table.leaf(nameOf(Variable), Spelling);
  QualType Type = Variable->getType();
  Origin New{.Written = Frames.empty() ? &Use : nullptr,
             .Text =
                 Type.getNonReferenceType()->isArrayType() ? Text : "&" + Text};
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
  Object.Slot = nullptr;
  Object.Target.Selectors.push_back({Selector::Member, 0, &Field});
  if (Field.getType()->isReferenceType())
    return loadPointer(Object, E, &Field, /*IsReference=*/true);
  return Object;
}

Interpreter::Value Interpreter::advance(Value Pointer,
                                        const Polynomial &Elements) {
  std::vector<Selector> &Parts = Pointer.Target.Selectors;
  if (Elements == 0 || !Pointer.Target.From)
    return Pointer;
  if (Parts.empty() || Parts.back().Kind != Selector::Element) {
    lose(Pointer);
    return {};
  }
  Parts.back().Index = std::move(Parts.back().Index) + Elements;
  Pointer.Target.Flattened |=
      Parts.size() > 1 && Parts.end()[-2].Kind == Selector::Element;
  return Pointer;
}

void Interpreter::record(const Value &At, const Expr *E, bool Writes) {
  if (At.Target.Local)
    return;
  Found.All.push_back({At.Target, Frames.empty() ? E : Frames.front().Call,
                       E->getType(), When, Writes,
                       AtomicTarget && isSameExpression(E, AtomicTarget),
                       Conditional, At.ByNameInCallee});
  if (E->getType().isVolatileQualified())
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
  Value Result{Table.unknown(false)};
  if (std::optional<std::string> Key = keyOf(From.Target)) {
    std::string Text = Table.leaf("*" + *Key, ifSpellable(E));
    Result.Target = {origin({.Holder = Holder,
                             .Written = Frames.empty() ? E : nullptr,
                             .Text = IsReference ? "&" + Text : Text,
                             .Restricted = Restricted}),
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
  if (const auto *Known = Values.find(From.Slot); Known != Values.end())
    return Known->second;
  const VarDecl *Variable = variableOf(E);
  if (!From.Slot || From.Slot != Variable || From.Target.Local ||
      Uses.Escaped.contains(Variable) || !Frames.empty())
    return loadUnknown(From, E);
  if (auto Known = Loaded.find(Variable); Known != Loaded.end()) {
    Found.All.back().Leaf = Known->second.second;
    return Known->second.first;
  }
  Value Result = loadUnknown(From, E);
  if (const std::string &Leaf = Found.All.back().Leaf;
      !Leaf.empty() && Table.canEvaluate(Leaf))
    Loaded.try_emplace(Variable, Result, Leaf);
  return Result;
}

/// Follows the record of a read, where the code has stored nothing.
Interpreter::Value Interpreter::loadUnknown(const Value &From, const Expr *E) {
  const VarDecl *Variable = variableOf(E);
  if (From.Target.Local && Private.contains(Variable) &&
      E->getType()->isPointerType())
    return {.Target = {.Local = true}};
  if (Variable && Uses.Escaped.contains(Variable))
    return {Table.unknown(!E->getType()->isFloatingType())};
  if (E->getType()->isPointerType()) {
    const std::vector<Selector> &Parts = From.Target.Selectors;
    const ValueDecl *Holder = Parts.empty() ? nullptr : Parts.back().Field;
    if (From.Target.From && Parts.size() == 1 && From.Slot)
      Holder = From.Target.From->Object;
    Value Pointer = loadPointer(From, E, Holder, /*IsReference=*/false);
    if (Pointer.Target.From && Pointer.Target.From != From.Target.From)
      Found.All.back().Leaf = Pointer.Target.From->Text;
    return Pointer;
  }
  std::optional<std::string> Key = E->getType()->isIntegralOrEnumerationType()
                                       ? keyOf(From.Target)
                                       : std::nullopt;
  if (!Key)
    return {Table.unknown(From.Target.Local && E->getType()->isIntegerType())};
  std::string &Leaf = Found.All.back().Leaf;
  Leaf = Table.leaf("*" + *Key, ifSpellable(E));
  return {Table.invariant("(offloadcc_index)" + Leaf)};
}

void Interpreter::store(const Value &To, const Value &New, const Expr *E) {
  record(To, E, /*Writes=*/true);
  if (To.Slot)
    Values[To.Slot] = New;
  if (!To.Slot || !To.Target.Local)
    lose(New);
}

} // namespace offloadcc
