#include "DeviceCode.h"
#include "ClangFaults.h"
#include "Lambdas.h"
#include "Queues.h"
#include "Symbols.h"
#include "offloadcc/Analysis/Syntax/Calls.h"
#include "offloadcc/Directive/Listings.h"
#include "offloadcc/Lint/Lint.h"
#include "clang/AST/StmtOpenMP.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

/// The device's link fails on a variable that a system header defines.
void checkLibraryData(Rewrite &Out, const FunctionDecl &Callee) {
  for (const Use &U : collectUses(Out.P, Callee.getBody()).Variables)
    if (const auto *Name = dyn_cast_or_null<DeclRefExpr>(U.Where);
        Name && !Name->isNonOdrUse() && U.Variable->isFileVarDecl() &&
        !Out.U.isUsers(U.Variable) && U.Variable->getDefinition() &&
        !includeThatDeclares(Out.U, *U.Variable))
      Out.decline(
          fmt::format("the region needs the library's '{}', which OpenMP does "
                      "not give to a device",
                      U.Variable->getQualifiedNameAsString()),
          fmt::format("do without '{}' on the device",
                      Callee.getNameAsString()));
}

/// Whether \p Loop may spin until someone else changes memory.
bool mayPoll(const Program &P, const Stmt *Loop) {
  if (!isa<WhileStmt, DoStmt, ForStmt>(Loop) || matchCountedLoop(Loop))
    return false;
  const Uses &Used = collectUses(P, Loop);
  return (Used.Stores.empty() && Used.Calls.empty()) ||
         llvm::any_of(
             Used.Constructs,
             [](const Construct *D) { return D->has(ClauseKind::Read); }) ||
         llvm::any_of(statementsIn(P, Loop), [](const Stmt *S) {
           const auto *Value = dyn_cast<Expr>(S);
           const auto *Call = dyn_cast<CallExpr>(S);
           return isa<AtomicExpr, OMPFlushDirective, OMPAtomicDirective>(S) ||
                  (Value && Value->isGLValue() &&
                   (Value->getType().isVolatileQualified() ||
                    Value->getType()->isAtomicType())) ||
                  (Call &&
                   callsLibrary(*Call, {"__sync_synchronize", "usleep", "sleep",
                                        "nanosleep", "sched_yield"}));
         });
}

bool mayWait(const Program &P, const Stmt *Code) {
  return llvm::any_of(statementsIn(P, Code), [&](const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    return Call ? callsLibrary(*Call,
                               {"read", "recv", "poll", "select", "sem_wait",
                                "pthread_cond_wait", "pthread_barrier_wait"})
                : mayPoll(P, S);
  });
}

/// OpenMP may run any task to its end before the host goes on.
void checkWaitsForHost(Rewrite &Out, const Construct &Region) {
  const Program &P = Out.P;
  if (!isQueued(P, Region))
    return;
  bool Waits = mayWait(P, Region.Body);
  forEachCallee(
      P, collectUses(P, Region.Body), [&](const FunctionDecl &Callee) {
        Waits |= Out.U.isUsers(&Callee) && mayWait(P, Callee.getBody());
        return Out.U.isUsers(&Callee);
      });
  if (Waits)
    Out.decline("this queued region may wait for the host, and OpenMP may "
                "run it to its end first",
                "end the region where it waits, and start another after the "
                "host's part; if it waits for no one, do not queue it");
}

/// A card kept the number of threads that one region set, for the next.
void checkTeamSize(Rewrite &Out) {
  for (auto [Call, In] : Out.U.Calls)
    if (const FunctionDecl *Callee = Call->getDirectCallee();
        Callee && Callee->getIdentifier() &&
        Callee->getName() == "omp_get_thread_num")
      return Out.decline(
          "the number of threads that this sets would not last until the next "
          "region",
          "give each 'parallel' directive a 'num_threads' clause");
  Out.note("the number of threads that this sets may not last until the next "
           "region");
}

/// Clang folds `{table}` to the address of a variable that the device does not
/// have, and not to that of its mapping.
void checkConstantAddresses(Rewrite &Out, const Construct &Region) {
  const Program &P = Out.P;
  const Uses &Own = collectUses(P, Region.Body);
  for (const Stmt *S : statementsIn(P, Region.Body)) {
    const auto *List = dyn_cast<InitListExpr>(S);
    if (!List || List->isValueDependent() ||
        !List->isConstantInitializer(P.Context, false))
      continue;
    for (const Use &U : collectUses(P, List).Variables)
      if (U.takesAddress() && U.Variable->hasGlobalStorage() &&
          !Own.Declared.contains(U.Variable) &&
          !Out.U.isDeclareTarget(U.Variable))
        Out.decline(
            fmt::format(
                "Clang would not use the mapped '{}' in a constant initialiser",
                U.Variable->getNameAsString()),
            "assign that member in a statement of its own");
  }
}

void checkAlignmentTests(Rewrite &Out, const Construct &Region) {
  const Program &P = Out.P;
  for (const Stmt *S : statementsIn(P, Region.Body)) {
    const auto *Cast = dyn_cast<CastExpr>(S);
    if (!Cast || Cast->getCastKind() != CK_PointerToIntegral)
      continue;
    for (const Listing &Item :
         listingsOf(Region, Cast->getSubExpr()->IgnoreParenImpCasts())) {
      // A LEO buffer is aligned by a helper.
      if (Region.isLEO() && isDataPointer(Item.base()->getType()))
        continue;
      if (Item.By->With.Align || hasWideElements(P, Item.base()->getType()))
        Out.decline(
            fmt::format("the region looks at the address of '{}', which OpenMP "
                        "would not align as it was",
                        Item.Ref->Text),
            "allocate it with 'omp_target_alloc', and align it by hand");
    }
  }
}

