#include "check/Waste.h"
#include "check/Tracker.h"
#include "core/Environment.h"
#include "core/Error.h"
#include <mutex>

namespace offloadcc::rt::check {
namespace {

/// A row's index, or 0, perhaps with WasOnDevice.
using Tag = std::uint16_t;
/// On a host byte: a mapping that has ended held this same value.
constexpr Tag WasOnDevice = 0x8000;
/// Smaller variables cost no more to move than a launch's arguments.
constexpr std::size_t MinCountedSize = 257;

struct TransferKey {
  std::string Place, Variable;
  Direction Way;

  auto operator<=>(const TransferKey &) const = default;
};

/// What became of the bytes that one directive moved in one direction. Those in
/// no count were never touched.
struct WasteRow {
  TransferKey Key;
  Dialect Source;
  /// The same directive made the mapping, so this is a data clause.
  bool IsClause;
  std::atomic<std::size_t> Moved = 0, Read = 0, Overwritten = 0;
  /// The other side had the value already, or had it until a mapping ended.
  std::atomic<std::size_t> Unchanged = 0, Resent = 0;

  std::size_t wasted() const {
    return Moved - std::min(Moved.load(), Read.load());
  }
  std::size_t untouched() const {
    return wasted() - std::min(wasted(), Overwritten + Unchanged + Resent);
  }
};

struct WasteTable {
  std::mutex Lock; // Guards Indices, and the making of rows.
  std::map<TransferKey, Tag> Indices;
  std::array<WasteRow *, WasOnDevice> Rows{};
  /// Laid out as the shadow is.
  std::atomic<Tag *> *Chunks =
      static_cast<std::atomic<Tag *> *>(shadow::mapZeros(
          sizeof(Tag *) << (shadow::AddressBits - shadow::ChunkBits)));
};

WasteTable *Waste = nullptr;

/// Null if nothing near \p At has a tag.
Tag *findTag(Address At) {
  Tag *Chunk = At >> shadow::AddressBits
                   ? nullptr
                   : Waste->Chunks[At >> shadow::ChunkBits].load();
  return Chunk ? Chunk + At % shadow::ChunkSize : nullptr;
}

Tag &tagAt(Address At) {
  if (!findTag(At)) {
    std::scoped_lock Guard(Waste->Lock);
    if (!findTag(At))
      Waste->Chunks[At >> shadow::ChunkBits] =
          static_cast<Tag *>(shadow::mapZeros(sizeof(Tag) * shadow::ChunkSize));
  }
  return *findTag(At);
}

/// 0 if the table is full.
Tag findRow(const TransferKey &Key, Dialect Source, bool IsClause) {
  std::scoped_lock Guard(Waste->Lock);
  if (auto Found = Waste->Indices.find(Key); Found != Waste->Indices.end())
    return Found->second;
  std::size_t Index = Waste->Indices.size() + 1;
  if (Index == Waste->Rows.size())
    return 0;
  Waste->Rows[Index] = new WasteRow{Key, Source, IsClause};
  return Waste->Indices[Key] = Index;
}

const WasteRow *oppositeOf(const WasteRow &Row) {
  TransferKey Key = Row.Key;
  Key.Way =
      Key.Way == Direction::ToHost ? Direction::ToDevice : Direction::ToHost;
  auto Found = Waste->Indices.find(Key);
  return Found == Waste->Indices.end() ? nullptr : Waste->Rows[Found->second];
}

const char *adviceFor(const WasteRow &Row) {
  bool IsLeo = Row.Source == Dialect::Leo;
  bool IsUpload = Row.Key.Way == Direction::ToDevice;
  const WasteRow *Opposite = oppositeOf(Row);
  const WasteRow *Upload = IsUpload ? &Row : Opposite;
  if (Upload && 2 * Upload->Resent >= Upload->wasted() && Upload->Resent &&
      (IsUpload || Row.Unchanged < Row.Moved))
    return IsLeo ? "'free_if(0)', and then 'nocopy'"
                 : "'present', inside a data construct";
  if (Row.Read)
    return 2 * Row.Unchanged >= Row.wasted() && (IsLeo || !Row.IsClause)
               ? "fewer transfers, or a narrower section"
               : "a narrower section";
  if (!IsLeo && !Row.IsClause)
    return "no transfer";
  if (!Opposite || !(Opposite->Read || Opposite->Resent))
    return IsLeo ? "'nocopy'" : "'create'";
  if (!IsUpload)
    return IsLeo ? "'in'" : "'copyin'";
  // The copy back would overwrite the bytes that the device left alone.
  if (Row.untouched())
    return IsLeo ? "'out' of a narrower section"
                 : "'copyout' of a narrower section";
  return IsLeo ? "'out'" : "'copyout'";
}

/// Runs after the program's destructors, and before the count of faults.
[[gnu::destructor(102)]] void printWaste() {
  if (!Waste || isBrokenByFork())
    return;
  std::scoped_lock Guard(Waste->Lock);
  std::vector<const WasteRow *> Rows;
  std::size_t Moved = 0, Wasted = 0, PlaceWidth = 9, NameWidth = 8;
  for (const auto &[Key, Index] : Waste->Indices) {
    const WasteRow *Row = Waste->Rows[Index];
    Moved += Row->Moved;
    Wasted += Row->wasted();
    if (!Row->wasted())
      continue;
    Rows.push_back(Row);
    PlaceWidth = std::max(PlaceWidth, Key.Place.size());
    NameWidth = std::max(NameWidth, Key.Variable.size());
  }
  std::ranges::sort(Rows, [](const WasteRow *A, const WasteRow *B) {
    return A->wasted() != B->wasted() ? A->wasted() > B->wasted()
                                      : A->Key < B->Key;
  });

  std::fflush(stdout);
  fmt::print(stderr, "offload waste: {} of {} bytes were moved for nothing\n",
             Wasted, Moved);
  auto Print = [&](std::string_view Place, std::string_view Name,
                   std::string_view To, auto Bytes, auto Lost,
                   const char *Advice) {
    fmt::print(stderr, "{:{}}  {:{}}  {:6}  {:>12}  {:>12}  {}\n", Place,
               PlaceWidth, Name, NameWidth, To, Bytes, Lost, Advice);
  };
  if (!Rows.empty())
    Print("Directive", "Variable", "To", "Moved", "Wasted", "Use instead");
  for (const WasteRow *Row : Rows)
    Print(Row->Key.Place, Row->Key.Variable,
          Row->Key.Way == Direction::ToHost ? "host" : "device",
          Row->Moved.load(), Row->wasted(), adviceFor(*Row));
}

} // namespace

void startCountingWaste() {
  auto Given = readSetting({"OFFLOADCC_WASTE"});
  IsCountingWaste = Given && Given->integer(0, 1);
  if (IsCountingWaste)
    Waste = new WasteTable;
}

void countAccess(Range Bytes, bool Writes) {
  while (!Bytes.empty()) {
    std::size_t Size = std::min(
        Bytes.size(), shadow::ChunkSize - Bytes.Begin % shadow::ChunkSize);
    Tag *First = findTag(Bytes.Begin);
    Bytes.Begin += Size;
    for (Tag *End = First ? First + Size : nullptr; First != End;) {
      Tag Old = *First, New = Writes ? 0 : Old & WasOnDevice;
      Tag *Last =
          std::find_if(First, End, [&](Tag Each) { return Each != Old; });
      if (WasteRow *Row = Waste->Rows[Old & ~WasOnDevice])
        (Writes ? Row->Overwritten : Row->Read) += Last - First;
      if (New != Old)
        std::fill(First, Last, New);
      First = Last;
    }
  }
}

void countLibraryUse(Address At) {
  Range Bytes{At, At};
  // Where the two copies were equal, the data has gaps with no tag.
  std::shared_lock Guard(tracker().Lock);
  (shadow::get(At) & DeviceBit ? tracker().LiveOnDevice : tracker().LiveOnHost)
      .forEach(Range::of(At, 1), [&](const auto &One) {
        Bytes.End = One->Host.contains(At) ? One->Host.End : One->device().End;
      });
  while (findTag(Bytes.End) && *findTag(Bytes.End))
    ++Bytes.End;
  countAccess(Bytes, /*Writes=*/false);
  countAccess(Bytes, /*Writes=*/true);
}

void countUnmapped(Range Host, Range Device) {
  if (Host.size() >= MinCountedSize)
    shadow::forEachRun(Device, [&](Range Run, State Found) {
      for (Address At = Run.Begin; Found == DeviceEqual && At < Run.End; ++At)
        tagAt(Host.Begin + (At - Device.Begin)) |= WasOnDevice;
    });
  for (Address At = Device.Begin; At < Device.End; ++At)
    if (Tag *Found = findTag(At); Found && *Found)
      *Found = 0;
}

void countTransfer(Direction Way, Range To, Range From, const char *Variable) {
  bool IsUpload = Way == Direction::ToDevice;
  auto [Host, Device] = IsUpload ? std::pair(From, To) : std::pair(To, From);
  std::shared_ptr<TrackedMapping> Mapped;
  std::shared_lock Guard(tracker().Lock);
  tracker().LiveOnDevice.forEach(Device,
                                 [&](const auto &One) { Mapped = One; });

  std::string Place = describe(ThisThread.Site);
  Tag Index = 0;
  if (Way != Direction::OnDevice &&
      (Mapped ? Mapped->Host : Host).size() >= MinCountedSize)
    Index = findRow({Place, MappingOrigin{"", Variable}.name(), Way},
                    Mapped ? Mapped->Made.Source : Dialect::OpenAcc,
                    Mapped && Mapped->Made.Place == Place);
  auto Copy = [&](Range Target, Range Source, Tag New) {
    countAccess(Source, /*Writes=*/false);
    countAccess(Target, /*Writes=*/true);
    for (Address At = Target.Begin; New && At < Target.End; ++At)
      tagAt(At) = New;
  };
  if (Index)
    Waste->Rows[Index]->Moved += To.size();
  if (!Index || !Mapped || Mapped->toDevice(Host) != Device)
    return Copy(To, From, Index);

  WasteRow &Row = *Waste->Rows[Index];
  shadow::forEachRun(Device, [&](Range Run, State Found) {
    // An initial value is equal by chance, and other compilers may give none.
    if (IsUpload ? Found == DeviceEqual && !Mapped->HasInitialValue
                 : Found == DeviceEqual || Found == DeviceUnset) {
      Row.Unchanged += Run.size();
      return;
    }
    Range OnHost = Mapped->toHost(Run);
    if (!IsUpload)
      return Copy(OnHost, Run, Index);
    auto WasThere = [](Address At) {
      return findTag(At) && *findTag(At) & WasOnDevice;
    };
    while (!OnHost.empty()) {
      bool IsResent = WasThere(OnHost.Begin);
      Range Part = Range::of(OnHost.Begin, 1);
      while (Part.End < OnHost.End && WasThere(Part.End) == IsResent)
        ++Part.End;
      if (IsResent)
        Row.Resent += Part.size();
      else
        Copy(Mapped->toDevice(Part), Part, Index);
      OnHost.Begin = Part.End;
    }
  });
}

} // namespace offloadcc::rt::check
