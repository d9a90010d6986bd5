#include "offloadcc/Analysis/Syntax/PointerValues.h"
#include "offloadcc/Analysis/Syntax/Uses.h"
#include "offloadcc/Plan/Planning.h"
#include "offloadcc/Plan/Validate.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

using CK = ClauseKind;

bool isZero(const Program &P, const Expr *E) {
  bool Value = true;
  return E && E->EvaluateAsBooleanCondition(Value, P.Context) && !Value;
}

/// A pointer member of \p Type, however deeply it is nested, or null.
const FieldDecl *findPointerMember(const Program &P, QualType Type) {
  const FieldDecl *Found = nullptr;
  forEachSubobject(Type, [&](const Subobject &Part) {
    if (Part.Field && isDataPointer(P.Context.getBaseElementType(Part.Type))) {
      Found = Part.Field;
      return Walk::Stop;
    }
    // An error for a base would stop builds that run rightly on the CPU device.
    return Part.Base &&
                   (!P.Opts.LintOnly ||
                    Part.Parent->Type->getAsRecordDecl()->isInStdNamespace())
               ? Walk::Skip
               : Walk::Enter;
  });
  return Found;
}

/// Whether the function of \p Where stores a device address in \p Array.
bool holdsDeviceAddresses(const Program &P, const Construct &Where,
                          const Expr *Array) {
  bool Found = false;
  forEachStatement(P, Where.Function->getBody(), [&](const Stmt *S) {
    const auto *Store = dyn_cast<BinaryOperator>(S);
    if (!Store || Store->getOpcode() != BO_Assign || !rootOf(Array) ||
        !rootOf(Store->getLHS()) ||
        !isSameExpression(rootOf(Store->getLHS()), rootOf(Array)))
      return;
    for (const auto &[Call, Callee] : collectUses(P, Store->getRHS()).Calls)
      Found |= Callee && Callee->isExternC() &&
               llvm::is_contained(
                   {"acc_malloc", "acc_deviceptr", "acc_copyin", "acc_create"},
                   Callee->getNameAsString());
  });
  return Found;
}

/// Whether a clause may list what the elements of \p Array point at.
bool innerPointersAreListed(const Program &P, const Construct &Where,
                            const Expr *Array, QualType Element) {
  if (const IdentifierInfo &Attach = P.Context.Idents.get("acc_attach");
      llvm::any_of(P.Context.getTranslationUnitDecl()->lookup(&Attach),
                   [](const Decl *D) { return D->isUsed(); }))
    return true;
  auto ListsInner = [&](const Listing &Item) {
    const Expr *Part = Item.base();
    if (!isDataPointer(Part->getType()))
      return Item.Ref->Dimensions.size() > 1 && isSameExpression(Part, Array);
    const auto *Member = dyn_cast<MemberExpr>(Part);
    const FieldDecl *Held = findPointerMember(P, Element);
    const DeclContext *Owner =
        Member ? Member->getMemberDecl()->getDeclContext() : nullptr;
    return (Item.Ref->Dimensions.size() > 1 &&
            P.Context.hasSameUnqualifiedType(Part->getType()->getPointeeType(),
                                             Element)) ||
           (isa<ArraySubscriptExpr>(Part) &&
            P.Context.hasSameUnqualifiedType(Part->getType(), Element)) ||
           (Owner && Held &&
            (Owner == Held->getParent() ||
             Owner == Element->getAsRecordDecl()));
  };
  // Another OpenACC region's mappings are gone, whatever array they were of.
  return llvm::any_of(P.Constructs, [&](const Construct &D) {
    bool IsOver =
        D.isCompute() && !D.isLEO() && &D != &Where &&
        !(Where.Body &&
          llvm::is_contained(collectUses(P, Where.Body).Constructs, &D));
    return !IsOver && llvm::any_of(listingsOf(D), ListsInner);
  });
}

