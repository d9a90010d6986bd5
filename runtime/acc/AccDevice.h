// OpenACC's view of a device: its data environment and numbered queues.
#ifndef OFFLOADCC_RUNTIME_ACC_ACCDEVICE_H
#define OFFLOADCC_RUNTIME_ACC_ACCDEVICE_H

#include "acc/DataEnvironment.h"
#include "openacc.h"

namespace offloadcc::rt {

/// Thread-safe, and never destroyed.
class AccDevice {
public:
  /// Exclusive use of the data environment. Finishes the queue at its end.
  class Access {
  public:
    /// Starts when no other thread's region stands in the way of \p Items,
    /// which the caller is about to enter or update.
    Access(AccDevice &Owner, const Queue &On,
           std::span<const offloadcc_item> Items = {});
    ~Access() { EndsDirective ? On.finish() : On.checkpoint(); }

    bool EndsDirective = true;

    DataEnvironment *operator->() const { return &Data; }
    DataEnvironment &operator*() const { return Data; }

  private:
    void waitForOtherThreads(std::span<const offloadcc_item> Items);

    std::unique_lock<std::mutex> Guard;
    DataEnvironment &Data;
    const Queue &On;
  };

  explicit AccDevice(Context &Target);

  Context &context() { return Target; }
  /// The host has no mappings, and does all work at once.
  bool isHost() const { return Target.isHost(); }
  Access data(const Queue &On, std::span<const offloadcc_item> Items = {}) {
    return {*this, On, Items};
  }
  Access data() { return data(Target.direct()); }

  /// \p Id is an async clause's value.
  const Queue &queue(int Id) {
    return Id == acc_async_sync ? Target.direct() : *findQueue(Id, true);
  }
  /// The end of that queue's work; empty if it has none.
  Events pendingWork(int Id);

  /// A note that says where \p Bytes was mapped on this device, or "".
  std::string noteIfPresent(Range Bytes);

  void *allocate(std::size_t Size);
  void free(void *Block);
  /// Drops what 'enter data' and the routines made, and frees idle memory.
  void shutDown();

private:
  const Queue *findQueue(int Id, bool Create);
  void applyDeclarations();

  Context &Target;
  std::mutex DataLock; // Guards the next three.
  DataEnvironment Data;
  std::uint64_t DeclarationsApplied = 0;
  /// From acc_malloc, by address.
  std::map<Address, Range> UserBlocks;

  std::mutex QueueLock; // Guards the next two.
  std::map<int, const Queue *> QueuesById;
  std::vector<const Queue *> Queues;
};

/// Records a file-scope declare directive for every device.
void declareGlobals(const offloadcc_acc_directive &Directive);

/// The calling thread's queue for 'async' with no argument.
int defaultQueue();
void setDefaultQueue(int Id);

} // namespace offloadcc::rt

#endif
