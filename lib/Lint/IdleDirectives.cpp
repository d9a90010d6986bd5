// Directives that are valid, but share no work.
#include "Rules.h"
#include "offloadcc/Analysis/Syntax/Uses.h"

using namespace clang;

namespace offloadcc::rules {

void lintLoopIsShared(const Program &P, const Construct &C) {
  if (C.Kind == DirectiveKind::Loop && !C.compute() && C.Function &&
      C.Function->isMain() && !(C.Parent && C.Parent->HasLoop) &&
      !C.has(ClauseKind::Seq)) {
    P.Diags.warn(Warning::SequentialLoop, C.Location,
                 "this loop is in no compute construct, so it runs in order on "
                 "the host");
    P.Diags.note(C.Location, "write 'parallel loop' to run it on the device");
  }
  // A region that asks for its gangs means each of them to run the loop.
  if (C.Kind != DirectiveKind::Parallel || C.HasLoop || !C.Children.empty() ||
      C.has(ClauseKind::NumGangs))
    return;
  const Stmt *Only = C.Body;
  while (isa<CompoundStmt>(Only) && cast<CompoundStmt>(Only)->size() == 1)
    Only = cast<CompoundStmt>(Only)->body_front();
  if (!isa<ForStmt>(Only) ||
      llvm::any_of(collectUses(P, Only).Calls, [&](const auto &Call) {
        const Directive *Routine =
            Call.second ? P.routineOf(Call.second) : nullptr;
        return Routine && !Routine->has(ClauseKind::Seq);
      }))
    return;
  P.Diags.warn(Warning::SequentialLoop, C.Location,
               "this region has no 'loop' directive, so its loop is not shared "
               "among the gangs");
  P.Diags.note(C.Location,
               "write 'parallel loop', or 'serial' if that is meant");
}

} // namespace offloadcc::rules
