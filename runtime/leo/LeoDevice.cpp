#include "leo/LeoDevice.h"
#include "core/Environment.h"
#include "core/Error.h"
#include "platform/Platform.h"
#include <set>

namespace offloadcc::rt {

static std::vector<LeoDevice *> openDevices() {
  DeviceKind Kind = requestedKind().value_or(DeviceKind::Cpu);
  if (Kind == DeviceKind::Host)
    return {};
  std::span<Context *const> Contexts = devicesOf(Kind);
  std::set<std::size_t> Allowed;
  auto List = readSetting({"OFFLOAD_DEVICES"});
  if (List && List->lowerCase() != "none")
    for (const std::string &Each : split(List->Value, ','))
      Allowed.insert(Setting{List->Name, Each}.integer(0, INT32_MAX));

  std::vector<LeoDevice *> Devices;
  for (std::size_t Physical = 0; Physical < Contexts.size(); ++Physical) {
    if (List && !Allowed.contains(Physical))
      continue;
    // CPU devices are all alike, and their code knows only one number.
    std::size_t Index = Kind == DeviceKind::Cpu ? Devices.size() : Physical;
    Devices.push_back(
        new LeoDevice(*Contexts[Index], Devices.size(), Physical));
  }
  return Devices;
}

std::span<LeoDevice *const> LeoDevice::all() {
  static auto &Devices = *new std::vector(openDevices());
  return Devices;
}

LeoDevice *LeoDevice::numbered(int Number) {
  if (Number < -1)
    fatal("the device number is {}; expected a number greater than or equal "
          "to -1",
          Number);
  std::span<LeoDevice *const> Devices = all();
  return Devices.empty() ? nullptr
                         : Devices[std::max(Number, 0) % Devices.size()];
}

void LeoDevice::startAllAt(Start Now) {
  static const Start Chosen = [] {
    auto Given = readSetting({"OFFLOAD_INIT"});
    std::string Word = Given ? Given->lowerCase() : "";
    return Word == "on_start"         ? Start::OnLoad
           : Word == "on_offload_all" ? Start::OnAnyOffload
                                      : Start::OnOwnOffload;
  }();
  if (Now == Chosen)
    for (LeoDevice *Each : all())
      Each->context().images().update();
}

LeoDevice::LeoDevice(Context &Target, int Number, int PhysicalNumber)
    : Target(Target), Number(Number), PhysicalNumber(PhysicalNumber),
      Memory(Target) {
  Target.onUnload([this](Range Library) {
    std::scoped_lock Guard(BufferLock);
    Memory.forget(Library);
  });
}

static std::atomic<unsigned> QueueingThreads = 0;
/// From 1, once the thread has queued anything.
static constinit thread_local unsigned ThreadNumber = 0;

LeoDevice::ThreadQueues &LeoDevice::threadQueues() {
  if (!ThreadNumber)
    ThreadNumber = ++QueueingThreads;
  return ByThread[ThreadNumber % ByThread.size()];
}

const Queue &LeoDevice::lazyQueue(std::atomic<const Queue *> &Slot,
                                  const char *Role) {
  std::scoped_lock Guard(Lock);
  if (!Slot)
    Slot = &Target.createQueue(QueueKind::Signal,
                               fmt::format("{}-{}", Role, ThreadNumber));
  return *Slot;
}

const Queue &LeoDevice::regionQueue() {
  return lazyQueue(threadQueues().Regions, "regions");
}

const Queue &LeoDevice::transferQueue() {
  return lazyQueue(threadQueues().Transfers, "transfers");
}

void LeoDevice::finishRegions() {
  if (ThreadNumber)
    if (const Queue *Regions = threadQueues().Regions)
      Regions->Work.synchronize();
}

const Queue &LeoDevice::takeStreamQueue() {
  std::scoped_lock Guard(Lock);
  if (IdleStreamQueues.empty())
    return Target.createQueue(QueueKind::Stream,
                              fmt::format("stream-{}", ++StreamQueueCount));
  const Queue *Taken = IdleStreamQueues.back();
  IdleStreamQueues.pop_back();
  return *Taken;
}

void LeoDevice::returnStreamQueue(const Queue &Unused) {
  std::scoped_lock Guard(Lock);
  IdleStreamQueues.push_back(&Unused);
}

void LeoDevice::signal(offloadcc_index Tag, std::shared_ptr<Event> Point) {
  std::scoped_lock Guard(Lock);
  // Finished tags stay, since a program may wait twice, but not without bound.
  if (Signals.size() >= SignalLimit) {
    HasForgottenSignals |= std::erase_if(Signals, [](const auto &Each) {
                             return Each.second->isDone();
                           }) > 0;
    SignalLimit = std::max(SignalLimit, 2 * Signals.size());
  }
  Signals[Tag] = std::move(Point);
}

std::shared_ptr<Event> LeoDevice::signalled(offloadcc_index Tag) {
  std::scoped_lock Guard(Lock);
  if (auto Found = Signals.find(Tag); Found != Signals.end())
    return Found->second;
  if (!HasForgottenSignals)
    fatal("device {} does not have a pending signal for wait({:#x}){}", Number,
          Tag,
          note("a tag is a value, such as an address, that an earlier signal "
               "clause gave for the same device"));
  return nullptr;
}

void LeoDevice::keepUntil(std::shared_ptr<Event> Point, LocalCopies InUse) {
  std::scoped_lock Guard(Lock);
  InFlight.emplace_back(std::move(Point), std::move(InUse));
  HasWorkInFlight = true;
}

void LeoDevice::releaseFinished() {
  if (!HasWorkInFlight)
    return;
  std::scoped_lock Guard(Lock);
  while (!InFlight.empty() && InFlight.front().first->isDone())
    InFlight.pop_front();
  HasWorkInFlight = !InFlight.empty();
}

} // namespace offloadcc::rt
