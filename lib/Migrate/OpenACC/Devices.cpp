#include "Devices.h"
#include "Dialect/Dialect.h"
#include "OpenACC.h"
#include "offloadcc/Plan/DeviceTypes.h"
#include "clang/AST/StmtOpenMP.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {

using CK = ClauseKind;
using DK = DirectiveKind;

const llvm::StringLiteral DeviceNumbered =
    R"(/* Device numbers wrap around, and a negative one means the first. */
static inline int device_numbered(int number) {
  int count = omp_get_num_devices();
  return number > 0 && count > 0 ? number % count : 0;
})";

bool mayWrapAround(const Program &P, const Expr *Number) {
  // A program that writes `rank % count` has asked how many there are.
  const auto *Rest = dyn_cast<BinaryOperator>(Number->IgnoreParenImpCasts());
  return valueOf(P, Number) != 0 &&
         !(Rest && Rest->getOpcode() == BO_Rem && !valueOf(P, Rest->getRHS()));
}

void translateDeviceChoice(Rewrite &Out, const Construct &D, Replacement &New) {
  static constexpr int Host = 2;
  for (const Clause &C : D.all(CK::DeviceType))
    if (D.Kind != DK::Shutdown && llvm::any_of(C.Words, [](StringRef Word) {
          return deviceTypeNumber(Word) == Host;
        }))
      Out.decline("OpenMP has no kinds of device",
                  "call 'omp_set_default_device(omp_get_initial_device())'");
  std::string Test = conditionOf(Out, D),
              Guard = Test.empty() ? "" : "if (" + Test + ") ";
  if (const Expr *Number = D.argument(CK::DeviceNum);
      Number && D.Kind != DK::Shutdown) {
    Out.include("<omp.h>");
    std::string Text = Out.text(Number);
    if (mayWrapAround(Out.P, Number)) {
      Out.addHelper("device_numbered", DeviceNumbered);
      Text = "device_numbered(" + Text + ')';
    }
    New.Before.emplace_back(Guard + "omp_set_default_device(" + Text + ");");
  }
  if (const Expr *Queue = D.argument(CK::DefaultAsync);
      Queue && Out.U.knows(Fact::ReadsDefaultQueue))
    New.Before.emplace_back(Guard + setDefaultQueue(Out, Queue));
}

/// The number of the device that \p D or \p Call chooses, or null.
static const Expr *numberChosenBy(const Construct &D) {
  return D.Kind == DK::Shutdown ? nullptr : D.argument(CK::DeviceNum);
}
static const Expr *numberChosenBy(const CallExpr &Call) {
  return callsLibrary(Call, {"acc_set_device_num", "acc_init_device"})
             ? Call.getArg(0)
             : nullptr;
}

static void learnOfChoices(Unit &U) {
  auto Learn = [&](const Expr *Number, const FunctionDecl *In) {
    if (Number && In)
      U.learn(Fact::SetsDevice, In);
    if (Number && valueOf(U.P, Number) != 0)
      U.learn(Fact::SetsDevice);
  };
  for (const Construct &D : U.P.Constructs)
    Learn(numberChosenBy(D), D.Function);
  for (auto [Call, In] : U.Calls)
    Learn(numberChosenBy(*Call), In);
  U.spreadToCallers(Fact::SetsDevice);
}

/// A team's choices end with its `parallel` construct.
static void checkHostTeams(Unit &U) {
  std::vector<const OMPExecutableDirective *> Followers;
  for (const OMPExecutableDirective *Team : U.OpenMPDirectives) {
    if (!isOpenMPParallelDirective(Team->getDirectiveKind()) ||
        U.isOnDevice(*Team, nullptr))
      continue;
    const Uses &Used = collectUses(U.P, Team->getRawStmt());
    if (llvm::any_of(Used.Constructs,
                     [](const Construct *D) { return numberChosenBy(*D); }) ||
        U.callsAny(Used, Fact::SetsDevice) ||
        llvm::any_of(Used.Calls, [](const CallSite &Call) {
          return isa<CallExpr>(Call.first) &&
                 numberChosenBy(*cast<CallExpr>(Call.first));
        }))
      U.learn(Fact::SetsDeviceInTeam);
    else if (!llvm::all_of(Used.Constructs, std::mem_fn(&Construct::isLEO)) ||
             U.callsAny(Used, Fact::Offloads))
      Followers.push_back(Team);
  }
  for (const OMPExecutableDirective *Team : Followers)
    if (U.knows(Fact::SetsDeviceInTeam))
      U.decline(U.Files.placeOf(Team->getBeginLoc()),
                "OpenMP forgets the devices that these threads chose in an "
                "earlier team",
                "choose each thread's device again in this one");
}

/// A thread of the program's own starts on device 0, whatever the first chose.
static void checkThreads(Unit &U, const FunctionDecl &Starter) {
  const Program &P = U.P;
  for (const Stmt *S : statementsIn(P, Starter.getBody())) {
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    const auto *Lambda = dyn_cast<LambdaExpr>(S);
    const FunctionDecl *Entry = Name ? dyn_cast<FunctionDecl>(Name->getDecl())
                                : Lambda ? Lambda->getCallOperator()
                                         : nullptr;
    if (Entry && U.knows(Fact::Offloads, Entry) &&
        !U.knows(Fact::SetsDevice, Entry) &&
        llvm::none_of(U.Calls, [&](const Unit::Call &Each) {
          return declaresSameEntity(Each.Site->getDirectCallee(), Entry) &&
                 (Lambda || Each.Site->getCallee()->IgnoreParenImpCasts() == S);
        }))
      U.decline(U.Files.placeOf(S->getBeginLoc()),
                "a thread may run this, and OpenMP would not give it the "
                "device that another thread chose",
                "choose the device in each thread");
  }
}

void checkDeviceChoices(Unit &U) {
  learnOfChoices(U);
  if (!U.knows(Fact::SetsDevice))
    return;
  checkHostTeams(U);
  if (U.knows(Fact::StartsOwnThreads))
    for (const FunctionDecl *Function : U.Functions)
      if (Function->doesThisDeclarationHaveABody() &&
          !Function->isDependentContext())
        checkThreads(U, *Function);
}

} // namespace offloadcc::migrate
