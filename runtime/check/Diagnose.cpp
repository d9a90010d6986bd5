#include "check/Diagnose.h"
#include "acc/DataEnvironment.h"
#include "check/Finding.h"
#include "check/Hooks.h"
#include "check/Tracker.h"
#include "core/Error.h"
#include "core/Poison.h"
#include <optional>

namespace offloadcc::rt::check {
namespace {

std::string mappedHere(const MappingOrigin &Made) {
  return fmt::format("'{}' was mapped here", Made.Variable);
}

bool differs(Range Bytes, const void *Other) {
  return std::memcmp(pointerTo(Bytes.Begin), Other, Bytes.size()) != 0;
}

class AccessDiagnoser {
public:
  AccessDiagnoser(Range Bytes, const offloadcc_access_site &Site)
      : Bytes(Bytes), Site(Site), Here(placeOf(&Site)),
        Verb(Site.flags & OFFLOADCC_ACCESS_WRITES ? "writes" : "reads") {}

  std::optional<Finding> onDevice(Side By);
  std::optional<Finding> onHost();
  Finding hostPointer() const;

private:
  bool writes() const { return Site.flags & OFFLOADCC_ACCESS_WRITES; }
  /// Each side may rightly have a pointer of its own in the same variable.
  bool mayDiffer() const {
    return writes() || Site.flags & OFFLOADCC_ACCESS_POINTER;
  }
  bool isAll(State Wanted) const;
  std::string nameOr(const TrackedMapping *One) const;
  const TrackedMapping *find(const MappingIndex &Index, Range Where) const;
  bool wasWrittenUnseen(const TrackedMapping &One, bool OnDevice) const;

  Finding outside(Address At) const;
  Finding freed(Address At) const;
  std::optional<Finding> unset() const;
  std::optional<Finding> staleOnDevice(Range Run) const;
  std::optional<Finding> unawaitedDownload() const;
  std::optional<Finding> staleOnHost(Range Run, State Found) const;

