#include "check/Diagnose.h"
#include "acc/DataEnvironment.h"
#include "check/Finding.h"
#include "check/Hooks.h"
#include "check/MissingWaits.h"
#include "check/RunningRegions.h"
#include "check/Tracker.h"
#include "core/Error.h"
#include "core/Poison.h"
#include <optional>

namespace offloadcc::rt::check {
namespace {

bool differs(Range Bytes, const void *Other) {
  return std::memcmp(pointerTo(Bytes.Begin), Other, Bytes.size()) != 0;
}

void markReported(offloadcc_access_site &Site) {
  std::atomic_ref(Site.flags) |= OFFLOADCC_ACCESS_REPORTED;
}

/// With no mapping, the advice is for the dialect of the latest region.
const char *choose(const TrackedMapping *One, const char *ForOpenAcc,
                   const char *ForLeo) {
  return (One ? One->Made.Source : LatestDialect.load()) == Dialect::Leo
             ? ForLeo
             : ForOpenAcc;
}

class AccessDiagnoser {
public:
  AccessDiagnoser(Range Bytes, offloadcc_access_site &Site, const char *Actor)
      : Bytes(Bytes), Site(Site), Actor(Actor), Here(placeOf(&Site)),
        Verb(Site.flags & OFFLOADCC_ACCESS_WRITES ? "writes" : "reads") {}

  std::optional<Finding> onDevice(Side By);
  std::optional<Finding> onHost();
  Finding hostPointer() const;
  Finding nullPointer() const;
  Finding devicePointer() const;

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
  void repointed(Address At) const;
  std::optional<Finding> unawaitedDownload() const;
  std::optional<Finding> staleOnHost(Range Run, State Found) const;

  Tracker &Tracked = tracker();
  Range Bytes;
  offloadcc_access_site &Site;
  const char *Actor;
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
  if (One)
    return One->nameFor(Site.name);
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
                             Verb, userName(Name))};
  if (ThisThread.Kernel)
    Result.note(describe(ThisThread.Kernel->Request->Site), "in this region");
  if (One)
    Result.note(One->Made.Place, One->Made.mappedHere());
  std::string Advice = adviseMapping(Name, LatestDialect);
  if (LatestDialect == Dialect::OpenAcc && userName(Name) == Name)
    Advice += ", after the object that holds the pointer";
  return Result.note(Here, Advice);
}

Finding AccessDiagnoser::nullPointer() const {
  Finding Result(Here, fmt::format("the device {} through '{}', which is null "
                                   "there",
                                   Verb, nameOr(nullptr)));
  if (*Site.name)
    Result.note(Here, "the device has a pointer of its own; to set it, " +
                          adviseMapping(Site.name, LatestDialect));
  return Result;
}

Finding AccessDiagnoser::devicePointer() const {
  const TrackedMapping *One = find(Tracked.LiveOnDevice, Bytes);
  Finding Result(Here, fmt::format("the host {} through '{}', which points to "
                                   "the device's memory",
                                   Verb, *Site.name ? Site.name : nameOr(One)));
  if (One)
    Result.note(One->Made.Place, One->Made.mappedHere());
  return Result.note(
      Here,
      choose(One,
             "use it only in regions and device libraries, or copy "
             "with 'acc_memcpy_from_device' and 'acc_memcpy_to_device'",
             "use it only in regions, or copy with 'targetptr' and 'into'"));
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
      .note(Here, Nearest->elementAt(At - Nearest->Offset))
      .note(Nearest->Made.Place, Nearest->Made.mappedHere())
      .note(
          Here,
          choose(
              Nearest,
              isFortran(Nearest->Made.Place)
                  ? "widen the section, or narrow the loop"
                  : "widen the section, which is [start:length] in elements, "
                    "or "
                    "narrow the loop",
              "raise its 'length', which counts elements, or narrow the loop"));
}

Finding AccessDiagnoser::freed(Address At) const {
  const TrackedMapping *One = find(Tracked.EndedOnDevice, Range::of(At, 1));
  Finding Result{Here,
                 fmt::format("the device {} '{}' after its device memory was "
                             "freed",
                             Verb, nameOr(One))};
  if (One)
    Result.note(One->Made.Place, One->Made.mappedHere())
        .note(One->Ended, "it was freed here");
  return Result.note(Here,
                     choose(One,
                            "keep it until its last use: move the 'exit data' "
                            "or 'acc_free' later",
                            "keep it until its last use, with 'free_if(0)'"));
}

std::optional<Finding> AccessDiagnoser::unset() const {
  const TrackedMapping *One = find(Tracked.LiveOnDevice, Bytes);
  if (!One || !isAll(DeviceUnset) || wasWrittenUnseen(*One, true))
    return std::nullopt;
  return Finding{
      Here, fmt::format("{} reads '{}', which was never sent or written there",
                        Actor, nameOr(One))}
      .note(Here, One->elementAt(Bytes.Begin - One->Offset))
      .note(One->Made.Place, One->Made.mappedHere())
      .note(One->SkippedIn, "this copied nothing, since it was present already")
      .note(Here, choose(One, "send it first, with 'copyin' or 'update device'",
                         "send it first, with 'in'"));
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
  Finding Result(Here, fmt::format("{} reads '{}', which the host has changed "
                                   "since",
                                   Actor, nameOr(One)));
  if (!One->IsUnnamed)
    return Result.note(Here, One->elementAt(Host.Begin))
        .note(One->Made.Place, One->Made.mappedHere())
        .note(placeOf(One->HostWriter), "the host changed it here")
        .note(One->SkippedIn,
              "this copied nothing, since it was present already")
        .note(Here, choose(One, "send it again first, with 'update device'",
                           "send it again first, with 'in'"));

  // A global that the device writes too, such as a seed, is the device's own.
  markReported(Site);
  Result.note(placeOf(One->HostWriter), "the host changed it here")
      .note(Here, fmt::format("a marked global that only a called function "
                              "uses is not sent: add 'in({})' to the region",
                              nameOr(One)));
  defer(Result,
        [Held = One->shared_from_this()] { return !Held->DeviceWriter; });
  return std::nullopt;
}

