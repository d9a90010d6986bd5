#include "core/Tiling.h"
#include "core/Monitor.h"
#include "core/Transfer.h"

namespace offloadcc::rt {

/// Less than this fits in the last cache whole, and crosses a bus quickly.
static constexpr std::size_t MinStreamedBytes = std::size_t{16} << 20;
/// The size of all of a tile's arrays together: to fit in a core's cache, or to
/// repay a transfer over a bus.
static constexpr std::size_t CachedTileBytes = std::size_t{256} << 10;
static constexpr std::size_t QueuedTileBytes = std::size_t{16} << 20;
/// One each to upload, compute and download.
static constexpr int QueuedSlotCount = 3;
/// Before a buffer's data: a LEO pointer's cell, and room to keep alignment.
static constexpr std::size_t BufferHeader = 2 * Device::BlockAlignment;

static Section sectionOf(const offloadcc_ref &Ref, const offloadcc_dim &Rows) {
  SmallVector<offloadcc_dim, 4> Dims;
  Dims.assign(Ref.dims, Ref.dims + Ref.rank);
  Dims.front() = Rows;
  return {addressOf(Ref.data), Ref.element_size, Dims, Ref.text};
}

static bool hasSameShape(const offloadcc_ref &A, const offloadcc_ref &B) {
  return A.rank == B.rank &&
         std::memcmp(A.dims, B.dims, A.rank * sizeof *A.dims) == 0;
}

std::optional<offloadcc_footprint>
Tiling::footprintOf(const offloadcc_item &Item, Range Span) const {
  const offloadcc_ref &Ref = Item.ref;
  std::optional<offloadcc_footprint> Whole;
  for (const offloadcc_footprint &Each :
       std::span(Loop.footprints, Loop.footprint_count)) {
    if (Each.data != Ref.data) {
      if (Span.contains(addressOf(Each.data)))
        return std::nullopt;
      continue;
    }
    if (Each.step <= 0 || Each.last < Each.first ||
        Each.pitch != Ref.dims->pitch || (Whole && Whole->step != Each.step))
      return std::nullopt;
    Whole = Whole.value_or(Each);
    Whole->first = std::min(Whole->first, Each.first);
    Whole->last = std::max(Whole->last, Each.last);
  }
  if (!Whole)
    return std::nullopt;
  // Tiles that come back must not overlap.
  if (Item.flags & OFFLOADCC_OUT && Whole->last - Whole->first >= Whole->step)
    return std::nullopt;
  // What a LEO loop reads outside its section is 0, which a tile cannot give.
  if (Source == Dialect::Leo &&
      (Whole->first + Loop.begin * Whole->step < Ref.dims->start ||
       Whole->last + (Loop.end - 1) * Whole->step >=
           Ref.dims->start + Ref.dims->length))
    return std::nullopt;
  return Whole;
}

void Tiling::sortItems(std::span<const offloadcc_item> Items,
                       const AbsenceTest &IsAbsent) {
  std::vector<Range> Spans(Items.size());
  for (std::size_t I = 0; I < Items.size(); ++I) {
    const offloadcc_ref &Ref = Items[I].ref;
    if (Items[I].into || isJagged(Ref))
      return;
    Spans[I] = Part(Ref).Bytes.span();
  }

  // Items that overlap go together, as copyin(a[0:n]) copyout(a[0:n]) may.
  for (std::size_t I = 0; I < Items.size(); ++I) {
    const offloadcc_ref &Ref = Items[I].ref;
    offloadcc_item Merged = Items[I];
    bool CanStream = Ref.rank > 0 && Ref.dims->stride == 1 && !Spans[I].empty();
    bool IsFirst = true;
    for (std::size_t J = 0; CanStream && J < Items.size(); ++J) {
      const offloadcc_item &Other = Items[J];
      if (Other.ref.data != Ref.data && !Spans[J].overlaps(Spans[I]))
        continue;
      CanStream = Other.ref.data == Ref.data && hasSameShape(Other.ref, Ref) &&
                  IsAbsent(Other, Spans[J]) &&
                  (Source != Dialect::Leo || Other.ref.pointer == Ref.pointer);
      Merged.flags |= Other.flags;
      IsFirst &= J >= I;
    }
    // A scalar or a struct may be a part of the array under another name.
    for (const offloadcc_capture &Each :
         std::span(Request.captures, Request.capture_count))
      CanStream &=
          !KernelCall::needsLocating(Each) ||
          !Spans[I].contains(addressOf(Each.host)) ||
          (Each.host == Ref.data &&
           (Each.kind == OFFLOADCC_BY_POINTER || KernelCall::isLimit(Each) ||
            Each.size >= Spans[I].size()));
    auto Touched = CanStream ? footprintOf(Merged, Spans[I]) : std::nullopt;
    if (!Touched)
      Resident.push_back(Items[I]);
    else if (IsFirst)
      Arrays.push_back({&Ref, Merged.flags, *Touched, Spans[I]});
  }
}

/// The first and last tiles of an array that comes back take in its ends.
offloadcc_dim Tiling::rowsOf(const Array &Each, offloadcc_index Tile) const {
  offloadcc_index Begin = Loop.begin + Tile * TileLength;
  offloadcc_index End = std::min(Begin + TileLength, Loop.end);
  auto [Data, Pitch, First, Last, Step] = Each.Touched;
  offloadcc_dim Rows = *Each.Ref->dims;
  offloadcc_index Low = First + Begin * Step;
  offloadcc_index High = Last + (End - 1) * Step + 1;
  offloadcc_index SectionEnd = Rows.start + Rows.length;
  if (Each.Flags & OFFLOADCC_OUT) {
    Low = Tile == 0 ? Rows.start : Low;
    High = End == Loop.end ? SectionEnd : First + End * Step;
  }
  Rows.start = std::clamp(Low, Rows.start, SectionEnd);
  Rows.length = std::clamp(High, Rows.start, SectionEnd) - Rows.start;
  return Rows;
}

std::size_t Tiling::bufferSize(const Array &Each) const {
  const offloadcc_footprint &Touched = Each.Touched;
  offloadcc_index Rows =
      std::max({TileLength * Touched.step + Touched.last - Touched.first,
                rowsOf(Each, 0).length, rowsOf(Each, TileCount - 1).length});
  return BufferHeader + std::min(Rows, Each.Ref->dims->length) * Touched.pitch;
}

bool Tiling::chooseSize() {
  const DeviceInfo &Info = Target.device().info();
  int HostThreads = Target.device().hostThreadCount();
  SlotCount = HostThreads ? HostThreads : QueuedSlotCount;

  // Neighbouring tiles both carry the halo, which should be a small part.
  constexpr offloadcc_index MinLengthPerHalo = 8;
  std::size_t Total = 0, PerIteration = 0;
  for (const Array &Each : Arrays) {
    const offloadcc_footprint &Touched = Each.Touched;
    if (Touched.step > Each.Ref->dims->length)
      return false;
    Total += Each.Span.size();
    PerIteration += Touched.step * Touched.pitch;
    TileLength = std::max(TileLength,
                          MinLengthPerHalo *
                              ((Touched.last - Touched.first) / Touched.step));
  }
  std::size_t Room = Info.Memory - Target.pool().bytesInUse();
  if (Total < std::min(MinStreamedBytes, Room / 2) || Arrays.empty())
    return false;
  std::size_t Bytes = std::min(HostThreads ? CachedTileBytes : QueuedTileBytes,
                               Room / (4 * SlotCount));
  // Whole vectors leave no remainder loop in each tile.
  constexpr offloadcc_index VectorMultiple = 64;
  TileLength = std::max<offloadcc_index>(
      {TileLength, static_cast<offloadcc_index>(Bytes / PerIteration), 1});
  if (TileLength > VectorMultiple)
    TileLength -= TileLength % VectorMultiple;
  TileCount = (Loop.end - Loop.begin + TileLength - 1) / TileLength;
  if (TileCount < (Total < Room / 2 ? 2 * SlotCount : 2))
    return false;
  SlotCount = std::min<offloadcc_index>(SlotCount, TileCount);

  std::size_t Buffers = 0;
  for (const Array &Each : Arrays)
    Buffers += SlotCount * bufferSize(Each);
  return Buffers < Total;
}

std::unique_ptr<Tiling> Tiling::plan(Context &Target,
                                     std::span<const offloadcc_item> Items,
                                     const offloadcc_launch &Request,
                                     Dialect Source,
                                     const AbsenceTest &IsAbsent) {
  // Most regions are small, or find their data present: decide quickly.
  std::size_t Threshold =
      std::min(MinStreamedBytes, Target.device().info().Memory / 2);
  std::size_t Named = 0;
  for (const offloadcc_item &Each : Items)
    if (Each.ref.rank > 0 && Each.ref.dims->length > 0)
      Named += Each.ref.dims->length * Each.ref.dims->pitch;
  if (Named < Threshold || Request.gangs[0] || Request.gangs[1] ||
      Request.gangs[2])
    return nullptr;

  auto Result = std::make_unique<Tiling>(Target, Request, Source);
  Result->sortItems(Items, IsAbsent);
  return Result->chooseSize() ? std::move(Result) : nullptr;
}

bool Tiling::isFor(const offloadcc_capture &Capture, const Array &Each) const {
  if (Source == Dialect::Leo)
    return (Capture.kind == OFFLOADCC_BY_LOCAL ||
            Capture.kind == OFFLOADCC_BY_LOCAL_POINTER) &&
           Capture.host == Each.Ref->pointer;
  return Capture.host == Each.Ref->data &&
         (Capture.kind == OFFLOADCC_BY_POINTER ||
          Capture.kind == OFFLOADCC_BY_OBJECT ||
          Capture.kind == OFFLOADCC_BY_READ);
}

bool Tiling::supplies(const offloadcc_capture &Capture) const {
  return std::ranges::any_of(
      Arrays, [&](const Array &Each) { return isFor(Capture, Each); });
}

void Tiling::runTile(TileSlot &In, Launch Kernel, offloadcc_index Tile) const {
  const Queue &On = *In.On;
  SmallVector<std::pair<Section, Address>, 4> Parts;
  for (std::size_t I = 0; I < Arrays.size(); ++I) {
    const Array &Each = Arrays[I];
    Section Host = sectionOf(*Each.Ref, rowsOf(Each, Tile));
    Range Span = Host.span();
    Address Cell = In.Buffers[I];
    Address Start =
        Cell + Device::BlockAlignment + Span.Begin % Device::BlockAlignment;
    Address Offset = Start - Span.Begin;
    Parts.emplace_back(Host, Offset);

    bool IsSent = Each.Flags & OFFLOADCC_IN;
    if ((Source == Dialect::Leo || Each.Flags & OFFLOADCC_ZERO) &&
        !(IsSent && Host.isContiguous()) && !Span.empty())
      On.Work.zero(Range::of(Start, Span.size()));
    if (IsSent)
      transfer(On, Direction::ToDevice, Host.movedBy(Offset), Host,
               Each.Ref->text);

    Address Argument = addressOf(Each.Ref->data) + Offset;
    for (int Slot = 0; Slot < Request.capture_count; ++Slot) {
      if (!isFor(Request.captures[Slot], Each))
        continue;
      bool IsInCell = Request.captures[Slot].kind == OFFLOADCC_BY_LOCAL;
      if (IsInCell)
        On.Work.write(Cell, std::as_bytes(std::span(&Argument, 1)));
      In.Args[Slot].address = pointerTo(IsInCell ? Cell : Argument);
    }
  }

  offloadcc_index Begin = Loop.begin + Tile * TileLength;
  offloadcc_index Bounds[] = {Begin, std::min(Begin + TileLength, Loop.end)};
  std::memcpy(&In.Args[Loop.slot], Bounds, sizeof Bounds);
  Kernel.Args = In.Args;
  {
    TimedActivity Timed(
        {.What = Action::Launch, .Where = On, .Shape = Kernel.Shape});
    On.Work.launch(Kernel);
  }

  for (std::size_t I = 0; I < Arrays.size(); ++I)
    if (auto &[Host, Offset] = Parts[I]; Arrays[I].Flags & OFFLOADCC_OUT)
      transfer(On, Direction::ToHost, Host, Host.movedBy(Offset),
               Arrays[I].Ref->text,
               Arrays[I].Flags & OFFLOADCC_CONSTANT ? Store::Changes
                                                    : Store::All);
}

void Tiling::run(KernelCall &Call) const {
  bool UsesHostThreads = Target.device().hostThreadCount() > 0;
  Launch Kernel = Call.request();
  offloadcc_launch OneTile = Request;
  OneTile.iterations = (Request.iterations + TileCount - 1) / TileCount;
  Kernel.Shape = UsesHostThreads
                     ? LaunchShape{.UsesOneThread = true}
                     : Target.device().chooseShape(Kernel.Kernel, OneTile);

  std::vector<TileSlot> Slots(SlotCount);
  for (int I = 0; I < SlotCount; ++I) {
    Slots[I].On = UsesHostThreads ? &Target.direct() : &Target.tileQueue(I);
    Slots[I].Args.assign(Kernel.Args.begin(), Kernel.Args.end());
    for (const Array &Each : Arrays)
      Slots[I].Buffers.push_back(
          Call.temporary(bufferSize(Each), Each.Ref->text));
  }

  if (UsesHostThreads) {
    std::atomic<offloadcc_index> Next = 0;
    Target.device().runOnHostThreads(SlotCount, [&](int I) {
      SiteScope InDirective(Kernel.Site);
      for (offloadcc_index Tile; (Tile = Next++) < TileCount;)
        runTile(Slots[I], Kernel, Tile);
    });
    return;
  }
  Target.direct().finish();
  for (offloadcc_index Tile = 0; Tile < TileCount; ++Tile)
    runTile(Slots[Tile % SlotCount], Kernel, Tile);
  for (const TileSlot &Each : Slots)
    Each.On->Work.synchronize();
}

} // namespace offloadcc::rt
