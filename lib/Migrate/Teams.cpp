#include "Teams.h"
#include "offloadcc/Analysis/Syntax/Calls.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace offloadcc::migrate {
namespace {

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

bool mayRunInHostTeam(const Unit &U, const Construct &Region) {
  return llvm::any_of(U.OpenMPDirectives, [&](const OMPExecutableDirective *D) {
    if (!isOpenMPParallelDirective(D->getDirectiveKind()) ||
        U.isOnDevice(*D, nullptr))
      return false;
    const Uses &Team = collectUses(U.P, D->getRawStmt());
    bool Found = llvm::is_contained(Team.Constructs, &Region);
    forEachCallee(U.P, Team, [&](const FunctionDecl &Callee) {
      Found |= declaresSameEntity(&Callee, Region.Function);
      return U.isUsers(&Callee);
    });
    return Found;
  });
}

/// Whether \p Region takes for granted which threads it has: it asks for a
/// thread's number, and not for the size of a team, though it sets that size or
/// starts no team.
bool assumesItsThreads(const Unit &U, const Construct &Region) {
  bool AsksNumber = false, AsksSize = false, HasTeam = false, SetsSize = false;
  auto Visit = [&](const Stmt *Code) {
    for (const Stmt *S : statementsIn(U.P, Code)) {
      if (const auto *Call = dyn_cast<CallExpr>(S)) {
        AsksNumber |= callsLibrary(
            *Call, {"omp_get_thread_num", "omp_in_parallel", "omp_get_level"});
        AsksSize |= callsLibrary(*Call, {"omp_get_num_threads"});
        SetsSize |= callsLibrary(*Call, {"omp_set_num_threads"});
      }
      if (const auto *Team = dyn_cast<OMPExecutableDirective>(S);
          Team && isOpenMPParallelDirective(Team->getDirectiveKind())) {
        HasTeam = true;
        SetsSize |= isa<OMPParallelDirective>(Team) &&
                    Team->hasClausesOfKind<OMPNumThreadsClause>();
      }
    }
  };
  Visit(Region.Body);
  forEachCallee(U.P, collectUses(U.P, Region.Body),
                [&](const FunctionDecl &Callee) {
                  if (U.isUsers(&Callee))
                    Visit(Callee.getBody());
                  return U.isUsers(&Callee);
                });
  return AsksNumber && (!HasTeam || (SetsSize && !AsksSize));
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

void checkTeams(Rewrite &Out, const Construct &Region) {
  const Unit &U = Out.U;
  bool HasOrphan = hasOrphan(U.P, Region.Body, Region.Function) ||
                   U.callsAny(collectUses(U.P, Region.Body), Fact::BindsToTeam);
  // Each OpenACC gang is a team by itself.
  if (HasOrphan && !Region.isLEO() && Region.Kind != DirectiveKind::Serial)
    return Out.decline(
        "this region reaches an OpenMP directive that would act on the "
        "region's own threads",
        "remove that 'omp for', 'single', 'master' or 'barrier' from the "
        "device's code");
  // So is a card's first thread, but Clang's device on the processor goes on in
  // the host's team.
  if (Region.isLEO() && (HasOrphan || assumesItsThreads(U, Region)) &&
      mayRunInHostTeam(U, Region))
    Out.decline("this region relies on having its own threads, and under a "
                "host team it may get only the one that reached it",
                "share its work by 'omp parallel for', or by "
                "'omp_get_num_threads' inside 'omp parallel'");
}

} // namespace offloadcc::migrate
