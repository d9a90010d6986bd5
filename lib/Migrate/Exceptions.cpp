#include "Exceptions.h"

using namespace clang;

namespace offloadcc::migrate {

void learnOfExceptions(Unit &U) {
  if (!U.P.Context.getLangOpts().CXXExceptions)
    return;
  for (const FunctionDecl *Function : U.Functions)
    if (Function->doesThisDeclarationHaveABody())
      for (const Stmt *S : statementsIn(U.P, Function->getBody())) {
        if (isa<CXXTryStmt>(S))
          U.learn(Fact::Catches);
        if (isa<CXXThrowExpr>(S)) {
          U.learn(Fact::Throws);
          U.learn(Fact::Throws, Function);
        }
      }
  U.spreadToCallers(Fact::Throws);
}

bool mayBeLeftByException(const Unit &U, const Construct &D, const Stmt *Code) {
  const Program &P = U.P;
  if (!Code || D.isCompute() || !P.Context.getLangOpts().CXXExceptions ||
      !U.knows(Fact::Catches))
    return false;
  // Nearly all of the library may throw for want of memory. That counts only
  // where the function itself expects an exception.
  bool IsInTry = false;
  for (const Stmt *S = D.Marker; S; S = P.parent(S, D.Function))
    IsInTry |= isa<CXXTryStmt>(S);
  return llvm::any_of(statementsIn(P, Code), llvm::IsaPred<CXXThrowExpr>) ||
         llvm::any_of(collectUses(P, Code).Calls, [&](const CallSite &Call) {
           const FunctionDecl *Callee = Call.second;
           if (U.isOnDevice(*Call.first, nullptr))
             return false;
           if (!Callee || Callee->isVirtualAsWritten())
             return IsInTry || U.knows(Fact::Throws);
           return (IsInTry && !Callee->isExternC()) ||
                  U.knows(Fact::Throws, Callee);
         });
}

void finishOnException(const Construct &D, Replacement &New) {
  if (New.After.empty())
    return;
  New.Before.emplace_back("try");
  Lines Handler;
  // A directive's marker is no block of the user's.
  if (!isa<CompoundStmt>(D.Body) || llvm::any_of(D.Children, [&](auto *Inner) {
        return Inner->Marker == D.Body;
      })) {
    New.Before.emplace_back("{");
    Handler.emplace_back("}");
  }
  Handler.emplace_back("catch (...) {");
  llvm::append_range(Handler, New.After);
  llvm::append_values(Handler, std::string("throw;"), std::string("}"));
  New.After.insert(New.After.begin(), Handler.begin(), Handler.end());
}

} // namespace offloadcc::migrate
