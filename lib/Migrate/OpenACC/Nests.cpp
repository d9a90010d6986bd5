#include "Nests.h"
#include "ClangFaults.h"
#include "Privates.h"
#include "Sections.h"
#include "offloadcc/Analysis/Syntax/Jumps.h"
#include "offloadcc/Analysis/Syntax/VectorSafety.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {

using CK = ClauseKind;

bool says(const LoopPlan &Loop, CK Level) {
  return Loop.Written && Loop.Written->has(Level);
}

bool namesLanes(const LoopPlan &Loop) {
  return says(Loop, CK::Worker) || says(Loop, CK::Vector);
}

bool callsRoutine(const Program &P, const Uses &Used, CK Level) {
  return llvm::any_of(Used.Calls, [&](const CallSite &Call) {
    const Directive *Routine = Call.second ? P.routineOf(Call.second) : nullptr;
    return Routine && Routine->has(Level);
  });
}

Pragma Nest::directive(std::string Name) const {
  Pragma Result = {std::move(Name)};
  if (Depth > 1)
    Result.add(fmt::format("collapse({})", Depth));
  Result.append(Shared.Clauses);
  return Result;
}

NestFinder::NestFinder(Rewrite &Out, const Kernel &K, Style How)
    : Out(Out), P(Out.P), K(K), Region(*K.Region), How(How) {}

Formula NestFinder::conditionOf(const LoopPlan &Loop) const {
  return Loop.Nest.empty() ? Formula()
                           : whenLoopRuns(P, Loop.Condition, Loop.Nest.front());
}

bool NestFinder::hasOneGang() const {
  const Clause *Count = Region.find(CK::NumGangs);
  return Count && llvm::all_of(Count->Arguments, [&](Operand Size) {
           return valueOf(P, Size.Value) == 1;
         });
}

std::vector<const LoopPlan *> NestFinder::loopsIn(const Stmt *Outer) const {
  auto IsInside = [&](const Stmt *Around, const LoopPlan &Loop) {
    return !Around || (Around != Loop.Loop && holds(P, Around, Loop.Loop));
  };
  std::vector<const LoopPlan *> Found;
  for (const LoopPlan &Loop : K.Loops)
    if (IsInside(Outer, Loop) &&
        llvm::none_of(K.Loops, [&](const LoopPlan &Between) {
          return IsInside(Outer, Between) && IsInside(Between.Loop, Loop);
        }))
      Found.push_back(&Loop);
  return Found;
}

bool NestFinder::isSharedRange(const LoopPlan &Loop) const {
  const auto *Range = dyn_cast<CXXForRangeStmt>(Loop.Loop);
  return Range && Loop.Written && !says(Loop, CK::Seq) &&
         !says(Loop, CK::Auto) &&
         (Region.Kind == DirectiveKind::Parallel ||
          says(Loop, CK::Independent)) &&
         !Range->getInit() && Range->getRangeInit()->getType()->isArrayType() &&
         !isa<DecompositionDecl>(Range->getLoopVariable()) &&
         !jumpsOf(P, Range->getBody()).outOfLoop();
}

bool NestFinder::isParallel(const LoopPlan &Loop) const {
  return (!Loop.Nest.empty() || isSharedRange(Loop)) &&
         How < Style::Sequential &&
         (How == Style::Best || (Loop.Written && conditionOf(Loop).empty() &&
                                 (Region.Kind != DirectiveKind::Kernels ||
                                  says(Loop, CK::Independent)))) &&
         (!hasOneGang() || namesLanes(Loop));
}

size_t NestFinder::canonicalDepth(const LoopPlan &Loop, bool IsJoined) const {
  size_t Depth = 0;
  for (const CountedLoop &Counted : Loop.Nest) {
    if (!whyNotCanonical(P, Counted).empty() ||
        isa_and_nonnull<AttributedStmt>(
            P.parent(Counted.For, Region.Function)) ||
        (isMiscountedWhenCollapsed(P.Context, Counted) &&
         (Depth || IsJoined || Loop.Nest.size() > 1)))
      break;
    ++Depth;
  }
  return Depth;
}

