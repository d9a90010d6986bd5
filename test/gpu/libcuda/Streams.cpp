// Streams and events. Each stream has a thread, which starts on its work when
// someone waits for it, or else only after a pause.
#include "libcuda/StandIn.h"
#include <cfenv>
#include <fmt/format.h>
#include <thread>
#include <utility>

namespace offloadcc::rt::cuda {

/// Called with the lock held, which it gives up while it waits.
static void waitUntil(const std::function<bool()> &Holds) {
  std::unique_lock Held(state().Lock, std::adopt_lock);
  state().Changed.notify_all();
  state().Changed.wait(Held, Holds);
  Held.release();
}

static void runNext(StreamHandle &Queue) {
  try {
    Queue.Work.front()();
  } catch (const simt::FailedAssertion &Error) {
    fmt::print(stderr, "{}\n", Error.what());
    Queue.Owner->Sticky = Result::Assert;
  } catch (const simt::Fault &Error) {
    fmt::print(stderr, "libcuda: {}\n", Error.what());
    bool IsAddress = std::string_view(Error.what()).find("illegal") !=
                     std::string_view::npos;
    Queue.Owner->Sticky =
        IsAddress ? Result::IllegalAddress : Result::LaunchFailed;
  }
  Queue.Work.pop_front();
  state().Changed.notify_all();
}

static void work(StreamHandle *Queue) {
  // A program built with -ffast-math has the processor flush denormals.
  std::fesetenv(FE_DFL_ENV);
  std::unique_lock Held(state().Lock);
  for (;;) {
    state().Changed.wait(Held, [&] {
      return !Queue->Work.empty() || !state().Handles.contains(Queue);
    });
    if (Queue->Work.empty())
      return;
    state().Changed.wait_for(Held, std::chrono::milliseconds(20),
                             [&] { return Queue->IsWanted; });
    while (!Queue->Work.empty())
      runNext(*Queue);
    Queue->IsWanted = false;
  }
}

void enqueue(StreamHandle *Queue, std::function<void()> Work) {
  owned(Queue).Work.emplace_back([Queue, Work = std::move(Work)] {
    if (Queue->Owner->Sticky == Result::Success)
      Work();
  });
  state().Changed.notify_all();
}

/// What a call that has waited does before it returns.
static void finishWaiting(const ContextHandle &Owner) {
  fmt::print("{}", std::exchange(state().Gpu.Output, {}));
  if (Owner.Sticky != Result::Success)
    throw Refusal{Owner.Sticky};
}

void drain(StreamHandle &Queue) {
  Queue.IsWanted = !Queue.Work.empty();
  waitUntil([&] { return Queue.Work.empty(); });
  finishWaiting(*Queue.Owner);
}

static void waitFor(const EventHandle &Point) {
  if (*Point.IsDone)
    return;
  Point.Queue->IsWanted = true;
  waitUntil([IsDone = Point.IsDone] { return *IsDone; });
}

Result cuStreamCreate(StreamHandle **Queue, unsigned Flags) {
  return serve(__func__, Needs::Context, [&] {
    require(Flags <= 1, "unknown stream flags");
    *Queue = publish(new StreamHandle{currentContext(), {}});
    std::thread(work, *Queue).detach();
  });
}

// Events may still name the stream, so its memory stays.
Result cuStreamDestroy_v2(StreamHandle *Queue) {
  return serve(__func__, Needs::Context, [&] {
    state().Handles.erase(&owned(Queue));
    state().Changed.notify_all();
  });
}

Result cuStreamQuery(StreamHandle *Queue) {
  return serve(__func__, Needs::Context, [&] {
    if (!owned(Queue).Work.empty())
      throw Refusal{Result::NotReady};
  });
}

Result cuStreamSynchronize(StreamHandle *Queue) {
  return serve(__func__, Needs::Context, [&] {
    drain(owned(Queue));
    log("wait");
  });
}

Result cuStreamWaitEvent(StreamHandle *Queue, EventHandle *Point,
                         unsigned Flags) {
  return serve(__func__, Needs::Context, [&] {
    require(Flags == 0, "wait flags outside a capture");
    require(state().Handles.contains(Point), "the event is not live",
            Result::InvalidHandle);
    enqueue(Queue, [Captured = *Point] { waitFor(Captured); });
  });
}

Result cuEventCreate(EventHandle **Point, unsigned Flags) {
  return serve(__func__, Needs::Context, [&] {
    require(Flags < 8, "unknown event flags");
    *Point = publish(new EventHandle{currentContext()});
  });
}

Result cuEventDestroy_v2(EventHandle *Point) {
  return serve(__func__, Needs::Context, [&] {
    state().Handles.erase(&owned(Point));
    delete Point;
  });
}

Result cuEventRecord(EventHandle *Point, StreamHandle *Queue) {
  return serve(__func__, Needs::Context, [&] {
    owned(Point).Queue = Queue;
    Point->IsDone = std::make_shared<bool>(false);
    owned(Queue).Work.emplace_back(
        [IsDone = Point->IsDone] { *IsDone = true; });
    state().Changed.notify_all();
  });
}

Result cuEventQuery(EventHandle *Point) {
  return serve(__func__, Needs::Context, [&] {
    if (!*owned(Point).IsDone)
      throw Refusal{Result::NotReady};
  });
}

Result cuEventSynchronize(EventHandle *Point) {
  return serve(__func__, Needs::Context, [&] {
    waitFor(owned(Point));
    finishWaiting(*currentContext());
  });
}

Result cuLaunchHostFunc(StreamHandle *Queue, void (*Task)(void *), void *Data) {
  return serve(__func__, Needs::Context, [&] {
    enqueue(Queue, [=] {
      state().Lock.unlock();
      IsInHostFunction = true;
      Task(Data);
      IsInHostFunction = false;
      state().Lock.lock();
    });
  });
}

} // namespace offloadcc::rt::cuda
