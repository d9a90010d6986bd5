#include "acc/Selection.h"
#include "core/Callbacks.h"
#include "core/Environment.h"
#include "core/Error.h"
#include "platform/Platform.h"
#include <unistd.h>

namespace offloadcc::rt {
namespace {

struct alignas(8) Choice {
  acc_device_t Type;
  int Number;
};

struct ThreadChoice {
  Choice Chosen{};
  /// Null until the thread chooses or inherits.
  AccDevice *Device = nullptr;
  bool IsOwn = false;
};

[[gnu::tls_model("initial-exec")]] constinit thread_local ThreadChoice Current;

template <DeviceKind Kind> std::span<AccDevice *const> devicesOfKind() {
  static auto &Devices = *[] {
    auto *List = new std::vector<AccDevice *>;
    for (Context *Each : devicesOf(Kind))
      List->push_back(new AccDevice(*Each));
    return List;
  }();
  return Devices;
}

/// A GPU if the program can use one. The CPU device stands in otherwise.
std::span<AccDevice *const> accelerators() {
  std::optional<DeviceKind> Kind = requestedKind();
  if (Kind == DeviceKind::Host)
    return {};
  if (Kind != DeviceKind::Cpu && !devicesOfKind<DeviceKind::Cuda>().empty())
    return devicesOfKind<DeviceKind::Cuda>();
  return devicesOfKind<DeviceKind::Cpu>();
}

acc_device_t acceleratorType() {
  if (accelerators().empty())
    return acc_device_host;
  return kindOf(accelerators().front()->context()) == DeviceKind::Cuda
             ? acc_device_nvidia
             : acc_device_cpu;
}

acc_device_t readType(const Setting &Given) {
  std::string Name = Given.lowerCase();
  if (Name.starts_with("acc_device_"))
    Name.erase(0, Name.find('_', 4) + 1);
  if (Name == "host" || Name == "multicore")
    return acc_device_host;
  if (Name == "nvidia" || Name == "tesla")
    return acc_device_nvidia;
  if (Name == "cpu")
    return acc_device_cpu;
  if (Name != "not_host" && Name != "default")
    Given.reject("host, cpu, nvidia, not_host or default");
  return acceleratorType();
}

const Choice &defaultChoice() {
  static const Choice Default = [] {
    auto Type = readSetting({"ACC_DEVICE_TYPE", "ACC_DEVICE"});
    auto Number = readSetting({"ACC_DEVICE_NUM"});
    return Choice{Type && !requestedKind() ? readType(*Type)
                                           : acceleratorType(),
                  Number ? static_cast<int>(Number->integer(0, INT32_MAX)) : 0};
  }();
  return Default;
}

/// What the first thread chose. A thread that has not chosen follows it, as
/// programs that pick a device for each MPI rank expect.
std::atomic<Choice> &inheritedChoice() {
  static std::atomic<Choice> Inherited = defaultChoice();
  return Inherited;
}

const ThreadChoice &currentChoice() {
  if (!Current.IsOwn) {
    if (!Current.Device)
      loadTools();
    Choice Inherited = inheritedChoice();
    if (!Current.Device || Inherited.Type != Current.Chosen.Type ||
        Inherited.Number != Current.Chosen.Number)
      Current = {Inherited, &deviceOfType(Inherited.Type, Inherited.Number)};
  }
  return Current;
}

} // namespace

std::span<AccDevice *const> devicesOfType(acc_device_t Type) {
  switch (Type) {
  case acc_device_default:
    return devicesOfType(defaultChoice().Type);
  case acc_device_current:
    return devicesOfType(currentType());
  case acc_device_host:
    return devicesOfKind<DeviceKind::Host>();
  case acc_device_not_host:
  case acc_device_nvidia:
    return accelerators();
  case acc_device_cpu:
  case acc_device_xeonphi:
    if (requestedKind().value_or(DeviceKind::Cpu) != DeviceKind::Cpu)
      return {};
    return devicesOfKind<DeviceKind::Cpu>();
  default:
    return {};
  }
}

AccDevice &deviceOfType(acc_device_t Type, int Number) {
  if (requestedKind() == DeviceKind::Host)
    Type = acc_device_host;
  std::span<AccDevice *const> Devices = devicesOfType(Type);
  if (Devices.empty())
    fatal(acc_error_device_type_unavailable, "there is no device of type {}{}",
          static_cast<int>(Type),
          note("the types here are acc_device_host, acc_device_cpu and "
               "acc_device_nvidia"));
  return *Devices[(Number < 0 ? defaultChoice().Number : Number) %
                  Devices.size()];
}

AccDevice &currentDevice() {
  if (isInDeviceCode(ThisThread.Site))
    return *devicesOfKind<DeviceKind::Host>().front();
  return *currentChoice().Device;
}

acc_device_t currentType() {
  switch (kindOf(currentChoice().Device->context())) {
  case DeviceKind::Host:
    return acc_device_host;
  case DeviceKind::Cpu:
    return acc_device_cpu;
  case DeviceKind::Cuda:
    return acc_device_nvidia;
  }
  __builtin_unreachable();
}

int currentNumber(acc_device_t Type) {
  std::size_t Count = devicesOfType(Type).size();
  return Count ? currentChoice().Chosen.Number % Count : -1;
}

void selectDevice(acc_device_t Type, std::optional<int> Number) {
  if (Type == acc_device_none || Type == acc_device_current)
    Type = currentType();
  else if (Type == acc_device_default)
    Type = defaultChoice().Type;
  else if (Type == acc_device_not_host || requestedKind() == DeviceKind::Host)
    Type = acceleratorType();
  Choice Chosen{Type, Number.value_or(currentChoice().Chosen.Number)};
  if (Chosen.Number < 0)
    Chosen.Number = defaultChoice().Number;
  Current = {Chosen, &deviceOfType(Type, Chosen.Number), true};
  // CUDA's libraries work on the GPU whose context the thread has.
  Current.Device->context().device().nativeContext();
  static thread_local const bool IsFirstThread = threadId() == getpid();
  if (IsFirstThread)
    inheritedChoice() = Chosen;
}

} // namespace offloadcc::rt