/// Our runtime has zeros around a buffer, and OpenMP may have anything.
void checkSections(Rewrite &Out, const Construct &Region) {
  // Other macro values are only guesses, which the program need not allow.
  if (!Out.U.Input.Variation.Macros.empty() || Out.P.Opts.Managed)
    return;
  for (const StrayAccess &Stray : findStrayAccesses(Out.P, Region))
    Out.decline(Stray.Message, fmt::format("widen '{}', or narrow the loop",
                                           Stray.Item.Ref->Text));
}

/// Why a call to the library's \p Name would not do what it did, or nothing.
StringRef whyNotPortable(StringRef Name) {
  if (llvm::is_contained({"rand", "srand", "random", "srandom", "drand48",
                          "srand48", "lrand48"},
                         Name))
    return "pass a seed to a generator of your own, such as 'rand_r'";
  if (llvm::is_contained({"getenv", "sysconf", "get_nprocs"}, Name))
    return "ask on the host, or use 'omp_get_num_procs'";
  return "";
}

/// Whether \p Code has an OpenMP directive that acts on the team around it.
bool hasOrphan(const Program &P, const Stmt *Code, const FunctionDecl *In) {
  return llvm::any_of(statementsIn(P, Code), [&](const Stmt *S) {
    if (!isa<OMPForDirective, OMPForSimdDirective, OMPSectionsDirective,
             OMPSingleDirective, OMPMasterDirective, OMPMaskedDirective,
             OMPBarrierDirective>(S))
      return false;
    for (; S && S != Code; S = P.parent(S, In))
      if (const auto *Team = dyn_cast<OMPExecutableDirective>(S);
          Team && isOpenMPParallelDirective(Team->getDirectiveKind()))
        return false;
    return true;
  });
}

/// Each OpenACC gang is a team by itself, which OpenMP's threads are not.
void checkOrphans(Rewrite &Out, const Construct &Region) {
  const Program &P = Out.P;
  if (!Region.isLEO() && Region.Kind != DirectiveKind::Serial &&
      (hasOrphan(P, Region.Body, Region.Function) ||
       Out.U.callsAny(collectUses(P, Region.Body), Fact::BindsToTeam)))
    Out.decline("this region reaches an OpenMP directive that would act on "
                "the region's own threads",
                "remove that 'omp for', 'single', 'master' or 'barrier' from "
                "the device's code");
}

} // namespace

void learnOfOrphans(Unit &U) {
  if (U.OpenMPDirectives.empty() && !U.knows(Fact::BindsToTeam))
    return;
  for (const FunctionDecl *Function : U.Functions)
    if (Function->doesThisDeclarationHaveABody() &&
        hasOrphan(U.P, Function->getBody(), Function)) {
      U.learn(Fact::BindsToTeam);
      U.learn(Fact::BindsToTeam, Function);
    }
  U.spreadToCallers(Fact::BindsToTeam);
}

void checkDeviceCode(Rewrite &Out, const Construct &Region) {
  const Program &P = Out.P;
  const Uses &Own = collectUses(P, Region.Body);
  for (const Use &U : Own.Variables)
    if (!Own.Declared.contains(U.Variable) && U.How != Effect::Unevaluated &&
        hasSubobject(objectType(U.Variable), [](const Subobject &Part) {
          return !Part.Field && Part.Type->isPointerType() &&
                 (Part.Type->isFunctionPointerType() ||
                  Part.Type->getPointeeType()->isFunctionPointerType());
        }))
      Out.decline(
          fmt::format("'{}' points at a function of the host's",
                      U.Variable->getNameAsString()),
          "call the function by name, choosing it with a 'switch' if need be");
  checkSections(Out, Region);
  checkOrphans(Out, Region);
  checkAlignmentTests(Out, Region);
  checkConstantAddresses(Out, Region);
  checkWaitsForHost(Out, Region);
  captureStaticLocals(Out, Region);
  checkGenericLambdas(Out, Region);
  checkNarrowCounters(Out, Region);
  checkRestrictedPointers(Out, Region);
  if (const MemberExpr *Member =
          Own.This.empty() ? nullptr : findUnmappableMember(P, Region.Body))
    Out.decline(fmt::format("Clang refuses '{}' in a region that uses 'this'",
                            P.text(Member)),
                "keep the object in a variable or a reference first");
  forEachCallee(P, Own, [&](const FunctionDecl &Callee) {
    if (Callee.getIdentifier() && Callee.getName() == "omp_set_num_threads" &&
        !Own.HasOpenMP && Own.Calls.size() == 1)
      checkTeamSize(Out);
    if (Callee.hasBody()) {
      checkLibraryData(Out, Callee);
      return true;
    }
    if (StringRef Advice = Region.isLEO() && Callee.getIdentifier()
                               ? whyNotPortable(Callee.getName())
                               : "";
        !Advice.empty())
      Out.decline(fmt::format("a card had its own '{}', and OpenMP gives a "
                              "device none",
                              Callee.getName().str()),
                  Advice.str());
    return false;
  });
}

} // namespace offloadcc::migrate