bool NestFinder::canJoin(const Nest &Found, const LoopPlan &Next) const {
  const LoopPlan &First = *Found.Joined.front(), &Last = *Found.Joined.back();
  const Stmt *Body = Last.Nest.back().For->getBody();
  while (isa<CompoundStmt>(Body) && cast<CompoundStmt>(Body)->size() == 1)
    Body = cast<CompoundStmt>(Body)->body_front();
  if (P.unwrap(Body) != Next.Loop || !isParallel(Next) || Next.Nest.empty() ||
      llvm::any_of(Last.Privates, isPrivateSection) ||
      llvm::any_of(K.Privates, isPrivateSection) ||
      !conditionOf(Next).empty() || Next.BoundMayChange || Next.NeedsOrder ||
      namesLanes(First) || namesLanes(Next) || says(Next, CK::Gang) ||
      canonicalDepth(Next, true) != Next.Nest.size() ||
      canonicalDepth(Last, true) != Last.Nest.size() || How != Style::Best)
    return false;
  const Uses &Whole = collectUses(P, First.Loop);
  for (const CountedLoop &Counted : Next.Nest) {
    Uses Header = collectUses(P, {Counted.First, Counted.Bound, Counted.Step});
    if (Header.ReadsMemory || !Header.Calls.empty() ||
        llvm::any_of(Header.Variables, [&](const Use &U) {
          return Whole.mayWrite(U.Variable) ||
                 Whole.Declared.contains(U.Variable);
        }))
      return false;
  }
  return llvm::all_of(Next.Reductions, [&](const Reduction &Data) {
    return llvm::any_of(First.Reductions, [&](const Reduction &Outer) {
      return Outer.isSameAs(Data) && Outer.Operator == Data.Operator;
    });
  });
}

std::optional<Nest> NestFinder::share(const LoopPlan &Loop, Extent Covers) {
  if (!isParallel(Loop))
    return std::nullopt;
  Nest Found = {{&Loop}, canonicalDepth(Loop, false), {}};
  std::string &Obstacle = Found.Shared.Obstacle;
  if (Loop.BoundMayChange)
    Obstacle = "it may change its own bound";
  else if (Loop.NeedsOrder)
    Obstacle = "its result depends on the order of equal values; list its "
               "'reduction' to allow any order";
  else if (Covers == Extent::WholeKernel && isCountedFromDevice(P, K, Loop))
    Obstacle = "Clang would count its iterations on the host, from data that "
               "is the device's; read its bounds into variables first";
  else if (!Loop.Nest.empty() && !Found.Depth)
    Obstacle = whyNotCanonical(P, Loop.Nest.front()).empty()
                   ? "another pragma stands before it"
                   : whyNotCanonical(P, Loop.Nest.front()).str();
  if (Obstacle.empty()) {
    for (auto Next = loopsIn(Loop.Loop);
         Found.Depth && Next.size() == 1 && canJoin(Found, *Next[0]);
         Next = loopsIn(Found.innermost())) {
      Found.Joined.push_back(Next[0]);
      Found.Depth += Next[0]->Nest.size();
    }
    // The indices of loops that are not collapsed are ordinary variables.
    LoopPlan Shortened = Loop;
    Shortened.Nest.resize(std::min(Found.Depth, Loop.Nest.size()));
    std::vector<const LoopPlan *> Joined = Found.Joined;
    Joined.front() = &Shortened;
    Found.Shared = shareLoop(Out, K, Joined, Covers);
  }
  if (Obstacle.empty())
    return Found;
  noteSequential(Loop, Obstacle);
  return std::nullopt;
}

void NestFinder::noteSequential(const LoopPlan &Loop, const std::string &Why) {
  if (Noted.insert(&Loop).second)
    Out.Made.Notes.insert({Out.U.Files.placeOf(Loop.Loop->getBeginLoc()),
                           "this loop now runs in order: " + Why, ""});
}

bool NestFinder::takesSimd(const Nest &Found) const {
  const LoopPlan &Loop = *Found.Joined.front();
  if (!says(Loop, CK::Vector) || Loop.Nest.empty() ||
      !conditionOf(Loop).empty() || Found.Depth < Loop.Nest.size())
    return false;
  const Stmt *Body = Found.Joined.back()->Nest.back().For->getBody();
  const Uses &Used = collectUses(P, Body);
  // A lane's own array would be one for all lanes, if Clang vectorises.
  return !Used.HasLoop && Used.Constructs.empty() &&
         keepsToRegisters(P, Body) &&
         (Loop.Hint == LoopPlan::AssumeIndependent || !Region.isCompute()) &&
         llvm::none_of(Loop.Privates, std::mem_fn(&Private::isArray)) &&
         llvm::none_of(K.Privates, isPrivateSection) &&
         llvm::none_of(Loop.Reductions, std::mem_fn(&Private::isArray)) &&
         !Found.Shared.Clauses.hasClause("firstprivate(");
}

} // namespace offloadcc::migrate
