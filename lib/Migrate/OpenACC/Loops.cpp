#include "Loops.h"
#include "Privates.h"
#include "Sections.h"
#include "offloadcc/Analysis/Syntax/Jumps.h"
#include "offloadcc/Analysis/Syntax/Liveness.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {

using CK = ClauseKind;

void LoopPlacer::write(const LoopPlan &Loop, const Pragma &Directive) {
  if (Loop.Written && (Loop.Written != &Region || !Region.isCompute()))
    Inner[Loop.Written] = {Directive};
  else if (Loop.Written || Loop.Loop == Region.Body)
    Inner[&Region] = {Directive};
  else
    Out.insertBefore(Loop.Loop, {Directive});
}

void LoopPlacer::place(const LoopPlan &Loop, Free Left) {
  bool CanWrite =
      Loop.Written || Loop.Loop == Region.Body ||
      (Region.Kind == DirectiveKind::Kernels && Out.canInsertAround(Loop.Loop));
  std::optional<Nest> Found;
  if (CanWrite && (Left == Free::Threads || says(Loop, CK::Vector)))
    Found = Nests.share(Loop, Extent::Part);
  std::optional<std::string> Test;
  if (Found && !Nests.conditionOf(Loop).empty() && !(Test = testOf(Loop)))
    Found.reset();
  if (Found && Left == Free::Threads) {
    Pragma Directive = Found->directive(
        Nests.takesSimd(*Found) ? "parallel for simd" : "parallel for");
    if (Test)
      Directive.add("if(" + *Test + ')');
    write(Loop, Directive);
    return placeInside(Found->innermost(), Free::Lanes);
  }
  if (Found && Nests.takesSimd(*Found))
    return write(Loop, Found->directive("simd"));
  keepPrivates(Loop);
  placeInside(Loop.Loop, Left);
}

void LoopPlacer::placeInside(const Stmt *Outer, Free Left) {
  for (const LoopPlan *Loop : Nests.loopsIn(Outer))
    place(*Loop, Left);
}

std::optional<std::string> LoopPlacer::testOf(const LoopPlan &Loop) {
  std::optional<std::string> Test = printPlainly(Out, Nests.conditionOf(Loop));
  if (!Test)
    Nests.noteSequential(Loop, "its arrays may overlap");
  Out.Made.Notes.insert(
      {Out.U.Files.placeOf(Loop.Loop->getBeginLoc()),
       "with 'restrict' pointers, or 'loop independent', this loop would be "
       "shared among teams",
       ""});
  return Test;
}

void LoopPlacer::keepPrivates(const LoopPlan &Loop) {
  Pragma Alone = {"parallel", {{"num_threads(1)"}}};
  for (const Private &Data : Loop.Privates) {
    const VarDecl *Variable = Data.Variable;
    std::string Item = privateItem(Out, Data);
    if (Data.IsWrittenBack || isPrivateSection(Data) ||
        (Variable && collectUses(P, Loop.Loop).Declared.contains(Variable)))
      continue;
    bool IsUsedOutside = !Variable || !Region.isCompute() ||
                         llvm::any_of(K.Used.of(Variable), [&](const Use &U) {
                           return !U.Where || !K.privateFor(P, U) ||
                                  (!holds(P, Loop.Loop, U.Where) && Data.Ref &&
                                   !isPrivateToInnerLoop(U, Loop));
                         });
    if (IsUsedOutside &&
        (!Variable || Data.isArray() || !Data.type()->isScalarType() ||
         ((Data.Ref || isMappedFor(K, Variable)) &&
          isLiveAfter(P, Variable, Loop.Loop, Region.Function))))
      Alone.list("private(", Item);
    else if (!IsUsedOutside &&
             (Data.isArray() || !Data.type()->isScalarType() ||
              Out.U.isDeclareTarget(Variable)) &&
             !K.declares(Variable))
      LeftPrivate.push_back(Item);
  }
  if (Alone.Clauses.size() == 1)
    return;
  if (jumpsOf(P, Loop.Loop).certain())
    Out.decline("a loop with private variables is left by a jump",
                "declare them inside the loop");
  write(Loop, Alone);
}

