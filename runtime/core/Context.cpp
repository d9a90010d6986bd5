#include "core/Context.h"
#include "core/Error.h"
#include "core/HostMemory.h"
#include "core/Monitor.h"

namespace offloadcc::rt {

static std::string nameOf(const DeviceInfo &Info, int Number) {
  return Info.IsHost ? "the host"
                     : fmt::format("{} device {}", Info.Label, Number);
}

void await(const Queue &On, const Events &Awaited) {
  TimedActivity Timed({Action::Wait, On});
  for (const auto &Point : Awaited) {
    if (On.IsAsync)
      On.Work.await(Point);
    else
      Point->wait();
  }
}

Context::Context(std::unique_ptr<Device> TheBackend, int Number,
                 BlockAllocator *Allocator)
    : Backend(std::move(TheBackend)), Allocator(Allocator), Number(Number),
      IsHost(Backend->info().IsHost), Name(nameOf(Backend->info(), Number)),
      Memory(*Backend), Images(*Backend),
      Direct{*this, Backend->directStream(), "synchronous", false} {}

Queue &Context::createQueue(QueueKind Kind, std::string QueueName) {
  std::scoped_lock Guard(Lock);
  Streams.push_back(Backend->createStream());
  Streams.back()->identify(Kind, QueueName);
  Queues.push_back({*this, *Streams.back(), std::move(QueueName), true});
  return Queues.back();
}

Queue &Context::tileQueue(std::size_t Index) {
  std::scoped_lock Guard(TileLock);
  while (TileQueues.size() <= Index)
    TileQueues.push_back(&createQueue(
        QueueKind::Internal, fmt::format("tiles-{}", TileQueues.size() + 1)));
  return *TileQueues[Index];
}

Events Context::pendingWork() {
  std::scoped_lock Guard(Lock);
  Events Ends;
  for (const auto &Work : Streams)
    if (!Work->isIdle())
      Ends.push_back(Work->record());
  return Ends;
}

void Context::synchronize() {
  for (const auto &End : pendingWork())
    End->wait();
}

Pool::Allocation Context::tryAllocate(std::size_t Size, const char *Variable) {
  Pool::Allocation Result =
      Allocator ? Allocator->allocate(Memory, Size) : Memory.allocate(Size);
  if (!Result.Block.empty())
    logActivity({Action::Allocate, Direct, Variable, Result.Block.size(), 0,
                 Result.Block.Begin});
  return Result;
}

Pool::Allocation Context::allocate(std::size_t Size, const char *Variable) {
  Pool::Allocation Result = tryAllocate(Size, Variable);
  if (Result.Block.empty())
    reportOutOfMemory(Size, Variable);
  return Result;
}

std::size_t Context::bytesInUse() {
  std::size_t HeldBack = Allocator ? Allocator->bytesHeldBack(Memory) : 0;
  std::size_t Taken = Memory.bytesInUse();
  // Another thread may have given some back in between.
  return Taken - std::min(Taken, HeldBack);
}

void Context::reportOutOfMemory(std::size_t Size, const char *Variable) {
  fatal(acc_error_out_of_memory,
        "out of memory on {}: '{}' needs {} bytes, and {} of its {} are in use",
        Name, Variable, Size, Memory.bytesInUse(), Backend->info().Memory);
}

void Context::release(Range Block, const char *Variable) {
  logActivity(
      {Action::Release, Direct, Variable, Block.size(), 0, Block.Begin});
  Direct.finish();
  if (Allocator)
    Allocator->release(Block);
  else
    Memory.release(Block, pendingWork());
}

void Context::releaseUnused(Range Block) {
  if (Allocator)
    Allocator->release(Block);
  else
    Memory.release(Block);
}

bool Context::isDeviceAddress(Address At) {
  return Memory.owns(At) || Backend->ownsForeignAddress(At);
}

void Context::onUnload(std::function<void(Range)> Listener) {
  std::scoped_lock Guard(Lock);
  UnloadListeners.push_back(std::move(Listener));
}

void Context::unload(const offloadcc_module &Module) {
  synchronize();
  std::unique_lock Guard(Lock);
  auto Listeners = UnloadListeners;
  Guard.unlock();
  for (const auto &Listener : Listeners)
    Listener(loadedObjectAt(addressOf(&Module)));
  Images.unload(Module);
}

} // namespace offloadcc::rt
