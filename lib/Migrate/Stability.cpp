#include "Stability.h"
#include "offloadcc/Analysis/Syntax/Calls.h"

using namespace clang;

namespace offloadcc::migrate {

/// Whether \p Call gives the library only numbers and literal text, as when it
/// prints or reads a clock.
static bool givesLibraryOnlyValues(const Unit &U, const CallSite &Call) {
  const auto *Plain = dyn_cast<CallExpr>(Call.first);
  return Plain && Call.second && Call.second->isExternC() &&
         !U.isUsers(Call.second) &&
         llvm::all_of(Plain->arguments(), [](const Expr *Each) {
           return Each->getType()->isArithmeticType() ||
                  isa<StringLiteral>(Each->IgnoreParenImpCasts());
         });
}

bool mayWriteUnseen(const Unit &U, Uses Code) {
  llvm::erase_if(Code.Stores, [&](const Expr *Target) {
    return U.isOnDevice(*Target, nullptr);
  });
  llvm::erase_if(Code.Calls, [&](const CallSite &Call) {
    return U.isOnDevice(*Call.first, nullptr) ||
           givesLibraryOnlyValues(U, Call);
  });
  // The statements under OpenMP's directives are among the rest.
  Code.HasOpenMP = false;
  return !writesOnly(U.P, Code, [](const Expr &Holder) {
    const VarDecl *Variable = variableOf(&Holder);
    return Variable && !Variable->getType()->isReferenceType();
  });
}

bool isExposed(const Program &P, const Expr *E) {
  const Uses &Read = collectUses(P, E);
  return !valueOf(P, E) &&
         (Read.ReadsMemory || !Read.This.empty() || Read.hasOpaqueCall() ||
          llvm::any_of(Read.Variables, [&](const Use &Named) {
            const VarDecl *Variable = Named.Variable;
            return !Variable->getType().isConstant(P.Context) &&
                   mayBeAliased(P, Variable,
                                dyn_cast_or_null<FunctionDecl>(
                                    Variable->getParentFunctionOrMethod()));
          }));
}

} // namespace offloadcc::migrate