bool LoopPlacer::isPrivateToInnerLoop(const Use &U,
                                      const LoopPlan &Loop) const {
  return llvm::any_of(K.Loops, [&](const LoopPlan &Other) {
    return !holds(P, Other.Loop, Loop.Loop) && holds(P, Other.Loop, U.Where) &&
           llvm::any_of(Other.Privates,
                        [&](const Private &Data) { return Data.isNamedBy(U); });
  });
}

bool LoopPlacer::leavesThreads(const Nest &Found) const {
  const LoopPlan &Loop = *Found.Joined.front();
  return !namesLanes(Loop) &&
         (callsRoutine(P, collectUses(P, Loop.Loop), CK::Worker) ||
          llvm::any_of(K.Loops, [&](const LoopPlan &Inside) {
            return !llvm::is_contained(Found.Joined, &Inside) &&
                   holds(P, Loop.Loop, Inside.Loop) &&
                   Nests.isParallel(Inside) &&
                   (namesLanes(Inside) ||
                    (Inside.Written && says(Loop, CK::Gang)));
          }));
}

Pragma LoopPlacer::distribute(const Nest &Found) {
  bool IsAlone = leavesThreads(Found);
  placeInside(Found.innermost(), IsAlone ? Free::Threads : Free::Lanes);
  if (IsAlone || !Nests.takesSimd(Found))
    return Found.directive(IsAlone ? "distribute" : "distribute parallel for");
  Pragma Directive = Found.directive("distribute parallel for simd");
  // The index of a `simd` loop would otherwise come back to the host.
  for (const CountedLoop &Counted : Found.Joined.front()->Nest)
    if (!isa<DeclStmt>(Counted.For->getInit()))
      Directive.list("private(", Counted.Index->getNameAsString());
  return Directive;
}

void LoopPlacer::copySections(const LoopPlan &Loop, Replacement Block) {
  for (const Private &Data : Loop.Privates) {
    if (!isPrivateSection(Data) ||
        collectUses(P, Loop.Loop).of(Data.Variable).empty())
      continue;
    if (Loop.Nest.empty())
      return Out.decline(
          fmt::format("OpenMP cannot make the section '{}' private to a loop "
                      "that runs in order",
                      Data.Ref->Text),
          "use an array that is declared beside the loop");
    addCopy(Out, *Loop.Written, Data, Block);
  }
  if (!Loop.Nest.empty())
    surroundBody(Out, Loop.Nest.back(), std::move(Block));
}

void replaceInnerDirectives(Rewrite &Out, const Construct &Outer,
                            const LoopDirectives &Inner) {
  for (const Construct *D : Outer.Children) {
    if (D->Kind == DirectiveKind::Atomic)
      translateAtomic(Out, *D);
    if (D->Kind != DirectiveKind::Loop)
      continue;
    auto Found = Inner.find(D);
    Out.replace(*D, {.Own = Found == Inner.end() ? Lines() : Found->second});
    replaceInnerDirectives(Out, *D, Inner);
  }
}

void translateOrphanedLoop(Rewrite &Out, const ConstructPlan &Plan) {
  const Construct &D = *Plan.Source;
  LoopDirectives Inner;
  const Kernel &K = Plan.Region.Kernels.front();
  const Directive *Routine = Out.P.routineOf(D.Function);
  bool HasThreads =
      Routine && (Routine->has(CK::Gang) || Routine->has(CK::Worker));
  NestFinder Nests(Out, K, Style::Best);
  LoopPlacer Loops(Out, K, Nests, Inner);
  if (!K.Loops.empty())
    Loops.place(K.Loops.front(), HasThreads ? Free::Threads : Free::Lanes);
  for (const LoopPlan &Loop : K.Loops)
    Loops.copySections(Loop, {});
  Out.replace(D, {.Own = Inner.contains(&D) ? Inner.at(&D) : Lines()});
  replaceInnerDirectives(Out, D, Inner);
}

} // namespace offloadcc::migrate
