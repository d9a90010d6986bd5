#include "cuda/library/Team.h"
#include "cuda/library/Workspace.h"

namespace offloadcc::gpu {

constexpr unsigned XeonPhiThreads = 240;
constexpr unsigned BlockSize = cuda::TeamBlockSize;

/// Null in a kernel that has no team.
[[clang::loader_uninitialized]] static Shared<Workspace *> Common;
/// The block's copy of the task.
[[clang::loader_uninitialized]] static Shared<unsigned> Task, Threads;
[[clang::loader_uninitialized]] static Shared<void **> Arguments;
/// For each thread: 1 if it is in the team, plus 2 for each construct around it
/// that it runs alone.
[[clang::loader_uninitialized]] static Shared<unsigned short> Depths[1024];

ALWAYS_INLINE static unsigned depth() { return Depths[threadInBlock()]; }
ALWAYS_INLINE static bool isLeader() { return depth() == 0 && Common; }
ALWAYS_INLINE static unsigned teamBlocks() { return gridX() - 1; }
ALWAYS_INLINE static unsigned placeInTeam() {
  return (blockX() - 1) * BlockSize + laneIndex();
}

ALWAYS_INLINE bool isInWideTeam() {
  return isOneLoop() || (depth() == 1 && !Threads);
}
ALWAYS_INLINE unsigned threadNumber() {
  if (isOneLoop())
    return blockX() * BlockSize + laneIndex();
  return depth() == 1 ? placeInTeam() : 0;
}
ALWAYS_INLINE unsigned teamSize() {
  if (isOneLoop())
    return gridX() * BlockSize;
  return depth() != 1 ? 1 : Threads ? Threads : teamBlocks() * BlockSize;
}

static void awaitChange(const unsigned *At, unsigned Old) {
  while (peek(At) == Old)
    sleepFor(50);
  fence();
}

/// Returns when every block has finished the task.
static void postTask(unsigned Number) {
  unsigned Round = Common->Posted;
  Common->Task = Number;
  fence();
  post(&Common->Posted, Round + 1);
  awaitChange(&Common->Finished, Round);
}

using KernelCode = void(const void *Args);
using TaskCode = void(unsigned Number, void **Arguments);

ALWAYS_INLINE static void serve(TaskCode *Run) {
  // Between kernels Posted and Finished are equal, and Finished cannot move
  // before this block has done the first task.
  for (unsigned Round = peek(&Common->Finished);; ++Round) {
    if (laneIndex() == 0) {
      awaitChange(&Common->Posted, Round);
      Task = Common->Task;
      Threads = Common->Threads;
      Arguments = Common->Arguments;
    }
    barrier(0);
    unsigned Number = Task;
    if (Number && placeInTeam() < teamSize())
      Run(Number, Arguments);
    barrier(0);
    if (laneIndex() == 0 && arrive(&Common->BlocksDone, teamBlocks()))
      post(&Common->Finished, Round + 1);
    if (!Number)
      return;
  }
}

/// The whole of a kernel that has a team.
ALWAYS_INLINE PROVIDE(run_with_team, void, Workspace *Given, const void *Args,
                      KernelCode *Kernel, TaskCode *Run) {
  Common = Given;
  Depths[laneIndex()] = blockX() != 0;
  if (blockX() != 0)
    return serve(Run);
  if (laneIndex() != 0)
    return;
  Given->DefaultThreads = Given->NextThreads = 0;
  Kernel(Args);
  postTask(0);
}

/// Opens any other kernel that uses OpenMP.
ALWAYS_INLINE PROVIDE(begin_without_team, void) {
  Common = nullptr;
  Depths[threadInBlock()] = 0;
}

PROVIDE(omp_get_max_threads, int) {
  return Common && Common->DefaultThreads ? Common->DefaultThreads
                                          : XeonPhiThreads;
}

/// False if the caller must run the construct itself.
PROVIDE(fork, bool, unsigned Number, void **Captured, bool IsWide) {
  if (!isLeader())
    return false;
  unsigned Wanted = Common->NextThreads ? Common->NextThreads
                                        : provided_omp_get_max_threads();
  unsigned Most = teamBlocks() * BlockSize;
  // On one thread, the iterations may depend on each other.
  Common->Threads = IsWide && Wanted > 1 ? 0 : Wanted < Most ? Wanted : Most;
  Common->NextThreads = 0;
  Common->Arguments = Captured;
  postTask(Number);
  return true;
}

PROVIDE(__kmpc_push_num_threads, void, void *, int, int Count) {
  if (isLeader() && Count > 0)
    Common->NextThreads = Count;
}

PROVIDE(omp_set_num_threads, void, int Count) {
  if (isLeader() && Count > 0)
    Common->DefaultThreads = Count;
}

PROVIDE(__kmpc_serialized_parallel, void, void *, int) {
  if (isLeader())
    Common->NextThreads = 0;
  Depths[threadInBlock()] += 2;
}

PROVIDE(__kmpc_end_serialized_parallel, void, void *, int) {
  Depths[threadInBlock()] -= 2;
}

static void meet(unsigned Count) {
  unsigned Passed = peek(&Common->BarriersPassed);
  if (arrive(&Common->AtBarrier, Count))
    post(&Common->BarriersPassed, Passed + 1);
  else
    awaitChange(&Common->BarriersPassed, Passed);
}

PROVIDE(__kmpc_barrier, void, void *, int) {
  if (isInWideTeam()) {
    barrier(0);
    if (laneIndex() == 0)
      meet(teamBlocks());
    barrier(0);
  } else if (teamSize() > 1) {
    meet(teamSize());
  }
}

PROVIDE(omp_get_thread_num, int) { return threadNumber(); }
PROVIDE(omp_get_num_threads, int) { return teamSize(); }
PROVIDE(omp_get_num_procs, int) { return XeonPhiThreads; }
PROVIDE(omp_in_parallel, int) { return depth() % 2 && Threads != 1; }
PROVIDE(omp_get_level, int) { return (depth() + 1) / 2; }
PROVIDE(omp_get_wtime, double) { return nanoseconds() * 1e-9; }

// The first thread takes every `single`, which OpenMP allows.
PROVIDE(__kmpc_single, int, void *, int) { return threadNumber() == 0; }
PROVIDE(__kmpc_master, int, void *, int) { return threadNumber() == 0; }
PROVIDE(__kmpc_end_single, void, void *, int) {}
PROVIDE(__kmpc_end_master, void, void *, int) {}
PROVIDE(__kmpc_critical, void, void *, int, unsigned *Lock) { lock(Lock); }
PROVIDE(__kmpc_end_critical, void, void *, int, unsigned *Lock) {
  unlock(Lock);
}
PROVIDE(__kmpc_flush, void, void *) { fence(); }
PROVIDE(__kmpc_global_thread_num, int, void *) { return 0; }
PROVIDE(__kmpc_push_proc_bind, void, void *, int, int) {}
PROVIDE(omp_set_dynamic, void, int) {}
PROVIDE(omp_set_nested, void, int) {}
PROVIDE(omp_get_dynamic, int) { return 0; }
PROVIDE(omp_get_nested, int) { return 0; }
PROVIDE(kmp_set_defaults, void, const char *) {}

PROVIDE(omp_init_lock, void, unsigned *Lock) { *Lock = 0; }
PROVIDE(omp_destroy_lock, void, unsigned *) {}
PROVIDE(omp_set_lock, void, unsigned *Lock) { lock(Lock); }
PROVIDE(omp_unset_lock, void, unsigned *Lock) { unlock(Lock); }
PROVIDE(omp_test_lock, int, unsigned *Lock) { return tryLock(Lock); }

} // namespace offloadcc::gpu
