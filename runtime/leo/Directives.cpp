// The calls that LEO directives become.
#include "core/Error.h"
#include "intel/offload.h"
#include "leo/Operation.h"
#include "leo/Streams.h"
#include "platform/HostLaunch.h"
#include "platform/Platform.h"

using namespace offloadcc::rt;

static void setStatus(const offloadcc_leo_directive &Directive,
                      _Offload_status Value) {
  if (Directive.status)
    *static_cast<_Offload_status *>(Directive.status) = Value;
}

static void await(const Queue &On, LeoDevice &Target,
                  const offloadcc_leo_directive &Directive) {
  Events Awaited;
  for (offloadcc_index Tag : std::span(Directive.waits, Directive.wait_count))
    if (auto Point = Target.signalled(Tag))
      Awaited.push_back(std::move(Point));
  if (Directive.wait_count)
    await(On, Awaited);
}

/// For OFFLOADCC_DEVICE=host. With one memory, only into has anything to move.
static void runOnHostMemory(const offloadcc_leo_directive &Directive,
                            const offloadcc_launch *Region) {
  Moves Data(std::span(Directive.items, Directive.item_count));
  const Queue &Host = hostContext().direct();
  for (const Move &Each : Data) {
    if (Each.has(OFFLOADCC_TARGETPTR))
      fatal("'{}' is a targetptr, which needs a device", Each.Ref->text);
    if (Each.Item->into && Each.copies(OFFLOADCC_IN))
      copySection(Host.Work, Direction::OnDevice, Each.Bytes, Each.HostBytes,
                  Each.Ref->text);
  }
  if (Region)
    runInPlace(*Region, Dialect::Leo);
  for (const Move &Each : Data)
    if (Each.Item->into && Each.copies(OFFLOADCC_OUT))
      copySection(Host.Work, Direction::OnDevice, Each.HostBytes, Each.Bytes,
                  Each.Ref->text);
  setStatus(Directive, {OFFLOAD_SUCCESS, -1, 0, 0});
}

/// Returns whether the program has said what to do without a device.
static bool fallBack(const offloadcc_leo_directive &Directive,
                     const offloadcc_launch *Region, _Offload_status Why) {
  setStatus(Directive, Why);
  bool IsOptional = Directive.flags & OFFLOADCC_OPTIONAL;
  if (IsOptional && Region)
    runInPlace(*Region, Dialect::Leo);
  return IsOptional || Directive.status;
}

/// Returns null if the directive has been dealt with on the host.
static LeoDevice *chooseDevice(const offloadcc_leo_directive &Directive,
                               const offloadcc_launch *Region) {
  if (Directive.flags & OFFLOADCC_DISABLED || isInDeviceCode(Directive.site)) {
    if (Region)
      runInPlace(*Region, Dialect::Leo);
    return nullptr;
  }
  LeoDevice::startAllAt(LeoDevice::Start::OnAnyOffload);
  if (LeoDevice *Target = LeoDevice::numbered(Directive.device))
    return Target;
  if (requestedKind() == DeviceKind::Host)
    runOnHostMemory(Directive, Region);
  else if (!fallBack(Directive, Region, {OFFLOAD_UNAVAILABLE, -1, 0, 0}))
    fatal("cannot offload to MIC - device is not available{}",
          note("OFFLOAD_DEVICES leaves no device; an 'optional' or 'status' "
               "clause lets the program go on without one"));
  return nullptr;
}

static void execute(const offloadcc_leo_directive &Directive,
                    const offloadcc_launch *Region) {
  SiteScope InDirective(requireAbiVersion(Directive.site));
  LeoDevice *Target = chooseDevice(Directive, Region);
  if (!Target)
    return;
  bool HasSignal = Directive.flags & OFFLOADCC_HAS_SIGNAL;
  const Queue *On = &Target->context().direct();
  if (Directive.flags & OFFLOADCC_HAS_STREAM) {
    LeoStream Chosen = findStream(Directive.stream, Directive.device);
    Target = Chosen.Target;
    On = Chosen.On;
  } else if (HasSignal) {
    On = Region ? &Target->regionQueue() : &Target->transferQueue();
  }
  await(*On, *Target, Directive);

  Operation Work(*Target, *On, Directive, Region);
  if (const Move *TooLarge = Work.run()) {
    // The host must see what was awaited.
    On->Work.synchronize();
    if (!fallBack(Directive, Region,
                  {OFFLOAD_OUT_OF_MEMORY, Target->number(), 0, 0}))
      Target->context().reportOutOfMemory(
          std::max(TooLarge->Allocated.size(),
                   TooLarge->Bytes.span().End - TooLarge->Data),
          TooLarge->Ref->text);
    if (HasSignal)
      Target->signal(Directive.signal, On->Work.record());
    return;
  }
  if (HasSignal)
    Target->signal(Directive.signal, Work.end());
  setStatus(Directive, {OFFLOAD_SUCCESS, Target->number(), Work.bytesSent(),
                        Work.bytesReceived()});
}

void offloadcc_leo_offload(const offloadcc_leo_directive *Directive,
                           const offloadcc_launch *Region) {
  execute(*Directive, Region);
}

void offloadcc_leo_transfer(const offloadcc_leo_directive *Directive) {
  execute(*Directive, nullptr);
}

void offloadcc_leo_wait(const offloadcc_leo_directive *Directive) {
  SiteScope InDirective(requireAbiVersion(Directive->site));
  LeoDevice *Target = chooseDevice(*Directive, nullptr);
  if (!Target)
    return;
  const Queue &Direct = Target->context().direct();
  await(Direct, *Target, *Directive);
  if (Directive->flags & OFFLOADCC_HAS_STREAM)
    await(Direct, pendingStreamWork(Directive->stream, Directive->device));
  if (Directive->flags & OFFLOADCC_HAS_SIGNAL)
    Target->signal(Directive->signal, Direct.Work.record());
  setStatus(*Directive, {OFFLOAD_SUCCESS, Target->number(), 0, 0});
}
