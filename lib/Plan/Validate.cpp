#include "offloadcc/Plan/Validate.h"
#include "offloadcc/Analysis/Syntax/Atomic.h"
#include "offloadcc/Analysis/Syntax/Jumps.h"
#include "offloadcc/Analysis/Syntax/Uses.h"
#include "offloadcc/Plan/DeviceTypes.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/CharInfo.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

using CK = ClauseKind;
using DK = DirectiveKind;

bool isArrayOfPointers(const DataRef &Ref) {
  QualType Type = Ref.Base.Value->getType();
  const ArrayType *Array = Type->getAsArrayTypeUnsafe();
  return Ref.Dimensions.size() <= 1 && (Array || Type->isPointerType()) &&
         isDataPointer(Array ? Array->getElementType()
                             : Type->getPointeeType());
}

bool contradicts(const Clause &A, const Clause &B) {
  // One after `device_type` overrides one before it.
  if (A.DeviceTypes != B.DeviceTypes)
    return false;
  auto AreAmong = [&](ArrayRef<CK> Kinds) {
    return llvm::is_contained(Kinds, A.Kind) &&
           llvm::is_contained(Kinds, B.Kind);
  };
  if (A.Kind != B.Kind)
    return AreAmong({CK::Seq, CK::Auto}) ||
           AreAmong({CK::Auto, CK::Independent}) ||
           AreAmong({CK::DefaultNone, CK::DefaultPresent}) ||
           AreAmong({CK::Read, CK::Write, CK::Update}) ||
           AreAmong({CK::Read, CK::Capture});
  return AreAmong({CK::If, CK::Self, CK::Async, CK::NumGangs, CK::NumWorkers,
                   CK::VectorLength, CK::Collapse, CK::Tile, CK::DeviceNum,
                   CK::DefaultAsync, CK::Target, CK::Signal, CK::Stream}) &&
         !llvm::equal(A.Arguments, B.Arguments, [](Operand One, Operand Other) {
           return One.Value && Other.Value
                      ? isSameExpression(One.Value, Other.Value)
                      : One.Value == Other.Value;
         });
}

class Validator {
public:
  Validator(const Program &P, const Construct &D) : P(P), D(D) {}

  void run() {
    validateNesting();
    if (D.Body)
      validateBody();
    for (const Clause &C : D.Clauses) {
      for (const Operand &Argument : C.Arguments)
        validateArgument(C, Argument.Value);
      validateNumber(C.With.Length.Value, "a length");
      for (const DataRef &Ref : C.Refs)
        validateRef(C, Ref);
      validateModifiers(C);
    }
  }

  /// Reports the faults that leave the construct fit to be planned.
  void runForLowering() const {
    if (D.isCompute())
      validateRegion();
    if (llvm::is_contained({DK::Init, DK::Shutdown, DK::Set}, D.Kind))
      validateDeviceType();
    for (const auto &[Number, C] : llvm::enumerate(D.Clauses)) {
      validateExtent(C);
      for (const Clause &Earlier : ArrayRef(D.Clauses).take_front(Number))
        if (contradicts(Earlier, C)) {
          error(C.Range, "'{}' contradicts the '{}' before it", C.Name,
                Earlier.Name);
          P.Diags.note(Earlier.Range, "keep one of the two");
        }
    }
  }

private:
  template <class... Args>
  void error(SourceRange Where, fmt::format_string<Args...> Message,
             Args &&...Values) const {
    P.Diags.error(Where, fmt::format(Message, std::forward<Args>(Values)...));
  }

  void validateNesting() const {
    const Construct *Region = D.Parent ? D.Parent->compute() : nullptr;
    if (Region &&
        (Region->isLEO() || !(D.Kind == DK::Loop || D.Kind == DK::Atomic))) {
      error(D.Location, "'{}' cannot be used inside '{}'", D.Name,
            Region->Name);
      P.Diags.note(Region->Location, D.HasLoop && !Region->isLEO()
                                         ? "the region starts here; write the "
                                           "inner directive as 'loop' alone"
                                         : "the region starts here; move the "
                                           "inner directive out of it");
    }
    const Directive *Routine = D.Function ? P.routineOf(D.Function) : nullptr;
    if (!Routine || Region || D.Kind != DK::Loop || D.has(CK::Seq))
      return;
    for (CK Level : {CK::Gang, CK::Worker, CK::Vector}) {
      if (Routine->has(Level))
        return;
      if (const Clause *Excess = D.find(Level)) {
        P.Diags.warn(Warning::Dialect, Excess->Range,
                     fmt::format("a '{0}' loop needs 'routine {0}' on its "
                                 "function, and runs sequentially here",
                                 Excess->Name));
        P.Diags.note(Routine->Location, "the routine's level is given here");
      }
    }
  }

