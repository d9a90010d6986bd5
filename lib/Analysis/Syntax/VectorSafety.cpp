#include "offloadcc/Analysis/Syntax/VectorSafety.h"
#include "offloadcc/Analysis/Syntax/Calls.h"

using namespace clang;

namespace offloadcc {
namespace {

bool isPlainCall(const Program &P, const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || isa<CXXMethodDecl>(Callee) ||
      !llvm::all_of(Call.arguments(), [](const Expr *Argument) {
        return Argument->isPRValue() && Argument->getType()->isArithmeticType();
      }))
    return false;
  if (libraryFunctionOf(*Callee))
    return true;
  // Its effects are known only if it is not recursive.
  const FunctionDecl *Definition = definitionCalled(P, {&Call, Callee});
  return Definition && effectsOf(P, {&Call, Callee}) &&
         keepsToRegisters(P, Definition->getBody());
}

bool usesOnlyRegisters(const Program &P, const Stmt *Code) {
  const Uses &Used = collectUses(P, Code);
  if (Used.HasUnknownCode || Used.HasOpenMP || !Used.HiddenCalls.empty() ||
      llvm::any_of(Used.Locals,
                   [](const VarDecl *Local) {
                     QualType Type = Local->getType();
                     return Type.isVolatileQualified() ||
                            !(Type->isScalarType() || Type->isReferenceType());
                   }) ||
      llvm::any_of(Used.AddressTaken, [](const VarDecl *Variable) {
        return Variable->getType()->isScalarType();
      }))
    return false;
  // Clang reads `c ? x : y` as a choice of values, and not of addresses.
  llvm::SmallPtrSet<const Stmt *, 8> Loaded;
  return llvm::all_of(statementsIn(P, Code), [&](const Stmt *S) {
    const auto *E = dyn_cast<Expr>(S);
    if (!E)
      return !isa<CXXForRangeStmt>(S);
    if (E->isPRValue() && !E->getType()->isScalarType() &&
        !E->getType()->isVoidType() && !E->getType()->isFunctionType() &&
        !E->getType()->isPlaceholderType())
      return false;
    if (const auto *Cast = dyn_cast<CastExpr>(E)) {
      if (Cast->getCastKind() == CK_LValueToRValue)
        Loaded.insert(Cast->getSubExpr()->IgnoreParens());
      return Cast->getCastKind() != CK_LValueToRValueBitCast;
    }
    if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
      Loaded.insert(Choice->getTrueExpr()->IgnoreParens());
      Loaded.insert(Choice->getFalseExpr()->IgnoreParens());
      return E->isPRValue() || Loaded.contains(E);
    }
    if (const auto *Unary = dyn_cast<UnaryOperator>(E))
      return Unary->getOpcode() != UO_AddrOf ||
             !variableOf(Unary->getSubExpr());
    if (const auto *Call = dyn_cast<CallExpr>(E))
      return isPlainCall(P, *Call);
    return isa<DeclRefExpr, BinaryOperator, ArraySubscriptExpr, MemberExpr,
               ParenExpr, IntegerLiteral, FloatingLiteral, CharacterLiteral,
               ImaginaryLiteral, CXXBoolLiteralExpr, CXXNullPtrLiteralExpr,
               CXXThisExpr, ConstantExpr, InitListExpr, StmtExpr,
               CXXScalarValueInitExpr, SubstNonTypeTemplateParmExpr>(E);
  });
}

} // namespace

bool keepsToRegisters(const Program &P, const Stmt *Code) {
  return P.remember<usesOnlyRegisters>(Code);
}

} // namespace offloadcc
