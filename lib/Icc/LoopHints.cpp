// icc's `ivdep` waives only the dependences that it cannot prove, and `simd`
// gives each lane its own variables. Clang's `assume_safety` does neither, so a
// loop gets it only where overlap between arrays is all that is left to assume.
// Any other is vectorised behind Clang's own checks.
#include "offloadcc/Analysis/Symbolic/Dependence.h"
#include "offloadcc/Analysis/Syntax/Uses.h"
#include "offloadcc/Analysis/Syntax/VectorSafety.h"
#include "offloadcc/Icc/Lowering.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SaveAndRestore.h"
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
  if (Name == "ivdep" ||
      (Name == "simd" && !llvm::Regex("vectorlength[ \t]*\\(").match(Pragma)))
    return Hint::Independent;
  return Name == "vector" || Name == "simd" ? Hint::Vectorize : Hint::None;
}

/// \p Function holds the loop, and may be null.
bool onlyOverlapIsInDoubt(const Program &P, const Stmt *S,
                          const FunctionDecl *Function) {
  std::optional<CountedLoop> Loop =
      P.Opts.Optimise && Function && !Function->isDependentContext()
          ? matchCountedLoop(S)
          : std::nullopt;
  if (!Loop || mayBeAliased(P, Loop->Index, Function))
    return false;
  // An outer scalar may be in memory, where OpenMP or a region shares it.
  const Uses &Body = collectUses(P, Loop->For->getBody());
  return !Body.HasLoop && keepsToRegisters(P, Loop->For->getBody()) &&
         llvm::all_of(Body.Changed,
                      [&](const VarDecl *Variable) {
                        return Body.Locals.contains(Variable);
                      }) &&
         dependsOnlyByOverlap(P, *Loop, Function);
}

class HintWriter : public ConstDynamicRecursiveASTVisitor {
public:
  HintWriter(const Program &P, Edits &Changes) : P(P), Changes(Changes) {}

  bool TraverseLambdaExpr(const LambdaExpr *Lambda) override {
    llvm::SaveAndRestore<const FunctionDecl *> Inside(
        Function, Lambda->getCallOperator());
    return ConstDynamicRecursiveASTVisitor::TraverseLambdaExpr(Lambda);
  }

  bool TraverseDecl(const Decl *D) override {
    llvm::SaveAndRestore Inside(Function, isa_and_nonnull<FunctionDecl>(D)
                                              ? cast<FunctionDecl>(D)
                                              : Function);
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
      if (Log.isPragma(Index, "clang loop"))
        return;
      Wanted = std::max(Wanted, hintOf(Log.line(Index).Text));
    }
    if (Wanted == Hint::None || isUnderOpenACC(Keyword))
      return;
    const char *Mode = Wanted == Hint::Scalar ? "disable" : "enable";
    if (Wanted == Hint::Independent && onlyOverlapIsInDoubt(P, Loop, Function))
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
  const FunctionDecl *Function = nullptr;
  llvm::DenseSet<const Stmt *> Taken;
};

} // namespace

void lowerLoopHints(const Program &P, Edits &Changes) {
  if (llvm::any_of(P.Tokens.Lines, [&](const auto &Line) {
        return P.Tokens[Line.first].Is == TokenLog::Role::Pragma &&
               hintOf(Line.second.Text) != Hint::None;
      }))
    HintWriter(P, Changes).TraverseDecl(P.Context.getTranslationUnitDecl());
}

} // namespace offloadcc
