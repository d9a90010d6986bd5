#include "EmptySections.h"
#include "Dialect/Dialect.h"
#include "Origins.h"
#include "offloadcc/Analysis/Syntax/Calls.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

bool isZero(const Program &P, const Expr *E) {
  return E->isNullPointerConstant(P.Context,
                                  Expr::NPC_ValueDependentIsNotNull) ||
         valueOf(P, E) == 0;
}

/// What \p S tests for being null or 0. Either may be null.
std::array<const Expr *, 2> testedBy(const Program &P, const Stmt *S) {
  if (const auto *If = dyn_cast<IfStmt>(S))
    return {If->getCond()};
  if (const auto *Choice = dyn_cast<ConditionalOperator>(S))
    return {Choice->getCond()};
  if (const auto *Not = dyn_cast<UnaryOperator>(S))
    return {Not->getOpcode() == UO_LNot ? Not->getSubExpr() : nullptr};
  const auto *Pair = dyn_cast<BinaryOperator>(S);
  if (Pair && Pair->isLogicalOp())
    return {Pair->getLHS(), Pair->getRHS()};
  if (!Pair || !Pair->isComparisonOp())
    return {};
  return {isZero(P, Pair->getRHS()) ? Pair->getLHS() : nullptr,
          isZero(P, Pair->getLHS()) ? Pair->getRHS() : nullptr};
}

bool mayBeZero(const Unit &U, const Expr *E) {
  const ValueDecl *Named = declarationOf(E->IgnoreParenImpCasts());
  return Named &&
         llvm::any_of(sourcesOf(U, Named), [&](const ValueDecl *Source) {
           return U.knows(Fact::MayBeZero, Source);
         });
}

/// \p Number, which may be null, is a variable or a member.
bool startsAsZero(const Unit &U, const ValueDecl *Number) {
  if (const auto *Variable = dyn_cast_or_null<VarDecl>(Number))
    return !isa<ParmVarDecl>(Variable) && Variable->hasInit() &&
           isZero(U.P, Variable->getInit());
  return Number && U.knows(Fact::StartsAsZero, Number);
}

void learnFromConstructor(Unit &U, const CXXConstructorDecl &Constructor) {
  for (const CXXCtorInitializer *Each : Constructor.inits())
    if (const FieldDecl *Field = Each->getMember();
        Field && Field->getType()->isIntegerType() &&
        isZero(U.P, Each->getInit()))
      U.learn(Fact::StartsAsZero, Field);
}

void learnFromTests(Unit &U, const FunctionDecl &Function) {
  for (const Stmt *S : statementsIn(U.P, Function.getBody()))
    for (const Expr *Tested : testedBy(U.P, S)) {
      const ValueDecl *Named =
          Tested ? declarationOf(Tested->IgnoreParenImpCasts()) : nullptr;
      if (!Named)
        continue;
      // The host tests most pointers, to see whether an allocation failed.
      if (Named->getType()->isIntegerType())
        U.learn(Fact::MayBeZero, Named);
      else if (isDataPointer(Named->getType()) && U.isOnDevice(*S, &Function))
        for (const ValueDecl *Source : sourcesOf(U, Named))
          U.learn(Fact::MayBeZero, Source);
    }
}

