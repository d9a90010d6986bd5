// Where a data environment's mappings get their memory, and give it up.
#include "acc/DataEnvironment.h"
#include "check/Hooks.h"
#include "core/Error.h"

namespace offloadcc::rt {

static constexpr std::size_t CacheLine = 64;

/// What to add to a host address to get one with the alignment that the device
/// copy should have. An array behind a pointer starts on a cache line even if
/// malloc's did not; anything else may be part of an aligned object.
static Address alignmentShift(const Piece &First) {
  constexpr std::size_t MallocAlignment = 16;
  return First.ArraySize || First.IsOneElement
             ? 0
             : -(First.origin() & (CacheLine - MallocAlignment));
}

Mapping &DataEnvironment::addMapping(Range Host, const Piece &First) {
  return Table.add({.Host = Host,
                    .Origin = First.origin(),
                    .Name = First.Text,
                    .Site = ThisThread.Site});
}

/// Device functions name a global directly, so its mapping has to be there.
bool DataEnvironment::placeInImage(Mapping &New) {
  auto Global = Target.images().globalHolding(New.Host.Begin);
  if (!Global || !Global->OnDevice.At)
    return false;
  if (!Global->Host.contains(New.Host))
    fatal("'{}' at {} runs past the end of the global at {}", New.Name,
          New.Host, Global->Host);
  New.Offset = Global->OnDevice.At - Global->Host.Begin;
  New.IsConstant = Global->OnDevice.IsConstant;
  New.QueuesMayUse = true;
  check::mapped(New);
  check::initialised(New);
  return true;
}

/// Pieces that overlap share a mapping. Mappings that one pointer reaches, and
/// rows that touch, keep their distances by sharing a block.
void DataEnvironment::create(std::span<Piece *> Absent) {
  std::ranges::sort(Absent, {},
                    [](const Piece *Each) { return Each->Bytes.span().Begin; });
  std::vector<Mapping *> Group;
  const Piece *Leader = nullptr;
  auto AllocateGroup = [&] {
    if (Group.empty())
      return;
    Range Host = Group.front()->Host.joinedWith(Group.back()->Host);
    std::size_t Lead =
        (Host.Begin + alignmentShift(*Leader)) % Device::BlockAlignment;
    Range Block = Target.allocate(Lead + Host.size(), Leader->Text).Block;
    auto Sharers = Group.size() > 1 ? std::make_shared<char>() : nullptr;
    for (Mapping *Each : Group) {
      Each->Offset = Block.Begin + Lead - Host.Begin;
      Each->Block = Block;
      Each->Sharers = Sharers;
      check::mapped(*Each);
    }
    Group.clear();
  };

  for (auto First = Absent.begin(), Last = First; First != Absent.end();
       First = Last) {
    Range Host = (*First)->Bytes.span();
    for (; Last != Absent.end() && Host.overlaps((*Last)->Bytes.span()); ++Last)
      Host = Host.joinedWith((*Last)->Bytes.span());
    if (Table.overlapping(Host))
      reportPartial((*First)->Text, Host);
    Mapping &New = addMapping(Host, **First);
    for (Piece *Each : std::span(First, Last))
      Each->Mapped = &New;
    if (placeInImage(New))
      continue;

    if (!Group.empty() && Group.back()->Origin != New.Origin &&
        !(Leader->IsRow && (*First)->IsRow &&
          Group.back()->Host.End == Host.Begin))
      AllocateGroup();
    if (Group.empty())
      Leader = *First;
    Group.push_back(&New);
  }
  AllocateGroup();
}

bool DataEnvironment::isPlainlyAbsent(const offloadcc_item &Item, Range Bytes) {
  constexpr unsigned Plain =
      OFFLOADCC_IN | OFFLOADCC_OUT | OFFLOADCC_IMPLICIT | OFFLOADCC_ZERO;
  return !(Item.flags & ~Plain) && !IsMemoryManaged &&
         !Table.overlapping(Bytes) &&
         !Table.reachedThrough(addressOf(Item.ref.data)) &&
         !Table.holding(addressOf(Item.ref.pointer)) &&
         !Target.isDeviceAddress(Bytes.Begin);
}

void DataEnvironment::destroy(Mapping &Old) {
  check::unmapped(Old);
  if (!Old.Block.empty() && Old.Sharers.use_count() <= 1)
    Target.release(Old.Block, Old.Name);
  Table.remove(Old);
}

void DataEnvironment::discard(
    const std::function<bool(const Mapping &)> &IsDoomed) {
  for (Mapping *Each : Table.all())
    if (IsDoomed(*Each))
      destroy(*Each);
}

void DataEnvironment::declare(Range Host, const char *Name,
                              std::span<const std::byte> Value) {
  Pieces Data(Host, 0);
  Data.front().Text = Name;
  Data.front().ArraySize = Host.size();
  Mapping *Mapped = find(Data, 0);
  if (!Mapped) {
    Piece *Absent = &Data.front();
    create({&Absent, 1});
    Mapped = Absent->Mapped;
    if (!Mapped->Block.empty()) {
      Stream &Work = Target.direct().Work;
      Address Start = Mapped->translate(Host.Begin);
      if (!Value.empty())
        Work.write(Start, Value);
      if (Value.size() < Host.size())
        Work.zero({Start + Value.size(), Start + Host.size()});
      check::initialised(*Mapped);
    }
  }
  Mapped->IsPermanent = true;
}

void DataEnvironment::mapData(Range Host, Address OnDevice) {
  if (const Mapping *Existing = Table.overlapping(Host))
    fatal("the data at {} is already present on {}{}", Host, Target.name(),
          noteOrigin(*Existing));
  if (!Target.isDeviceAddress(OnDevice))
    fatal("{:#x} is not an address on {}", OnDevice, Target.name());
  check::mapped(Table.add({.Host = Host,
                           .Offset = OnDevice - Host.Begin,
                           .IsPermanent = true,
                           .IsFromMapData = true,
                           .Origin = Host.Begin,
                           .Name = "the data",
                           .Site = ThisThread.Site}));
}

void DataEnvironment::unmapData(Address Host) {
  Mapping *Mapped = Table.holding(Host);
  if (!Mapped || !Mapped->IsFromMapData || Mapped->Host.Begin != Host)
    fatal("{:#x} was not given to acc_map_data{}", Host,
          Mapped ? noteOrigin(*Mapped) : "");
  if (Mapped->Structured)
    fatal("the data at {} is still in use by a data construct", Mapped->Host);
  destroy(*Mapped);
}

} // namespace offloadcc::rt
