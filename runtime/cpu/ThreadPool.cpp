#include "cpu/ThreadPool.h"
#include "core/Environment.h"
#include <bitset>

namespace offloadcc::rt {

/// Long enough to bridge the host code between a solver's kernels.
static constexpr std::chrono::microseconds Patience{1000};
static constexpr int MaxThreads = 1024;

struct alignas(64) ThreadPool::Job {
  struct alignas(64) Share {
    std::atomic<std::ptrdiff_t> Next;
    std::ptrdiff_t End;
  };

  const void *Closure;
  Callback Call;
  Share *Shares;
  int ShareCount;
  /// The helpers that have left it.
  std::atomic<int> Departed = 0;

  void work(int Own) const {
    for (int Step = 0; Step < ShareCount; ++Step) {
      Share &From = Shares[(Own + Step) % ShareCount];
      while (From.Next.load(std::memory_order_relaxed) < From.End) {
        std::ptrdiff_t Index =
            From.Next.fetch_add(1, std::memory_order_relaxed);
        if (Index < From.End)
          Call(Closure, Index);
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
      Helpers(std::make_unique<Helper[]>(ThreadCount)) {}

void ThreadPool::run(std::ptrdiff_t Count, const void *Closure, Callback Call) {
  int ShareCount = std::min<std::ptrdiff_t>(Count, ThreadCount);
  if (ShareCount <= 1) {
    for (std::ptrdiff_t Index = 0; Index < Count; ++Index)
      Call(Closure, Index);
    return;
  }
  std::call_once(Started, [this] {
    for (int Share = 1; Share < ThreadCount; ++Share)
      startThread([this, Share] { serve(Share); });
  });

  auto *Shares = static_cast<Job::Share *>(__builtin_alloca_with_align(
      ShareCount * sizeof(Job::Share), 8 * alignof(Job::Share)));
  for (int I = 0; I < ShareCount; ++I)
    new (Shares + I)
        Job::Share{Count * I / ShareCount, Count * (I + 1) / ShareCount};
  Job Work{Closure, Call, Shares, ShareCount};

  std::bitset<MaxThreads> IsOffered;
  for (int I = 1; I < ShareCount; ++I) {
    void *Idle = nullptr;
    if (Helpers[I].Offer.compare_exchange_strong(Idle, &Work)) {
      IsOffered.set(I);
      Helpers[I].Bell.ring();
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
  JobEnds.waitUntil(Patience, [&] { return Work.Departed == Joined; });
}

void ThreadPool::serve(int Share) {
  Helper &Self = Helpers[Share];
  for (;;) {
    void *Offer = nullptr;
    Self.Bell.waitUntil(Patience, [&] { return (Offer = Self.Offer); });
    if (!Self.Offer.compare_exchange_strong(Offer, &Self))
      continue;
    auto &Work = *static_cast<Job *>(Offer);
    Work.work(Share);
    Self.Offer.store(nullptr, std::memory_order_release);
    ++Work.Departed;
    JobEnds.ring();
  }
}

} // namespace offloadcc::rt
