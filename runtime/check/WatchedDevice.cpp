// Does every operation at once, and remembers which of them the program has
// waited for. What the checker reports then does not depend on timing.
// A queued region that waits for the host cannot end at once. From then on the
// queues are real, and nothing more is checked.
#include "check/Hooks.h"
#include "check/Tracker.h"
#include "core/Error.h"
#include <ctime>
#include <future>

namespace offloadcc::rt::check {
namespace {

/// For each queue, how many of its operations something comes after.
using Progress = std::map<const Stream *, std::uint64_t>;

void join(Progress &Into, const Progress &Other) {
  for (auto [Queue, Ticket] : Other)
    Into[Queue] = std::max(Into[Queue], Ticket);
}

bool covers(const Progress &Reached, const PendingDownload &Copy) {
  auto Found = Reached.find(Copy.Queue);
  return Found != Reached.end() && Copy.Ticket <= Found->second;
}

void waitedFor(const Progress &Reached) {
  std::scoped_lock Guard(tracker().Lock);
  std::erase_if(tracker().Downloads, [&](const PendingDownload &Copy) {
    if (!covers(Reached, Copy))
      return false;
    for (Range Host : Copy.Host)
      shadow::update(Host,
                     [](std::uint8_t Old) { return Old & ~DownloadingBit; });
    return true;
  });
}

/// A routine that asks, such as acc_async_test, tells the program, and that is
/// as good as a wait. The runtime's own questions are not.
bool isKnownDone(const Progress &Reached) {
  if (ThisThread.Site && !ThisThread.Site->file)
    waitedFor(Reached);
  std::shared_lock Guard(tracker().Lock);
  return std::ranges::none_of(
      tracker().Downloads,
      [&](const PendingDownload &Copy) { return covers(Reached, Copy); });
}

struct WatchedEvent : Event {
  explicit WatchedEvent(Progress Reached) : Reached(std::move(Reached)) {}
  bool isDone() override { return isKnownDone(Reached); }
  void wait() override { waitedFor(Reached); }

  Progress Reached;
};

/// False if the work of \p Queued spends a second polling or blocked.
bool finishesWithoutHost(Stream &Queued) {
  auto End = std::make_shared<std::promise<void>>();
  std::future<void> Ended = End->get_future();
  Queued.call([End] { End->set_value(); });
  IsPolling = false;
  for (std::clock_t Before = std::clock();
       Ended.wait_for(std::chrono::seconds(1)) == std::future_status::timeout;
       Before = std::clock())
    if (IsPolling || std::clock() - Before < CLOCKS_PER_SEC / 100)
      return false;
  Queued.synchronize();
  return true;
}

class WatchedStream : public Stream {
public:
  /// \p Queued is null for the direct stream.
  WatchedStream(Stream &Direct, std::unique_ptr<Stream> Queued)
      : Direct(Direct), Queued(std::move(Queued)) {}

  void copy(Direction Way, const Box &Bytes) override;
  void write(Address To, std::span<const std::byte> Bytes) override {
    real().write(To, Bytes);
    filled(Range::of(To, Bytes.size()), Bytes.size() % sizeof(void *) == 0);
  }
  void zero(Range Bytes) override {
    real().zero(Bytes);
    filled(Bytes, /*IsPointer=*/false);
  }
  void replacePointer(Address Slot, Address Old, Address New) override {
    real().replacePointer(Slot, Old, New);
    filled(Range::of(Slot, sizeof(void *)), /*IsPointer=*/true);
  }
  void launch(const Launch &Kernel) override;
  void call(std::function<void()> Task) override {
    real().call(std::move(Task));
  }

  std::shared_ptr<Event> record() override {
    return HasStopped ? real().record()
                      : std::make_shared<WatchedEvent>(progress());
  }
  void await(std::shared_ptr<Event> Point) override {
    auto *Watched = dynamic_cast<WatchedEvent *>(Point.get());
    if (!Watched || !Queued)
      return real().await(std::move(Point));
    std::scoped_lock Guard(tracker().Lock);
    join(Reached, Watched->Reached);
  }
  void synchronize() override {
    real().synchronize();
    if (Queued)
      waitedFor(progress());
  }
  bool isIdle() override {
    return HasStopped ? real().isIdle() : isKnownDone(progress());
  }
  bool runsAtOnce() const override { return !HasStopped; }

private:
  Stream &real() const { return Queued && HasStopped ? *Queued : Direct; }
  Progress progress() const {
    std::shared_lock Guard(tracker().Lock);
    return Reached;
  }
  static void filled(Range Device, bool IsPointer) {
    std::scoped_lock Guard(tracker().Lock);
    tracker().filled(Device, IsPointer);
  }

