#include "offloadcc/Directive/Program.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ODRHash.h"
#include "clang/AST/ParentMap.h"

using namespace clang;

namespace offloadcc {

const Construct *Construct::compute() const {
  const Construct *Enclosing = this;
  while (Enclosing && !Enclosing->isCompute())
    Enclosing = Enclosing->Parent;
  return Enclosing;
}

const Stmt *markedStatement(const Stmt *Marker) {
  return cast<DefaultStmt>(cast<SwitchStmt>(Marker)->getBody())->getSubStmt();
}

const Stmt *Program::unwrap(const Stmt *S) const {
  if (Markers.contains(S))
    return unwrap(markedStatement(S));
  if (const auto *Attributed = dyn_cast_or_null<AttributedStmt>(S))
    return unwrap(Attributed->getSubStmt());
  return S;
}

/// Records the parent of all that \p S holds outside expressions and OpenMP.
static void
linkStatements(const Stmt *S,
               llvm::DenseMap<const Stmt *, const Stmt *> &Parents) {
  if (isa<Expr, CapturedStmt>(S))
    return;
  for (const Stmt *Child : S->children())
    if (Child) {
      Parents[Child] = S;
      linkStatements(Child, Parents);
    }
}

static llvm::DenseMap<const Stmt *, const Stmt *>
parentsOfStatements(const Program &, const FunctionDecl *Function) {
  llvm::DenseMap<const Stmt *, const Stmt *> Found;
  linkStatements(Function->getBody(), Found);
  return Found;
}

static ParentMap allParents(const Program &, const FunctionDecl *Function) {
  return ParentMap(Function->getBody());
}

const Stmt *Program::parent(const Stmt *S, const FunctionDecl *Function) const {
  // Few questions are about expressions, which are most of the tree.
  if (const Stmt *Parent = remember<parentsOfStatements>(Function).lookup(S);
      Parent || S == Function->getBody())
    return Parent;
  return remember<allParents>(Function).getParent(S);
}

const Directive *Program::routineOf(const FunctionDecl *Function) const {
  if (const Directive *Routine = Routines.lookup(Function->getCanonicalDecl()))
    return Routine;
  const FunctionDecl *Pattern =
      Function->getTemplateInstantiationPattern(/*ForDefinition=*/false);
  return Pattern ? Routines.lookup(Pattern->getCanonicalDecl()) : nullptr;
}

std::string Program::text(const Expr *E) const {
  if (const auto *This = dyn_cast<CXXThisExpr>(E->IgnoreImpCasts());
      This && This->isImplicit())
    return "this";
  if (const BinaryOperator *Product = asFoldedLength(E)) {
    auto Factor = [&](const Expr *Side) {
      Side = Side->IgnoreImpCasts();
      return !asFoldedLength(Side) &&
                     isa<BinaryOperator, AbstractConditionalOperator>(Side)
                 ? "(" + text(Side) + ")"
                 : text(Side);
    };
    return Factor(Product->getLHS()) + " * " + Factor(Product->getRHS());
  }
  return Tokens.text(Tokens.rangeOf(E->getSourceRange()));
}

const BinaryOperator *asFoldedLength(const Expr *E) {
  const auto *Product = dyn_cast<BinaryOperator>(E->IgnoreImpCasts());
  return Product && Product->getOpcode() == BO_Mul &&
                 Product->getOperatorLoc().isInvalid()
             ? Product
             : nullptr;
}

const VarDecl *variableOf(const Expr *E) {
  const auto *Use =
      E ? dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts()) : nullptr;
  const auto *Variable = Use ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
  return Variable ? Variable->getCanonicalDecl() : nullptr;
}

const ValueDecl *declarationOf(const Expr *E) {
  if (const auto *Member = dyn_cast<MemberExpr>(E->IgnoreParenImpCasts()))
    return Member->getMemberDecl();
  return variableOf(E);
}

const Expr *rootOf(const Expr *E) {
  E = E->IgnoreParenCasts();
  if (isa<DeclRefExpr, CXXThisExpr>(E))
    return E;
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return rootOf(Member->getBase());
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
    return rootOf(Subscript->getBase());
  if (const auto *Unary = dyn_cast<UnaryOperator>(E);
      Unary && Unary->getOpcode() == UO_Deref)
    return rootOf(Unary->getSubExpr());
  return nullptr;
}

bool isSameExpression(const Expr *A, const Expr *B) {
  A = A->IgnoreParenImpCasts();
  B = B->IgnoreParenImpCasts();
  if (A->getStmtClass() != B->getStmtClass())
    return false;
  if (const auto *Use = dyn_cast<DeclRefExpr>(A))
    return declaresSameEntity(Use->getDecl(), cast<DeclRefExpr>(B)->getDecl());
  if (const auto *Member = dyn_cast<MemberExpr>(A))
    return Member->getMemberDecl() == cast<MemberExpr>(B)->getMemberDecl() &&
           isSameExpression(Member->getBase(), cast<MemberExpr>(B)->getBase());
  if (isa<CXXThisExpr>(A))
    return true;
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(A))
    return isSameExpression(Element->getLHS(),
                            cast<ArraySubscriptExpr>(B)->getLHS()) &&
           isSameExpression(Element->getRHS(),
                            cast<ArraySubscriptExpr>(B)->getRHS());
  if (const auto *Binary = dyn_cast<BinaryOperator>(A)) {
    const auto *Other = cast<BinaryOperator>(B);
    return Binary->getOpcode() == Other->getOpcode() &&
           isSameExpression(Binary->getLHS(), Other->getLHS()) &&
           isSameExpression(Binary->getRHS(), Other->getRHS());
  }
  llvm::FoldingSetNodeID First, Second;
  ODRHash FirstNames, SecondNames;
  A->ProcessODRHash(First, FirstNames);
  B->ProcessODRHash(Second, SecondNames);
  return First == Second &&
         FirstNames.CalculateHash() == SecondNames.CalculateHash() &&
         llvm::equal(A->children(), B->children(),
                     [](const Stmt *Left, const Stmt *Right) {
                       return !isa_and_nonnull<Expr>(Left) ||
                              isSameExpression(cast<Expr>(Left),
                                               cast<Expr>(Right));
                     });
}

} // namespace offloadcc
