#include "cuda/CudaStream.h"
#include "core/Error.h"
#include "cuda/Copies.h"
#include "cuda/CudaImage.h"
#include "cuda/ImageFormat.h"
#include <map>
#include <thread>

namespace offloadcc::rt::cuda {
namespace {

/// Up to this size the driver stages a run of bytes as fast as we can.
constexpr std::size_t MaxUnstagedBytes = std::size_t{1} << 20;

class CudaEvent : public Event {
public:
  CudaEvent(Gpu &Owner, StreamHandle *Queue)
      : Owner(Owner), Handle(Owner.createEvent()) {
    Owner.require(cuEventRecord(Handle, Queue), "record an event");
  }
  ~CudaEvent() override {
    Owner.activate();
    Owner.checkUnlessGone(cuEventDestroy(Handle), "destroy an event");
  }

  bool isDone() override {
    Owner.activate();
    if (!Owner.isReady(cuEventQuery(Handle)))
      return false;
    if (Owner.MayPrint)
      wait();
    return true;
  }
  void wait() override {
    Owner.activate();
    Owner.checkUnlessGone(cuEventSynchronize(Handle), "wait for a queue");
  }
  EventHandle *handle() const { return Handle; }

private:
  Gpu &Owner;
  EventHandle *Handle;
};

/// A CUDA stream, with the memory that its kernels use in turn.
class Channel {
public:
  explicit Channel(Gpu &Owner) : Owner(Owner) {
    // With no flags it is ordered with the default stream, on which libraries
    // such as cuBLAS work unless told otherwise.
    Owner.require(cuStreamCreate(&Own, 0), "create a stream");
    Handle = Own;
    Owner.require(cuMemAlloc(&Workspace, offloadcc::cuda::WorkspaceSize),
                  "create a stream");
    Owner.require(
        cuMemsetD8Async(Workspace, 0, offloadcc::cuda::WorkspaceSize, Own),
        "create a stream");
  }
  Channel(const Channel &) = delete;
  ~Channel() {
    Owner.activate();
    Owner.checkUnlessGone(cuStreamSynchronize(Handle), "wait for a queue");
    Owner.checkUnlessGone(cuMemFree(Workspace), "destroy a stream");
    Owner.checkUnlessGone(cuStreamDestroy(Own), "destroy a stream");
    if (Outbox)
      Owner.giveBack(*Outbox);
  }

  /// The driver does not promise when it reads pageable memory, so the bytes
  /// wait in a buffer of ours, which is reused when it is full.
  void write(Address To, std::span<const std::byte> Bytes) {
    std::scoped_lock Guard(OutboxLock);
    if (!Outbox)
      Outbox = Owner.takeBuffer();
    while (!Bytes.empty()) {
      if (OutboxUsed == PinnedBuffer::Size) {
        Owner.require(cuStreamSynchronize(Handle), "wait for the GPU");
        OutboxUsed = 0;
      }
      std::size_t Size =
          std::min(Bytes.size(), PinnedBuffer::Size - OutboxUsed);
      Address From = Outbox->Begin + OutboxUsed;
      std::memcpy(pointerTo(From), Bytes.data(), Size);
      enqueueCopy(Owner, Handle, Direction::ToDevice, {To, From, Size});
      OutboxUsed = alignUp(OutboxUsed + Size, 16);
      To += Size;
      Bytes = Bytes.subspan(Size);
    }
  }

  /// The user may put a stream of theirs in place of our own.
  std::atomic<StreamHandle *> Handle;
  DevicePointer Workspace = 0;
  /// Whether the stream may have been given work since the host last waited.
  /// Once the user knows the stream, it always may.
  std::atomic<bool> IsBusy = true, IsKnownToUser = false;

private:
  Gpu &Owner;
  StreamHandle *Own = nullptr;
  std::mutex OutboxLock;
  std::optional<PinnedBuffer> Outbox;
  std::size_t OutboxUsed = 0;
};

/// What the synchronous and the asynchronous streams do alike.
class CudaStream : public Stream {
public:
  explicit CudaStream(Gpu &Owner) : Owner(Owner) {}

  void write(Address To, std::span<const std::byte> Bytes) override {
    busyChannel().write(To, Bytes);
  }

  void zero(Range Bytes) override {
    if (!Bytes.empty())
      Owner.require(cuMemsetD8Async(Bytes.Begin, 0, Bytes.size(), handle()),
                    "clear memory");
  }

  void replacePointer(Address Slot, Address Old, Address New) override {
    void *Parameters[] = {&Slot, &Old, &New};
    Owner.require(cuLaunchKernel(Owner.helpers().ReplacePointer, 1, 1, 1, 1, 1,
                                 1, 0, handle(), Parameters, nullptr),
                  "attach a pointer");
  }

  void launch(const Launch &Request) override {
    offloadcc_arg Args[offloadcc::cuda::MaxArguments];
    if (Request.Args.size() > std::size(Args))
      fatal("this region uses {} variables, and a GPU kernel takes at most {}",
            Request.Args.size(), std::size(Args));
    std::ranges::copy(Request.Args, Args);
    Owner.noteLaunch(Request);

    const LaunchShape &Shape = Request.Shape;
    const auto &Usual = *static_cast<Kernel *>(pointerTo(Request.Kernel));
    const Kernel &Code = Shape.IsFitted ? *Usual.Fitted : Usual;
    Channel &On = busyChannel();
    void *Parameters[] = {&On.Workspace, Args};
    Owner.require(
        Code.NeedsTeam
            ? cuLaunchCooperativeKernel(Code.Function, Shape.Gangs[0], 1, 1,
                                        Shape.Lanes, 1, 1, 0, On.Handle,
                                        Parameters)
            : cuLaunchKernel(Code.Function, Shape.Gangs[0], Shape.Gangs[1],
                             Shape.Gangs[2], Shape.Lanes,
                             Shape.Workers / Shape.Layers, Shape.Layers, 0,
                             On.Handle, Parameters, nullptr),
        "launch the region");
  }

