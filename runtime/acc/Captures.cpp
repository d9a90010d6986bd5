#include "acc/Captures.h"
#include "core/Error.h"
#include "core/Poison.h"
#include "core/Tiling.h"
#include "core/Transfer.h"
#include <utility>

namespace offloadcc::rt {

void CaptureLocator::bind(const offloadcc_launch &Request,
                          const Tiling *Tiles) {
  for (const offloadcc_capture &Capture :
       std::span(Request.captures, Request.capture_count))
    if (KernelCall::needsLocating(Capture) && !KernelCall::isLimit(Capture) &&
        !(Tiles && Tiles->supplies(Capture)))
      locate(Capture);
  for (Binding &Each : Bindings)
    if (Each.IsOnlyCompared)
      bindCompared(Each);
  locateMembers();
  if (NeedsGathering)
    gather();

  const Binding *Next = Bindings.data();
  Call.bind([&](const offloadcc_capture &Capture) -> Address {
    if (Tiles && Tiles->supplies(Capture))
      return 0;
    if (KernelCall::isLimit(Capture))
      return limitOf(Capture);
    Address Value = Next++->OnDevice;
    return Capture.kind == OFFLOADCC_BY_POINTER_VARIABLE
               ? copyPointer(Capture, Value)
               : Value;
  });
}

void CaptureLocator::locate(const offloadcc_capture &Capture) {
  Address Host = addressOf(Capture.host);
  switch (Capture.kind) {
  case OFFLOADCC_BY_POINTER:
    return locatePointer(Host, Capture.name);
  case OFFLOADCC_BY_POINTER_VARIABLE:
    return locatePointer(loadPointer(Host), Capture.name);
  case OFFLOADCC_BY_CLOSURE:
    return Bindings.push_back({0, Capture.name, {}, copyClosure(Capture)});
  case OFFLOADCC_BY_CURRENT_VALUE:
    return Bindings.push_back({0, Capture.name, {}, currentValue(Capture)});
  case OFFLOADCC_BY_FUNCTION:
    if (auto Found = Present.translateFunction(loadPointer(Host)))
      return Bindings.push_back({0, Capture.name, {}, *Found});
    fatal("'{}' points to a function that {} does not have{}", Capture.name,
          On.Owner.name(),
          note("put '#pragma acc routine seq' before the function's "
               "definition"));
  default:
    return locateObject(Capture);
  }
}

ReachGroup CaptureLocator::reachOf(const char *Name, Address Host) const {
  for (const offloadcc_reach &Each : Reaches)
    if (addressOf(Each.data) == Host && !Each.pointer &&
        isSameText(Each.name, Name))
      return firstGroup(Reaches.subspan(&Each - Reaches.data()));
  return {};
}

void CaptureLocator::bindTo(Binding &Each, Reached To) {
  Each.To = To;
  NeedsGathering |= To.IsScattered;
  if (!To.Mapped) {
    Each.OnDevice = Each.MayBeDevicePointer || Present.isUsableAsItIs(Each.Host)
                        ? Each.Host
                        : poison(Each.Host, Each.Name, Dialect::OpenAcc);
    return;
  }
  Each.OnDevice = To.Mapped->translate(Each.Host);
  To.Mapped->QueuesMayUse |= On.IsAsync;
  To.Mapped->MayBeWritten |= Each.MayWrite;
}

void CaptureLocator::locatePointer(Address Host, const char *Name) {
  Binding &Each = Bindings.emplace_back(Host, Name);
  ReachGroup Known = reachOf(Name, Host);
  if (!Known.empty()) {
    unsigned Flags = Known.front().flags;
    Each.MayWrite = Flags & OFFLOADCC_REACH_WRITES;
    Each.IsOnlyCompared = Flags & OFFLOADCC_REACH_COMPARED;
    Each.MayBeDevicePointer = Flags & OFFLOADCC_REACH_DEVICE_VALUE;
    if (Each.IsOnlyCompared)
      return;
    if (Reached To = reachOwnPiece(Data, Known.front()); To.Mapped)
      return bindTo(Each, To);
    Reached To = reachThrough(Present, Data, Known);
    // A callee may be given the end of a range.
    if (!To.Mapped && !hasRange(Known.front()) &&
        !Present.table().holding(Host))
      if (Mapping *Ending = Present.table().holding(Host - 1);
          Ending && !Ending->IsInferred)
        To = Reached::allOf(Ending);
    return bindTo(Each, To);
  }

  const Piece *Named = nullptr;
  for (const Piece &Item : Data) {
    if (Item.Data != Host || !Item.Mapped || Item.IsRow)
      continue;
    // Such as 'this', when clauses name only some of its members.
    if (Item.IsOneElement && Item.Bytes.span().Begin == Host &&
        !Item.isWhollyMapped())
      return bindTo(Each, reachObject(Present, Item.Bytes.span(), nullptr));
    if (!Named || Named->has(OFFLOADCC_IMPLICIT))
      Named = &Item;
  }
  if (Mapping *Found =
          Named ? Named->Mapped : Present.table().reachedThrough(Host))
    return bindTo(Each, Reached::allOf(Found));
  std::optional<Address> Found = Present.translate(Host);
  Each.OnDevice = Found ? *Found : poison(Host, Name, Dialect::OpenAcc);
}

/// A pointer that is only compared moves with the data that it is compared
/// with, even if it is that data's end and other data starts there.
void CaptureLocator::bindCompared(Binding &Each) {
  Each.MayWrite = false;
  const Binding *Peer = nullptr;
  for (const Binding &Other : Bindings) {
    if (!Other.To.Mapped)
      continue;
    Range Bytes = Other.To.Bytes.joinedWith(Other.To.Mapped->Host)
                      .joinedWith({Other.Host, Other.Host});
    if (Bytes.contains(Each.Host) || (!Peer && Bytes.End == Each.Host))
      Peer = &Other;
  }
  if (Peer)
    return bindTo(Each, Peer->To);
  Mapping *Holder = Present.table().holding(Each.Host);
  if (!Holder && Each.Host)
    Holder = Present.table().holding(Each.Host - 1);
  bindTo(Each, Reached::allOf(Holder));
}

void CaptureLocator::locateObject(const offloadcc_capture &Capture) {
  Range Object = Range::of(Capture.host, Capture.size);
  Binding &Each = Bindings.emplace_back(Object.Begin, Capture.name);
  ReachGroup Group = reachOf(Capture.name, Object.Begin);
  offloadcc_reach Known{};
  Known.flags = OFFLOADCC_REACH_WRITES;
  if (!Group.empty())
    Known = Group.front();
  Each.MayWrite =
      Capture.kind != OFFLOADCC_BY_READ && Known.flags & OFFLOADCC_REACH_WRITES;

  for (const Piece &Item : Data) {
    if (Item.Data != Object.Begin || !Item.Mapped ||
        Known.flags & OFFLOADCC_REACH_OPEN_ENDED)
      continue;
    bool IsThisArray = Item.ArraySize && Item.ArraySize == Object.size();
    if (Item.Mapped->Host.contains(Object) ||
        (IsThisArray && !Item.has(OFFLOADCC_IMPLICIT) && Group.size() <= 1 &&
         !hasRange(Known) &&
         std::ranges::none_of(Data, [&](const Piece &Other) {
           return Other.Mapped && Other.Mapped->Host.overlaps(Object) &&
                  Other.Mapped->Offset != Item.Mapped->Offset;
         })))
      return bindTo(Each, {Item.Mapped, Object.clippedTo(Item.Mapped->Host)});
    if (IsThisArray)
      Known.flags |= OFFLOADCC_REACH_ARRAY;
  }

  // An array of unknown bound has no size.
  Reached To =
      Object.empty()
          ? Reached::allOf(Present.table().reachedThrough(Object.Begin))
          : reachObject(Present, Object, &Known);
  if (Capture.kind == OFFLOADCC_BY_READ && !IsMemoryManaged && Object.Begin &&
      (!To.Mapped || Present.mayEndEarly(*To.Mapped, Data)))
    Each.OnDevice = Call.copyOf(Capture);
  else
    bindTo(Each, To);
}

void CaptureLocator::locateMembers() {
  for (const offloadcc_reach &Each : Reaches)
    if (Each.pointer && !(Each.flags & OFFLOADCC_REACH_AGAIN))
      locateMember(firstGroup(Reaches.subspan(&Each - Reaches.data())));
  if (!NeedsGathering && !Present.table().hasOffsetSections())
    return;
  // Of the members that only callees follow, nothing more is known.
  for (const Piece &Each : Data) {
    if (!Each.has(OFFLOADCC_FOLLOWED) || !Each.has(OFFLOADCC_EXACT) ||
        Each.has(OFFLOADCC_FUNCTION) ||
        !Present.table().holding(Each.Pointer) ||
        std::ranges::find(Bindings, Each.Pointer, &Binding::Slot) !=
            Bindings.end())
      continue;
    auto Named = std::ranges::find_if(Data, [&](const Piece &Other) {
      return Other.Pointer == Each.Pointer && Other.Mapped &&
             !Other.has(OFFLOADCC_BARE_POINTER);
    });
    offloadcc_reach Member{};
    Member.flags = OFFLOADCC_REACH_WRITES;
    Member.name = Each.Text;
    Member.pointer = pointerTo(Each.Pointer);
    if (Named != Data.end())
      Member.clause = Named->Text;
    else if (const ActiveClause *Outer = Present.findActiveClause(Each.Pointer))
      Member.clause = Outer->Text;
    locateMember({&Member, 1});
  }
}

void CaptureLocator::locateMember(ReachGroup Member) {
  offloadcc_reach Known = Member.front();
  Address Slot = addressOf(Known.pointer);
  const Mapping *Holder = Present.table().holding(Slot);
  if (!Holder || Known.flags & OFFLOADCC_REACH_COMPARED)
    return;
  // Once the host has changed its member, that says nothing of the device's.
  auto Attached = Holder->Pointers.find(Slot);
  Address Host = loadPointer(Slot);
  if (Attached == Holder->Pointers.end() || Attached->second.HostValue != Host)
    return;
  SmallVector<offloadcc_reach, 2> WithValue;
  for (offloadcc_reach Each : Member) {
    Each.data = pointerTo(Host);
    WithValue.push_back(Each);
  }
  Reached To = reachThrough(Present, Data, WithValue);
  if (!To.Mapped)
    return;
  Binding &Each = Bindings.emplace_back(Host, Known.name);
  Each.Slot = Slot;
  Each.MayWrite = Known.flags & OFFLOADCC_REACH_WRITES;
  bindTo(Each, To);
  Each.PointsElsewhere = Each.OnDevice != Attached->second.DeviceValue;
  NeedsGathering |= Each.PointsElsewhere;
}

GatheredCopy *CaptureLocator::gatheredCopyOf(Range Bytes) {
  auto Found = std::ranges::find_if(Gathered, [&](const GatheredCopy &Each) {
    return Each.Host.overlaps(Bytes);
  });
  return Found == Gathered.end() ? nullptr : &*Found;
}

/// Every pointer of the kernel to some bytes must lead to one copy of them, so
/// a gathered copy grows to include each binding that overlaps it.
void CaptureLocator::gather() {
  bool HasGrown = true;
  auto Include = [&](Range Bytes, const char *Name) {
    if (GatheredCopy *Old = gatheredCopyOf(Bytes);
        Old && Old->Host.contains(Bytes))
      return;
    while (GatheredCopy *Old = gatheredCopyOf(Bytes)) {
      Bytes = Bytes.joinedWith(Old->Host);
      Gathered.erase(Gathered.begin() + (Old - Gathered.data()));
    }
    Gathered.emplace_back(Bytes, Name);
    HasGrown = true;
  };
  auto IsMoved = [&](const Binding &Each) {
    return Each.To.Mapped &&
           (Each.To.IsScattered || gatheredCopyOf(Each.To.Bytes));
  };
  while (std::exchange(HasGrown, false)) {
    for (const Binding &Each : Bindings) {
      if (IsMoved(Each))
        Include(Each.To.Bytes, Each.Name);
      // Other launches may be following the mapping's own copy of the member.
      if (Each.Slot && (IsMoved(Each) || Each.PointsElsewhere))
        Include(Range::of(Each.Slot, sizeof(void *)), Each.Name);
    }
  }

  for (const Binding &Each : Bindings)
    if (IsMoved(Each))
      gatheredCopyOf(Each.To.Bytes)->MayBeWritten |= Each.MayWrite;
  for (GatheredCopy &Each : Gathered)
    Each.gather(Present, Call, On);
  for (Binding &Each : Bindings) {
    if (IsMoved(Each))
      Each.OnDevice = gatheredCopyOf(Each.To.Bytes)->translate(Each.Host);
    if (Each.Slot && (IsMoved(Each) || Each.PointsElsewhere))
      gatheredCopyOf(Range::of(Each.Slot, sizeof(void *)))
          ->setPointer(On, Each.Slot, Each.OnDevice);
  }
}

Address CaptureLocator::limitOf(const offloadcc_capture &Capture) {
  const Mapping *Mapped = nullptr;
  bool IsClear = !NeedsGathering;
  for (const Binding &Each : Bindings)
    if (Each.Host == addressOf(Capture.host)) {
      IsClear &= Each.To.Mapped && (!Mapped || Mapped == Each.To.Mapped);
      Mapped = Each.To.Mapped;
    }
  if (!IsClear || !Mapped) {
    KnowsLimits = false;
    return 0;
  }
  return Mapped->translate(Capture.kind == OFFLOADCC_BY_BEGIN
                               ? Mapped->Host.Begin
                               : Mapped->Host.End);
}

Address CaptureLocator::currentValue(const offloadcc_capture &Capture) {
  Range Object = Range::of(Capture.host, Capture.size);
  const Mapping *Holder = Present.table().holding(Object.Begin);
  if (!Holder || Holder->IsImplicit || !Holder->Host.contains(Object))
    return Call.valueOf(Capture);
  std::vector<std::byte> Value =
      fetchBytes(On, Holder->translate(Object.Begin), Object.size());
  return Call.valueOf({Capture.kind, Capture.name, Value.data(), Value.size()});
}

Address CaptureLocator::copyClosure(const offloadcc_capture &Capture) {
  std::vector<Address> Words(Capture.size / sizeof(Address) + 1);
  std::memcpy(Words.data(), Capture.host, Capture.size);
  for (Address &Word : std::span(Words).first(Words.size() - 1))
    if (Mapping *Found = Present.table().reachedThrough(Word)) {
      Found->QueuesMayUse |= On.IsAsync;
      Found->MayBeWritten = true;
      Word = Found->translate(Word);
    }
  return Call.copyOf({Capture.kind, Capture.name, Words.data(), Capture.size});
}

Address CaptureLocator::copyPointer(const offloadcc_capture &Capture,
                                    Address Value) {
  Address Host = addressOf(Capture.host);
  Address Copy =
      Call.copyOf({Capture.kind, Capture.name, &Value, sizeof Value});
  ReachGroup Known = reachOf(Capture.name, loadPointer(Host));
  Variables.push_back(
      {Host, Copy, Value,
       !Known.empty() && Known.front().flags & OFFLOADCC_REACH_DEVICE_VALUE});
  return Copy;
}

void CaptureLocator::returnPointers() const {
  for (const Variable &Each : Variables) {
    const Address Stored = fetchPointer(On, Each.OnDevice);
    Address Value = Stored;
    if (Value == Each.Sent)
      continue;
    auto Through = std::ranges::find_if(Bindings, [&](const Binding &From) {
      Address Host = Value - From.OnDevice + From.Host;
      return From.To.Mapped &&
             (Host == From.Host || From.To.Bytes.contains(Host) ||
              Host == From.To.Bytes.End);
    });
    if (isPoisoned(Value))
      Value &= ~PoisonBits;
    else if (Through != Bindings.end())
      Value += Through->Host - Through->OnDevice;
    else if (!Each.KeepsDeviceValue)
      Value = Present.translateBack(Value);
    if (Value == Stored)
      rememberDevicePointer(Value);
    storePointer(Each.Host, Value);
  }
}

} // namespace offloadcc::rt
