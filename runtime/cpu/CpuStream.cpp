#include "cpu/CpuStream.h"
#include "core/Modules.h"
#include "cpu/Copy.h"
#include "cpu/Gangs.h"
#include "cpu/Worker.h"

namespace offloadcc::rt {
namespace {

class WorkerEvent : public Event {
public:
  /// With no worker, it is done.
  explicit WorkerEvent(Worker *Thread)
      : Thread(Thread), Point(Thread ? Thread->lastTicket() : 0) {}

  bool isDone() override { return !Thread || Thread->hasFinished(Point); }
  void wait() override {
    if (Thread)
      Thread->waitFor(Point);
  }

private:
  Worker *Thread;
  Worker::Ticket Point;
};

class DirectStream final : public Stream {
public:
  explicit DirectStream(int Device) : Device(Device) {}

  void copy(Direction, const Box &Bytes) override { copyBox(Bytes); }
  void write(Address To, std::span<const std::byte> Bytes) override {
    std::memcpy(pointerTo(To), Bytes.data(), Bytes.size());
  }
  void zero(Range Bytes) override { zeroBytes(Bytes); }
  void replacePointer(Address Slot, Address Old, Address New) override {
    if (loadPointer(Slot) == Old)
      storePointer(Slot, New);
  }
  void launch(const Launch &Kernel) override { runKernel(Kernel, Device); }
  void call(std::function<void()> Task) override { Task(); }

  std::shared_ptr<Event> record() override {
    return std::make_shared<WorkerEvent>(nullptr);
  }
  void await(std::shared_ptr<Event> Point) override { Point->wait(); }
  void synchronize() override {}
  bool isIdle() override { return true; }

private:
  int Device;
};

class QueuedStream final : public Stream {
public:
  explicit QueuedStream(int Device) : Direct(Device) {}
  ~QueuedStream() override { synchronize(); }

  void copy(Direction, const Box &Bytes) override {
    Thread.submit([Bytes] { copyBox(Bytes); });
  }

  void write(Address To, std::span<const std::byte> Bytes) override {
    Thread.submit([this, To, Saved = std::vector(Bytes.begin(), Bytes.end())] {
      Direct.write(To, Saved);
    });
  }

  void zero(Range Bytes) override {
    Thread.submit([Bytes] { zeroBytes(Bytes); });
  }

  void replacePointer(Address Slot, Address Old, Address New) override {
    Thread.submit([=, this] { Direct.replacePointer(Slot, Old, New); });
  }

  void launch(const Launch &Kernel) override {
    Thread.submit(
        [this, Saved = Kernel,
         Args = std::vector(Kernel.Args.begin(), Kernel.Args.end())]() mutable {
          Saved.Args = Args;
          Direct.launch(Saved);
        });
    // The host is free to change its copy of a global once this returns.
    if (hasHostGlobals())
      synchronize();
  }

  void call(std::function<void()> Task) override {
    Thread.submit(std::move(Task));
  }

  std::shared_ptr<Event> record() override {
    return std::make_shared<WorkerEvent>(&Thread);
  }

  void await(std::shared_ptr<Event> Point) override {
    if (!Point->isDone())
      Thread.submit([Point = std::move(Point)] { Point->wait(); });
  }

  void synchronize() override { Thread.waitFor(Thread.lastTicket()); }
  bool isIdle() override { return Thread.hasFinished(Thread.lastTicket()); }

private:
  DirectStream Direct;
  Worker &Thread = Worker::start();
};

} // namespace

std::unique_ptr<Stream> createDirectCpuStream(int Device) {
  return std::make_unique<DirectStream>(Device);
}

std::unique_ptr<Stream> createCpuStream(int Device) {
  return std::make_unique<QueuedStream>(Device);
}

} // namespace offloadcc::rt