/// Learns the pointers that are allocated only under some condition, as by
/// `w = weighted ? malloc(bytes) : NULL`.
void learnFromAssignments(Unit &U, const FunctionDecl &Function) {
  const Program &P = U.P;
  auto IsChoice = [&](const Expr *Value) {
    const auto *Choice =
        dyn_cast<ConditionalOperator>(Value->IgnoreParenCasts());
    return Choice && (isZero(P, Choice->getTrueExpr()) ||
                      isZero(P, Choice->getFalseExpr()));
  };
  for (const VarDecl *Local : collectUses(P, Function.getBody()).Locals)
    if (isDataPointer(Local->getType()) && Local->hasInit() &&
        IsChoice(Local->getInit()))
      U.learn(Fact::MayBeZero, Local);
  for (const Stmt *S : statementsIn(P, Function.getBody())) {
    const auto *Set = dyn_cast<BinaryOperator>(S);
    if (!Set || Set->getOpcode() != BO_Assign || !isDataPointer(Set->getType()))
      continue;
    const ValueDecl *Pointer = declarationOf(Set->getLHS());
    const auto *Variable = dyn_cast_or_null<VarDecl>(Pointer);
    const Stmt *Outer = P.parent(S, &Function);
    if (isa_and_nonnull<CompoundStmt>(Outer))
      Outer = P.parent(Outer, &Function);
    // `if (p) p = NULL` follows a `free`, and `if (!p) p = ...` leaves no null.
    const auto *If = dyn_cast_or_null<IfStmt>(Outer);
    bool IsOptional =
        If && If->getCond() &&
        llvm::none_of(statementsIn(P, If->getCond()),
                      [&](const Stmt *Part) {
                        return isa<DeclRefExpr, MemberExpr>(Part) &&
                               declarationOf(cast<Expr>(Part)) == Pointer;
                      }) &&
        (isZero(P, Set->getRHS()) ||
         (!If->getElse() && Variable &&
          (Variable->hasInit() ? isZero(P, Variable->getInit())
                               : Variable->hasGlobalStorage())));
    if (Pointer && (IsOptional || IsChoice(Set->getRHS())))
      U.learn(Fact::MayBeZero, Pointer);
  }
}

} // namespace

void learnOfEmptySections(Unit &U) {
  for (const FunctionDecl *Function : U.Functions)
    if (Function->doesThisDeclarationHaveABody() &&
        !Function->isDependentContext()) {
      learnFromTests(U, *Function);
      learnFromAssignments(U, *Function);
      if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
        learnFromConstructor(U, *Constructor);
    }
  for (auto [Call, In] : U.Calls) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (!Callee || !U.isUsers(Callee) || !U.knows(Fact::Offloads, Callee))
      continue;
    for (auto [Number, Given] : llvm::enumerate(operandsOf(*Call).second))
      if (isZero(U.P, Given))
        U.learn(Fact::GetsZero, Callee, fmt::format(" {}", Number));
  }
  for (const FunctionDecl *Function : U.Functions)
    if (Function->doesThisDeclarationHaveABody() &&
        U.knows(Fact::Offloads, Function))
      for (auto [Number, Parameter] : llvm::enumerate(Function->parameters()))
        if (U.knows(Fact::GetsZero, Function, fmt::format(" {}", Number)))
          U.learn(Fact::MayBeZero, Parameter);
  for (const RawFile *File : U.Files.all())
    for (const RawDirective &Line : File->Directives)
      if (includedName(*File, Line) == "mpi.h")
        U.learn(Fact::UsesMPI);
}

void guardAgainstNull(const Rewrite &Out, const Expr *Pointer, Section &Data) {
  if (!isDataPointer(Pointer->getType()) || Data.Dimensions.empty() ||
      !mayBeZero(Out.U, Pointer))
    return;
  Section::Bounds &Rows = Data.Dimensions.front();
  if (!Rows.IsIndex && !Rows.Length.empty() && Rows.Length != "0")
    Rows.Length = fmt::format("{} ? {} : 0", Data.Base, Rows.Length);
}

bool mayBeEmpty(const Unit &U, const Listing &Item) {
  const Expr *Length = Item.length();
  if (!Length || !isDataPointer(Item.base()->getType()))
    return false;
  if (mayBeZero(U, Item.base()))
    return true;
  if (std::optional<int64_t> Count = valueOf(U.P, Length))
    return *Count == 0;
  // A rank may get no part of the data.
  return U.knows(Fact::UsesMPI) ||
         llvm::any_of(statementsIn(U.P, Length), [&](const Stmt *S) {
           if (!isa<DeclRefExpr, MemberExpr>(S))
             return false;
           return mayBeZero(U, cast<Expr>(S)) ||
                  startsAsZero(U, declarationOf(cast<Expr>(S)));
         });
}

} // namespace offloadcc::migrate
