// One device with its pool, images and queues, shared by both dialects.
//
// Lock order: a dialect's lock, then those of Context, LoadedImages and Pool.
// A task that a stream runs may take only the lock of LoadedImages.
#ifndef OFFLOADCC_RUNTIME_CORE_CONTEXT_H
#define OFFLOADCC_RUNTIME_CORE_CONTEXT_H

#include "core/Modules.h"
#include "core/Pool.h"
#include <list>

namespace offloadcc::rt {

class Context;

/// A stream, with the name that reports give it.
struct Queue {
  Context &Owner;
  Stream &Work;
  std::string Name;
  bool IsAsync;

  /// Whether an operation may still be running after its call returns.
  bool defersWork() const { return IsAsync && !Work.runsAtOnce(); }

  /// Ends a directive: waits for its work unless it is asynchronous.
  void finish() const {
    if (!IsAsync)
      Work.synchronize();
  }
  /// Ends a part of a directive, after which its lock may be released.
  void checkpoint() const {
    if (!IsAsync)
      Work.checkpoint();
  }
};

/// Whether all of \p Points are done, for a routine that tells the program.
inline bool pollAll(const Events &Points) {
  return std::ranges::all_of(Points, std::mem_fn(&Event::poll));
}

/// Makes the later work of \p On follow \p Awaited.
void await(const Queue &On, const Events &Awaited);

/// Stands between a context and its pool for the blocks that hold the program's
/// data, for example to put guard zones around them.
class BlockAllocator {
public:
  virtual ~BlockAllocator() = default;
  virtual Pool::Allocation allocate(Pool &Memory, std::size_t Size) = 0;
  virtual void release(Range Block) = 0;
  /// Bytes that were released, and that \p Memory gets back when it runs short.
  virtual std::size_t bytesHeldBack(const Pool &Memory) = 0;
};

class Context {
public:
  /// With no \p Allocator, blocks come straight from the pool.
  Context(std::unique_ptr<Device> Backend, int Number,
          BlockAllocator *Allocator = nullptr);

  Device &device() { return *Backend; }
  int number() const { return Number; }
  bool isHost() const { return IsHost; }
  /// Such as "cpu device 0".
  const std::string &name() const { return Name; }
  Pool &pool() { return Memory; }
  /// Of the pool's memory, what the program has not released.
  std::size_t bytesInUse();
  LoadedImages &images() { return Images; }

  Queue &direct() { return Direct; }
  /// The queue lasts as long as the context.
  Queue &createQueue(QueueKind Kind, std::string QueueName);
  /// The queues that pipelined regions share.
  Queue &tileQueue(std::size_t Index);
  /// An event for the end of each queue that has unfinished work.
  Events pendingWork();
  void synchronize();

  /// The block is empty when there is no room.
  Pool::Allocation tryAllocate(std::size_t Size, const char *Variable);
  Pool::Allocation allocate(std::size_t Size, const char *Variable);
  [[noreturn]] void reportOutOfMemory(std::size_t Size, const char *Variable);
  /// \p Block is reused only after the work that is queued now, since a kernel
  /// may reach it through a pointer that no clause names.
  void release(Range Block, const char *Variable);
  /// For a block that no queued work can reach.
  void releaseUnused(Range Block);
  bool isDeviceAddress(Address At);

  /// \p Listener is given the host addresses of each library that goes away.
  void onUnload(std::function<void(Range)> Listener);
  void unload(const offloadcc_module &Module);

private:
  std::unique_ptr<Device> Backend;
  BlockAllocator *Allocator;
  int Number;
  bool IsHost;
  std::string Name;
  Pool Memory;
  LoadedImages Images;
  Queue Direct;

  std::mutex TileLock; // Guards TileQueues.
  std::vector<Queue *> TileQueues;

  std::mutex Lock; // Guards what follows.
  std::vector<std::unique_ptr<Stream>> Streams;
  std::list<Queue> Queues;
  std::vector<std::function<void(Range)>> UnloadListeners;
};

} // namespace offloadcc::rt

#endif
