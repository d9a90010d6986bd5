#include "acc/DataEnvironment.h"
#include "check/Hooks.h"
#include "core/Error.h"
#include "core/Poison.h"
#include "core/Transfer.h"

namespace offloadcc::rt {

/// Whether \p Parts cover \p Bytes with no gap.
static bool tile(std::span<Mapping *const> Parts, Range Bytes) {
  for (const Mapping *Each : Parts)
    if (Each->Host.contains(Bytes.Begin))
      Bytes.Begin = Each->Host.End;
  return Bytes.empty();
}

static bool areAdjacentOnDevice(std::span<Mapping *const> Parts) {
  return std::ranges::all_of(Parts, [&](const Mapping *Each) {
    return Each->Offset == Parts.front()->Offset;
  });
}

void DataEnvironment::reportAbsent(const char *Text, Range Bytes) {
  fatal("'{}' at {} is not present on {}{}", Text, Bytes, Target.name(),
        note("put it in a copy, copyin or create clause of an enclosing data "
             "construct, or of an earlier 'enter data'"));
}

void DataEnvironment::reportPartial(const char *Text, Range Bytes) {
  constexpr std::size_t MaxNotes = 4;
  std::vector<Mapping *> Parts = Table.allOverlapping(Bytes);
  std::string Notes;
  for (std::size_t I = 0; I < std::min(Parts.size(), MaxNotes); ++I)
    Notes += noteOrigin(*Parts[I]);
  fatal("'{}' at {} is partially present on {}{}{}", Text, Bytes, Target.name(),
        Notes,
        note("a mapping cannot grow: map all of the data at first, or delete "
             "it before mapping more"));
}

Mapping *DataEnvironment::findForImplicit(const Piece &Each) {
  Range Span = Each.Bytes.span();
  std::vector<Mapping *> Parts = Table.allOverlapping(Span);
  // A kernel has one address for a pointer. An object is assembled for it.
  if (!Each.ArraySize && !Each.IsOneElement && !areAdjacentOnDevice(Parts))
    reportPartial(Each.Text, Span);
  Mapping *Reached = Table.reachedThrough(Each.Data);
  if (Parts.empty() || (Reached && Reached->Host.overlaps(Span)))
    return Reached;
  return Parts.front();
}

/// Returns null if none of the piece is present. A piece that spans the rows of
/// one block is cut to the first, and the others are appended.
Mapping *DataEnvironment::find(Pieces &Data, std::size_t Index) {
  Piece &Each = Data[Index];
  if (Each.Bytes.empty())
    return nullptr;
  if (Each.has(OFFLOADCC_BARE_POINTER)) {
    if (Mapping *Reached = Table.reachedThrough(Each.Data)) {
      Each.Bytes = Section(Reached->Host);
      return Reached;
    }
  }
  Range Span = Each.Bytes.span();
  Mapping *First = Table.overlapping(Span);
  if (First && First->Host.contains(Span))
    return First;
  if (Each.has(OFFLOADCC_IMPLICIT))
    return findForImplicit(Each);
  if (!First)
    return nullptr;

  std::vector<Mapping *> Parts = Table.allOverlapping(Span);
  if (!Each.Bytes.isContiguous() || !tile(Parts, Span) ||
      !areAdjacentOnDevice(Parts))
    reportPartial(Each.Text, Span);
  Piece Rest = Each;
  Rest.Pointer = 0;
  Each.Bytes = Section(Span.clippedTo(First->Host));
  for (const Mapping *Other : std::span(Parts).subspan(1)) {
    Rest.Bytes = Section(Span.clippedTo(Other->Host));
    Data.push_back(Rest);
  }
  return First;
}

void DataEnvironment::findOrCreate(Pieces &Data, unsigned Implicit) {
  std::vector<std::size_t> AbsentIndices;
  for (std::size_t I = 0; I < Data.size(); ++I) {
    if ((Data[I].Flags & OFFLOADCC_IMPLICIT) != Implicit)
      continue;
    Mapping *Found = find(Data, I);
    Data[I].Mapped = Found;
    if (!Found && !Data[I].Bytes.empty() && !IsMemoryManaged &&
        !Target.isDeviceAddress(Data[I].Bytes.span().Begin))
      AbsentIndices.push_back(I);
  }
  if (AbsentIndices.empty())
    return;

  constexpr unsigned NeverAllocated = OFFLOADCC_PRESENT | OFFLOADCC_NO_CREATE;
  std::vector<Piece *> Absent;
  for (std::size_t I : AbsentIndices)
    if (!Data[I].has(NeverAllocated))
      Absent.push_back(&Data[I]);
  create(Absent);
  for (std::size_t I : AbsentIndices) {
    if (!Data[I].has(NeverAllocated))
      continue;
    Mapping *Found = find(Data, I);
    Data[I].Mapped = Found;
    if (!Found && Data[I].has(OFFLOADCC_PRESENT))
      reportAbsent(Data[I].Text, Data[I].Bytes.span());
  }
}

bool DataEnvironment::keepsAllRows(const offloadcc_ref &Jagged) {
  // Another thread's construct may end at any time.
  if (check::IsOn || (OnlyHolder && OnlyHolder != std::this_thread::get_id()))
    return false;
  Section Spine = firstPart(Jagged).Bytes;
  Range Slots = Spine.span();
  const Mapping *Holder = Table.holding(Slots.Begin);
  if (!Holder || Spine.empty() || !Spine.isContiguous())
    return false;

  // The rows all have one shape.
  Part Sample = firstPart(rowAt(Jagged, Slots.Begin));
  if (Sample.Bytes.empty())
    return false;
  auto Known = Holder->Pointers.find(Slots.Begin);
  for (Address Slot = Slots.Begin; Slot < Slots.End;
       Slot += sizeof(void *), ++Known) {
    if (Known == Holder->Pointers.end() || Known->first != Slot ||
        !Known->second.Count)
      return false;
    Address Row = loadPointer(Slot);
    Range Bytes = Range::of(Row + (Sample.Bytes.span().Begin - Sample.Data),
                            Sample.Bytes.span().size());
    const Mapping *Mapped = Table.holding(Bytes.Begin);
    if (!Mapped || !Mapped->Host.contains(Bytes) ||
        Mapped->translate(Row) != Known->second.DeviceValue ||
        (Sample.IsSpine && !keepsAllRows(rowAt(Jagged, Slot))))
      return false;
  }
  return true;
}

void DataEnvironment::enter(const Queue &On, Pieces &Data, Lifetime Kind) {
  if (Kind == Lifetime::Structured) {
    std::thread::id Caller = std::this_thread::get_id();
    OnlyHolder =
        OnlyHolder.value_or(Caller) == Caller ? Caller : std::thread::id();
  }
  findOrCreate(Data, 0);
  findOrCreate(Data, OFFLOADCC_IMPLICIT);
  for (Piece &Each : Data) {
    Each.IsNew = Each.isWhollyMapped() && !Each.Mapped->isReferenced();
    if (Each.IsNew && Each.has(OFFLOADCC_ZERO) && !Each.Mapped->IsConstant)
      On.Work.zero(Each.Bytes.movedBy(Each.Mapped->Offset).span());
  }
  for (Piece &Each : Data) {
    if (!Each.Mapped)
      continue;
    ++(Kind == Lifetime::Structured ? Each.Mapped->Structured
                                    : Each.Mapped->Dynamic);
    Each.Mapped->QueuesMayUse |= On.IsAsync;
    if (Each.IsNew && (Each.IsSpine || Each.has(OFFLOADCC_IN)))
      upload(On, *Each.Mapped, Each.Bytes, Each.Text);
    else if (Each.has(OFFLOADCC_IN) && !Each.has(OFFLOADCC_IMPLICIT))
      check::skippedCopy(*Each.Mapped, Direction::ToDevice);
  }
  PointerWriter Writer(On.Work);
  for (Piece &Each : Data)
    if (Each.Pointer && !Each.has(OFFLOADCC_FOLLOWED))
      attach(On, Writer, Each);
  for (Piece &Each : Data)
    if (Each.Pointer && Each.has(OFFLOADCC_FOLLOWED))
      attach(On, Writer, Each);
}

std::optional<Address> DataEnvironment::translate(Address Pointer) {
  if (!Pointer)
    return 0;
  if (const Mapping *Reached = Table.reachedThrough(Pointer))
    return Reached->translate(Pointer);
  if (Address Function = Target.images().function(Pointer))
    return Function;
  if (IsMemoryManaged || Target.isDeviceAddress(Pointer))
    return Pointer;
  // An end pointer lies just past its array.
  if (const Mapping *Ending = Table.holding(Pointer - 1))
    return Ending->translate(Pointer);
  if (Target.isDeviceAddress(Pointer - 1))
    return Pointer;
  return std::nullopt;
}

void DataEnvironment::attach(const Queue &On, PointerWriter &Writer,
                             Piece &Each) {
  Mapping *Holder = Table.holding(Each.Pointer);
  if (!Holder || Holder->IsConstant)
    return;
  Address HostValue = loadPointer(Each.Pointer);
  Mapping *Pointee =
      Each.Mapped ? Each.Mapped : Table.reachedThrough(HostValue);
  if (Pointee)
    Pointee->QueuesMayUse = true;
  std::optional<Address> Value =
      Pointee ? Pointee->translate(HostValue) : translate(HostValue);
  if (Each.has(OFFLOADCC_FOLLOWED))
    return redirectUnattached(On.Work, *Holder, Each.Pointer,
                              Value ? *Value : poison(HostValue, Each.Text));
  if (!Value)
    return;

  Each.IsAttached = true;
  Attachment &Known = Holder->Pointers[Each.Pointer];
  if (Known.Count && Known.DeviceValue == *Value) {
    ++Known.Count;
    return;
  }
  Known = {HostValue, *Value, 1};
  Writer.set(Holder->translate(Each.Pointer), *Value);
}

void DataEnvironment::detach(PointerWriter &Writer, const Piece &Each,
                             unsigned Flags) {
  Mapping *Holder = Table.holding(Each.Pointer);
  if (!Holder || !Holder->isReferenced())
    return;
  auto Known = Holder->Pointers.find(Each.Pointer);
  if (Known == Holder->Pointers.end() ||
      (!(Flags & OFFLOADCC_FINALIZE) && Known->second.Count-- > 1))
    return;
  Holder->Pointers.erase(Known);
  Writer.set(Holder->translate(Each.Pointer), loadPointer(Each.Pointer));
}

void DataEnvironment::leave(const Queue &On, Pieces &Data) {
  for (Piece &Each : Data)
    if (Each.Mapped)
      --Each.Mapped->Structured;
  finishExit(On, Data, 0);
}

void DataEnvironment::exitData(const Queue &On, Pieces &Data, unsigned Flags) {
  for (std::size_t I = 0; I < Data.size(); ++I) {
    Mapping *Found = find(Data, I);
    Data[I].Mapped = Found;
    Data[I].IsAttached = Data[I].Pointer != 0;
    if (Found && Found->Dynamic)
      Found->Dynamic = Flags & OFFLOADCC_FINALIZE ? 0 : Found->Dynamic - 1;
  }
  finishExit(On, Data, Flags);
}

void DataEnvironment::finishExit(const Queue &On, Pieces &Data,
                                 unsigned Flags) {
  auto IsLeaving = [](const Piece &Each) {
    return Each.Mapped && !Each.Mapped->isReferenced() &&
           !Each.Mapped->Host.empty();
  };
  // The data's last copy must not overtake the queues that compute it.
  if (!On.IsAsync && std::ranges::any_of(Data, [&](const Piece &Each) {
        return IsLeaving(Each) && Each.Mapped->QueuesMayUse;
      }))
    Target.synchronize();
  {
    PointerWriter Writer(On.Work);
    for (const Piece &Each : Data) {
      if (IsLeaving(Each) && Each.has(OFFLOADCC_OUT) && !Each.IsSpine &&
          Each.isWhollyMapped())
        download(On, *Each.Mapped, Each.Bytes, Each.Text);
      else if (Each.Mapped && Each.has(OFFLOADCC_OUT) &&
               !Each.has(OFFLOADCC_IMPLICIT))
        check::skippedCopy(*Each.Mapped, Direction::ToHost);
      if (Each.IsAttached)
        detach(Writer, Each, Flags);
    }
  }
  for (const Piece &Each : Data)
    if (IsLeaving(Each))
      destroy(*Each.Mapped);
}

void DataEnvironment::update(const Queue &On, Pieces &Data, unsigned Flags) {
  for (Piece &Each : Data) {
    if (Each.Bytes.empty() || Each.IsSpine)
      continue;
    auto Move = [&](Mapping &Mapped, const Section &Bytes) {
      Mapped.QueuesMayUse |= On.IsAsync;
      if (Each.has(OFFLOADCC_IN))
        upload(On, Mapped, Bytes, Each.Text);
      else
        download(On, Mapped, Bytes, Each.Text);
    };
    if (Each.has(OFFLOADCC_BARE_POINTER))
      if (const Mapping *Reached = Table.reachedThrough(Each.Data))
        Each.Bytes = Section(Reached->Host);

    Range Span = Each.Bytes.span();
    Mapping *First = Table.overlapping(Span);
    if (First && First->Host.contains(Span)) {
      Move(*First, Each.Bytes);
    } else if (First) {
      for (std::size_t I = 0; I < Each.Bytes.runCount(); ++I) {
        Range Run = Each.Bytes.run(I);
        std::vector<Mapping *> Parts = Table.allOverlapping(Run);
        if (!tile(Parts, Run))
          reportPartial(Each.Text, Span);
        for (Mapping *Part : Parts)
          Move(*Part, Section(Run.clippedTo(Part->Host)));
      }
    } else if (!(Flags & OFFLOADCC_IF_PRESENT) && !IsMemoryManaged) {
      reportAbsent(Each.Text, Span);
    }
  }
}

} // namespace offloadcc::rt
