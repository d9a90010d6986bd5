#include "cpu/Worker.h"
#include "core/ThreadState.h"
#include <pthread.h>
#include <utility>

namespace offloadcc::rt {

static constexpr std::chrono::microseconds QueueSpinTime{50};
static constexpr Worker::Ticket MaxBacklog = 4096;

Worker &Worker::start() {
  static std::atomic<Worker *> Newest = nullptr;
  auto *New = new Worker;
  while (!Newest.compare_exchange_weak(New->Older, New))
    ;
  if (!New->Older)
    pthread_atfork(
        [] {
          for (Worker *Each = Newest; Each; Each = Each->Older)
            Each->finishBeforeFork();
        },
        nullptr,
        [] {
          for (Worker *Each = Newest; Each; Each = Each->Older)
            Each->forgetThread();
        });
  return *New;
}

/// The child needs the results of the queued work. The wait has a limit, since
/// a region may itself be waiting for the thread that forks.
void Worker::finishBeforeFork() {
  constexpr std::chrono::seconds Limit{10};
  if (!ThisThread.Kernel)
    pollFor(Limit, [this, Point = lastTicket()] { return hasFinished(Point); });
}

/// In a child of fork, the lost thread may have been using any member.
void Worker::forgetThread() {
  if (Finished != Submitted)
    WhyBrokenByFork = "asynchronous work was pending";
  Finished = Submitted.load();
  HasThread = false;
  std::construct_at(&Lock);
  std::construct_at(&Pending);
  std::construct_at(&NewWork);
  std::construct_at(&Progress);
}

Worker::Ticket Worker::submit(std::function<void()> Task) {
  std::unique_lock Guard(Lock);
  if (!std::exchange(HasThread, true))
    startThread([this] { serve(); });
  Pending.push_back({std::move(Task), {}});
  Ticket Point = ++Submitted;
  Guard.unlock();
  NewWork.notify();
  if (Point > Finished + MaxBacklog)
    waitFor(Point - MaxBacklog / 2);
  return Point;
}

void Worker::waitFor(Ticket Point) {
  assert(Point <= Submitted);
  Progress.waitUntil(QueueSpinTime, [&] { return hasFinished(Point); });
}

void Worker::serve() {
  takeFloatingPointFlags();
  std::vector<Job> Batch;
  for (;;) {
    NewWork.waitUntil(QueueSpinTime, [this] { return Submitted > Finished; });
    {
      std::scoped_lock Guard(Lock);
      Batch.swap(Pending);
    }
    for (auto &[Task, Modes] : Batch) {
      Modes.apply();
      Task();
      // The task itself may have forked.
      if (isBrokenByFork())
        reportBrokenByFork();
      Task = nullptr;
      if (unsigned Raised = takeFloatingPointFlags())
        Flags |= Raised;
      tsanRelease(&Finished);
      ++Finished;
      Progress.notify();
    }
    Batch.clear();
  }
}

} // namespace offloadcc::rt
