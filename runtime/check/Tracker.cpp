#include "check/Tracker.h"
#include "check/Hooks.h"
#include "check/Lifetimes.h"
#include "check/MissingWaits.h"
#include "check/Waste.h"
#include "core/Error.h"
#include "core/HostMemory.h"
#include "core/Poison.h"
#include <bit>
#include <mutex>
#include <utility>

namespace offloadcc::rt::check {
namespace {

using SharedMapping = std::shared_ptr<TrackedMapping>;

int sizeClassOf(const TrackedMapping &One) {
  return alignUp(std::bit_width(One.Host.size()), 4);
}

bool isMapped(State Host) { return Host & HostBit && Host != HostLost; }

bool hasValue(State Device) {
  return Device == DeviceChanged || Device == DeviceEqual ||
         Device == DeviceValid;
}

/// Marks the bytes of \p Bytes that \p Applies to as \p Stale. \p InHost is the
/// host address of the first.
void makeStale(const TrackedMapping &One, Range Bytes, Address InHost,
               State Stale, bool (*Applies)(State)) {
  shadow::forEachRun(Bytes, [&](Range Run, State Old) {
    if (!Applies(Old))
      return;
    std::memcpy(One.before(InHost + (Run.Begin - Bytes.Begin)),
                pointerTo(Run.Begin), Run.size());
    shadow::set(Run, Stale);
  });
}

void replace(Range Bytes, State Old, State New) {
  shadow::forEachRun(Bytes, [&](Range Run, State Found) {
    if (Found == Old)
      shadow::set(Run, New);
  });
}

/// Marks where the two copies differ, on the side of \p Bytes.
bool markDifferences(Range Bytes, Address ToOther, State IfDifferent,
                     State IfEqual) {
  Address At = Bytes.Begin;
  bool Any = false;
  shadow::update(Bytes, [&](std::uint8_t Old) {
    bool Differs = *static_cast<const char *>(pointerTo(At)) !=
                   *static_cast<const char *>(pointerTo(At + ToOther));
    ++At;
    Any |= Differs;
    return (Old & (HeapBit | DownloadingBit)) |
           (Differs ? IfDifferent : IfEqual);
  });
  return Any;
}

void dropEnded(Tracker &Tracked, Range Host) {
  for (const SharedMapping &Old : Tracked.EndedOnHost.overlapping(Host)) {
    replace(Old->Host, HostLost, Untracked);
    if (Tracked.LiveOnHost.overlapping(Old->Host).empty())
      replace(Old->Host, HostClobbered, Untracked);
    Tracked.EndedOnHost.remove(*Old);
    Old->Before.reset();
  }
}

SharedMapping findTracked(const Mapping &Mapped) {
  Range Device = Range::of(Mapped.translate(Mapped.Host.Begin), 1);
  for (const SharedMapping &Found : tracker().LiveOnDevice.overlapping(Device))
    if (Found->Host == Mapped.Host)
      return Found;
  return nullptr;
}

} // namespace

std::string MappingOrigin::name() const {
  std::string Text = userName(Variable);
  const char *Brackets = isFortran(Place) ? "()" : "[]";
  while (Text.ends_with(Brackets[1])) {
    std::size_t Open = Text.size();
    for (int Depth = 0; Open > 0 && (Depth > 0 || Open == Text.size());) {
      --Open;
      Depth += (Text[Open] == Brackets[1]) - (Text[Open] == Brackets[0]);
    }
    Text.resize(Open);
  }
  return Text;
}

std::string MappingOrigin::mappedHere() const {
  std::string Name = name();
  return Name == "this" || Name == "*this"
             ? "its object was mapped here"
             : fmt::format("'{}' was mapped here", userName(Variable));
}

std::string TrackedMapping::nameFor(std::string_view Used) const {
  std::string Own = Made.name();
  bool IsThis = Own == "this" || Own == "*this";
  bool IsMember = Used.find_first_of(".>%") != std::string_view::npos;
  if (!Used.empty() &&
      (IsThis || IsUnnamed || Own == "the data" || (IsOneElement && IsMember)))
    return std::string(Used);
  return IsThis ? "the object" : Own;
}

std::string TrackedMapping::elementAt(Address InHost) const {
  return Shape.Dims.empty() || Made.name() == "the data"
             ? ""
             : fmt::format("the element is '{}{}'", Made.name(),
                           Shape.subscriptsAt(InHost));
}

std::string deviceElementAt(Address At) {
  std::shared_lock Guard(tracker().Lock);
  std::string Text;
  tracker().LiveOnDevice.forEach(Range::of(At, 1), [&](const auto &One) {
    Text = One->elementAt(At - One->Offset);
  });
  return Text;
}

std::string nameOfData(Address At, const char *Otherwise) {
  std::string Name = MappingOrigin{"", Otherwise ? Otherwise : ""}.name();
  std::shared_lock Guard(tracker().Lock);
  (shadow::get(At) & DeviceBit ? tracker().LiveOnDevice : tracker().LiveOnHost)
      .forEach(Range::of(At, 1),
               [&](const auto &One) { Name = One->nameFor(Name); });
  return Name.empty() ? "the data" : Name;
}

std::string nameOfDeviceData(Address At) {
  std::shared_lock Guard(tracker().Lock);
  std::string Name;
  tracker().LiveOnDevice.forEach(
      Range::of(At, 1), [&](const auto &One) { Name = One->Made.name(); });
  return Name;
}

void MappingIndex::add(SharedMapping New) {
  Address Begin = rangeOf(*New).Begin;
  BySize[sizeClassOf(*New)].emplace(Begin, std::move(New));
}

void MappingIndex::remove(const TrackedMapping &Old) {
  auto &Starts = BySize[sizeClassOf(Old)];
  auto Next = Starts.lower_bound(rangeOf(Old).Begin);
  while (Next != Starts.end() && Next->second.get() != &Old)
    ++Next;
  assert(Next != Starts.end());
  Starts.erase(Next);
}

std::vector<SharedMapping> MappingIndex::overlapping(Range Bytes) const {
  std::vector<SharedMapping> Found;
  forEach(Bytes, [&](const SharedMapping &One) { Found.push_back(One); });
  return Found;
}

Tracker &tracker() {
  static Tracker &Tracked = *new Tracker;
  return Tracked;
}

void Tracker::deviceWrote(Range Bytes, const offloadcc_access_site *Site) {
  LiveOnDevice.forEach(Bytes, [&](const SharedMapping &One) {
    shadow::forEachRun(
        Bytes.clippedTo(One->device()), [&](Range Run, State Old) {
          if (Old == DeviceOwn || Old == DeviceChanged)
            return;
          Range Host = One->toHost(Run);
          if (!One->IsUnnamed)
            makeStale(*One, Host, Host.Begin, HostStale, isMapped);
          shadow::set(Run, DeviceChanged);
          if (One->DeviceWriter.load(std::memory_order_relaxed) != Site)
            One->DeviceWriter = Site;
        });
  });
}

void Tracker::hostWrote(Range Bytes, const offloadcc_access_site *Site) {
  shadow::forEachRun(Bytes, [&](Range Run, State Old) {
    if (!(Old & (SuspectBit | SharedBit)))
      return;
    State New = Untracked;
    LiveOnHost.forEach(Run, [&](const SharedMapping &One) {
      Range Host = Run.clippedTo(One->Host);
      makeStale(*One, One->toDevice(Host), Host.Begin, DeviceStale, hasValue);
      for (auto Slot = One->Attached.upper_bound(Host.Begin - sizeof(void *));
           Slot != One->Attached.end() && Slot->first < Host.End; ++Slot)
        makeStale(*One, One->toDevice(Range::of(Slot->first, sizeof(void *))),
                  Slot->first, DeviceRepointed,
                  [](State Old) { return Old == DeviceOwn; });
      One->HostWriter.store(Site, std::memory_order_relaxed);
      New = HostChanged;
    });
    shadow::set(Run, New);
  });
  if (shadow::unionOf(Bytes) & DownloadingBit)
    shadow::update(Bytes,
                   [](std::uint8_t Old) { return Old & ~DownloadingBit; });
}

void Tracker::assumeValid(const TrackedMapping &One, Range Host,
                          bool OnDevice) {
  if (OnDevice) {
    replace(One.toDevice(Host), DeviceUnset, DeviceValid);
    replace(One.toDevice(Host), DeviceStale, DeviceValid);
    return;
  }
  replace(Host, HostLost, Untracked);
  replace(Host, HostClobbered, One.Ended.empty() ? HostValid : Untracked);
  shadow::forEachRun(Host, [&](Range Run, State Old) {
    if (Old != HostStale || !One.Ended.empty())
      return;
    shadow::set(Run, HostValid);
    replace(One.toDevice(Run), DeviceChanged, DeviceValid);
  });
}

void Tracker::copied(Direction Way, Range To, Range From) {
  if (Way != Direction::ToHost) {
    LiveOnDevice.forEach(To, [&](const SharedMapping &One) {
      Range Part = To.clippedTo(One->device()), Host = One->toHost(Part);
      if (Way == Direction::OnDevice || To.Begin != From.Begin + One->Offset)
        return shadow::set(Part, DeviceValid);
      shadow::set(Part, DeviceEqual);
      shadow::set(Host, HostValid);
      One->SkippedIn.clear();
      One->HasInitialValue = false;
    });
    return;
  }

  // Other devices' copies of these bytes may be meant to differ.
  LiveOnHost.forEach(To, [&](const SharedMapping &One) {
    Range Host = To.clippedTo(One->Host);
    shadow::set(Host, HostValid);
    if (From.Begin != To.Begin + One->Offset)
      for (State Old : {DeviceEqual, DeviceChanged})
        replace(One->toDevice(Host), Old, DeviceValid);
  });
  EndedOnHost.forEach(To, [&](const SharedMapping &One) {
    assumeValid(*One, To.clippedTo(One->Host), /*OnDevice=*/false);
  });
  LiveOnDevice.forEach(From, [&](const SharedMapping &One) {
    Range Part = From.clippedTo(One->device());
    if (From.Begin != To.Begin + One->Offset)
      return assumeValid(*One, One->toHost(Part), /*OnDevice=*/false);
    One->SkippedOut.clear();
    shadow::forEachRun(Part, [&](Range Run, State Old) {
      Range Host = One->toHost(Run);
      const auto *Bytes = static_cast<const char *>(pointerTo(Run.Begin));
      // Fresh memory is zero, so anything else is a library's result.
      if (Old != DeviceUnset ||
          std::any_of(Bytes, Bytes + Run.size(), std::identity()))
        return shadow::set(Run, DeviceEqual);
      makeStale(*One, Host, Host.Begin, HostClobbered, isMapped);
      One->CopiedBack = describe(ThisThread.Site);
    });
  });
}

void Tracker::filled(Range Device, bool IsPointer) {
  LiveOnDevice.forEach(Device, [&](const SharedMapping &One) {
    Range Part = Device.clippedTo(One->device()), Host = One->toHost(Part);
    bool IsCopy =
        shadow::get(Host.Begin) & HostBit &&
        !std::memcmp(pointerTo(Host.Begin), pointerTo(Part.Begin), Part.size());
    assumeValid(*One, Host, /*OnDevice=*/false);
    shadow::set(Part, IsCopy      ? DeviceEqual
                      : IsPointer ? DeviceOwn
                                  : DeviceValid);
    replace(Host, HostChanged, HostValid);
  });
}

void Tracker::passedToLibrary(Address At, Address End) {
  Range First = Range::of(At, 1);
  LiveOnDevice.forEach(First, [&](const SharedMapping &One) {
    Range Part =
        End == UINTPTR_MAX ? One->device() : One->device().clippedTo({At, End});
    if (shadow::unionOf(Part) & SuspectBit)
      assumeValid(*One, One->toHost(Part), /*OnDevice=*/true);
  });
  EndedOnHost.forEach(First, [&](const SharedMapping &One) {
    assumeValid(*One, {At, std::min(End, One->Host.End)}, /*OnDevice=*/false);
  });
  LiveOnHost.forEach(First, [&](const SharedMapping &One) {
    Range Rest = {At, std::min(End, One->Host.End)};
    assumeValid(*One, Rest, /*OnDevice=*/false);
    // Only where the copies were equal will a difference prove a write.
    makeStale(*One, One->toDevice(Rest), At, DeviceStale,
              [](State Old) { return Old == DeviceEqual; });
    replace(Rest, HostValid, HostChanged);
    One->HostWriter = nullptr;
  });
}

void Tracker::forget(Range Bytes) {
  dropEnded(*this, Bytes);
  // A stale device copy has nothing left to be compared with.
  LiveOnHost.forEach(Bytes, [&](const SharedMapping &One) {
    replace(One->toDevice(Bytes.clippedTo(One->Host)), DeviceStale,
            DeviceValid);
  });
  shadow::clear(Bytes);
}

void recordMapped(const Mapping &New, Dialect Source) {
  // Memory that only the device has is mapped from no address, or to itself.
  if (New.Host.Begin == 0 || New.Host.empty() || New.Offset == 0 ||
      New.IsConstant || New.MayOvershoot)
    return;
  Tracker &Tracked = tracker();
  std::scoped_lock Guard(Tracked.Lock);
  dropEnded(Tracked, New.Host);
  auto One = std::make_shared<TrackedMapping>();
  One->Host = New.Host;
  One->Offset = New.Offset;
  One->Made = {describe(New.Site ? New.Site : ThisThread.Site), New.Name,
               Source};
  One->Shape = shapeAt(New.Origin);
  One->IsOneElement = New.IsOneElement;
  One->IsPermanent = New.IsPermanent;
  One->Before = std::make_unique_for_overwrite<std::byte[]>(New.Host.size());
  checkNewMapping(*One);
  Range Device = One->device();
  if (New.Block.empty()) {
    shadow::set(Device, DeviceValid);
  } else {
    replace(New.Block, DeviceOwn, DeviceOutside);
    shadow::set(Device, DeviceUnset);
  }
  shadow::set(New.Host, HostValid);
  Tracked.LiveOnHost.add(One);
  Tracked.LiveOnDevice.add(One);
}

void recordInitialised(const Mapping &Global) {
  std::scoped_lock Guard(tracker().Lock);
  SharedMapping One = findTracked(Global);
  if (!One)
    return;
  One->HasInitialValue = true;
  if (!markDifferences(One->device(), -One->Offset, DeviceStale, DeviceEqual))
    return;
  std::memcpy(One->Before.get(), pointerTo(One->device().Begin),
              One->Host.size());
  if (!One->IsUnnamed)
    return;
  // If the host has its first value still, the two were built to differ.
  std::vector<std::byte> First = staticInitialValue(One->Host);
  First.resize(One->Host.size());
  if (std::memcmp(First.data(), pointerTo(One->Host.Begin), First.size()) == 0)
    Tracker::assumeValid(*One, One->Host, /*OnDevice=*/true);
}

void recordName(const Mapping &Global, const char *Name) {
  std::scoped_lock Guard(tracker().Lock);
  SharedMapping One = findTracked(Global);
  if (One && std::exchange(One->IsUnnamed, !Name) && Name)
    One->Made = {describe(ThisThread.Site), Name, Dialect::Leo};
}

void recordAttached(const Mapping &Holder, Address Slot,
                    const Attachment &New) {
  std::scoped_lock Guard(tracker().Lock);
  if (SharedMapping One = findTracked(Holder))
    One->Attached[Slot] = New;
}

void recordUnmapped(const Mapping &Old) {
  Range Device = Range::of(Old.translate(Old.Host.Begin), Old.Host.size());
  endUses(Device);
  forgetAbandoned(Old);
  if (IsCountingWaste)
    countUnmapped(Old.Host, Device);
  Tracker &Tracked = tracker();
  std::scoped_lock Guard(Tracked.Lock);
  SharedMapping One = findTracked(Old);
  if (!One)
    return;
  Tracked.LiveOnHost.remove(*One);
  Tracked.LiveOnDevice.remove(*One);
  One->Ended = describe(ThisThread.Site);
  bool Lost = false;
  if (Tracked.LiveOnHost.overlapping(One->Host).empty())
    shadow::forEachRun(One->Host, [&](Range Run, State Host) {
      if (Host == HostStale)
        Lost |= markDifferences(Run, One->Offset, HostLost, Untracked);
      else if (Host == HostClobbered)
        Lost = true;
      else
        shadow::set(Run, Untracked);
    });
  else
    replace(One->Host, HostStale, HostValid);
  if (Lost)
    Tracked.EndedOnHost.add(One);
  else
    One->Before.reset();
  if (Old.Block.empty())
    return shadow::clear(One->device());
  shadow::set(One->device(), DeviceFreed);
  Tracked.EndedOnDevice.add(One);
}

void recordSkippedCopy(const Mapping &Existing, Direction Way) {
  std::scoped_lock Guard(tracker().Lock);
  if (SharedMapping One = findTracked(Existing))
    (Way == Direction::ToHost ? One->SkippedOut : One->SkippedIn) =
        describe(ThisThread.Site);
}

} // namespace offloadcc::rt::check