  std::shared_ptr<Event> record() override {
    return std::make_shared<CudaEvent>(Owner, handle());
  }

  void synchronize() override {
    Owner.activate();
    Owner.checkUnlessGone(cuStreamSynchronize(channel().Handle),
                          "wait for the GPU");
  }

  bool isIdle() override {
    Owner.activate();
    if (!Owner.isReady(cuStreamQuery(channel().Handle)))
      return false;
    if (Owner.MayPrint)
      synchronize();
    return true;
  }

  void *nativeHandle() override {
    Channel &Mine = busyChannel();
    Mine.IsKnownToUser = true;
    return Mine.Handle;
  }

  void adoptNativeHandle(void *Theirs) override {
    synchronize();
    channel().IsKnownToUser = true;
    channel().Handle = static_cast<StreamHandle *>(Theirs);
  }

protected:
  /// The GPU is active when this is called.
  virtual Channel &channel() = 0;

  /// The channel, made ready for more work.
  Channel &busyChannel() {
    Owner.activate();
    Channel &Mine = channel();
    Owner.settle(Mine.Handle);
    Mine.IsBusy = true;
    return Mine;
  }
  StreamHandle *handle() { return busyChannel().Handle; }

  /// Whether the GPU reaches both ends of a copy by itself.
  bool isDirect(Direction Way, const Box &Bytes) {
    if (Way == Direction::OnDevice)
      return true;
    // A copy that only starts in pinned memory is staged like any other.
    Address Host = Way == Direction::ToDevice ? Bytes.From : Bytes.To;
    return Bytes.bytes() == Bytes.Width && Owner.memoryTypeOf(Host) &&
           Owner.memoryTypeOf(Host + Bytes.Width - 1);
  }

  Gpu &Owner;
};

/// Host memory is read and written during the calls, so whatever else is to
/// touch it first is waited for.
class DirectStream : public CudaStream {
public:
  using CudaStream::CudaStream;

  void copy(Direction Way, const Box &Bytes) override {
    bool IsSmallRun =
        Bytes.bytes() == Bytes.Width && Bytes.Width <= MaxUnstagedBytes;
    if (IsSmallRun || isDirect(Way, Bytes))
      enqueueCopy(Owner, handle(), Way, Bytes);
    else
      copyNow(Owner, handle(), Way, Bytes);
  }

  void call(std::function<void()> Task) override {
    synchronize();
    Task();
  }

  void await(std::shared_ptr<Event> Point) override { Point->wait(); }

  void synchronize() override {
    Owner.activate();
    Channel &Mine = channel();
    if (Mine.IsBusy.exchange(false) || Mine.IsKnownToUser)
      CudaStream::synchronize();
    Owner.noteFinished(Mine.Handle);
  }

  /// With several host threads, to put the wait off would make one thread wait
  /// for another's kernel.
  void checkpoint() override {
    Owner.activate();
    Channel &Mine = channel();
    if (!isUsedByOneThread() || Mine.IsKnownToUser)
      synchronize();
    else if (Mine.IsBusy)
      Owner.defer(Mine.Handle);
  }

private:
  bool isUsedByOneThread() {
    std::scoped_lock Guard(Lock);
    return Channels.size() == 1;
  }

  // A thread that ends leaves its channel to the next that gets its id.
  Channel &channel() override {
    std::scoped_lock Guard(Lock);
    return Channels.try_emplace(std::this_thread::get_id(), Owner)
        .first->second;
  }

  std::mutex Lock;
  std::map<std::thread::id, Channel> Channels;
};

class AsyncStream : public CudaStream {
public:
  explicit AsyncStream(Gpu &Owner) : CudaStream(Owner), Only(Owner) {}
  ~AsyncStream() override { CudaStream::synchronize(); }

  void copy(Direction Way, const Box &Bytes) override {
    if (isDirect(Way, Bytes))
      return enqueueCopy(Owner, handle(), Way, Bytes);
    std::scoped_lock Guard(StagingLock);
    StreamHandle *Queue = handle();
    Staging.enqueue(Queue, Way, Bytes);
  }

  void call(std::function<void()> Task) override {
    enqueueTask(Owner, handle(), std::move(Task));
  }

  void await(std::shared_ptr<Event> Point) override {
    auto *OnGpu = dynamic_cast<CudaEvent *>(Point.get());
    if (!OnGpu)
      return Point->wait();
    Owner.require(cuStreamWaitEvent(handle(), OnGpu->handle(), 0),
                  "wait for a queue");
  }

private:
  Channel &channel() override { return Only; }

  Channel Only;
  StagedCopies Staging{Owner};
  std::mutex StagingLock;
};

} // namespace

std::unique_ptr<Stream> createDirectCudaStream(Gpu &Owner) {
  return std::make_unique<DirectStream>(Owner);
}

std::unique_ptr<Stream> createCudaStream(Gpu &Owner) {
  Owner.activate();
  return std::make_unique<AsyncStream>(Owner);
}

} // namespace offloadcc::rt::cuda