std::string exampleWithLength(const Construct &D, const Clause &C,
                              const std::string &Name) {
  return D.isLEO() ? fmt::format("{}({} : length(count))", C.Name, Name)
                   : Name + "[0:count]";
}

void checkLength(const Program &P, const Construct &D, const Clause &C,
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

void checkElements(const Program &P, const Construct &D, const Clause &C,
                   const DataRef &Ref) {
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
    checkPointerArray(P, D, Ref.Base.Value, P.Context.getBaseElementType(Type));
}

class RoutineGlobals {
public:
  explicit RoutineGlobals(const Program &P) : P(P) {}

  void visitCalls(const Uses &Used) {
    // A lambda that is written here has been looked at with the rest.
    for (const auto &[Call, Callee] : Used.Calls)
      if (!Callee || !Used.Lambdas.contains(Callee->getParent()))
        visit(Callee);
  }

  void visit(const FunctionDecl *Function) {
    const FunctionDecl *Defined =
        Function ? Function->getDefinition() : nullptr;
    if (!Defined || Defined->isTemplated() || !Seen.insert(Defined).second ||
        P.Context.getSourceManager().isInSystemHeader(Defined->getLocation()))
      return;
    if (const Directive *Routine = P.routineOf(Defined);
        Routine && Routine->has(CK::Bind))
      return;
    const Uses &Used = collectUses(P, Defined->getBody());
    for (const auto &[Call, Callee] : Used.Calls)
      if (const Directive *Routine = Callee ? P.routineOf(Callee) : nullptr;
          Routine && Routine->has(CK::Bind)) {
        P.Diags.error(Call->getSourceRange(),
                      "a routine with 'bind' can be called only from a region "
                      "itself");
        P.Diags.note(
            Call->getSourceRange(),
            fmt::format(
                "call '{}' under 'if (acc_on_device(acc_device_not_host))'",
                Routine->find(CK::Bind)->Words.front()));
      }
    for (const Use &U : Used.Variables) {
      if (!U.Variable->isFileVarDecl() || !U.Where || needsNoCapture(P, U) ||
          U.How == Effect::Unevaluated || isEverMapped(P, U.Variable) ||
          U.Variable->getType().isConstant(P.Context) ||
          !Reported.insert(U.Variable).second)
        continue;
      std::string Name = U.Variable->getNameAsString();
      P.Diags.warn(
          Warning::UndeclaredGlobal, U.Where->getSourceRange(),
          fmt::format("'{}' runs on the device, which has no copy of '{}'",
                      Defined->getNameAsString(), Name));
      P.Diags.note(
          U.Variable->getLocation(),
          fmt::format("add '#pragma acc declare create({0})' here, and "
                      "'update device({0})' after the host sets it",
                      Name));
    }
    visitCalls(Used);
  }

private:
  const Program &P;
  llvm::DenseSet<const Decl *> Seen, Reported;
};

} // namespace

bool copiesHostPointers(const Program &P, const Construct &Where,
                        const Expr *Array, QualType Element) {
  return (isDataPointer(Element) || findPointerMember(P, Element)) &&
         !P.Opts.Managed && !innerPointersAreListed(P, Where, Array, Element) &&
         !holdsDeviceAddresses(P, Where, Array);
}

void checkPointerArray(const Program &P, const Construct &Where,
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

void checkData(const Program &P) {
  for (const Construct &D : P.Constructs)
    for (auto [C, Ref] : D.items()) {
      checkLength(P, D, C, Ref);
      checkElements(P, D, C, Ref);
    }
}

void checkRoutineGlobals(const Program &P) {
  RoutineGlobals Checker(P);
  for (const Construct &D : P.Constructs)
    if (D.isCompute() && !D.isLEO())
      Checker.visitCalls(collectUses(P, D.Body));
  for (const auto &[Function, Routine] : P.Routines)
    Checker.visit(Function);
}

} // namespace offloadcc
