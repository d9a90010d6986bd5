// -Woffload-sequential-loop, for directives that are valid but share no work.
// The planner gives the same warning for a loop that it cannot share.
#include "Rules.h"
#include "offloadcc/Analysis/Symbolic/Dependence.h"

using namespace clang;

namespace offloadcc::rules {
namespace {

/// Advises 'parallel loop' outright only where that is proved not to race.
void adviseParallelLoop(const Program &P, const Construct &C,
                        const Stmt *Loop) {
  std::optional<CountedLoop> Counted = matchCountedLoop(P.unwrap(Loop));
  bool IsSafe =
      Counted && !analyseDependences(P, *Counted, C.Function).Obstacle;
  P.Diags.note(C.Location,
               IsSafe ? "write 'parallel loop' to share it out on the device"
                      : "write 'parallel loop' only if the iterations are "
                        "independent, and otherwise 'serial'");
}

/// The functions that this file's regions, routines and marks put on the
/// device.
llvm::DenseSet<const FunctionDecl *>
findDeviceFunctions(const Program &P, const TranslationUnitDecl *) {
  Uses Roots;
  auto AddRoot = [&](const FunctionDecl *Function) {
    Roots.Calls.emplace_back(nullptr, Function);
  };
  for (const Construct &C : P.Constructs)
    if (C.isCompute())
      Roots.add(collectUses(P, C.Body));
    else if (C.Function && P.routineOf(C.Function))
      AddRoot(C.Function);
  llvm::for_each(llvm::make_first_range(P.Routines), AddRoot);
  for (const ValueDecl *Marked : P.Marked)
    AddRoot(dyn_cast<FunctionDecl>(Marked));
  llvm::DenseSet<const FunctionDecl *> Found;
  forEachCallee(P, Roots, [&](const FunctionDecl &Callee) {
    return Found.insert(&Callee).second;
  });
  return Found;
}

/// Whether no region runs \p Function, as far as this file shows.
bool isHostFunction(FileFacts &Code, const FunctionDecl &Function) {
  const Program &P = Code.P;
  if (Function.isMain())
    return true;
  if (!P.Opts.LintOnly ||
      P.remember<findDeviceFunctions>(P.Context.getTranslationUnitDecl())
          .contains(&Function))
    return false;
  // Another file may include such a function, and call it from a region.
  bool MayBeImplicitRoutine = Function.isInlined() ||
                              Function.isTemplateInstantiation() ||
                              !Function.isExternallyVisible();
  return !MayBeImplicitRoutine || !Code.callsTo(&Function).empty();
}

void lintOrphanedLoop(FileFacts &Code, const Construct &C) {
  const Program &P = Code.P;
  if (C.compute() || !C.Function || (C.Parent && C.Parent->HasLoop) ||
      C.has(ClauseKind::Seq) || !isHostFunction(Code, *C.Function))
    return;
  P.Diags.warn(Warning::SequentialLoop, C.Location,
               "this loop is in no compute construct and no 'routine', so it "
               "runs in order on the host");
  adviseParallelLoop(P, C, C.Body);
}

/// The loop that makes up \p Body, or null. In a lint, the first loop in it
/// that stores to memory will do.
const Stmt *mainLoopOf(const Program &P, const Stmt *Body) {
  const auto *Block = dyn_cast<CompoundStmt>(Body);
  if (!Block)
    return dyn_cast<ForStmt>(Body);
  if (Block->size() == 1)
    return mainLoopOf(P, Block->body_front());
  for (const Stmt *S : Block->body())
    if (P.Opts.LintOnly && isa<ForStmt>(S) && collectUses(P, S).WritesMemory)
      return S;
  return nullptr;
}

void lintRegionWithoutLoop(const Program &P, const Construct &C) {
  // A region that asks for its gangs means each of them to run the loop.
  const Uses &Inside = collectUses(P, C.Body);
  const Stmt *Loop = mainLoopOf(P, C.Body);
  if (!Loop || C.HasLoop || C.has(ClauseKind::NumGangs) ||
      llvm::any_of(Inside.Constructs,
                   [&](const Construct *Inner) {
                     return Inner->HasLoop || !P.Opts.LintOnly;
                   }) ||
      llvm::any_of(Inside.Calls, [&](const CallSite &Call) {
        const Directive *Routine =
            Call.second ? P.routineOf(Call.second) : nullptr;
        return Routine && !Routine->has(ClauseKind::Seq);
      }))
    return;
  P.Diags.warn(Warning::SequentialLoop, C.Location,
               "this region has no 'loop' directive, so its loop is not shared "
               "among the gangs");
  adviseParallelLoop(P, C, Loop);
}

} // namespace

void lintLoopIsShared(FileFacts &Code, const Construct &C) {
  if (C.Kind == DirectiveKind::Loop)
    lintOrphanedLoop(Code, C);
  else if (C.Kind == DirectiveKind::Parallel)
    lintRegionWithoutLoop(Code.P, C);
}

} // namespace offloadcc::rules
