// The order of the steps for one parse.
#include "offloadcc/Migrate/Migrate.h"
#include "ClangFaults.h"
#include "Dialect/Dialect.h"
#include "EmptySections.h"
#include "Exceptions.h"
#include "HostProcess.h"
#include "LEO/LEO.h"
#include "Lambdas.h"
#include "MovedPointers.h"
#include "Objects.h"
#include "OpenACC/Devices.h"
#include "OpenACC/OpenACC.h"
#include "Origins.h"
#include "Queues.h"
#include "Symbols.h"
#include "Teams.h"

using namespace clang;

namespace offloadcc {
namespace {

using namespace migrate;

Change translate(Unit &U, const ConstructPlan &Plan, Style How,
                 ArrayRef<const Expr *> EvaluatedOnce = {}) {
  const Construct &D = *Plan.Source;
  Rewrite Out(U, D);
  if (D.isCompute()) {
    hideConstantReferences(Out, D);
    leaveGenericLambda(Out, D);
  }
  for (const Expr *Operand : EvaluatedOnce)
    Out.evaluateOnce(Operand);
  if (D.isLEO())
    translateOffload(Out, Plan, How);
  else if (D.isCompute())
    translateCompute(Out, Plan, How);
  else if (D.Kind == DirectiveKind::Loop)
    translateOrphanedLoop(Out, Plan);
  else if (D.Kind == DirectiveKind::Atomic)
    translateAtomic(Out, D);
  else
    translateDataDirective(Out, D);
  if (EvaluatedOnce.empty() && !Out.Unstable.empty())
    return translate(U, Plan, How, Out.Unstable.getArrayRef());
  // What is declined is still no unreached directive.
  if (D.isCompute() || D.Kind == DirectiveKind::Loop)
    for (const Construct *Inner : collectUses(U.P, D.Body).Constructs)
      if (!Inner->isCompute())
        Out.cover(*Inner);
  return Out.Made;
}

/// \p Uses are all the constructs that one piece of text gives.
void translateAll(Unit &U, const FilePlace &Place,
                  ArrayRef<const ConstructPlan *> Uses) {
  std::vector<Change> Made;
  for (Style How :
       {Style::Best, Style::General, Style::Sequential, Style::ByDefault}) {
    Made.clear();
    for (const ConstructPlan *Plan : Uses)
      Made.push_back(translate(U, *Plan, How));
    if (llvm::all_of(Made, [&](const Change &Each) {
          return Each.Edits == Made.front().Edits;
        }))
      break;
  }
  for (Change &Each : Made)
    U.commit(Place, std::move(Each));
}

} // namespace

void migrateProgram(const Program &P, const Reading &Read,
                    const ProgramPlan &Plan, const MigrationInput &Input,
                    bool KeepsHostBranches, Migration &Result) {
  Unit U(P, Read, Input, Result);
  learnMappings(U);
  learnOffloadingFunctions(U);
  learnOfThreads(U);
  learnOfExceptions(U);
  learnOfOrphans(U);
  if (!P.Opts.Managed)
    learnMovedPointers(U);
  translateSpellings(U);
  translateSymbols(U);
  translateStatusNames(U);
  translateRoutines(U);
  learnOfAlignment(U);
  learnOverlaps(U);
  learnOfEmptySections(U);
  checkHostProcess(U);
  checkDeviceChoices(U);
  checkLifetimes(U);
  uncollapseMiscountedNests(U);
  addSafeLengths(U);
  if (!KeepsHostBranches)
    declineDeviceTests(U);

  std::map<FilePlace, std::vector<const ConstructPlan *>> ByPlace;
  Plan.forEachConstruct([&](const ConstructPlan &Each) {
    if (Each.Source->Function)
      ByPlace[PragmaSite(U.Files, P.Tokens, Each.Source->Token).Place]
          .push_back(&Each);
  });
  for (const auto &[Place, Uses] : ByPlace)
    translateAll(U, Place, Uses);
  // OpenMP leaves a device's fast memory to the compiler.
  for (const Directive *Cache : P.Caches) {
    Rewrite Out(U, *Cache);
    Out.replace(*Cache, {});
    U.commit(Out.Site.Place, Out.Made);
  }
  findUnreached(U);
  requireSharedMemory(U);
}

} // namespace offloadcc
