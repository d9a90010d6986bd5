#include "cuda/CudaDevice.h"
#include "core/Error.h"
#include "core/Modules.h"
#include "cuda/CudaImage.h"
#include "cuda/CudaStream.h"
#include "cuda/ImageFormat.h"

namespace offloadcc::rt {
namespace {

using namespace rt::cuda;

constexpr int MinCapability = 7;
constexpr offloadcc_index WarpSize = 32, DefaultThreads = 256;
constexpr offloadcc_index MaxGridHeight = 65535;
/// Past this many full loads of the GPU, a gang takes several iterations.
constexpr offloadcc_index MaxWaves = 1024;
/// Strips add gangs until a partly filled last wave matters little.
constexpr offloadcc_index StripWaves = 8, MaxStrips = 64;
constexpr offloadcc_index ManyRows = 2048;

bool hasScratch(const offloadcc_launch &Request) {
  return std::ranges::any_of(std::span(Request.captures, Request.capture_count),
                             [](const offloadcc_capture &Each) {
                               return Each.kind == OFFLOADCC_BY_SCRATCH;
                             });
}

offloadcc_index defaultLanes(const offloadcc_launch &Request) {
  if (Request.levels & OFFLOADCC_WORKER)
    return 2 * WarpSize;
  // One warp combines without barriers, but then it takes many to fill a GPU.
  if (Request.levels & OFFLOADCC_REDUCING_LANES &&
      Request.levels & OFFLOADCC_GANG &&
      (Request.iterations <= 0 || Request.iterations >= ManyRows))
    return WarpSize;
  return DefaultThreads;
}

void chooseBlock(const offloadcc_launch &Request, offloadcc_index MaxThreads,
                 LaunchShape &Shape) {
  if (Request.levels & OFFLOADCC_VECTOR)
    Shape.Lanes = std::min(
        Request.lanes ? Request.lanes : defaultLanes(Request), MaxThreads);
  if (Request.levels & OFFLOADCC_WORKER) {
    offloadcc_index Default =
        std::max<offloadcc_index>(DefaultThreads / Shape.Lanes, 1);
    Shape.Workers = std::min(Request.workers ? Request.workers : Default,
                             MaxThreads / Shape.Lanes);
  }
}

class CudaDevice : public Device {
public:
  explicit CudaDevice(int Ordinal)
      : Owner(Ordinal), Direct(createDirectCudaStream(Owner)) {}

  bool isSupported() {
    return Owner.attribute(DeviceAttribute::CapabilityMajor) >= MinCapability;
  }

  const DeviceInfo &info() const override { return Owner.info(); }

  Address allocate(std::size_t Size) override {
    Owner.activate();
    DevicePointer Block = 0;
    Result Status = cuMemAlloc(&Block, Size);
    if (Status == Result::OutOfMemory)
      return 0;
    Owner.require(Status, "allocate memory");
    Allocated += Size;
    return Block;
  }

  void release(Range Block) override {
    Owner.activate();
    Owner.checkUnlessGone(cuMemFree(Block.Begin), "free memory");
    Allocated -= Block.size();
  }

  std::size_t memoryOfOthers() override {
    Owner.activate();
    std::size_t Free = 0, Total = 0;
    Owner.require(cuMemGetInfo(&Free, &Total), "ask for the free memory");
    std::size_t Now = Total - std::min(Total, Free + Allocated);
    // The driver takes our own blocks from pages of 2 MB. That must not hide
    // the effect of a small allocation.
    constexpr std::size_t Slack = std::size_t{4} << 20;
    if (std::size_t Before = OfOthers;
        Now > Before + Slack || Now + Slack < Before)
      OfOthers = Now;
    return OfOthers;
  }

  // Managed memory counts as the GPU's, and pinned memory as the host's.
  bool ownsForeignAddress(Address At) override {
    return Owner.memoryTypeOf(At) == MemoryType::Device;
  }

  std::unique_ptr<Image> load(const offloadcc_module &Module) override {
    const char *Ptx = ptxOf(Module);
    return Ptx ? loadCudaImage(Owner, Ptx, *Direct) : nullptr;
  }

  Address kernelWithoutImage(offloadcc_kernel) override { return 0; }

