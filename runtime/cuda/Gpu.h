// One GPU's context, and what its streams and images share. Thread-safe.
#ifndef OFFLOADCC_RUNTIME_CUDA_GPU_H
#define OFFLOADCC_RUNTIME_CUDA_GPU_H

#include "core/Device.h"
#include "cuda/Driver.h"
#include <atomic>
#include <mutex>
#include <optional>
#include <vector>

namespace offloadcc::rt::cuda {

/// Page-locked memory, which the GPU copies from and to at full speed.
struct PinnedBuffer {
  /// copyBox() puts eight threads on this much, and one fills about a sixth of
  /// what PCIe 5 carries.
  static constexpr std::size_t Size = std::size_t{4} << 20;
  Address Begin;
  /// For its holder to record after each copy.
  EventHandle *LastUse;
};

struct HelperKernels {
  /// Does Stream::replacePointer, whose parameters it has.
  FunctionHandle *ReplacePointer = nullptr;
  /// Takes `to, from, size`, and a thread for each byte.
  FunctionHandle *CopyBytes = nullptr;
};

class Gpu {
public:
  explicit Gpu(int Ordinal);

  const DeviceInfo &info() const { return Info; }
  int ordinal() const { return Ordinal; }
  int attribute(DeviceAttribute Which);
  int multiprocessors() const { return Multiprocessors; }
  std::size_t maxPitch() const { return MaxPitch; }

  /// Makes the primary context, which CUDA's libraries share, the calling
  /// thread's. It comes before any call that needs a context.
  ContextHandle *activate();

  /// Ends the program unless \p Status is success. \p Doing completes "cannot".
  void require(Result Status, const char *Doing) {
    if (Status != Result::Success)
      fail(Status, Doing);
  }
  /// For waiting and freeing, which static destructors may ask for after the
  /// driver has shut down, or the program has called cudaDeviceReset.
  void checkUnlessGone(Result Status, const char *Doing) {
    if (Status != Result::Deinitialized && Status != Result::ContextIsDestroyed)
      require(Status, Doing);
  }
  /// The same for a query; true when the work is done.
  bool isReady(Result Status);

  /// See Device::wasReset().
  bool wasReset();

  /// Has settle() wait for the work that \p Queue has now. Only ever given one
  /// stream.
  void defer(StreamHandle *Queue) {
    Deferred = Queue;
    ++Deferrals;
  }
  /// Comes before \p Next is given work, with the GPU active.
  void settle(StreamHandle *Next);
  /// Says that the host has waited for \p Queue.
  void noteFinished(StreamHandle *Queue) {
    if (Queue == Deferred)
      Settled = Deferrals.load();
  }

  /// A kernel's fault surfaces in some later call, whose error then names this.
  void noteLaunch(const Launch &Kernel);

  /// A failure includes the driver's compiler's log.
  ModuleHandle *loadModule(const char *Ptx);
  const HelperKernels &helpers();

  /// Nothing for pageable host memory.
  std::optional<MemoryType> memoryTypeOf(Address At);
  EventHandle *createEvent();
  PinnedBuffer takeBuffer();
  void giveBack(PinnedBuffer Buffer);

  /// Some kernel calls printf. Only a call that waits flushes the output, so
  /// one has to follow a query that finds the work done.
  std::atomic<bool> MayPrint = false;

private:
  [[noreturn]] void fail(Result Status, const char *Doing);

  int Ordinal, Handle = 0;
  DeviceInfo Info;
  int Multiprocessors;
  std::size_t MaxPitch;
  std::once_flag Retained, HelpersLoaded;
  ContextHandle *Primary = nullptr;
  std::atomic<StreamHandle *> Deferred = nullptr;
  std::atomic<std::uint64_t> Deferrals = 0, Settled = 0;
  HelperKernels Helpers;

  std::mutex Lock; // Guards what follows.
  std::vector<PinnedBuffer> IdleBuffers;
  const offloadcc_site *LastSite = nullptr;
  std::vector<offloadcc_arg> LastArgs;
};

} // namespace offloadcc::rt::cuda

#endif
