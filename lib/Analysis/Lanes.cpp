// Chooses the loops that the workers and vector lanes of a gang share. A gang
// of the CPU device has one of each, so this matters only on a GPU.
#include "Planning.h"

namespace offloadcc {

void assignLanes(const Program &P, Kernel &K) {
  // With nothing outside the loop, each thread can act as a gang of its own.
  if (K.Statements.size() != 1 || K.Loops.empty() || K.Levels != Gang)
    return;
  LoopPlan &Outer = K.Loops.front();
  if (Outer.Loop != P.unwrap(K.Statements.front()) || Outer.Levels != Gang ||
      Outer.Nest.empty() || !K.Privates.empty() ||
      llvm::any_of(K.Reductions, std::mem_fn(&Private::isArray)))
    return;
  K.Levels = Outer.Levels = Gang | Vector;
}

} // namespace offloadcc
