#include "cpu/CpuDevice.h"
#include "core/Environment.h"
#include "cpu/BorrowedKernels.h"
#include "cpu/CpuImage.h"
#include "cpu/CpuStream.h"
#include "cpu/Faults.h"
#include "cpu/ThreadPool.h"
#include <cstdlib>
#include <sys/mman.h>
#include <unistd.h>

namespace offloadcc::rt {
namespace {

/// Blocks of this size and more come straight from the kernel.
constexpr std::size_t MappedBlockSize = std::size_t{256} << 10;

/// In operations: what repays waking another thread.
constexpr double MinGangWork = 16 << 10;
/// In operations: enough that moving it to another core's cache costs little.
constexpr double StealableGangWork = 1 << 20;
constexpr offloadcc_index MaxGangsPerThread = 8;

Address mapPages(std::size_t Size) {
  void *Pages = mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return Pages == MAP_FAILED ? 0 : addressOf(Pages);
}

/// Huge pages are about four times as quick to fault in, and need alignment.
/// Arrays that all began on one would compete for the same cache sets, so each
/// block starts a different way in.
Address mapBlock(std::size_t Size) {
  if (Size < HugePageSize)
    return mapPages(Size);
  constexpr std::size_t Places = 31, Stride = PageSize + Device::BlockAlignment;
  static std::atomic<std::size_t> Count = 0;
  std::size_t Lead = Count++ % Places * Stride;
  Size = alignUp(Lead + Size, PageSize);
  Address Pages = mapPages(Size + HugePageSize);
  if (!Pages)
    return 0;
  Address Begin = alignUp(Pages, HugePageSize);
  if (Begin != Pages)
    munmap(pointerTo(Pages), Begin - Pages);
  munmap(pointerTo(Begin + Size), Pages + HugePageSize - Begin);
  madvise(pointerTo(Begin), Size, MADV_HUGEPAGE);
  return Begin + Lead;
}

void unmapBlock(Range Block) {
  if (Block.size() >= HugePageSize)
    Block.Begin -= Block.Begin % HugePageSize;
  munmap(pointerTo(Block.Begin), Block.size());
}

double workOf(const offloadcc_launch &Request) {
  return static_cast<double>(Request.iterations) * Request.cost;
}

offloadcc_index chooseGangCount(const offloadcc_launch &Request) {
  if (!(Request.levels & OFFLOADCC_GANG))
    return 1;
  offloadcc_index Threads = ThreadPool::shared().threadCount();
  if (Request.iterations <= 0)
    return Threads;
  offloadcc_index Count = Threads;
  if (Request.cost > 0 && Threads > 1) {
    double Work = workOf(Request);
    // Spare gangs even out triangular loops and cores of unequal speed.
    auto Rounds = static_cast<offloadcc_index>(std::min<double>(
        Work / (StealableGangWork * Threads), MaxGangsPerThread));
    Count = Rounds > 1 ? Rounds * Threads
                       : static_cast<offloadcc_index>(std::clamp<double>(
                             Work / MinGangWork, 1, Threads));
  }
  return std::min(Count, Request.iterations);
}

class CpuDevice : public Device {
public:
  /// \p Number is -1 for the host.
  CpuDevice(DeviceInfo Info, int Number)
      : Info(std::move(Info)), Number(Number),
        Direct(createDirectCpuStream(Number)) {}

  const DeviceInfo &info() const override { return Info; }

  Address allocate(std::size_t Size) override {
    Address Block = 0;
    if ((Allocated += Size) <= Info.Memory)
      Block = Size >= MappedBlockSize
                  ? mapBlock(Size)
                  : addressOf(std::aligned_alloc(BlockAlignment, Size));
    if (!Block)
      Allocated -= Size;
    return Block;
  }

  void release(Range Block) override {
    if (Block.size() >= MappedBlockSize)
      unmapBlock(Block);
    else
      std::free(pointerTo(Block.Begin));
    Allocated -= Block.size();
  }

  bool ownsForeignAddress(Address At) override { return isInCpuImage(At); }

  std::unique_ptr<Image> load(const offloadcc_module &Module) override {
    return Number < 0 ? nullptr : loadCpuImage(Module, Number);
  }

  Address kernelWithoutImage(offloadcc_kernel HostBuild) override {
    return Number < 0 ? Borrowed.find(HostBuild)
                      : reinterpret_cast<Address>(HostBuild);
  }

  LaunchShape chooseShape(Address, const offloadcc_launch &Request) override {
    LaunchShape Shape;
    for (int I = 0; I < 3; ++I)
      Shape.Gangs[I] = std::max<offloadcc_index>(Request.gangs[I], 1);
    if (Request.gangs[0] == 0)
      Shape.Gangs[0] = chooseGangCount(Request);
    Shape.UsesOneThread = Request.cost > 0 && workOf(Request) < 2 * MinGangWork;
    return Shape;
  }

  Stream &directStream() override { return *Direct; }

  std::unique_ptr<Stream> createStream() override {
    return createCpuStream(Number);
  }

  int hostThreadCount() override { return ThreadPool::shared().threadCount(); }

  void runOnHostThreads(int Count,
                        const std::function<void(int)> &Body) override {
    ThreadPool::shared().forEach(Count, Body);
  }

private:
  DeviceInfo Info;
  int Number;
  std::unique_ptr<Stream> Direct;
  std::atomic<std::size_t> Allocated = 0;
  BorrowedKernels Borrowed;
};

DeviceInfo describeProcessor(const char *Label, const char *Name) {
  return {.Label = Label,
          .Name = Name,
          .Vendor = "offloadcc",
          .Driver = OFFLOADCC_VERSION,
          .Memory = sysconf(_SC_PHYS_PAGES) * PageSize,
          .ReachesHostMemory = true,
          .ZeroedBlockSize = MappedBlockSize,
          .RunsHostCode = true};
}

} // namespace

std::vector<std::unique_ptr<Device>> openCpuDevices() {
  DeviceInfo Info = describeProcessor("cpu", "offloadcc CPU device");
  if (auto Memory = readSetting({"OFFLOADCC_CPU_MEMORY"}))
    Info.Memory = std::min(Memory->bytes(1), std::size_t{1} << 56);
  auto Requested = readSetting({"OFFLOADCC_CPU_DEVICES"});
  int Count = Requested ? Requested->integer(1, 64) : 1;
  catchKernelFaults();

  std::vector<std::unique_ptr<Device>> Devices(Count);
  for (int Number = 0; Number < Count; ++Number)
    Devices[Number] = std::make_unique<CpuDevice>(Info, Number);
  return Devices;
}

std::vector<std::unique_ptr<Device>> openHostDevice() {
  DeviceInfo Info = describeProcessor("host", "host");
  Info.IsHost = true;
  std::vector<std::unique_ptr<Device>> Devices;
  Devices.push_back(std::make_unique<CpuDevice>(Info, -1));
  return Devices;
}

} // namespace offloadcc::rt
