#include "cpu/ThreadPool.h"
#include "core/Environment.h"
#include "core/Process.h"
#include "cpu/FloatingPoint.h"
#include <bitset>
#include <pthread.h>
#include <span>

namespace offloadcc::rt {

/// Long enough to bridge the host code between a solver's kernels.
static constexpr std::chrono::microseconds SpinTime{1000};
static constexpr int MaxThreads = 1024;

/// How many forks lie between this process and the first.
static std::atomic<int> ForkDepth = 0;

struct alignas(64) ThreadPool::Job {
  struct alignas(64) Share {
    std::atomic<std::ptrdiff_t> Next;
    std::ptrdiff_t End;
  };

  const void *Closure;
  Callback Call;
  Share *Shares;
  int ShareCount;
  FloatingPointModes Modes{};
  /// The helpers' floating-point exception flags.
  std::atomic<unsigned> Flags = 0;
  /// The helpers that have left it.
  std::atomic<int> Departed = 0;

  void work(int Own) const {
    int DepthBefore = ForkDepth;
    for (int Step = 0; Step < ShareCount; ++Step) {
      Share &From = Shares[(Own + Step) % ShareCount];
      while (From.Next.load(std::memory_order_relaxed) < From.End) {
        std::ptrdiff_t Index =
            From.Next.fetch_add(1, std::memory_order_relaxed);
        if (Index >= From.End)
          continue;
        Modes.apply();
        Call(Closure, Index);
        if (ForkDepth != DepthBefore) {
          WhyBrokenByFork = "other gangs of its region were running";
          reportBrokenByFork();
        }
      }
    }
  }
};

ThreadPool &ThreadPool::shared() {
  static auto &Pool = *new ThreadPool([] {
    auto Threads = readSetting({"OFFLOADCC_CPU_THREADS", "ACC_NUM_CORES"});
    return Threads ? static_cast<int>(Threads->integer(1, MaxThreads))
                   : std::min(processorCount(), MaxThreads);
  }());
  return Pool;
}

ThreadPool::ThreadPool(int ThreadCount)
    : ThreadCount(ThreadCount),
      Helpers(std::make_unique<Helper[]>(ThreadCount)) {
  static ThreadPool *const ThePool = this;
  // A child starts helpers of its own. The parent's may have held these locks.
  pthread_atfork(nullptr, nullptr, [] {
    ++ForkDepth;
    for (Helper &Each : std::span(ThePool->Helpers.get(), ThePool->ThreadCount))
      std::construct_at(&Each);
    std::construct_at(&ThePool->JobEnds);
    ThePool->HasHelpers = false;
  });
}

void ThreadPool::startHelpers() {
  for (int Share = 1; Share < ThreadCount; ++Share)
    startThread([this, Share] { serve(Share); });
}

void ThreadPool::run(std::ptrdiff_t Count, const void *Closure, Callback Call) {
  int ShareCount = std::min<std::ptrdiff_t>(Count, ThreadCount);
  if (ShareCount <= 1) {
    for (std::ptrdiff_t Index = 0; Index < Count; ++Index)
      Call(Closure, Index);
    return;
  }
  if (!HasHelpers && !HasHelpers.exchange(true))
    startHelpers();

  auto *Shares = static_cast<Job::Share *>(__builtin_alloca_with_align(
      ShareCount * sizeof(Job::Share), 8 * alignof(Job::Share)));
  for (int I = 0; I < ShareCount; ++I)
    new (Shares + I)
        Job::Share{Count * I / ShareCount, Count * (I + 1) / ShareCount};
  Job Work{Closure, Call, Shares, ShareCount};

  tsanRelease(&Work);
  std::bitset<MaxThreads> IsOffered;
  for (int I = 1; I < ShareCount; ++I) {
    void *Idle = nullptr;
    if (Helpers[I].Offer.compare_exchange_strong(Idle, &Work)) {
      IsOffered.set(I);
      Helpers[I].Wakeup.notify();
    }
  }
  Work.work(0);

  int Joined = 0;
  for (int I = 1; I < ShareCount; ++I) {
    void *Unclaimed = &Work;
    if (IsOffered[I] &&
        (Helpers[I].Offer != Unclaimed ||
         !Helpers[I].Offer.compare_exchange_strong(Unclaimed, nullptr)))
      ++Joined;
  }
  JobEnds.waitUntil(SpinTime, [&] { return Work.Departed == Joined; });
  tsanAcquire(&Work.Departed);
  Work.Modes.apply();
  addFloatingPointFlags(Work.Flags);
}

void ThreadPool::serve(int Share) {
  Helper &Self = Helpers[Share];
  takeFloatingPointFlags();
  for (;;) {
    void *Offer = nullptr;
    Self.Wakeup.waitUntil(SpinTime, [&] { return (Offer = Self.Offer); });
    if (!Self.Offer.compare_exchange_strong(Offer, &Self))
      continue;
    auto &Work = *static_cast<Job *>(Offer);
    tsanAcquire(&Work);
    Work.work(Share);
    if (unsigned Raised = takeFloatingPointFlags())
      Work.Flags |= Raised;
    tsanRelease(&Work.Departed);
    Self.Offer.store(nullptr, std::memory_order_release);
    ++Work.Departed;
    JobEnds.notify();
  }
}

} // namespace offloadcc::rt
