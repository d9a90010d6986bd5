#include "HostProcess.h"
#include "offloadcc/Analysis/Syntax/Calls.h"

using namespace clang;

namespace offloadcc::migrate {
namespace {

/// Whether \p Call may reach a directive.
bool mayOffload(const Unit &U, const CallSite &Call) {
  return !Call.second || U.knows(Fact::Offloads, Call.second);
}

/// Whether the child of a `fork` in \p Function certainly needs no device.
bool childStaysOnHost(const Unit &U, const FunctionDecl *Function) {
  if (!Function || U.knows(Fact::Offloads, Function))
    return false;
  const Uses &Used = collectUses(U.P, Function->getBody());
  return llvm::none_of(
             Used.Calls,
             [&](const CallSite &Call) { return mayOffload(U, Call); }) &&
         llvm::any_of(Used.Calls, [](const CallSite &Call) {
           const auto *Written = dyn_cast<CallExpr>(Call.first);
           return Written &&
                  callsLibrary(*Written,
                               {"execl", "execle", "execlp", "execv", "execve",
                                "execvp", "_exit", "_Exit"});
         });
}

bool mayRunInMainThread(const Unit &U, const FunctionDecl *Function) {
  bool Found = Function && Function->isMain();
  for (const FunctionDecl *Main : U.Functions)
    if (Main->isMain() && Main->doesThisDeclarationHaveABody())
      forEachCallee(U.P, collectUses(U.P, Main->getBody()),
                    [&](const FunctionDecl &Callee) {
                      Found |= declaresSameEntity(&Callee, Function);
                      return U.isUsers(&Callee);
                    });
  return Found;
}

/// Whether \p Call runs before anything starts the runtime's threads.
bool precedesDirectives(const Unit &U, const CallExpr &Call,
                        const FunctionDecl *In) {
  if (!In || !In->isMain())
    return false;
  const TokenLog &Log = U.P.Tokens;
  unsigned Place = Log.indexOf(Call.getBeginLoc());
  const Uses &Used = collectUses(U.P, In->getBody());
  return llvm::none_of(Used.Constructs,
                       [&](const Construct *D) { return D->Token < Place; }) &&
         llvm::none_of(Used.Calls, [&](const CallSite &Other) {
           return Log.indexOf(Other.first->getBeginLoc()) < Place &&
                  mayOffload(U, Other);
         });
}

} // namespace

void checkHostProcess(Unit &U) {
  if (llvm::any_of(U.P.Constructs, std::mem_fn(&Construct::isCompute)))
    U.learn(Fact::HasRegions);
  for (auto [Call, In] : U.Calls)
    if (callsLibrary(*Call,
                     {"sigwait", "sigwaitinfo", "sigtimedwait", "signalfd"}))
      U.learn(Fact::WaitsForSignals);
  for (auto [Call, In] : U.Calls) {
    auto Decline = [&](const char *Reason, const char *Advice) {
      if (U.knows(Fact::HasRegions))
        U.decline(U.Files.placeOf(Call->getBeginLoc()), Reason, Advice);
    };
    if (callsLibrary(*Call, {"fork", "daemon", "forkpty"}) &&
        !childStaysOnHost(U, In))
      Decline(
          "the child of a 'fork' may reach a directive, and OpenMP gives it "
          "no device",
          "fork in a function that has no directive, and end the child "
          "there with 'exec' or '_exit'");
    if (callsLibrary(*Call, {"pthread_exit", "thrd_exit"}) &&
        mayRunInMainThread(U, In))
      Decline("OpenMP's threads would keep the process alive after the main "
              "thread ends",
              "join the other threads, and return from 'main'");
    if (callsLibrary(*Call, {"pthread_sigmask", "sigprocmask"}) &&
        U.knows(Fact::WaitsForSignals) && !precedesDirectives(U, *Call, In))
      Decline("OpenMP's threads may have started already, and would take the "
              "signals that this blocks",
              "block them in 'main', before the first directive");
    if (callsLibrary(*Call, {"fesetround", "fesetenv", "fetestexcept"}) &&
        !U.isOnDevice(*Call, In))
      Decline(
          "OpenMP's devices do not share the host's rounding mode or "
          "exception flags",
          "set the mode, or test the flags, inside each region that needs it");
  }
}

} // namespace offloadcc::migrate
