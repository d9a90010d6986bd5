// -Woffload-uninitialized, for private data that is read before it is set.
// DataFlow.cpp has the same rule for mapped data.
#include "FlowQueries.h"
#include "Rules.h"
#include "clang/AST/StmtOpenMP.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::rules {
namespace {

/// Whether a private copy of \p Variable starts with no value.
bool startsUnset(const Program &P, const VarDecl *Variable, bool IsSection) {
  QualType Type = objectType(Variable);
  if (IsSection && Type->isPointerType())
    Type = Type->getPointeeType();
  const CXXRecordDecl *Class =
      P.Context.getBaseElementType(Type)->getAsCXXRecordDecl();
  return !Class || (Class->hasDefinition() &&
                    Class->hasTrivialDefaultConstructor() && !Class->isEmpty());
}

/// A read of \p Variable, or of its \p Target, if \p Code has no way to write
/// that.
const Expr *readOfUnwritten(const Uses &Code, const VarDecl *Variable,
                            bool Target) {
  const Expr *Read = nullptr;
  for (const Use &U : Code.of(Variable)) {
    Effect How = Target ? U.OnTarget : U.How;
    if (U.mayWrite() || (How != Effect::Read && How != Effect::Unevaluated))
      return nullptr;
    if (!Read && How == Effect::Read)
      Read = U.Where;
  }
  return Read;
}

/// The first access to \p Variable, or to its \p Target, if that is certainly a
/// read.
const Expr *firstRead(const AccessList &Found, const VarDecl *Variable,
                      bool Target) {
  for (const Access &One : Found.All) {
    const Origin *From = One.Where.From;
    if (!From && One.Writes)
      return nullptr;
    if (From && !One.ByNameInCallee &&
        (Target ? From->Holder : From->Object) == Variable)
      return !One.Writes && !From->Lost && comesFirstInEachRun(Found.Table, One)
                 ? One.Site
                 : nullptr;
  }
  return nullptr;
}

/// Whether the first use of \p Variable is the target of a plain assignment, as
/// most are.
bool isAssignedFirst(const Program &P, const Construct &C,
                     const VarDecl *Variable) {
  for (const Stmt *S : statementsIn(P, C.Body))
    if (const auto *Store = dyn_cast<BinaryOperator>(S);
        Store && Store->getOpcode() == BO_Assign &&
        variableOf(rootOf(Store->getLHS())) == Variable &&
        (variableOf(Store->getLHS()) || !Variable->getType()->isPointerType()))
      return !mentionsVariable(Store->getRHS(), Variable);
    else if (isa<DeclRefExpr>(S) && variableOf(cast<Expr>(S)) == Variable)
      return false;
  return true;
}

/// `(void)x` and a test of a section's pointer read nothing that matters.
bool isLoaded(const Program &P, const Expr *Name,
              const FunctionDecl *Function) {
  const Stmt *User = P.parent(Name, Function);
  while (isa_and_nonnull<ParenExpr, ImplicitCastExpr>(User))
    User = P.parent(User, Function);
  const auto *Cast = dyn_cast_or_null<CastExpr>(User);
  return !Cast || Cast->getCastKind() != CK_ToVoid;
}

void report(const Program &P, const Expr *Read, const VarDecl *Variable,
            SourceRange Clause, const std::string &Advice) {
  P.Diags.warn(
      Warning::Uninitialized, Read->getSourceRange(),
      fmt::format("'{}' is private, so it has no value when this reads it",
                  Variable->getNameAsString()));
  P.Diags.note(Clause, Advice);
}

void lintOpenMPPrivates(const Program &P, const Construct &Region) {
  for (const Stmt *S : statementsIn(P, Region.Body))
    if (const auto *Directive = dyn_cast<OMPExecutableDirective>(S);
        Directive && Directive->hasAssociatedStmt())
      for (const auto *Clause : Directive->getClausesOfKind<OMPPrivateClause>())
        for (const Expr *Item : Clause->varlist())
          if (const VarDecl *Variable = variableOf(Item);
              Variable && !Clause->isImplicit() &&
              startsUnset(P, Variable, /*IsSection=*/false))
            if (const Expr *Read =
                    readOfUnwritten(collectUses(P, Directive->getRawStmt()),
                                    Variable, /*Target=*/false);
                Read && isLoaded(P, Read, Region.Function))
              report(P, Read, Variable, Item->getSourceRange(),
                     "use 'firstprivate' to start from its value outside");
}

} // namespace

void lintPrivates(FileFacts &Code, const Construct &C) {
  const Program &P = Code.P;
  if (C.Kind == DirectiveKind::Offload && collectUses(P, C.Body).HasOpenMP)
    lintOpenMPPrivates(P, C);
  for (auto [By, Ref] : C.items()) {
    const VarDecl *Variable = variableOf(Ref.Base.Value);
    if (By.Kind != ClauseKind::Private || !Variable ||
        !startsUnset(P, Variable, !Ref.Dimensions.empty()) ||
        llvm::any_of(C.Children, [&](const Construct *Inner) {
          return isListedBy(*Inner, ClauseKind::Private, Variable);
        }))
      continue;
    bool Target =
        !Ref.Dimensions.empty() && objectType(Variable)->isPointerType();
    const Uses &Inside = collectUses(P, C.Body);
    const Expr *Read = readOfUnwritten(Inside, Variable, Target);
    bool IsOnlyRead = Read;
    // The analysis takes a lambda to read all that it captures.
    if (!Read && Inside.Lambdas.empty() && !isAssignedFirst(P, C, Variable) &&
        Code.accessesOf(C.Body).Opaque.empty())
      Read = firstRead(Code.accessesOf(C.Body), Variable, Target);
    if (Read && isLoaded(P, Read, C.Function))
      report(P, Read, Variable, Ref.Range,
             IsOnlyRead ? "nothing writes it here, so take it out of "
                          "'private', or use 'firstprivate'"
                        : "set it before this read; to accumulate across "
                          "iterations, use 'reduction'");
  }
}

} // namespace offloadcc::rules