  void validateBody() const {
    if (isa<DeclStmt>(D.Body)) {
      error(D.Body->getBeginLoc(),
            "'{}' must be followed by a statement, not a declaration", D.Name);
      return;
    }
    if (D.HasLoop && !isLoop(D.Kind == DK::Loop || !P.Markers.contains(D.Body)
                                 ? P.unwrap(D.Body)
                                 : D.Body))
      error(D.Body->getBeginLoc(), "'{}' must be followed by a loop", D.Name);
    if (D.Kind == DK::Atomic && !matchAtomic(D)) {
      error(D.Body->getSourceRange(), "this statement cannot be atomic");
      P.Diags.note(D.Location,
                   D.has(CK::Capture)
                       ? "write 'v = x++', 'v = x += e' or '{ v = x; x += e; }'"
                   : D.has(CK::Read)  ? "write 'v = x'"
                   : D.has(CK::Write) ? "write 'x = e'"
                                      : "write 'x++', 'x += e' or 'x = x + e'");
    }
    if (D.Kind == DK::Loop)
      return;
    Jumps Leaving = jumpsOf(P, D.Body);
    const Stmt *Jump = Leaving.certain();
    // Such a construct has nothing to copy back or to free at its end.
    auto OnlyAsserts = [](const Clause &C) {
      return C.Kind == CK::Present || C.Kind == CK::DevicePtr;
    };
    if (Jump && D.Kind == DK::Data && !Leaving.Break && !Leaving.Continue &&
        llvm::all_of(D.Clauses, OnlyAsserts)) {
      P.Diags.warn(Warning::Dialect, Jump->getSourceRange(),
                   "OpenACC allows no jump out of 'data'; this one ends the "
                   "construct");
    } else if (Jump) {
      error(Jump->getSourceRange(), "cannot jump out of '{}'", D.Name);
      P.Diags.note(D.Location,
                   "set a flag, and jump after the end of this construct");
    }
    for (const SwitchCase *Label =
             cast<SwitchStmt>(D.Marker)->getSwitchCaseList();
         Label; Label = Label->getNextSwitchCase())
      if (isa<CaseStmt>(Label))
        error(Label->getBeginLoc(), "cannot jump into '{}'", D.Name);
    if (!jumpsOf(P, D.Body).HasEntry)
      return;
    TokenRange Range = P.Tokens.statement(D.Body);
    auto IsInside = [&](const Stmt *S) {
      return Range.contains(P.Tokens.indexOf(S->getBeginLoc()));
    };
    for (const Stmt *S : statementsIn(P, D.Function->getBody()))
      if (const auto *Goto = dyn_cast<GotoStmt>(S);
          Goto && !IsInside(Goto) && IsInside(Goto->getLabel()->getStmt()))
        error(Goto->getSourceRange(), "cannot jump into '{}'", D.Name);
  }

  /// What a kernel could not be made of.
  void validateRegion() const {
    const Uses &Used = collectUses(P, D.Body);
    for (const auto &[Call, Callee] : Used.Calls) {
      const Directive *Routine = Callee ? P.routineOf(Callee) : nullptr;
      const Clause *Bind = Routine ? Routine->find(CK::Bind) : nullptr;
      if (Bind && !isValidAsciiIdentifier(Bind->Words.front()))
        error(Bind->Range, "'bind' needs the name of a function");
    }
    if (Used.This.empty() || Used.Lambdas.empty())
      return;
    for (const Stmt *Part : statementsIn(P, D.Body))
      if (const auto *Lambda = dyn_cast<LambdaExpr>(Part))
        validateLambda(*Lambda, Used);
  }

