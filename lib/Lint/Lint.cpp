#include "offloadcc/Lint/Lint.h"
#include "Rules.h"

namespace offloadcc {

using namespace rules;

static FileFacts findFacts(const Program &P,
                           const clang::TranslationUnitDecl *) {
  return FileFacts(P);
}

static FileFacts &factsOf(const Program &P) {
  return P.remember<findFacts>(P.Context.getTranslationUnitDecl());
}

std::vector<StrayAccess> findStrayAccesses(const Program &P,
                                           const Construct &Region) {
  return rules::findStrayAccesses(factsOf(P), Region);
}

void lintTransfers(const Program &P) {
  for (const Construct &D : P.Constructs)
    for (auto [By, Ref] : D.items()) {
      lintListedLength(P, D, By, Ref);
      lintListedPointerArray(P, D, By, Ref);
    }
  lintRoutineGlobals(P);
}

void lintPlans(const Program &P, const ProgramPlan &Plan) {
  Plan.forEachConstruct([&](const ConstructPlan &Each) {
    lintUnlistedPointers(P, Each);
    lintImplicitPointerArrays(P, Each);
    if (!P.Opts.LintOnly)
      return;
    lintRaces(P, Each);
    lintPortability(factsOf(P), Each);
  });
}

void lintHostCode(const Program &P) {
  FileFacts &Code = factsOf(P);
  for (const Construct &C : P.Constructs)
    for (const Listing &Item : listingsOf(C)) {
      lintLengthUnits(Code, Item);
      lintCopyable(Code, Item);
    }
  for (const Construct &C : P.Constructs)
    lintLoopIsShared(Code, C);
  if (!P.Opts.LintOnly)
    return;

  for (const Construct &C : P.Constructs) {
    if (!C.Function)
      continue;
    lintReductions(Code, C);
    lintPrivates(Code, C);
    // With managed memory there is one copy, and the clauses move nothing.
    if (P.Opts.Managed)
      continue;
    for (const Listing &Item : listingsOf(C)) {
      lintSectionBounds(Code, Item);
      lintRepeatedTransfer(Code, Item);
    }
    if (C.isCompute()) {
      lintLoopBounds(Code, C);
      lintMembersAreSent(Code, C);
      lintImplicitCopies(Code, C);
      lintRepeatedImplicitCopies(Code, C);
    }
  }
  // The walk takes it that a clause copies nothing that is present.
  bool AlwaysCopies = llvm::any_of(P.Constructs, [](const Construct &C) {
    return llvm::any_of(C.Clauses, [](const Clause &Each) {
      return Each.AlwaysIn || Each.AlwaysOut;
    });
  });
  if (!P.Opts.Managed && !AlwaysCopies)
    for (const clang::FunctionDecl *Function : Code.functions())
      lintDataFlow(Code, *Function);
}

} // namespace offloadcc
