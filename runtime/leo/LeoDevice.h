// LEO's view of a device: its buffers, signals and queues.
#ifndef OFFLOADCC_RUNTIME_LEO_LEODEVICE_H
#define OFFLOADCC_RUNTIME_LEO_LEODEVICE_H

#include "leo/Buffers.h"
#include "leo/Frame.h"
#include <unordered_map>

namespace offloadcc::rt {

/// Thread-safe, and never destroyed.
class LeoDevice {
public:
  using LocalCopies = std::vector<std::shared_ptr<LocalCopy>>;

  /// The devices that OFFLOAD_DEVICES allows; may be empty.
  static std::span<LeoDevice *const> all();
  /// The device of target(mic:Number), or null when there is none.
  static LeoDevice *numbered(int Number);

  /// The choices of OFFLOAD_INIT.
  enum class Start { OnLoad, OnAnyOffload, OnOwnOffload };
  /// Loads the code of every device, if \p Now is the time chosen for that.
  static void startAllAt(Start Now);

  LeoDevice(Context &Target, int Number, int PhysicalNumber);

  Context &context() { return Target; }
  int number() const { return Number; }
  int physicalNumber() const { return PhysicalNumber; }

  /// Guards buffers() and the mappings in them.
  std::unique_lock<std::mutex> lockBuffers() {
    return std::unique_lock(BufferLock);
  }
  Buffers &buffers() { return Memory; }

  /// The calling thread's queues for directives with a signal.
  const Queue &regionQueue();
  const Queue &transferQueue();
  /// Waits for the calling thread's queued regions.
  void finishRegions();

  const Queue &takeStreamQueue();
  void returnStreamQueue(const Queue &Unused);

  void signal(offloadcc_index Tag, std::shared_ptr<Event> Point);
  /// The event of \p Tag; null if it finished long ago. An unknown tag is an
  /// error.
  std::shared_ptr<Event> signalled(offloadcc_index Tag);

  void keepUntil(std::shared_ptr<Event> Point, LocalCopies InUse);
  /// Releases the local copies that finished work was using.
  void releaseFinished();

private:
  struct ThreadQueues {
    std::atomic<const Queue *> Regions = nullptr, Transfers = nullptr;
  };
  ThreadQueues &threadQueues();
  const Queue &lazyQueue(std::atomic<const Queue *> &Slot, const char *Role);

  Context &Target;
  int Number, PhysicalNumber;
  std::mutex BufferLock;
  Buffers Memory;
  /// Further host threads share these, which only adds order.
  std::array<ThreadQueues, 16> ByThread;
  std::atomic<bool> HasWorkInFlight = false;

  std::mutex Lock; // Guards what follows.
  std::unordered_map<offloadcc_index, std::shared_ptr<Event>> Signals;
  std::size_t SignalLimit = 1 << 14;
  bool HasForgottenSignals = false;
  std::vector<const Queue *> IdleStreamQueues;
  int StreamQueueCount = 0;
  std::deque<std::pair<std::shared_ptr<Event>, LocalCopies>> InFlight;
};

} // namespace offloadcc::rt

#endif