  void validateLambda(const LambdaExpr &Lambda, const Uses &Region) const {
    TokenRange Text = P.Tokens.rangeOf(Lambda.getSourceRange());
    bool UsesRegionsThis = llvm::any_of(Region.This, [&](const Use &U) {
      return Text.contains(P.Tokens.indexOf(U.Where->getBeginLoc()));
    });
    for (const LambdaCapture &Listed : Lambda.explicit_captures())
      if (UsesRegionsThis && Listed.getCaptureKind() == LCK_StarThis) {
        error(Listed.getLocation(),
              "a lambda in a region cannot capture '*this'");
        P.Diags.note(Listed.getLocation(),
                     "capture a named copy, as in '[self = *this]'");
      }
  }

  void validateDeviceType() const {
    const Clause *Type = D.find(CK::DeviceType);
    if (Type && !deviceTypeNumber(Type->Words.front()))
      error(Type->Range, "unknown device type '{}'; use 'nvidia' or 'host'",
            Type->Words.front());
  }

  /// A class may convert to a number.
  static bool mayConvert(QualType Type) {
    const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
    return Class && Class->hasDefinition() &&
           !Class->getVisibleConversionFunctions().empty();
  }

  void validateModifiers(const Clause &C) const {
    for (const std::optional<DataRef> *Data : {&C.With.Into, &C.With.Alloc})
      if (*Data)
        validateRef(C, **Data);
    auto ValidateValue = [&](const DataRef &Value, bool IsCondition) {
      QualType Type = Value.Base.Value->getType();
      if (!Value.Dimensions.empty())
        validateRef(C, Value);
      else if (!IsCondition || !(Type->isPointerType() || Type->isArrayType()))
        validateNumber(Value.Base.Value, fmt::format("'{}'", Value.Text));
    };
    for (const auto *Value : {&C.With.AllocIf, &C.With.FreeIf, &C.With.Align})
      if (*Value)
        ValidateValue(**Value, Value != &C.With.Align);
    for (const DataRef &Value : llvm::concat<const DataRef>(
             C.With.Extent, C.With.IntoExtent, C.With.AllocExtent))
      if (Value.Base.Value)
        ValidateValue(Value, false);
  }

  void validateExtent(const Clause &C) const {
    auto ValidateValue = [&](const DataRef &Value) {
      if (Value.Dimensions.size() > (C.With.Extent.empty() ? 0U : 1U))
        error(Value.Range, "expected one value, or with 'extent' a section of "
                           "one value for each pointer");
    };
    for (const auto *Value : {&C.With.AllocIf, &C.With.FreeIf, &C.With.Align})
      if (*Value)
        ValidateValue(**Value);
    llvm::for_each(llvm::concat<const DataRef>(C.With.Extent, C.With.IntoExtent,
                                               C.With.AllocExtent),
                   ValidateValue);
    if (C.With.Extent.empty())
      return;
    for (const DataRef &Ref : C.Refs)
      for (const DataRef *Table : {&Ref, C.With.Into ? &*C.With.Into : &Ref})
        if (!isArrayOfPointers(*Table))
          error(Table->Range, "'extent' is for a one-dimensional array of "
                              "pointers, as in 'rows[0:count]'");
  }

  void validateNumber(const Expr *Value, const std::string &What) const {
    if (Value && !Value->getType()->isRealType() &&
        !mayConvert(Value->getType()))
      error(Value->getSourceRange(), "{} must be an integer, not '{}'", What,
            Value->getType().getAsString());
  }

  void validateArgument(const Clause &C, const Expr *Value) const {
    if (!Value)
      return;
    if (C.Kind == CK::Collapse || C.Kind == CK::GangDimension) {
      std::optional<llvm::APSInt> Count =
          Value->getIntegerConstantExpr(P.Context);
      if (!Count || *Count < 1)
        error(Value->getSourceRange(), "'{}' needs a positive constant",
              C.Name);
    } else if (C.Kind == CK::Status) {
      if (!Value->isLValue() || !Value->getType()->isRecordType())
        error(Value->getSourceRange(),
              "'status' needs a variable of type '_Offload_status'");
    } else if (Value->getType()->isVoidType() ||
               (C.Kind != CK::If && C.Kind != CK::Self &&
                (!D.isLEO() || C.Kind == CK::Target))) {
      validateNumber(Value, fmt::format("the value of '{}'", C.Name));
    }
  }

