#include "offloadcc/Lower/Desugar.h"
#include "offloadcc/Analysis/Syntax/Uses.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {

namespace {

/// How a range gives its length and its elements.
enum class RangeKind { Sequential, Array, Container };

bool hasOperator(const CXXRecordDecl &Class, OverloadedOperatorKind Operator) {
  return llvm::any_of(Class.methods(), [&](const CXXMethodDecl *Method) {
    return Method->getOverloadedOperator() == Operator;
  });
}

/// Whether \p E names one object however often it is evaluated: `v`, `s->v`.
bool isName(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return isName(Member->getBase());
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return isName(Element->getBase()) && isName(Element->getIdx());
  return isa<DeclRefExpr, CXXThisExpr, IntegerLiteral>(E);
}

RangeKind kindOf(const Program &P, const CXXForRangeStmt &Loop) {
  const Expr *Range = Loop.getRangeInit();
  const Uses &Header = collectUses(P, Range),
             &Body = collectUses(P, Loop.getBody());
  const auto *Bindings = dyn_cast<DecompositionDecl>(Loop.getLoopVariable());
  // The body must leave the name its meaning.
  auto Disturbs = [&](const Use &U) {
    return U.Variable->getDeclName() == Loop.getLoopVariable()->getDeclName() ||
           (Bindings && llvm::any_of(Bindings->bindings(),
                                     [&](const BindingDecl *B) {
                                       return B->getDeclName() ==
                                              U.Variable->getDeclName();
                                     })) ||
           (objectType(U.Variable)->isScalarType() &&
            Body.mayWrite(U.Variable));
  };
  if (Loop.getInit() || !isName(Range) ||
      llvm::any_of(Header.Variables, Disturbs))
    return RangeKind::Sequential;
  if (Range->getType()->isArrayType())
    return RangeKind::Array;
  const auto *Begin = cast<VarDecl>(Loop.getBeginStmt()->getSingleDecl());
  const auto *End = cast<VarDecl>(Loop.getEndStmt()->getSingleDecl());
  const CXXRecordDecl *Class = Begin->getType()->getAsCXXRecordDecl();
  // Before C++17 the iterator is copied from the result of `begin`.
  const Expr *Start = Begin->getInit()->IgnoreImplicit();
  if (const auto *Copy = dyn_cast<CXXConstructExpr>(Start);
      Copy && Copy->isElidable())
    Start = Copy->getArg(0)->IgnoreImplicit();
  bool IsRandomAccess = Class ? hasOperator(*Class, OO_PlusEqual) &&
                                    hasOperator(*Class, OO_Subscript)
                              : Begin->getType()->isPointerType();
  return IsRandomAccess &&
                 P.Context.hasSameType(Begin->getType(), End->getType()) &&
                 isa<CXXMemberCallExpr>(Start)
             ? RangeKind::Container
             : RangeKind::Sequential;
}

void giveIndex(const Program &P, const CXXForRangeStmt &Loop, RangeKind Kind,
               Edits &Changes) {
  const TokenLog &Log = P.Tokens;
  unsigned Open = Log.indexOf(Loop.getForLoc()) + 1,
           Colon = Log.indexOf(Loop.getColonLoc()),
           Close = Log.indexOf(Loop.getRParenLoc());
  std::set<std::string> Macros;
  std::string Range = renderExpression(Log, {}, {Colon + 1, Close - 1}, Macros);
  std::string Element =
      renderExpression(Log, {}, {Open + 1, Colon - 1}, Macros);
  const VarDecl *Variable = Loop.getLoopVariable();
  std::string Index = unusedName(
      Log, fmt::format("{}_index{}",
                       Variable->getIdentifier() ? Variable->getName().str()
                                                 : "range",
                       Variable->getIdentifier() ? "" : std::to_string(Open)));
  bool IsArray = Kind == RangeKind::Array;
  Changes.replace(
      {Open, Close},
      withoutMacros(
          fmt::format(
              "(long {0} = 0; {0} < (long)({1}); ++{0}) {{ {2} = {3}{4}[{0}];",
              Index,
              fmt::format(fmt::runtime(IsArray ? "sizeof({0}) / sizeof({0}[0])"
                                               : "{0}.end() - {0}.begin()"),
                          Range),
              Element, Range, IsArray ? "" : ".begin()"),
          Macros));
  Changes.surround(Log.statement(&Loop), "", " }");
}

void nameBindings(const Program &P, const Construct &Region, Edits &Changes) {
  const Uses &Used = collectUses(P, Region.Body);
  std::set<std::string> Names;
  for (const DeclRefExpr *Binding : Used.Bindings)
    if (!Used.Declared.contains(Binding->getDecl()) &&
        !Binding->refersToBitField())
      Names.insert(Binding->getDecl()->getNameAsString());
  std::string Outer, Inner;
  for (const std::string &Name : Names) {
    // `auto &a = a` would mean the new `a`.
    std::string Between = unusedName(P.Tokens, Name + "_binding");
    Outer += fmt::format("auto &{} = {}; ", Between, Name);
    Inner += fmt::format("auto &{} = {}; ", Name, Between);
  }
  if (!Names.empty())
    Changes.surround({Region.Token, P.Tokens.statement(Region.Body).Last},
                     "{ " + Outer + Inner, " }");
}

} // namespace

Edits desugar(const Program &P) {
  Edits Changes;
  if (!P.Context.getLangOpts().CPlusPlus)
    return Changes;
  // A template has one text, so all its instantiations must agree.
  std::map<unsigned, std::vector<const Construct *>> Instances;
  for (const Construct &D : P.Constructs)
    if (D.Body)
      Instances[D.Token].push_back(&D);
  for (const auto &[Token, Constructs] : llvm::reverse(Instances)) {
    const Construct &First = *Constructs.front();
    auto LoopOf = [&](const Construct *D) {
      return dyn_cast<CXXForRangeStmt>(P.unwrap(D->Body));
    };
    if (First.HasLoop && !First.has(ClauseKind::Seq) && LoopOf(&First) &&
        !P.constructAt(First.Body)) {
      RangeKind Kind = kindOf(P, *LoopOf(&First));
      if (Kind != RangeKind::Sequential &&
          llvm::all_of(Constructs, [&](const Construct *D) {
            return kindOf(P, *LoopOf(D)) == Kind;
          }))
        giveIndex(P, *LoopOf(&First), Kind, Changes);
    }
    if (First.isCompute())
      nameBindings(P, First, Changes);
  }
  return Changes;
}

} // namespace offloadcc
