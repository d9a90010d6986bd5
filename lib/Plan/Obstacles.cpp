#include "Obstacles.h"
#include "offloadcc/Analysis/Symbolic/Accesses.h"
#include "offloadcc/Directive/Listings.h"
#include "clang/AST/ExprCXX.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {

constexpr const char *Insist = "add 'independent' if the iterations are";

static std::string pastLimit(const std::string &What) {
  return fmt::format("{}, which is past the limit of the analysis; {}", What,
                     Insist);
}

static const char *keywordOf(const Stmt *Jump) {
  return isa<BreakStmt>(Jump)      ? "break"
         : isa<ReturnStmt>(Jump)   ? "return"
         : isa<CXXThrowExpr>(Jump) ? "throw"
                                   : "goto";
}

std::string explain(const Program &P, const LoopObstacle &Obstacle) {
  const auto *E = dyn_cast_or_null<Expr>(Obstacle.Code);
  std::string Code = E ? P.text(E) : "";
  std::string Other = Obstacle.Other ? P.text(Obstacle.Other) : "";
  std::string Variable =
      Obstacle.Variable ? Obstacle.Variable->getNameAsString() : "";
  switch (Obstacle.Is) {
  case LoopObstacle::Jump:
    return fmt::format(
        "a '{}' leaves the loop; set a flag with a reduction instead",
        keywordOf(Obstacle.Code));
  case LoopObstacle::ControlChanges:
    return fmt::format("the body changes '{}', which controls the loop",
                       Variable);
  case LoopObstacle::SideEffect:
    return fmt::format("'{}' has a side effect", Code);
  case LoopObstacle::UnknownIndex:
    return fmt::format("the values of '{}' are not known; {}", Variable,
                       Insist);
  case LoopObstacle::CarriedScalar:
    return fmt::format("'{}' carries a value from one iteration to the next; "
                       "compute it from the index, or add a 'reduction' or "
                       "'private' clause if that is what is meant",
                       Variable);
  case LoopObstacle::OrderedReduction:
    return fmt::format(
        "in another order, '{0}' could end differently, or more operands be "
        "evaluated; add 'reduction({1}:{0})' if that does not matter",
        Variable, spelling(Obstacle.Operator).str());
  case LoopObstacle::LiveScalar:
    return fmt::format("the last value of '{0}' may be used after the loop; "
                       "add 'private({0})' if it is not",
                       Variable);
  case LoopObstacle::AliasedScalar:
    return fmt::format("'{}' changes in the loop and may also be reached "
                       "through a pointer or a call; use a local variable",
                       Variable);
  case LoopObstacle::UnknownEffects:
    return fmt::format("the effects of {} are not known; {}",
                       E ? "'" + Code + "'" : "a statement in it", Insist);
  case LoopObstacle::MayOverlap:
    return fmt::format(
        "'{}' may overlap '{}'; declare the pointers 'restrict', or {}", Code,
        Other, Insist);
  case LoopObstacle::CallConflicts:
    return fmt::format(
        "'{}' may write the same place in different iterations; {}", Code,
        Insist);
  case LoopObstacle::FixedTarget:
    return fmt::format("every iteration writes '{}'; use a scalar with "
                       "'reduction' or 'private', or 'atomic'",
                       Code);
  case LoopObstacle::RepeatedTarget:
    return fmt::format("different iterations may write the same '{}'; use "
                       "'private' or 'atomic', or {}",
                       Code, Insist);
  case LoopObstacle::CarriedRead:
  case LoopObstacle::CarriedWrite:
    return fmt::format(
        "one iteration writes '{}' and another may {} it as '{}'; "
        "write to a second array",
        Code, Obstacle.Is == LoopObstacle::CarriedWrite ? "write" : "read",
        Other);
  case LoopObstacle::TooDeep:
    return pastLimit(fmt::format("its loops nest over {} deep", DeepestNest));
  case LoopObstacle::TooLong:
    return pastLimit("it is too long to follow");
  case LoopObstacle::TooManyAccesses:
    return pastLimit("it has too many accesses to compare");
  case LoopObstacle::TooManyTests:
    return pastLimit(fmt::format("its pointers need over {} tests for overlap",
                                 MostOverlapTests));
  }
  llvm_unreachable("not a kind of obstacle");
}

std::optional<InferredSection> inferSectionOrExplain(const Program &P,
                                                     const Construct &Region,
                                                     const Expr *Pointer) {
  SectionInference Found = inferSection(P, Region, Pointer);
  if (Found.IsPastLimit && Pointer->getType()->isPointerType() &&
      !clauseCovering(P, Region, Pointer))
    P.Diags.inform(Region.Function->getNameAsString(), Region.Location,
                   fmt::format("The bounds of '{}' are not inferred, as the "
                               "region is past the limit of the analysis",
                               P.text(Pointer)));
  return std::move(Found.Section);
}

} // namespace offloadcc