  void validateRef(const Clause &C, const DataRef &Ref) const {
    const Expr *Base = Ref.Base.Value;
    QualType Type = Base->getType();
    if ((!Base->isLValue() && !Type->isPointerType()) ||
        Type->isFunctionType() || Base->refersToBitField())
      return error(Ref.Range, "'{}' must be a variable, a member or a section",
                   Ref.Text);
    if (C.isPrivate() && !variableOf(Base) && !isa<MemberExpr>(Base))
      return error(Ref.Range, "'{}' takes a variable or a member", C.Name);
    if ((C.Kind == CK::DevicePtr || C.Kind == CK::Attach ||
         C.Kind == CK::Detach) &&
        !Type->isPointerType() && !Type->isArrayType())
      return error(Ref.Range, "'{}' takes a pointer, and '{}' is not one",
                   C.Name, Ref.Text);
    if (Ref.Dimensions.empty() && Type->isIncompleteType() &&
        !Type->isArrayType())
      return error(Ref.Range, "'{}' has an incomplete type", Ref.Text);
    for (const Dimension &Dim : Ref.Dimensions) {
      if (!Type->isPointerType() && !Type->isArrayType()) {
        error(Dim.Location, "cannot take a section of '{}'",
              Type.getAsString());
        if (Type->isRecordType())
          P.Diags.note(Ref.Range, "name the elements through a pointer, as in "
                                  "'v.data()[0:count]'");
        return;
      }
      if (Type->isPointerType() && &Dim != &Ref.Dimensions.front() &&
          (C.isPrivate() || D.isLEO()))
        return error(Dim.Location, "'{}' cannot follow the pointers in '{}'",
                     C.Name, P.text(Base));
      for (const Operand &Bound : {Dim.Start, Dim.Length, Dim.Stride})
        validateNumber(Bound.Value, "a section's bound");
      if (Dim.Stride && !D.isLEO())
        error(Dim.Stride.Value->getSourceRange(),
              "an OpenACC section is '[start:length]', with no stride");
      Type = Type->isPointerType()
                 ? Type->getPointeeType()
                 : P.Context.getAsArrayType(Type)->getElementType();
    }
    if (C.Kind == CK::Reduction)
      validateReduction(C, Ref, P.Context.getBaseElementType(Type));
  }

  void validateReduction(const Clause &C, const DataRef &Ref,
                         QualType Type) const {
    if (hasSubobject(Type, [](const Subobject &Part) {
          return Part.Type->isUnionType();
        }))
      return error(Ref.Range,
                   "cannot reduce '{}', as it holds a union; list the member "
                   "that is meant",
                   Ref.Text);
    bool Bitwise =
        llvm::is_contained({ReductionOperator::BitAnd, ReductionOperator::BitOr,
                            ReductionOperator::BitXor},
                           C.Operator);
    bool Ordered = C.Operator == ReductionOperator::Max ||
                   C.Operator == ReductionOperator::Min;
    if (Type->isPointerType()) {
      error(Ref.Range, "cannot reduce the pointer '{}'", Ref.Text);
      P.Diags.note(Ref.Range,
                   fmt::format("give a length, as in '{}[0:count]'", Ref.Text));
    } else if ((Bitwise && Type->isFloatingType()) ||
               (Ordered && Type->isAnyComplexType()) ||
               Type.isConstQualified()) {
      error(Ref.Range, "cannot reduce '{}', of type '{}', with '{}'", Ref.Text,
            Type.getAsString(), spelling(C.Operator).str());
    }
  }

  const Program &P;
  const Construct &D;
};

} // namespace

void validateBinding(const Program &P, const std::deque<Directive> &Read) {
  llvm::DenseSet<SourceLocation> Bound;
  for (const Construct &D : P.Constructs)
    Bound.insert(D.Location);
  for (const auto &[Marker, Instance] : P.Markers)
    Bound.insert(Marker->getBeginLoc());
  for (const Directive &D : Read)
    if (!Bound.contains(D.Location) && D.Kind != DirectiveKind::Routine &&
        D.Kind != DirectiveKind::Cache)
      P.Diags.error(D.Location, fmt::format("'{}' cannot be used here; put it "
                                            "in the body of a function",
                                            D.Name));
}

bool validate(const Program &P) {
  unsigned Before = P.Diags.errorCount();
  for (const Construct &D : P.Constructs)
    Validator(P, D).run();
  if (P.Diags.errorCount() != Before)
    return false;
  for (const Construct &D : P.Constructs)
    Validator(P, D).runForLowering();
  return true;
}

} // namespace offloadcc
