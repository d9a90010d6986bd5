#include "DeviceCode.h"
#include "ClangFaults.h"
#include "Lambdas.h"
#include "Queues.h"
#include "Symbols.h"
#include "Teams.h"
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

/// A card's first thread had 12 MB of stack, and a gang's copies are on the
/// heap.
void checkStack(Rewrite &Out, const Construct &Region) {
  constexpr int64_t Megabyte = 1 << 20, MostBytes = 4 * Megabyte;
  const Program &P = Out.P;
  const Uses &Own = collectUses(P, Region.Body);
  VariableSet OnStack = Own.Locals;
  auto AddCopies = [&](const Construct &D) {
    for (ClauseKind Kind :
         {ClauseKind::Private, ClauseKind::FirstPrivate, ClauseKind::Reduction})
      OnStack.insert_range(variablesIn(D, Kind));
  };
  AddCopies(Region);
  for (const Construct *Inner : Own.Constructs)
    AddCopies(*Inner);
  for (const VarDecl *Variable : OnStack)
    if (QualType Type = objectType(Variable);
        !Type->isIncompleteType() && Type->isConstantSizeType() &&
        P.Context.getTypeSizeInChars(Type).getQuantity() > MostBytes)
      Out.decline(
          fmt::format("OpenMP puts '{}' on a thread's stack, which may not "
                      "hold its {} MB",
                      Variable->getNameAsString(),
                      P.Context.getTypeSizeInChars(Type).getQuantity() /
                          Megabyte),
          "allocate it with 'malloc'");
}

} // namespace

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
  checkTeams(Out, Region);
  checkStack(Out, Region);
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
