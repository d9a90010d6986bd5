#include "platform/Platform.h"
#include "check/Hooks.h"
#include "core/Environment.h"
#include "core/Error.h"
#include "core/Monitor.h"
#include "cpu/CpuDevice.h"
#include "cpu/CpuImage.h"
#include "cuda/CudaDevice.h"
#include <cstdlib>

namespace offloadcc::rt {
namespace {

using DeviceList = std::vector<std::unique_ptr<Device>>;

struct OpenContexts {
  std::mutex Lock;
  std::vector<Context *> All;
};

OpenContexts &openContexts() {
  static auto &Contexts = *new OpenContexts;
  return Contexts;
}

std::vector<Context *> allContexts() {
  std::scoped_lock Guard(openContexts().Lock);
  return openContexts().All;
}

std::atomic<bool> IsExiting = false;

void finishQueuedWork() {
  IsExiting = true;
  // A kernel that calls exit would wait for itself.
  if (ThisThread.Device < 0 && !isBrokenByFork())
    for (Context *Each : allContexts())
      if (!Each->device().wasReset())
        Each->synchronize();
}

std::vector<Context *> &createContexts(DeviceList Devices) {
  startMonitor();
  std::atexit(finishQueuedWork);
  auto &Contexts = *new std::vector<Context *>;
  std::scoped_lock Guard(openContexts().Lock);
  for (auto &Each : Devices) {
    int Number = Contexts.size();
    Contexts.push_back(check::IsOn && !Each->info().IsHost
                           ? new Context(check::watch(std::move(Each)), Number,
                                         &check::guardedAllocator())
                           : new Context(std::move(Each), Number));
    openContexts().All.push_back(Contexts.back());
  }
  return Contexts;
}

std::optional<DeviceKind> readRequestedKind() {
  auto Request = readSetting({"OFFLOADCC_DEVICE"});
  if (!Request)
    return std::nullopt;
  std::string Name = Request->lowerCase();
  if (Name == "cpu")
    return DeviceKind::Cpu;
  if (Name == "host")
    return DeviceKind::Host;
  if (Name != "cuda")
    Request->reject("cpu, cuda or host");
  if (devicesOf(DeviceKind::Cuda).empty())
    fatal("OFFLOADCC_DEVICE is 'cuda', but this program has no GPU to use{}",
          note(whyNoCudaDevice()));
  return DeviceKind::Cuda;
}

} // namespace

DeviceKind kindOf(Context &Target) {
  const DeviceInfo &Info = Target.device().info();
  return Info.IsHost         ? DeviceKind::Host
         : Info.RunsHostCode ? DeviceKind::Cpu
                             : DeviceKind::Cuda;
}

std::optional<DeviceKind> requestedKind() {
  static const std::optional<DeviceKind> Kind = readRequestedKind();
  return Kind;
}

std::span<Context *const> devicesOf(DeviceKind Kind) {
  if (Kind == DeviceKind::Cpu) {
    static auto &Cpus = createContexts(openCpuDevices());
    return Cpus;
  }
  if (Kind == DeviceKind::Cuda) {
    static auto &Gpus = createContexts(openCudaDevices());
    return Gpus;
  }
  static auto &Host = createContexts(openHostDevice());
  return Host;
}

bool isInDeviceCode(const offloadcc_site *Site) {
  // A region's OpenMP threads are not marked, but their sites are the image's.
  return ThisThread.Device >= 0 || isInCpuImage(addressOf(Site));
}

void unloadEverywhere(const offloadcc_module &Module) {
  if (IsExiting)
    return finishQueuedWork();
  for (Context *Each : allContexts())
    Each->unload(Module);
}

} // namespace offloadcc::rt
