// Where a thread stands in OpenMP's terms.
//
// One thread of block 0, the leader, runs a region's serial code. The other
// blocks wait for it to post a parallel construct. One whose result cannot
// depend on the number of threads is run by them all, as a wide team. Any other
// gets the team that the program asked for, or that a Xeon Phi had.
//
// A region that is only one such loop has no leader. All the threads of its
// kernel are the wide team from the start.
#ifndef OFFLOADCC_RUNTIME_CUDA_LIBRARY_TEAM_H
#define OFFLOADCC_RUNTIME_CUDA_LIBRARY_TEAM_H

#include "cuda/library/Hardware.h"

namespace offloadcc::gpu {

/// The compiler answers these once their callers are inlined: whether the
/// kernel is one loop, and whether it also has a thread for each iteration.
bool isOneLoop() __asm__("offloadcc.ask.one-loop");
bool isFitted() __asm__("offloadcc.ask.fitted");

/// Of the innermost parallel construct.
unsigned threadNumber();
unsigned teamSize();
bool isInWideTeam();

} // namespace offloadcc::gpu

#endif
