// Does every operation at once, and remembers which of them the program has
// waited for. What the checker reports then does not depend on timing.
// A queued region that waits for the host cannot end at once. From then on the
// queues are real, and nothing more is checked.
#include "check/Finding.h"
#include "check/Hooks.h"
#include "check/Lifetimes.h"
#include "check/MissingWaits.h"
#include "check/RunningRegions.h"
#include "check/Tracker.h"
#include "check/Waste.h"
#include "core/Error.h"
#include "core/Transfer.h"
#include <ctime>
#include <future>

namespace offloadcc::rt::check {
namespace {

void waitUntil(const VectorClock &When) {
  hostWaits(When);
  VectorClock Now = hostClock();
  std::scoped_lock Guard(tracker().Lock);
  std::erase_if(tracker().Downloads, [&](const PendingDownload &Copy) {
    if (!Copy.By->precedes(Now))
      return false;
    for (Range Host : Copy.Host)
      shadow::update(Host,
                     [](std::uint8_t Old) { return Old & ~DownloadingBit; });
    return true;
  });
}

struct WatchedEvent : Event {
  explicit WatchedEvent(VectorClock When) : When(std::move(When)) {}

  bool isDone() override { return HasStopped || hasHostWaitedFor(When); }
  /// To be told that the work is done is as good as to wait for it.
  bool poll() override {
    wait();
    return true;
  }
  void wait() override { waitUntil(When); }

  VectorClock When;
};

/// False if the work of \p Queued spends a second polling or blocked. A loop of
/// plain reads is less surely a wait, and is given longer.
bool finishesWithoutHost(Stream &Queued, AccessLog &Log) {
  constexpr int MaxSecondsRereading = 5;
  int SecondsRereading = 0;
  auto End = std::make_shared<std::promise<void>>();
  std::future<void> Ended = End->get_future();
  Queued.call([End] { End->set_value(); });
  IsPolling = false;
  for (std::clock_t Before = std::clock();
       Ended.wait_for(std::chrono::seconds(1)) == std::future_status::timeout;
       Before = std::clock()) {
    SecondsRereading = Log.hasOnlyReread() ? SecondsRereading + 1 : 0;
    if (IsPolling || std::clock() - Before < CLOCKS_PER_SEC / 100 ||
        SecondsRereading == MaxSecondsRereading)
      return false;
  }
  Queued.synchronize();
  return true;
}

class WatchedStream : public Stream {
public:
  /// \p Queued is null for the direct stream.
  WatchedStream(Stream &Direct, std::unique_ptr<Stream> Queued)
      : Direct(Direct), Queued(std::move(Queued)),
        Order(this->Queued ? &createTimeline() : nullptr) {}

  void identify(QueueKind Kind, const std::string &Name) override {
    Order->Kind = Kind;
    Order->Name = Name;
  }
  void *nativeHandle() override {
    if (Order)
      Order->IsSharedWithLibrary = true;
    return nullptr;
  }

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
    return HasStopped || !Order ? real().record()
                                : std::make_shared<WatchedEvent>(endOf(*Order));
  }
  void await(std::shared_ptr<Event> Point) override {
    auto *Watched = dynamic_cast<WatchedEvent *>(Point.get());
    if (Watched && Order)
      queueWaits(*Order, Watched->When);
    else
      real().await(std::move(Point));
  }
  void synchronize() override {
    real().synchronize();
    if (Order)
      waitUntil(endOf(*Order));
  }
  bool isIdle() override {
    return HasStopped || !Order ? real().isIdle()
                                : hasHostWaitedFor(endOf(*Order));
  }
  bool runsAtOnce() const override { return !HasStopped; }

private:
  /// An operation in progress. Log is null if nothing can conflict with it.
  struct Started {
    std::shared_ptr<QueuedOperation> Operation;
    VectorClock Time;
    std::shared_ptr<AccessLog> Log;

    void finish() const {
      if (Log)
        checkOrder(Operation, Time, *Log);
    }
  };

  Stream &real() const { return Queued && HasStopped ? *Queued : Direct; }
  Started start(QueuedOperation::Type What, const offloadcc_site *Site);
  static void filled(Range Device, bool IsPointer) {
    std::scoped_lock Guard(tracker().Lock);
    tracker().filled(Device, IsPointer);
  }