  LaunchShape chooseShape(Address Handle,
                          const offloadcc_launch &Request) override {
    auto &Code = *static_cast<Kernel *>(pointerTo(Handle));
    LaunchShape Shape;
    if (Code.NeedsTeam) {
      if (std::ranges::max(Request.gangs) > 1)
        fatal(
            "on a GPU, a region of several gangs cannot start OpenMP threads");
      Shape.Lanes = offloadcc::cuda::TeamBlockSize;
      Shape.Gangs[0] = Code.residentBlocks(Owner, Shape.Lanes);
      return Shape;
    }
    chooseBlock(Request, Code.maxThreads(Owner), Shape);
    for (int I : {0, 1, 2})
      Shape.Gangs[I] = std::clamp<offloadcc_index>(
          Request.gangs[I], 1, I ? MaxGridHeight : INT32_MAX);
    if (!Request.gangs[0] && Request.levels & OFFLOADCC_GANG)
      chooseGangs(Code, Request, Shape);
    return Shape;
  }

  Stream &directStream() override { return *Direct; }
  std::unique_ptr<Stream> createStream() override {
    return createCudaStream(Owner);
  }
  void *nativeContext() override { return Owner.activate(); }

private:
  void chooseGangs(Kernel &Code, const offloadcc_launch &Request,
                   LaunchShape &Shape) {
    // Each thread that runs holds its own part of the heap.
    offloadcc_index Wave =
        Code.UsesHeap ? Owner.multiprocessors()
                      : Code.residentBlocks(Owner, Shape.Workers * Shape.Lanes);
    // A reduction costs each gang a fixed amount.
    bool GangsAreCheap = !Code.UsesHeap && !hasScratch(Request);
    offloadcc_index EachTakes =
        Shape.Workers *
        (Request.levels & OFFLOADCC_INNER_LANES ? 1 : Shape.Lanes);
    Shape.Gangs[0] = Request.iterations <= 0
                         ? Wave
                         : std::min(GangsAreCheap ? Wave * MaxWaves : Wave,
                                    (Request.iterations - 1) / EachTakes + 1);
    if (Request.levels & OFFLOADCC_STRIP && Request.iterations > 0)
      Shape.Gangs[1] = std::clamp<offloadcc_index>(
          (GangsAreCheap ? Wave * StripWaves : Wave) / Shape.Gangs[0], 1,
          MaxStrips);
  }

  Gpu Owner;
  std::unique_ptr<Stream> Direct;
  std::atomic<std::size_t> Allocated = 0, OfOthers = 0;
};

std::string &reason() {
  static auto &Why = *new std::string;
  return Why;
}

bool hasKernels(const offloadcc_module *Module) {
  return std::any_of(Module->entries_begin, Module->entries_end,
                     [](const offloadcc_entry &Entry) {
                       return Entry.kind == OFFLOADCC_ENTRY_KERNEL;
                     });
}

bool isBuiltForGpus() {
  bool HasImage = false;
  for (const offloadcc_module *Module : registeredModules()) {
    if (ptxOf(*Module))
      HasImage = true;
    else if (hasKernels(Module))
      return false;
  }
  return HasImage;
}

} // namespace

std::vector<std::unique_ptr<Device>> openCudaDevices() {
  std::vector<std::unique_ptr<Device>> Devices;
  reason() =
      isBuiltForGpus()
          ? startDriver()
          : "the program or one of its libraries has no GPU code: link with "
            "--devices=cpu,cuda, and mend what the link then warns of";
  if (!reason().empty())
    return Devices;

  int Count = 0;
  if (Result Status = cuDeviceGetCount(&Count); Status != Result::Success) {
    reason() = "the NVIDIA driver cannot count its GPUs: " + explain(Status);
    return Devices;
  }
  for (int Ordinal = 0; Ordinal < Count; ++Ordinal)
    if (auto Found = std::make_unique<CudaDevice>(Ordinal);
        Found->isSupported())
      Devices.push_back(std::move(Found));
  reason() = "no GPU has compute capability 7.0 or later";
  return Devices;
}

const std::string &whyNoCudaDevice() { return reason(); }

} // namespace offloadcc::rt
