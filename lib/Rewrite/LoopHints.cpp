// icc's `ivdep` waives only the dependences that it cannot prove, and `simd`
// gives each lane its own variables. Clang's `assume_safety` does neither, so a
// loop gets it only where overlap between arrays is all that is left to assume.
// Any other is vectorised behind Clang's own checks.
#include "offloadcc/Analysis/Uses.h"
#include "offloadcc/Rewrite/IccDialect.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Basic/CharInfo.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

/// In rising order of precedence.
enum class Hint { None, Vectorize, Independent, Scalar };

Hint hintOf(StringRef Pragma) {
  StringRef Name =
      Pragma.take_while([](char C) { return isAsciiIdentifierContinue(C); });
  if (Name == "novector")
    return Hint::Scalar;
  // A vector length limits how far apart the independent iterations are.
  if (Name == "ivdep" || (Name == "simd" && !Pragma.contains("vectorlength(")))
    return Hint::Independent;
  return Name == "vector" || Name == "simd" ? Hint::Vectorize : Hint::None;
}

/// Whether each iteration writes only its own variables and its own element of
/// some arrays, and reads no other element of those.
bool onlyOverlapIsInDoubt(const Program &P, const ForStmt &Loop) {
  const Expr *Stepped = Loop.getInc() ? assignedBy(Loop.getInc()) : nullptr;
  const VarDecl *Index = Stepped ? variableOf(Stepped) : nullptr;
  const Uses &Variables = collectUses(P, Loop.getBody());
  if (!Index || !Variables.Escaped.empty())
    return false;
  auto IsOwnElement = [&](const Expr *Subscript) {
    const auto *Sum =
        dyn_cast<BinaryOperator>(Subscript->IgnoreParenImpCasts());
    if (!Sum || Sum->getOpcode() != BO_Add)
      return variableOf(Subscript) == Index;
    const VarDecl *Left = variableOf(Sum->getLHS());
    const VarDecl *Right = variableOf(Sum->getRHS());
    const VarDecl *Offset = Left == Index ? Right : Left;
    return (Left == Index) != (Right == Index) && Offset &&
           !Variables.Locals.contains(Offset);
  };

  bool Simple = true;
  llvm::DenseMap<const VarDecl *, const Expr *> Written;
  forEachStatement(P, Loop.getBody(), [&](const Stmt *S) {
    if (const auto *Call = dyn_cast<CallExpr>(S)) {
      unsigned Builtin = Call->getBuiltinCallee();
      Simple &=
          Builtin &&
          (P.Context.BuiltinInfo.isConst(Builtin) ||
           P.Context.BuiltinInfo.isConstWithoutErrnoAndExceptions(Builtin));
    }
    const Expr *Target = assignedBy(S);
    if (!Target || Variables.Locals.contains(variableOf(Target)))
      return;
    const auto *Element = dyn_cast<ArraySubscriptExpr>(Target->IgnoreParens());
    if (Element && variableOf(Element->getLHS()) &&
        IsOwnElement(Element->getRHS()))
      Written[variableOf(Element->getLHS())] = Element;
    else
      Simple = false;
  });

  llvm::SmallPtrSet<const Stmt *, 8> AtOwnElement;
  forEachStatement(P, Loop.getBody(), [&](const Stmt *S) {
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(S)) {
      const Expr *Own = Written.lookup(variableOf(Element->getLHS()));
      if (Own && isSameExpression(Element, Own))
        AtOwnElement.insert(Element->getLHS()->IgnoreParenImpCasts());
    } else if (const auto *Use = dyn_cast<DeclRefExpr>(S)) {
      Simple &= !Written.contains(variableOf(Use)) || AtOwnElement.contains(S);
    }
  });
  return Simple && llvm::all_of(Variables.Locals, [](const VarDecl *Local) {
           return Local->getType()->isArithmeticType();
         });
}

class Hinter : public ConstDynamicRecursiveASTVisitor {
public:
  Hinter(const Program &P, Edits &Changes) : P(P), Changes(Changes) {}

  bool TraverseDecl(const Decl *D) override {
    return (D &&
            P.Context.getSourceManager().isInSystemHeader(D->getLocation())) ||
           ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }

private:
  bool VisitStmt(const Stmt *S) override {
    // OpenMP and OpenACC rewrite their own loops.
    if (const auto *Shared = dyn_cast<OMPLoopBasedDirective>(S))
      OMPLoopBasedDirective::doForAllLoops(
          Shared->getRawStmt(), /*TryImperfectlyNestedLoops=*/true,
          Shared->getLoopsNumber(), [&](unsigned, const Stmt *Loop) {
            Taken.insert(Loop);
            return false;
          });
    if (isa<ForStmt, WhileStmt, CXXForRangeStmt>(S) && !Taken.contains(S))
      hint(S);
    return true;
  }

  void hint(const Stmt *Loop) {
    const TokenLog &Log = P.Tokens;
    unsigned Keyword = Log.indexOf(Loop->getBeginLoc());
    Hint Wanted = Hint::None;
    for (unsigned Index = Keyword - 1; Log[Index].Is != TokenLog::Role::Code;
         --Index) {
      if (Log[Index].Is != TokenLog::Role::Pragma)
        continue;
      if (StringRef(Log.line(Index).Text).contains("clang loop"))
        return;
      Wanted = std::max(Wanted, hintOf(Log.line(Index).Text));
    }
    if (Wanted == Hint::None || isUnderOpenACC(Keyword))
      return;
    const auto *For = dyn_cast<ForStmt>(Loop);
    const char *Mode = Wanted == Hint::Scalar ? "disable" : "enable";
    if (Wanted == Hint::Independent && For && onlyOverlapIsInDoubt(P, *For))
      Mode = "assume_safety";
    Changes.surround(
        {Keyword, Keyword},
        fmt::format("_Pragma(\"clang loop vectorize({})\") ", Mode), "");
  }

  bool isUnderOpenACC(unsigned Index) const {
    return llvm::any_of(P.Constructs, [&](const Construct &D) {
      return !D.isLEO() && D.Body && P.Tokens.statement(D.Body).contains(Index);
    });
  }

  const Program &P;
  Edits &Changes;
  llvm::DenseSet<const Stmt *> Taken;
};

} // namespace

void lowerLoopHints(const Program &P, Edits &Changes) {
  if (llvm::any_of(P.Tokens.Lines, [&](const auto &Line) {
        return P.Tokens[Line.first].Is == TokenLog::Role::Pragma &&
               hintOf(Line.second.Text) != Hint::None;
      }))
    Hinter(P, Changes).TraverseDecl(P.Context.getTranslationUnitDecl());
}

} // namespace offloadcc
