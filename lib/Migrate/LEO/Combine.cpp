// `offload` and then `omp parallel for` become one directive.
#include "ClangFaults.h"
#include "LEO.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace offloadcc::migrate {
namespace {

/// The variables of which each thread has its own, and that do not come back.
VariableSet privateVariables(const OMPExecutableDirective &Parallel) {
  VariableSet Found;
  for (const OMPClause *C : Parallel.clauses())
    if (isa<OMPPrivateClause, OMPFirstprivateClause>(C))
      for (const Stmt *Item : C->children())
        addMentions(Item, Found);
  if (const auto *Loop = dyn_cast<OMPLoopDirective>(&Parallel))
    for (const Expr *Counter : Loop->counters())
      addMentions(Counter, Found);
  return Found;
}

/// Whether the clause means the same on a combined directive.
bool canMove(const Program &P, const OMPClause &C) {
  if (const auto *First = dyn_cast<OMPFirstprivateClause>(&C))
    return llvm::none_of(First->varlist(), [](const Expr *Item) {
      return mayHoldAddress(Item->getType());
    });
  // The host would work these out.
  if (const auto *Count = dyn_cast<OMPNumThreadsClause>(&C))
    return valueOf(P, Count->getNumThreads()).has_value();
  if (const auto *Schedule = dyn_cast<OMPScheduleClause>(&C))
    return !Schedule->getChunkSize() || valueOf(P, Schedule->getChunkSize());
  if (const auto *Sum = dyn_cast<OMPReductionClause>(&C))
    return llvm::all_of(Sum->varlist(), [](const Expr *Item) {
      return variableOf(Item) && Item->getType()->isScalarType();
    });
  return isa<OMPPrivateClause, OMPCollapseClause, OMPSafelenClause,
             OMPSimdlenClause>(C) ||
         (isa<OMPSharedClause>(C) &&
          llvm::all_of(C.children(), [](const Stmt *Item) {
            return !cast<Expr>(Item)->getType()->isScalarType();
          }));
}

/// Whether the loop can tell nothing about the threads that run it.
bool suitsTeams(const Program &P, const OMPExecutableDirective &Parallel) {
  const Uses &Body = collectUses(P, Parallel.getRawStmt());
  return isa<OMPLoopDirective>(Parallel) && !Body.hasOpaqueCall() &&
         !Body.HasOpenMP && !Parallel.hasClausesOfKind<OMPNumThreadsClause>() &&
         !Parallel.hasClausesOfKind<OMPFirstprivateClause>();
}

} // namespace

bool combineWithParallel(Rewrite &Out, const Construct &Region, Maps &Data,
                         Pragma &Target) {
  const Program &P = Out.P;
  if (!isa<OMPParallelDirective, OMPParallelForDirective,
           OMPParallelForSimdDirective>(Region.Body) ||
      !Out.Site.line())
    return false;
  const auto &Parallel = *cast<OMPExecutableDirective>(Region.Body);
  const RawFile &File = *Out.Site.Text.File;
  const RawDirective *Next = Out.Site.line() + 1;
  if (needsInnerDirective(P, Parallel.getRawStmt()) ||
      needsSafeLength(P, Parallel) || isMiscounted(P, Parallel) ||
      Out.Site.line() == &File.Directives.back() ||
      Next->Tokens.begin() != Out.Site.line()->Tokens.end() ||
      Next->word(1) != "omp" || Next->word(2) != "parallel" ||
      File.Text.slice(Next->begin(), Next->end()).contains("/*") ||
      !llvm::all_of(Parallel.clauses(), [&](const OMPClause *C) {
        return C->isImplicit() || canMove(P, *C);
      }))
    return false;

  Maps Own = Data;
  VariableSet Private = privateVariables(Parallel);
  for (const VarDecl *Variable : Private) {
    if (Out.U.isDeclareTarget(Variable) ||
        isKept(P, Variable, Region.Function) ||
        !listingsOf(Region, Variable).empty() ||
        (isa<OMPParallelForSimdDirective>(Parallel) &&
         Own.has(Variable->getName())))
      return false;
    Own.removeAllOf(Variable->getName());
  }
  // Each thread of a combined directive may get its own copy of a value.
  const Uses &Used = collectUses(P, Region.Body);
  for (const Use &U : Used.Variables)
    if (U.mayWrite() && objectType(U.Variable)->isScalarType() &&
        !Used.Declared.contains(U.Variable) && !Private.contains(U.Variable) &&
        !Own.has(U.Variable->getName()))
      return false;

  Pragma Combined = {suitsTeams(P, Parallel) ? "target teams distribute"
                                             : "target"};
  for (size_t At = Next->Tokens.data() - File.Tokens.data() + 3,
              End = At - 3 + Next->Tokens.size();
       At < End; ++At) {
    if (File.word(At) == ",")
      continue;
    size_t Last =
        File.word(At + 1) == "(" && At + 1 < End ? File.closing(At + 1) : At;
    if (Last == At && Combined.Clauses.empty())
      Combined.Name += ' ' + File.word(At).str();
    else
      Combined.add(File.joined(At, Last));
    At = Last;
  }
  Combined.append(Target);
  Target = Combined;
  Data = Own;
  Out.Made.Edits.push_back(File.remove(Next->begin(), Next->end()));
  return true;
}

} // namespace offloadcc::migrate
