#include "cpu/Worker.h"

namespace offloadcc::rt {

static constexpr std::chrono::microseconds QueuePatience{50};
static constexpr Worker::Ticket MaxBacklog = 4096;

Worker &Worker::start() {
  auto *New = new Worker;
  startThread([New] { New->serve(); });
  return *New;
}

Worker::Ticket Worker::submit(std::function<void()> Task) {
  std::unique_lock Guard(Lock);
  Pending.push_back(std::move(Task));
  Ticket Point = ++Submitted;
  Guard.unlock();
  Arrivals.ring();
  if (Point > Finished + MaxBacklog)
    waitFor(Point - MaxBacklog / 2);
  return Point;
}

void Worker::waitFor(Ticket Point) {
  Progress.waitUntil(QueuePatience, [&] { return hasFinished(Point); });
}

void Worker::serve() {
  std::vector<std::function<void()>> Batch;
  for (;;) {
    Arrivals.waitUntil(QueuePatience, [this] { return Submitted > Finished; });
    {
      std::scoped_lock Guard(Lock);
      Batch.swap(Pending);
    }
    for (auto &Task : Batch) {
      Task();
      Task = nullptr;
      ++Finished;
      Progress.ring();
    }
    Batch.clear();
  }
}

} // namespace offloadcc::rt
