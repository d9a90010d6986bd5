// What the vectoriser may be told of a parallel loop. Its iterations are
// independent only if each has its own private data, which vector lanes do not.
#include "Scheduling.h"
#include "offloadcc/Analysis/Symbolic/Accesses.h"
#include "offloadcc/Analysis/Syntax/VectorSafety.h"

using namespace clang;

namespace offloadcc {
namespace {

/// Whether one iteration of \p Loop may write memory that the next uses again
/// by way of \p U.
bool mayBeReused(const Program &P, const Kernel &K, const LoopPlan &Loop,
                 const Uses &Body, const Use &U) {
  const Private *Copy = K.privateFor(P, U);
  if (Copy && Copy->isArray())
    return true;
  if (!U.Variable)
    return U.mayWrite() &&
           (Copy || (U.Where->getType()->isScalarType() &&
                     isa_and_nonnull<CXXThisExpr>(rootOf(U.Where))));
  QualType Type = objectType(U.Variable);
  // What a gang has to itself, it may use for scratch in each of its
  // iterations. Only a pointer that the kernel is given cannot lead there.
  bool MayLeadToScratch =
      (U.Variable->getType()->isReferenceType() || mayHoldAddress(Type)) &&
      !Body.Locals.contains(U.Variable) &&
      (!K.Region->isCompute() || K.declares(U.Variable) ||
       K.Used.Changed.contains(U.Variable));
  if (Loop.Levels && Body.WritesMemory && MayLeadToScratch)
    return true;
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

} // namespace

void chooseHint(const Program &P, const Kernel &K, LoopPlan &Loop) {
  const Stmt *Code = Loop.Nest.back().For->getBody();
  const Uses &Body = collectUses(P, Code);
  // Either hint lets the vectoriser reorder the reductions.
  if (Loop.NeedsOrder || Body.LoopDepth >= DeepestNest ||
      (!Body.HasLoop && !Body.Constructs.empty()))
    return;
  bool InMemory = llvm::any_of(Loop.Reductions, [](const Reduction &Data) {
    return !Data.Variable || !Data.type()->isScalarType() || Data.isArray();
  });
  // A routine may hold loops too. The CPU device's own vectoriser, which takes
  // the outer ones, sees for itself what is left on the stack.
  bool MayBeOuter = Body.HasLoop || Body.hasOpaqueCall();
  if (Loop.Condition.empty() && !InMemory &&
      (MayBeOuter ? Loop.Reductions.empty() : keepsToRegisters(P, Code)) &&
      llvm::none_of(
          llvm::concat<const Use>(Body.Variables, Body.Members),
          [&](const Use &U) { return mayBeReused(P, K, Loop, Body, U); }))
    Loop.Hint =
        MayBeOuter ? LoopPlan::OuterIndependent : LoopPlan::AssumeIndependent;
  else if (!Loop.Reductions.empty() && !Body.HasLoop)
    Loop.Hint = LoopPlan::Vectorize;
}

} // namespace offloadcc
