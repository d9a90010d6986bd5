#include "cuda/CudaDevice.h"
#include "core/Error.h"
#include "core/Modules.h"
#include "cuda/CudaImage.h"
#include "cuda/CudaStream.h"
#include "cuda/Shapes.h"

namespace offloadcc::rt {
namespace {

using namespace rt::cuda;

constexpr int MinCapability = 7;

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
    return cuda::chooseShape(Owner, *static_cast<Kernel *>(pointerTo(Handle)),
                             Request);
  }

  std::optional<LaunchShape> fitShape(Address Handle,
                                      const offloadcc_launch &Request,
                                      const LaunchShape &Chosen) override {
    Kernel *Fitted = static_cast<Kernel *>(pointerTo(Handle))->Fitted;
    return Fitted ? cuda::fitShape(Owner, *Fitted, Request, Chosen)
                  : std::nullopt;
  }

  Stream &directStream() override { return *Direct; }
  std::unique_ptr<Stream> createStream() override {
    return createCudaStream(Owner);
  }
  bool wasReset() override { return Owner.wasReset(); }
  void *nativeContext() override { return Owner.activate(); }

private:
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