/// \p At is the first byte of a pointer in the state DeviceRepointed.
void AccessDiagnoser::repointed(Address At) const {
  const TrackedMapping *One = find(Tracked.LiveOnDevice, Range::of(At, 1));
  if (!One)
    return;
  auto Known = One->Attached.find(At - One->Offset);
  if (Known == One->Attached.end())
    return;
  const auto &[Slot, Values] = *Known;
  Range Pointer = Range::of(Slot, sizeof(void *));
  if (!(shadow::get(Slot) & HostBit) || loadPointer(Slot) == Values.HostValue ||
      loadPointer(At) != Values.DeviceValue) {
    shadow::set(One->toDevice(Pointer), DeviceOwn);
    if (plain(shadow::get(Slot)) == HostChanged)
      shadow::set(Pointer, HostValid);
    return;
  }
  std::string Name = *Site.name ? Site.name : nameOr(One);
  markReported(Site);
  // The region may be about to make the same change, as in a swap.
  defer(
      Finding(Here, fmt::format("the device reads '{}', which the host has "
                                "pointed elsewhere since it was attached",
                                Name))
          .note(placeOf(One->HostWriter), "the host last wrote its object here")
          .note(Here, fmt::format("after the change, attach it again with "
                                  "'enter data attach({})'",
                                  Name)),
      [At] { return plain(shadow::get(At)) == DeviceRepointed; });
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
    } else if (Found == DeviceRepointed && !writes()) {
      repointed(Run.Begin);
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
      Finding Result{
          Here,
          fmt::format(
              "{} reads '{}' before waiting for the transfer that fills it",
              Actor, Name.empty() ? nameOr(nullptr) : Copy.Mapped.name())};
      return Result.note(Copy.Mapped.Place, Copy.Mapped.mappedHere())
          .note(Copy.By->Place, "the transfer started here")
          .note(Here, adviseWait(*Copy.By));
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
    return Finding{Here, fmt::format("{} reads a part of '{}' that was copied "
                                     "back but never written on the device",
                                     Actor, nameOr(One))}
        .note(Here, One->elementAt(Run.Begin))
        .note(One->Made.Place, One->Made.mappedHere())
        .note(One->CopiedBack, "it was copied back here")
        .note(Here, choose(One, "send it too, with 'copy', or copy back less",
                           "send it too, with 'inout', or copy back less"));
  return Finding(Here, fmt::format(
                           "{} reads '{}', {}", Actor, nameOr(One),
                           Found == HostLost
                               ? "but the device's result was never copied back"
                               : "which the device has changed since"))
      .note(Here, One->elementAt(Run.Begin))
      .note(One->Made.Place, One->Made.mappedHere())
      .note(placeOf(One->DeviceWriter), "the device changed it here")
      .note(One->SkippedOut, "this copied nothing back, since another "
                             "reference kept it on the device")
      .note(One->Ended, "the device's copy was dropped here")
      .note(Here, Found == HostLost && One->SkippedOut.empty()
                      ? choose(One, "return it with 'copy' or 'copyout'",
                               "return it with 'out' or 'inout'")
                      : choose(One, "fetch it first, with 'update self'",
                               "fetch it first, with 'out'"));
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
  markReported(Site);
  report(Fault);
}

} // namespace

void diagnoseAccess(Side By, Range Bytes, offloadcc_access_site &Site,
                    const char *Actor) {
  if (HasStopped)
    return;
  int Flags = std::atomic_ref(Site.flags);
  bool Writes = Flags & OFFLOADCC_ACCESS_WRITES;
  if (Writes && By == Side::Host && HasUnawaitedWork)
    checkHostWrite(Bytes, Site);

  Tracker &Tracked = tracker();
  std::shared_lock Guard(Tracked.Lock);
  auto Diagnoser = [&](Side Subject) {
    return AccessDiagnoser(Bytes, Site,
                           Actor                   ? Actor
                           : Subject == Side::Host ? "the host"
                                                   : "the device");
  };
  // In these two cases, the access itself will end the program.
  if ((Bytes.Begin & PoisonBits) == PoisonBits)
    return reportAccess(Site, Diagnoser(By).hostPointer());
  if (Bytes.Begin < NullPageSize) {
    if (By == Side::Device)
      reportAccess(Site, Diagnoser(By).nullPointer());
    return;
  }
  std::uint8_t Bits = shadow::unionOf(Bytes);
  // Device code may call the host's build of a function.
  bool OnDevice = By == Side::Device || Bits & DeviceBit;
  bool MayBeFault =
      OnDevice ? Bits & (HostBit | HeapBit) ||
                     (Bits & SuspectBit && (!Writes || Bits & ForbiddenBit))
               : !Writes;
  if (!(Flags & OFFLOADCC_ACCESS_REPORTED)) {
    std::optional<Finding> Fault;
    if (By == Side::Host && OnDevice && isSurelyOnHost() && !IsMemoryManaged)
      Fault = Diagnoser(By).devicePointer();
    else if (MayBeFault)
      Fault = OnDevice ? Diagnoser(Side::Device).onDevice(By)
                       : Diagnoser(By).onHost();
    if (Fault)
      reportAccess(Site, *Fault);
  }
  if (Writes && Bits & DeviceBit)
    Tracked.deviceWrote(Bytes, &Site);
  else if (Writes)
    Tracked.hostWrote(Bytes, &Site);
}

} // namespace offloadcc::rt::check
