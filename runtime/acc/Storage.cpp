// Where a data environment's mappings get their memory, and give it up.
#include "acc/DataEnvironment.h"
#include "check/Hooks.h"
#include "core/Error.h"
#include "core/Monitor.h"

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

static void logMapping(Action What, Context &Target, const Mapping &Data) {
  logActivity({What, Target.direct(), Data.Name, Data.Host.size(),
               Data.Host.Begin, Data.translate(Data.Host.Begin)});
}

static void announceMapping(Context &Target, Mapping &New) {
  check::mapped(New, Dialect::OpenAcc);
  logMapping(Action::Map, Target, New);
}

Mapping &DataEnvironment::addMapping(Range Host, const Piece &First) {
  return Table.add({.Host = Host,
                    .IsImplicit = First.has(OFFLOADCC_IMPLICIT),
                    .IsInferred = First.has(OFFLOADCC_INFERRED),
                    .IsOneElement = First.IsOneElement && !First.Container,
                    .Origin = First.origin(),
                    .ElementSize = First.ElementSize,
                    .Maker = std::this_thread::get_id(),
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
  announceMapping(Target, New);
  check::initialised(New);
  return true;
}

namespace {

/// Mappings that keep their distances on the device.
struct Cluster {
  const Piece *Leader;
  std::vector<Mapping *> Members;

  Range host() const {
    return Members.front()->Host.joinedWith(Members.back()->Host);
  }
  bool isRow() const { return Leader->IsRow && !Leader->IsSpine; }
};

} // namespace

static void allocateTogether(Context &Target,
                             std::span<const Cluster> Clusters) {
  std::size_t Period = Clusters.size() > 1 ? CacheLine : Device::BlockAlignment;
  std::size_t Size = 0;
  for (const Cluster &Each : Clusters) {
    Range Host = Each.host();
    // The gap keeps rows of 2^k bytes out of each other's cache sets.
    std::size_t Start = alignUp(Size ? Size + 1 : 0, Period) +
                        (Host.Begin + alignmentShift(*Each.Leader)) % Period;
    for (Mapping *Member : Each.Members)
      Member->Offset = Start - Host.Begin;
    Size = Start + Host.size();
  }
  Range Block = Target.allocate(Size, Clusters.front().Leader->Text).Block;
  auto Sharers = Clusters.size() > 1 || Clusters.front().Members.size() > 1
                     ? std::make_shared<char>()
                     : nullptr;
  for (const Cluster &Each : Clusters) {
    for (Mapping *Member : Each.Members) {
      Member->Offset += Block.Begin;
      Member->Block = Block;
      Member->Sharers = Sharers;
      announceMapping(Target, *Member);
    }
  }
}

/// A jagged array's rows go in one block, in order. However the host mixed them
/// with another's, a kernel's test for overlap then finds the two apart.
static void allocateClusters(Context &Target, std::span<Cluster> Clusters) {
  std::ranges::sort(Clusters, {}, [](const Cluster &Each) {
    return std::pair(Each.isRow(), Each.Leader);
  });
  for (auto First = Clusters.begin(), Last = First; First != Clusters.end();
       First = Last) {
    // The checker puts guards around each block.
    Last = std::find_if(First + 1, Clusters.end(), [&](const Cluster &Next) {
      return !First->isRow() || Next.Leader->Text != First->Leader->Text ||
             check::IsOn;
    });
    allocateTogether(Target, {First, Last});
  }
}

/// Pieces that overlap share a mapping. Mappings that one pointer reaches, and
/// rows that touch, form a cluster.
void DataEnvironment::create(std::span<Piece *> Absent) {
  std::ranges::sort(Absent, {},
                    [](const Piece *Each) { return Each->Bytes.span().Begin; });
  SmallVector<Cluster, 6> Clusters;
  for (auto First = Absent.begin(), Last = First; First != Absent.end();
       First = Last) {
    Range Host = (*First)->Bytes.span();
    for (; Last != Absent.end() && Host.overlaps((*Last)->Bytes.span()); ++Last)
      Host = Host.joinedWith((*Last)->Bytes.span());
    if (Table.overlapping(Host))
      reportPartial((*First)->Text, Host);
    Mapping &New = addMapping(Host, **First);
    for (Piece *Each : std::span(First, Last)) {
      Each->Mapped = &New;
      New.MayOvershoot |= Each->has(OFFLOADCC_MAY_OVERSHOOT);
    }
    New.IsOneElement &= Last - First == 1;
    if (placeInImage(New))
      continue;

    const Mapping *Before =
        Clusters.empty() ? nullptr : Clusters.back().Members.back();
    if (!Before || (Before->Origin != New.Origin &&
                    !(Clusters.back().Leader->IsRow && (*First)->IsRow &&
                      Before->Host.End == Host.Begin)))
      Clusters.push_back({*First, {}});
    Clusters.back().Members.push_back(&New);
  }
  allocateClusters(Target, Clusters);
}

bool DataEnvironment::isPlainlyAbsent(const offloadcc_item &Item, Range Bytes) {
  constexpr unsigned Plain = OFFLOADCC_IN | OFFLOADCC_OUT | OFFLOADCC_IMPLICIT |
                             OFFLOADCC_ZERO | OFFLOADCC_EXACT |
                             OFFLOADCC_INFERRED | OFFLOADCC_UNWRITTEN |
                             OFFLOADCC_CONSTANT;
  return !(Item.flags & ~Plain) && !IsMemoryManaged &&
         !Table.overlapping(Bytes) &&
         !Table.reachedThrough(addressOf(Item.ref.data)) &&
         !Table.holding(addressOf(Item.ref.pointer)) &&
         !Target.isDeviceAddress(Bytes.Begin);
}

void DataEnvironment::destroy(Mapping &Old) {
  check::unmapped(Old);
  logMapping(Action::Unmap, Target, Old);
  rememberEnd(Old);
  if (!Old.Block.empty() && Old.Sharers.use_count() <= 1)
    Target.release(Old.Block, Old.Name);
  Table.remove(Old);
}

void DataEnvironment::discard(
    const std::function<bool(const Mapping &)> &ShouldDrop) {
  for (Mapping *Each : Table.all())
    if (ShouldDrop(*Each))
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
    fatal(acc_error_present, "the data at {} is already present on {}{}", Host,
          Target.name(), noteOrigin(*Existing));
  if (!Target.isDeviceAddress(OnDevice))
    fatal(acc_error_invalid_argument, "{:#x} is not an address on {}", OnDevice,
          Target.name());
  announceMapping(Target, Table.add({.Host = Host,
                                     .Offset = OnDevice - Host.Begin,
                                     .IsPermanent = true,
                                     .IsFromMapData = true,
                                     .Origin = Host.Begin,
                                     .Name = routineVariable(),
                                     .Site = ThisThread.Site}));
}

void DataEnvironment::unmapData(Address Host) {
  Mapping *Mapped = Table.holding(Host);
  if (!Mapped || !Mapped->IsFromMapData || Mapped->Host.Begin != Host)
    fatal(acc_error_invalid_argument, "{:#x} was not given to acc_map_data{}",
          Host, Mapped ? noteOrigin(*Mapped) : "");
  if (Mapped->Structured)
    fatal("the data at {} is still in use by a data construct", Mapped->Host);
  destroy(*Mapped);
}

} // namespace offloadcc::rt