  Stream &Direct;
  std::unique_ptr<Stream> Queued;
  /// Guarded by the tracker's lock.
  Progress Reached;
};

void WatchedStream::launch(const Launch &Kernel) {
  if (!Queued || HasStopped)
    return real().launch(Kernel);
  Queued->launch(Kernel);
  if (finishesWithoutHost(*Queued) || HasStopped.exchange(true))
    return;
  std::fflush(stdout);
  fmt::print(stderr,
             "{}: offload check: this queued region seems to wait for the "
             "host, so the rest of the run is not checked\n",
             describe(Kernel.Site));
}

void WatchedStream::copy(Direction Way, const Box &Bytes) {
  if (HasStopped)
    return real().copy(Way, Bytes);
  auto ForEachRow = [&](auto Visit) {
    for (std::size_t Slice = 0; Slice < Bytes.Slices; ++Slice)
      for (std::size_t Row = 0; Row < Bytes.Rows; ++Row)
        Visit(Range::of(Bytes.To + Slice * Bytes.ToSlicePitch +
                            Row * Bytes.ToRowPitch,
                        Bytes.Width),
              Range::of(Bytes.From + Slice * Bytes.FromSlicePitch +
                            Row * Bytes.FromRowPitch,
                        Bytes.Width));
  };
  Tracker &Tracked = tracker();
  if (Queued && Way == Direction::ToHost) {
    std::scoped_lock Guard(Tracked.Lock);
    PendingDownload Copy{
        this, ++Reached[this], {}, describe(ThisThread.Site), {}};
    Tracked.LiveOnDevice.forEach(
        Range::of(Bytes.From, 1),
        [&](const auto &One) { Copy.Mapped = One->Made; });
    // Reading a byte that the copy leaves as it is does no harm.
    ForEachRow([&](Range To, Range From) {
      const auto *Old = static_cast<const char *>(pointerTo(To.Begin));
      const auto *New = static_cast<const char *>(pointerTo(From.Begin));
      shadow::update(To, [&](std::uint8_t Bits) {
        return *Old++ == *New++ ? Bits : Bits | DownloadingBit;
      });
      Copy.Host.push_back(To);
    });
    Tracked.Downloads.push_back(std::move(Copy));
  }
  Direct.copy(Way, Bytes);
  std::scoped_lock Guard(Tracked.Lock);
  ForEachRow([&](Range To, Range From) { Tracked.copied(Way, To, From); });
}

class WatchedDevice : public Device {
public:
  explicit WatchedDevice(std::unique_ptr<Device> Backend)
      : Real(std::move(Backend)), Direct(Real->directStream(), nullptr) {}

  const DeviceInfo &info() const override { return Real->info(); }
  Address allocate(std::size_t Size) override {
    Address Block = Real->allocate(Size);
    if (Block)
      offloadcc_check_device_allocated(pointerTo(Block), Size);
    return Block;
  }
  void release(Range Block) override { Real->release(Block); }
  bool ownsForeignAddress(Address At) override {
    return Real->ownsForeignAddress(At);
  }
  std::unique_ptr<Image> load(const offloadcc_module &Module) override {
    return Real->load(Module);
  }
  Address kernelWithoutImage(offloadcc_kernel HostBuild) override {
    return Real->kernelWithoutImage(HostBuild);
  }
  LaunchShape chooseShape(Address Kernel,
                          const offloadcc_launch &Request) override {
    return Real->chooseShape(Kernel, Request);
  }
  Stream &directStream() override { return Direct; }
  std::unique_ptr<Stream> createStream() override {
    return std::make_unique<WatchedStream>(Real->directStream(),
                                           Real->createStream());
  }

private:
  std::unique_ptr<Device> Real;
  WatchedStream Direct;
};

} // namespace

std::unique_ptr<Device> watch(std::unique_ptr<Device> Real) {
  if (!Real->info().RunsHostCode)
    fatal("a program with code built by --check cannot use a GPU{}",
          note("set OFFLOADCC_DEVICE=cpu"));
  assert(!Real->info().IsHost);
  return std::make_unique<WatchedDevice>(std::move(Real));
}

} // namespace offloadcc::rt::check
