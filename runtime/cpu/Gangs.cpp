#include "cpu/Gangs.h"
#include "core/Error.h"
#include "cpu/Exceptions.h"
#include "cpu/ThreadPool.h"
#include <cstdlib>

namespace offloadcc::rt {

static void runGang(const RunningKernel &Gang, int Device) {
  // A region that runs in place leaves the thread on the device that it was on.
  ScopedValue InKernel(ThisThread, {Gang.Request->Site, &Gang,
                                    Device < 0 ? ThisThread.Device : Device});
  callDeviceCode(Gang.Request->Args.data(),
                 reinterpret_cast<offloadcc_kernel>(Gang.Request->Kernel));
}

void runKernel(const Launch &Kernel, int Device) {
  offloadcc_index Count = Kernel.Shape.gangCount();
  if (Count == 1) {
    RunningKernel Only{&Kernel, {{0, 0, 0}, {1, 1, 1}}, nullptr};
    auto Run = [&] { runGang(Only, Device); };
    return Kernel.Wrapper ? Kernel.Wrapper(Kernel, Device, Run) : Run();
  }

  // Programs tuned for a GPU ask for thousands of gangs, which would spend
  // their time contending for the counters.
  constexpr offloadcc_index BatchesPerThread = 16;
  ThreadPool &Threads = ThreadPool::shared();
  offloadcc_index Size =
      (Count - 1) / (BatchesPerThread * Threads.threadCount()) + 1;
  alignas(64) std::atomic<offloadcc_index> Finished = 0;
  auto [X, Y, Z] = Kernel.Shape.Gangs;
  Threads.forEach(
      (Count - 1) / Size + 1, [=, &Kernel, &Finished](offloadcc_index Batch) {
        offloadcc_index First = Batch * Size;
        offloadcc_index Length = std::min(Size, Count - First);
        RunningKernel Running{
            &Kernel,
            {{First % X, First / X % Y, First / (X * Y)}, {X, Y, Z}},
            &Finished};
        for (offloadcc_index Done = 1; Done <= Length; ++Done) {
          Running.CountsFor = Done == Length ? Length : 0;
          runGang(Running, Device);
          auto &[Index, Counts] = Running.Gang;
          for (int I = 0; I < 3 && ++Index[I] == Counts[I]; ++I)
            Index[I] = 0;
        }
      });
}

} // namespace offloadcc::rt

using namespace offloadcc::rt;

const offloadcc_gang_place *offloadcc_current_gang() {
  static constexpr offloadcc_gang_place Alone = {{0, 0, 0}, {1, 1, 1}};
  return ThisThread.Kernel ? &ThisThread.Kernel->Gang : &Alone;
}

int offloadcc_current_gang_is_last() {
  const RunningKernel *Running = ThisThread.Kernel;
  if (!Running || !Running->FinishedGangs)
    return true;
  if (!Running->CountsFor)
    return false;
  tsanRelease(Running->FinishedGangs);
  if ((*Running->FinishedGangs += Running->CountsFor) !=
      Running->Request->Shape.gangCount())
    return false;
  tsanAcquire(Running->FinishedGangs);
  return true;
}

void offloadcc_enter_lane(offloadcc_index Trip, unsigned Levels) {
  const RunningKernel *Running = ThisThread.Kernel;
  if (!Running)
    return;
  const LaunchShape &Shape = Running->Request->Shape;
  if (Levels & OFFLOADCC_VECTOR) {
    Running->Lane = Trip % Shape.NominalLanes;
    Trip /= Shape.NominalLanes;
  }
  if (Levels & OFFLOADCC_WORKER)
    Running->Worker = Trip % Shape.NominalWorkers;
}

offloadcc_index offloadcc_current_lane(unsigned Level) {
  const RunningKernel *Running = ThisThread.Kernel;
  return !Running                    ? 0
         : Level == OFFLOADCC_WORKER ? Running->Worker
                                     : Running->Lane;
}

void *offloadcc_private_alloc(offloadcc_size Size) {
  void *Block = nullptr;
  if (posix_memalign(&Block, 64, std::max<std::size_t>(Size, 1)))
    fatal(acc_error_out_of_memory,
          "out of memory: a private array needs {} bytes", Size);
  return Block;
}

void offloadcc_private_free(void *Block) { std::free(Block); }