  Tracker &Tracked = tracker();
  Range Bytes;
  const offloadcc_access_site &Site;
  std::string Here;
  const char *Verb;
};

/// A struct may be copied whole while only some of it has a value.
bool AccessDiagnoser::isAll(State Wanted) const {
  bool All = true;
  shadow::forEachRun(Bytes,
                     [&](Range, State Found) { All &= Found == Wanted; });
  return All;
}

std::string AccessDiagnoser::nameOr(const TrackedMapping *One) const {
  // The runtime has only a description of data that no clause has named.
  if (One && !One->Made.Variable.empty() &&
      !(*Site.name && One->Made.Variable == "a marked global"))
    return One->Made.name();
  return *Site.name ? Site.name : "a pointer";
}

const TrackedMapping *AccessDiagnoser::find(const MappingIndex &Index,
                                            Range Where) const {
  const TrackedMapping *Found = nullptr;
  Index.forEach(Where, [&](const auto &One) { Found = One.get(); });
  return Found;
}

/// One byte that has changed shows that a library writes this data, and it may
/// have left other bytes as they were.
bool AccessDiagnoser::wasWrittenUnseen(const TrackedMapping &One,
                                       bool OnDevice) const {
  bool Changed = false;
  shadow::forEachRun(OnDevice ? One.device() : One.Host, [&](Range Run,
                                                             State Found) {
    const auto *First = static_cast<const char *>(pointerTo(Run.Begin));
    if (Found == DeviceUnset)
      Changed |= std::any_of(First, First + Run.size(), std::identity());
    else if (Found & SuspectBit)
      Changed |=
          differs(Run, One.before((OnDevice ? One.toHost(Run) : Run).Begin));
  });
  if (Changed)
    Tracker::assumeValid(One, One.Host, OnDevice);
  return Changed;
}

Finding AccessDiagnoser::hostPointer() const {
  const TrackedMapping *One = find(Tracked.LiveOnHost, Bytes);
  std::string Name = *Site.name ? Site.name : nameOr(One);
  // The compiler's name is exact, where the site cannot tell `.` from `->`.
  if (const char *Exact = poisonedName(Bytes.Begin))
    Name = Exact;
  Finding Result{Here,
                 fmt::format("the device {} through '{}', which points to the "
                             "host's memory",
                             Verb, Name)};
  if (ThisThread.Kernel)
    Result.note(describe(ThisThread.Kernel->Request->Site), "in this region");
  if (One)
    Result.note(One->Made.Place, mappedHere(One->Made));
  return Result.note(Here,
                     fmt::format("name '{}[0:count]' in a data clause, "
                                 "after the object that holds the pointer",
                                 Name));
}

Finding AccessDiagnoser::outside(Address At) const {
  // No other block's data is nearer than the guard zone's own.
  const TrackedMapping *Nearest = nullptr;
  for (Address Reach = 64; !Nearest && Reach <= Address{4} << 20; Reach *= 2)
    Nearest =
        find(Tracked.LiveOnDevice, {At - std::min(At, Reach), At + Reach});
  if (!Nearest)
    return Finding{Here,
                   fmt::format("the device {} outside the block that '{}' "
                               "points to",
                               Verb, nameOr(nullptr))}
        .note(Here, "allocate more, or narrow the loop");
  Range Section = Nearest->device();
  bool Before = At < Section.Begin;
  std::size_t Distance = Before ? Section.Begin - At : At - Section.End;
  return Finding{
      Here,
      fmt::format("the device {} '{}' {} {} of its section of "
                  "{} bytes",
                  Verb, nameOr(Nearest),
                  Distance ? fmt::format("{} bytes", Distance) : "just",
                  Before ? "before the start" : "past the end", Section.size())}
      .note(Nearest->Made.Place, mappedHere(Nearest->Made))
      .note(Here, "widen the section, which is [start:length] in elements, or "
                  "narrow the loop");
}

Finding AccessDiagnoser::freed(Address At) const {
  const TrackedMapping *One = find(Tracked.EndedOnDevice, Range::of(At, 1));
  Finding Result{Here,
                 fmt::format("the device {} '{}' after its device memory was "
                             "freed",
                             Verb, nameOr(One))};
  if (One)
    Result.note(One->Made.Place, mappedHere(One->Made))
        .note(One->Ended, "it was freed here");
  return Result.note(Here,
                     "keep it until its last use: move the 'exit data' or "
                     "'acc_free' later, or use 'free_if(0)'");
}

std::optional<Finding> AccessDiagnoser::unset() const {
  const TrackedMapping *One = find(Tracked.LiveOnDevice, Bytes);
  if (!One || !isAll(DeviceUnset) || wasWrittenUnseen(*One, true))
    return std::nullopt;
  return Finding{Here,
                 fmt::format("the device reads '{}', which was never sent or "
                             "written there",
                             nameOr(One))}
      .note(One->Made.Place, mappedHere(One->Made))
      .note(One->SkippedIn, "this copied nothing, since it was present already")
      .note(Here, "send it first, with 'copyin', 'update device' or 'in'");
}

std::optional<Finding> AccessDiagnoser::staleOnDevice(Range Run) const {
  const TrackedMapping *One = find(Tracked.LiveOnDevice, Run);
  if (!One)
    return std::nullopt;
  Run = Run.clippedTo(One->device());
  Range Host = One->toHost(Run);
  if (!differs(Run, pointerTo(Host.Begin))) {
    shadow::set(Run, DeviceEqual);
    shadow::set(Host, HostValid);
    return std::nullopt;
  }
  if (wasWrittenUnseen(*One, true))
    return std::nullopt;
  return Finding{
      Here, fmt::format("the device reads '{}', which the host has changed "
                        "since",
                        nameOr(One))}
      .note(One->Made.Place, mappedHere(One->Made))
      .note(placeOf(One->HostWriter), "the host changed it here")
      .note(One->SkippedIn, "this copied nothing, since it was present already")
      .note(Here, "send it again first, with 'update device' or 'in'");
}

std::optional<Finding> AccessDiagnoser::onDevice(Side By) {
  std::optional<Finding> Result;
  shadow::forEachRun(Bytes, [&](Range Run, State Found) {
    if (Result)
      return;
    if (shadow::get(Run.Begin) & (HostBit | HeapBit)) {
      // What was mapped once may have been a stack frame that is in use again.
      if (By == Side::Device && !IsMemoryManaged &&
          (shadow::get(Run.Begin) & HeapBit || find(Tracked.LiveOnHost, Run)))
        Result = hostPointer();
    } else if (Found == DeviceOutside) {
      Result = outside(Run.Begin);
    } else if (Found == DeviceFreed) {
      Result = freed(Run.Begin);
    } else if (Found == DeviceUnset && !writes()) {
      Result = unset();
    } else if (Found == DeviceStale && !mayDiffer()) {
      Result = staleOnDevice(Run);
    }
  });
  return Result;
}

std::optional<Finding> AccessDiagnoser::unawaitedDownload() const {
  for (const PendingDownload &Copy : Tracked.Downloads)
    for (Range Host : Copy.Host) {
      if (!Host.overlaps(Bytes))
        continue;
      const std::string &Name = Copy.Mapped.Variable;
      Finding Result{Here, fmt::format("the host reads '{}' before waiting for "
                                       "the transfer that fills it",
                                       Name.empty() ? nameOr(nullptr)
                                                    : Copy.Mapped.name())};
      return Result.note(Copy.Mapped.Place, mappedHere(Copy.Mapped))
          .note(Copy.Started, "the transfer started here")
          .note(Here, "wait for its queue or its signal first");
    }
  return std::nullopt;
}

std::optional<Finding> AccessDiagnoser::staleOnHost(Range Run,
                                                    State Found) const {
  const TrackedMapping *One = find(Tracked.EndedOnHost, Run);
  if (Found != HostLost)
    // Of several devices, the one that changed it.
    Tracked.LiveOnHost.forEach(Run, [&](const auto &Live) {
      State There = plain(shadow::get(Run.Begin + Live->Offset));
      if (There == (Found == HostStale ? DeviceChanged : DeviceUnset))
        One = Live.get();
    });
  if (!One || (Found == HostClobbered && !isAll(HostClobbered)))
    return std::nullopt;
  Run = Run.clippedTo(One->Host);
  if (Found == HostStale && !differs(Run, pointerTo(Run.Begin + One->Offset))) {
    Tracker::assumeValid(*One, Run, /*OnDevice=*/false);
    return std::nullopt;
  }
  if (wasWrittenUnseen(*One, false))
    return std::nullopt;
  if (Found == HostClobbered)
    return Finding{Here,
                   fmt::format("the host reads a part of '{}' that was copied "
                               "back but never written on the device",
                               nameOr(One))}
        .note(One->Made.Place, mappedHere(One->Made))
        .note(One->CopiedBack, "it was copied back here")
        .note(Here, "send it too, with 'copy' or 'inout', or copy back less");
  return Finding{
      Here, fmt::format(Found == HostLost
                            ? fmt::runtime("the host reads '{}', but the "
                                           "device's result was never "
                                           "copied back")
                            : fmt::runtime("the host reads '{}', which the "
                                           "device has changed since"),
                        nameOr(One))}
      .note(One->Made.Place, mappedHere(One->Made))
      .note(placeOf(One->DeviceWriter), "the device changed it here")
      .note(One->SkippedOut, "this copied nothing back, since another "
                             "reference kept it on the device")
      .note(One->Ended, "the device's copy was dropped here")
      .note(Here, Found == HostLost && One->SkippedOut.empty()
                      ? "return it with 'copy', 'copyout' or 'out'"
                      : "fetch it first, with 'update self' or 'out'");
}

std::optional<Finding> AccessDiagnoser::onHost() {
  if (mayDiffer())
    return std::nullopt;
  std::optional<Finding> Result;
  if (shadow::unionOf(Bytes) & DownloadingBit)
    Result = unawaitedDownload();
  shadow::forEachRun(Bytes, [&](Range Run, State Found) {
    if (!Result && Found & HostBit && Found & SuspectBit)
      Result = staleOnHost(Run, Found);
  });
  return Result;
}

void reportAccess(offloadcc_access_site &Site, const Finding &Fault) {
  std::atomic_ref(Site.flags) |= OFFLOADCC_ACCESS_REPORTED;
  report(Fault);
}

} // namespace

void diagnoseAccess(Side By, Range Bytes, offloadcc_access_site &Site) {
  if (HasStopped)
    return;
  Tracker &Tracked = tracker();
  std::shared_lock Guard(Tracked.Lock);
  // The access itself will end the program.
  if ((Bytes.Begin & PoisonBits) == PoisonBits)
    return reportAccess(Site, AccessDiagnoser(Bytes, Site).hostPointer());
  std::uint8_t Bits = shadow::unionOf(Bytes);
  // Host code that is given a device address stands in for a device library.
  bool OnDevice = By == Side::Device || Bits & DeviceBit;
  int Flags = std::atomic_ref(Site.flags);
  bool Writes = Flags & OFFLOADCC_ACCESS_WRITES;
  bool MayBeFault =
      OnDevice ? Bits & (HostBit | HeapBit) ||
                     (Bits & SuspectBit && (!Writes || Bits & ForbiddenBit))
               : !Writes;
  if (MayBeFault && !(Flags & OFFLOADCC_ACCESS_REPORTED)) {
    AccessDiagnoser Diagnoser(Bytes, Site);
    if (auto Fault = OnDevice ? Diagnoser.onDevice(By) : Diagnoser.onHost())
      reportAccess(Site, *Fault);
  }
  if (Writes && Bits & DeviceBit)
    Tracked.deviceWrote(Bytes, &Site);
  else if (Writes)
    Tracked.hostWrote(Bytes, &Site);
}

} // namespace offloadcc::rt::check
