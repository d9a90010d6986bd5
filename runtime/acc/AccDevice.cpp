#include "acc/AccDevice.h"
#include "core/Error.h"
#include "core/HostMemory.h"
#include "core/ToolEvents.h"

namespace offloadcc::rt {
namespace {

struct Declaration {
  std::uint64_t Serial;
  Range Host;
  const char *Name;
  const offloadcc_site *Site;
  /// For copyin, the value when the program started.
  std::optional<std::vector<std::byte>> Value;
};

struct Declarations {
  std::mutex Lock;
  std::vector<Declaration> All;
};

Declarations &declarations() {
  static auto &List = *new Declarations;
  return List;
}

std::atomic<std::uint64_t> DeclarationCount = 0;
constinit thread_local int DefaultQueue = 0;

} // namespace

void declareGlobals(const offloadcc_acc_directive &Directive) {
  Pieces Data(Directive);
  std::scoped_lock Guard(declarations().Lock);
  for (const Piece &Each : Data) {
    if (Each.Bytes.empty())
      continue;
    Range Host = Each.Bytes.span();
    Declaration New{DeclarationCount + 1, Host, Each.Text, Directive.site, {}};
    if (Each.has(OFFLOADCC_IN)) {
      const auto *Start = static_cast<std::byte *>(pointerTo(Host.Begin));
      New.Value.emplace(Start, Start + Host.size());
    }
    declarations().All.push_back(std::move(New));
    ++DeclarationCount;
  }
}

AccDevice::AccDevice(Context &Target) : Target(Target), Data(Target) {
  Target.onUnload([this](Range Library) {
    std::scoped_lock Guard(DataLock, declarations().Lock);
    std::erase_if(declarations().All, [&](const Declaration &Each) {
      return Library.contains(addressOf(Each.Site));
    });
    Data.discard(
        [&](const Mapping &Each) { return Library.overlaps(Each.Host); });
    Data.forgetEndedMappings();
    for (Mapping *Each : Data.table().all()) {
      if (Library.contains(addressOf(Each->Site))) {
        Each->Site = nullptr;
        Each->Name = "data of an unloaded library";
      }
    }
  });
}

AccDevice::Access::Access(AccDevice &Owner, const Queue &On,
                          std::span<const offloadcc_item> Items)
    : Data(Owner.Data), On(On) {
  Owner.Target.images().update();
  Guard = std::unique_lock(Owner.DataLock);
  if (Owner.DeclarationsApplied != DeclarationCount)
    Owner.applyDeclarations();
  if (Data.isUsedByOtherThreads())
    waitForOtherThreads(Items);
}

[[gnu::noinline]] void
AccDevice::Access::waitForOtherThreads(std::span<const offloadcc_item> Items) {
  while (Data.isReserved(Items) ||
         (!Items.empty() && Data.mustWaitFor(Items))) {
    Guard.unlock();
    std::this_thread::sleep_for(std::chrono::microseconds(20));
    Guard.lock();
  }
}

void AccDevice::applyDeclarations() {
  std::scoped_lock Guard(declarations().Lock);
  for (const Declaration &Each : declarations().All) {
    // The library may have been unloaded before any device was opened.
    if (Each.Serial <= DeclarationsApplied ||
        loadedObjectAt(addressOf(Each.Site)).empty())
      continue;
    SiteScope InDeclare(Each.Site);
    Data.declare(Each.Host, Each.Name,
                 Each.Value ? *Each.Value : staticInitialValue(Each.Host));
  }
  Target.direct().finish();
  DeclarationsApplied = DeclarationCount;
}

int defaultQueue() { return DefaultQueue; }

void setDefaultQueue(int Id) {
  if (Id < acc_async_default)
    fatal(acc_error_invalid_async, "{} is not a valid queue", Id);
  if (Id != acc_async_noval)
    DefaultQueue = Id == acc_async_default ? 0 : Id;
}

const Queue *AccDevice::findQueue(int Id, bool Create) {
  if (Id < acc_async_default)
    fatal(acc_error_invalid_async, "{} is not a valid queue", Id);
  if (Id == acc_async_noval || Id == acc_async_default)
    Id = DefaultQueue;
  if (Id == acc_async_sync || isHost())
    return &Target.direct();

  // Further queues share streams, which only adds order.
  constexpr std::size_t MaxStreams = 32;
  std::scoped_lock Guard(QueueLock);
  if (auto Found = QueuesById.find(Id); Found != QueuesById.end())
    return Found->second;
  if (Queues.size() == MaxStreams)
    return Queues[Id % MaxStreams];
  if (!Create)
    return nullptr;
  Queues.push_back(
      &Target.createQueue(QueueKind::Numbered, std::to_string(Id)));
  return QueuesById[Id] = Queues.back();
}

Events AccDevice::pendingWork(int Id) {
  const Queue *Found = findQueue(Id, false);
  if (!Found || !Found->IsAsync || Found->Work.isIdle())
    return {};
  return {Found->Work.record()};
}

void *AccDevice::allocate(std::size_t Size) {
  Range Block = Size ? Target.tryAllocate(Size, "acc_malloc").Block : Range();
  if (Block.empty())
    return nullptr;
  std::scoped_lock Guard(DataLock);
  UserBlocks.emplace(Block.Begin, Block);
  return pointerTo(Block.Begin);
}

void AccDevice::free(void *Block) {
  if (!Block)
    return;
  std::scoped_lock Guard(DataLock);
  auto Found = UserBlocks.find(addressOf(Block));
  if (Found == UserBlocks.end())
    fatal(acc_error_invalid_argument,
          "{} is not a live block from acc_malloc on {}", Block, Target.name());
  Target.release(Found->second, "acc_malloc");
  UserBlocks.erase(Found);
}

void AccDevice::shutDown() {
  if (isReportingError())
    return;
  announceShutdown(Target, [this] {
    Target.synchronize();
    std::scoped_lock Guard(DataLock);
    Data.discard([](const Mapping &Each) {
      return !Each.Structured && (!Each.IsPermanent || Each.IsFromMapData);
    });
    Target.pool().trim();
  });
}

} // namespace offloadcc::rt