  Stream &Direct;
  std::unique_ptr<Stream> Queued;
  /// Null for the direct stream.
  Timeline *Order;
};

WatchedStream::Started WatchedStream::start(QueuedOperation::Type What,
                                            const offloadcc_site *Site) {
  if (!Order && !hasUnfinishedOperations())
    return {};
  Started New{std::make_shared<QueuedOperation>(What, describe(Site)),
              {},
              std::make_shared<AccessLog>()};
  New.Time = enqueue(*New.Operation, Order);
  // A real queue blocks a host that is this far ahead, too.
  if (std::uint64_t Ticket = New.Operation->Ticket;
      Order && Ticket % MaxUnawaited == 0) {
    VectorClock Oldest(Order->Index + 1);
    Oldest.back() = Ticket - MaxUnawaited;
    waitUntil(Oldest);
  }
  return New;
}

void WatchedStream::launch(const Launch &Kernel) {
  if (HasStopped)
    return real().launch(Kernel);
  Started Region = start(QueuedOperation::Region, Kernel.Site);
  Launch Tagged = Kernel;
  auto Running = std::make_shared<RunningRegion>(Tagged, Region.Log);
  (Queued ? *Queued : Direct).launch(Tagged);
  if (!Queued || finishesWithoutHost(*Queued, *Region.Log)) {
    Running.reset();
    Region.finish();
    return reportDeferred();
  }
  // The region goes on using its log.
  Queued->call([Running] {});
  if (HasStopped.exchange(true))
    return;
  std::fflush(stdout);
  fmt::print(stderr,
             "{}: offload check: this queued region seems to wait for the "
             "host, so the rest of the run is not checked\n",
             describe(Kernel.Site));
}

template <typename Function> void forEachRow(const Box &Bytes, Function Visit) {
  for (std::size_t Slice = 0; Slice < Bytes.Slices; ++Slice)
    for (std::size_t Row = 0; Row < Bytes.Rows; ++Row)
      Visit(Range::of(Bytes.To + Slice * Bytes.ToSlicePitch +
                          Row * Bytes.ToRowPitch,
                      Bytes.Width),
            Range::of(Bytes.From + Slice * Bytes.FromSlicePitch +
                          Row * Bytes.FromRowPitch,
                      Bytes.Width));
}

/// Comes before the copy. Reading a byte that it leaves as it is does no harm.
void addPendingDownload(const Box &Bytes, std::shared_ptr<QueuedOperation> By) {
  Tracker &Tracked = tracker();
  std::scoped_lock Guard(Tracked.Lock);
  PendingDownload Copy{std::move(By), {}, {}};
  Tracked.LiveOnDevice.forEach(Range::of(Bytes.From, 1), [&](const auto &One) {
    Copy.Mapped = One->Made;
  });
  forEachRow(Bytes, [&](Range To, Range From) {
    const auto *Old = static_cast<const char *>(pointerTo(To.Begin));
    const auto *New = static_cast<const char *>(pointerTo(From.Begin));
    shadow::update(To, [&](std::uint8_t Bits) {
      return *Old++ == *New++ ? Bits : Bits | DownloadingBit;
    });
    Copy.Host.push_back(To);
  });
  Tracked.Downloads.push_back(std::move(Copy));
}

void WatchedStream::copy(Direction Way, const Box &Bytes) {
  if (HasStopped)
    return real().copy(Way, Bytes);
  Started Copy;
  if (Bytes.Variable) {
    Copy = start(Way == Direction::ToDevice ? QueuedOperation::Upload
                 : Way == Direction::ToHost ? QueuedOperation::Download
                                            : QueuedOperation::DeviceCopy,
                 ThisThread.Site);
    if (Order && Way == Direction::ToDevice)
      Copy.Operation->ReadsSourceLater =
          !isReadAtDirective(Range::of(Bytes.From, Bytes.bytes()));
    if (Order && Way == Direction::ToHost)
      addPendingDownload(Bytes, Copy.Operation);
    forEachRow(Bytes, [&](Range To, Range From) {
      checkHostDataLives(Way, To, From);
      if (IsCountingWaste)
        countTransfer(Way, To, From, Bytes.Variable);
      if (Copy.Log) {
        Copy.Log->read(From, Bytes.Variable);
        Copy.Log->store(To, Bytes.Variable);
      }
    });
  }
  Direct.copy(Way, Bytes);
  Copy.finish();
  std::scoped_lock Guard(tracker().Lock);
  forEachRow(Bytes,
             [&](Range To, Range From) { tracker().copied(Way, To, From); });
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
