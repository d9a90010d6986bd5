// What the vectoriser may be told of a parallel loop. Its iterations are
// independent only if each has its own private data, which vector lanes do not.
#include "Scheduling.h"
#include "offloadcc/Analysis/Symbolic/Accesses.h"
#include "offloadcc/Analysis/Syntax/Calls.h"
#include "offloadcc/Analysis/Syntax/VectorSafety.h"

using namespace clang;

namespace offloadcc {
namespace {

/// What a gang has to itself, it may use for scratch in each of its iterations.
/// Only a pointer that the kernel is given cannot lead there.
bool mayLeadToScratch(const Kernel &K, const LoopPlan &Loop, const Uses &Body,
                      const Use &U) {
  return Loop.Levels && Body.WritesMemory && U.Variable &&
         (U.Variable->getType()->isReferenceType() ||
          mayHoldAddress(objectType(U.Variable))) &&
         !Body.Locals.contains(U.Variable) &&
         (!K.Region->isCompute() || K.declares(U.Variable) ||
          K.Used.Changed.contains(U.Variable));
}

/// Whether \p U names a variable on the stack of the thread that runs \p K.
bool isOnStack(const Program &P, const Kernel &K, const Use &U) {
  return K.privateFor(P, U) ||
         (U.Variable && !U.Variable->getType()->isReferenceType() &&
          (K.Used.Locals.contains(U.Variable) ||
           (K.Region->isCompute() && !K.declares(U.Variable) &&
            U.Variable->getType()->isScalarType() &&
            !isSharedByGangs(P, K, U.Variable))));
}

/// Whether one iteration may write the object of \p U, and the next use it
/// again.
bool mayBeReused(const Program &P, const Kernel &K, const Uses &Body,
                 const Use &U) {
  const Private *Copy = K.privateFor(P, U);
  if (Copy && Copy->isArray())
    return true;
  if (!U.Variable)
    return U.mayWrite() &&
           (Copy || (U.Where->getType()->isScalarType() &&
                     isa_and_nonnull<CXXThisExpr>(rootOf(U.Where))));
  QualType Type = objectType(U.Variable);
  if (Type->isScalarType())
    return U.mayWrite() &&
           (K.Used.takesAddress(U.Variable) ||
            (!Copy && !Body.Locals.contains(U.Variable) &&
             (isSharedByGangs(P, K, U.Variable) ||
              (!K.Region->isCompute() &&
               mayBeAliased(P, U.Variable, K.Region->Function)))));
  return U.mayWrite() && (K.declares(U.Variable) || Copy ||
                          !K.Region->isCompute() || !Type->isArrayType());
}

/// Code that knows its gang, or may know that there is only one, may keep that
/// gang's scratch in an array that all of them share.
bool mayKeepScratchByGang(const Program &P, const Kernel &K,
                          const LoopPlan &Loop) {
  const Expr *Gangs = K.Region->argument(ClauseKind::NumGangs);
  bool KnowsGang = Gangs &&
                   Gangs->getIntegerConstantExpr(P.Context).value_or(
                       llvm::APSInt::get(1)) == 1 &&
                   !(Loop.Written && Loop.Written->has(ClauseKind::Vector));
  forEachCallee(P, K.Used, [&](const FunctionDecl &Callee) {
    KnowsGang |= Callee.getIdentifier() && Callee.getName() == "offloadcc_rank";
    return !KnowsGang;
  });
  return Loop.Levels && KnowsGang;
}

/// A GPU runs such a loop in order, so programs come to rely on that.
bool isInsideVectorLoop(const LoopPlan &Loop) {
  const LoopPlan *Outer = Loop.Parent;
  return Outer &&
         ((Outer->Written && Outer->Written->has(ClauseKind::Vector)) ||
          isInsideVectorLoop(*Outer));
}

} // namespace

void chooseHint(const Program &P, const Kernel &K, LoopPlan &Loop) {
  const Stmt *Code = Loop.Nest.back().For->getBody();
  const Uses &Body = collectUses(P, Code);
  // Every hint lets a vectoriser reorder the reductions.
  if (Loop.NeedsOrder || Body.LoopDepth >= DeepestNest ||
      (!Body.HasLoop && !Body.Constructs.empty()))
    return;
  auto Named = llvm::concat<const Use>(Body.Variables, Body.Members);
  auto IsReused = [&](const Use &U) { return mayBeReused(P, K, Body, U); };
  bool HasSharedScratch =
      llvm::any_of(Loop.Reductions,
                   [](const Reduction &Data) {
                     return !Data.Variable || !Data.type()->isScalarType() ||
                            Data.isArray();
                   }) ||
      llvm::any_of(Named,
                   [&](const Use &U) {
                     return mayLeadToScratch(K, Loop, Body, U) ||
                            (IsReused(U) && !isOnStack(P, K, U));
                   }) ||
      mayKeepScratchByGang(P, K, Loop);
  // A routine may hold loops too.
  bool SuitsLLVM = !Body.HasLoop && !Body.hasOpaqueCall() &&
                   keepsToRegisters(P, Code) && llvm::none_of(Named, IsReused);
  // LLVM makes its own test for overlap.
  if (!HasSharedScratch && SuitsLLVM && Loop.Condition.empty())
    Loop.Hint = LoopPlan::AssumeIndependent;
  else if (!Loop.Reductions.empty() && !Body.HasLoop)
    Loop.Hint = LoopPlan::Vectorize;
  // The CPU device's vectoriser sees for itself what is left on the stack.
  Loop.MayRunAsLanes = !HasSharedScratch && !SuitsLLVM && !P.Opts.FindsRaces &&
                       !isInsideVectorLoop(Loop);
}

} // namespace offloadcc
