#ifndef OFFLOADCC_RUNTIME_CUDA_LIBRARY_WORKSPACE_H
#define OFFLOADCC_RUNTIME_CUDA_LIBRARY_WORKSPACE_H

#include "cuda/ImageFormat.h"

namespace offloadcc::gpu {

/// The memory through which a kernel's blocks meet.
struct Workspace {
  unsigned FinishedGangs;

  // An OpenMP team. The leader fills in the task, and then advances Posted.
  unsigned Posted;
  /// 0 dismisses the team.
  unsigned Task;
  /// 0 for every thread.
  unsigned Threads;
  void **Arguments;
  /// The last block to finish a task advances Finished.
  unsigned BlocksDone, Finished;
  unsigned AtBarrier, BarriersPassed;
  /// From omp_set_num_threads, and from the next num_threads clause; or 0.
  unsigned DefaultThreads, NextThreads;
};

static_assert(sizeof(Workspace) <= cuda::WorkspaceSize);

} // namespace offloadcc::gpu

#endif
