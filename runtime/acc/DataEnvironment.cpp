#include "acc/DataEnvironment.h"
#include "acc/Overshoot.h"
#include "check/Hooks.h"
#include "core/Error.h"
#include "core/HostMemory.h"
#include "core/Transfer.h"
#include <utility>

namespace offloadcc::rt {

void DataEnvironment::reportPartial(const char *Text, Range Bytes) {
  constexpr std::size_t MaxNotes = 4;
  std::vector<Mapping *> Parts = Table.allOverlapping(Bytes);
  for (const Mapping *Each : Parts)
    check::reused(*Each, /*IsPresentClause=*/false);
  std::string Notes;
  for (std::size_t I = 0; I < std::min(Parts.size(), MaxNotes); ++I)
    Notes += noteOrigin(*Parts[I]);
  fatal(acc_error_partly_present, "'{}' at {} is partially present on {}{}{}",
        Text, Bytes, Target.name(), Notes,
        note("a mapping cannot grow: map all of the data at first, or delete "
             "it before mapping more"));
}

void DataEnvironment::reportAmbiguous(const char *Name, const Mapping &One,
                                      const Mapping &Other) {
  fatal("'{}' could mean either of two sections that are present on {}{}{}{}",
        Name, Target.name(), noteOrigin(One), noteOrigin(Other),
        note(fmt::format("name the section on this directive, as in "
                         "'{}{}', or map them as one",
                         Name,
                         isFortran(describe(ThisThread.Site))
                             ? "(first:last)"
                             : "[start:count]")));
}

/// A pointer with no length must stand for one mapping.
void DataEnvironment::requireOneSection(const Piece &Each) {
  const Mapping *First = nullptr;
  Table.forEachMadeThrough(Each.Data, [&](const Mapping &Next) {
    if (First && !Next.IsImplicit)
      reportAmbiguous(Each.Text, *First, Next);
    if (!Next.IsImplicit)
      First = &Next;
  });
}

Mapping *DataEnvironment::findForImplicit(const Piece &Each) {
  Range Span = Each.Bytes.span();
  std::vector<Mapping *> Parts = Table.allOverlapping(Span);
  // A kernel has one address for a pointer. An object's parts are gathered.
  if (!Each.ArraySize && !Each.IsOneElement && !areAdjacentOnDevice(Parts))
    reportPartial(Each.Text, Span);
  Mapping *Reached = Table.reachedThrough(Each.Data);
  if (Reached && Reached->Host.overlaps(Span))
    return Reached;
  return Parts.empty() ? nullptr : Parts.front();
}

/// Cuts a piece that is partly present at the ends of its mappings. It keeps
/// the first of those, and the other parts, present or not, are appended.
Mapping *DataEnvironment::splitPartlyPresent(Pieces &Data, std::size_t Index) {
  Piece Rest = Data[Index];
  Range Span = Rest.Bytes.span();
  std::vector<Mapping *> Parts = Table.allOverlapping(Span);
  Data[Index].Bytes = Section(Span.clippedTo(Parts.front()->Host));
  // Members that have clauses of their own move as those say.
  unsigned Moves = Rest.IsOneElement ? OFFLOADCC_OUT | OFFLOADCC_UNWRITTEN : 0;
  Data[Index].Flags &= ~Moves;
  Rest.Flags &= ~(OFFLOADCC_PRESENT | OFFLOADCC_NO_CREATE);
  Rest.Container = Rest.origin();
  Rest.Pointer = 0;
  auto Append = [&](Range Bytes, unsigned Dropped = 0) {
    if (Bytes.empty())
      return;
    Data.push_back(Rest);
    Data.back().Bytes = Section(Bytes);
    Data.back().Flags &= ~Dropped;
    Data.back().ArraySize = Bytes.size();
  };
  for (const Mapping *Each : Parts) {
    Append({Span.Begin, Each->Host.Begin});
    if (Each != Parts.front())
      Append(Span.clippedTo(Each->Host), Moves);
    Span.Begin = Each->Host.End;
  }
  Append(Span);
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
  if (Each.has(OFFLOADCC_MAY_OVERSHOOT) &&
      !std::exchange(Each.IsClipped, true) &&
      !Target.isDeviceAddress(Each.Data) && !IsMemoryManaged) {
    clipToObject(Target, Each);
    return find(Data, Index);
  }
  if (Each.has(OFFLOADCC_IMPLICIT) && !Each.has(OFFLOADCC_EXACT))
    return findForImplicit(Each);
  if (!First)
    return nullptr;
  if (const offloadcc_ref *Touched = std::exchange(Each.Touched, nullptr);
      Touched && Part(*Touched).Bytes.span().overlaps(Span)) {
    Each.Bytes = Section(Part(*Touched).Bytes.span().clippedTo(Span));
    return find(Data, Index);
  }
  if (Each.has(OFFLOADCC_EXACT) && !Each.IsSpine && !Each.IsRow)
    return splitPartlyPresent(Data, Index);

  std::vector<Mapping *> Parts = Table.allOverlapping(Span);
  if (!Each.Bytes.isContiguous() || !coversWithoutGaps(Parts, Span) ||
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
    if (!Found && !Data[I].Bytes.empty() &&
        (!IsMemoryManaged || Data[I].has(OFFLOADCC_OWN_COPY)) &&
        !Target.isDeviceAddress(Data[I].has(OFFLOADCC_MAY_OVERSHOOT)
                                    ? Data[I].Data
                                    : Data[I].Bytes.span().Begin))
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
  if (check::IsOn || isUsedByOtherThreads())
    return false;
  Section Spine = Part(Jagged).Bytes;
  Range Slots = Spine.span();
  const Mapping *Holder = Table.holding(Slots.Begin);
  if (!Holder || Spine.empty() || !Spine.isContiguous())
    return false;

  // The rows all have one shape.
  Part Sample(rowAt(Jagged, Slots.Begin));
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
    OnlyThread =
        OnlyThread.value_or(Caller) == Caller ? Caller : std::thread::id();
  }
  findOrCreate(Data, 0);
  if (Data.anyHas(OFFLOADCC_IMPLICIT))
    findOrCreate(Data, OFFLOADCC_IMPLICIT);
  bool MayOvershoot = Data.anyHas(OFFLOADCC_MAY_OVERSHOOT);
  for (Piece &Each : Data) {
    Each.IsNew = Each.isWhollyMapped() && !Each.Mapped->isReferenced();
    if (Each.IsNew && Each.has(OFFLOADCC_ZERO) && !Each.Mapped->IsConstant)
      On.Work.zero(Each.Bytes.movedBy(Each.Mapped->Offset).span());
  }
  if (MayOvershoot && Kind == Lifetime::Structured)
    reserveOvershoot(Data);
  for (Piece &Each : Data) {
    if (!Each.Mapped)
      continue;
    ++(Kind == Lifetime::Structured ? Each.Mapped->Structured
                                    : Each.Mapped->Dynamic);
    Each.Mapped->QueuesMayUse |= On.IsAsync;
    Each.Mapped->IsImplicit &= Each.has(OFFLOADCC_IMPLICIT);
    Each.Mapped->IsInferred &= Each.has(OFFLOADCC_INFERRED);
    Each.Mapped->MayBeWritten |= !Each.has(OFFLOADCC_UNWRITTEN);
    if (!Each.IsNew)
      check::reused(*Each.Mapped, Each.has(OFFLOADCC_PRESENT));
    if (Each.IsNew ? Each.IsSpine || Each.has(OFFLOADCC_IN)
                   : Each.has(OFFLOADCC_ALWAYS_IN) && !Each.IsSpine &&
                         Each.isWhollyMapped())
      upload(On, *Each.Mapped, Each.Bytes, Each.Text);
    else if (Each.has(OFFLOADCC_IN) && !Each.has(OFFLOADCC_IMPLICIT))
      check::skippedCopy(*Each.Mapped, Direction::ToDevice);
  }
  if (MayOvershoot)
    for (Piece &Each : Data)
      if (Each.IsNew && Each.has(OFFLOADCC_MAY_OVERSHOOT) &&
          Each.has(OFFLOADCC_OUT) && !Each.IsOneElement)
        saveDeviceBytes(On, Each);
  {
    PointerWriter Writer(On.Work);
    for (Piece &Each : Data)
      if (Each.Pointer && !Each.has(OFFLOADCC_FOLLOWED | OFFLOADCC_ASSIGNED) &&
          Table.mayHold(Each.Pointer))
        attach(On, Writer, Each);
  }
  if (Data.anyHas(OFFLOADCC_FOLLOWED))
    for (const Piece &Each : Data)
      if (Each.Pointer && Each.has(OFFLOADCC_FOLLOWED))
        follow(On, Each);
}

void DataEnvironment::leave(const Queue &On, Pieces &Data) {
  for (Piece &Each : Data) {
    if (!Each.Mapped)
      continue;
    assert(Each.Mapped->Structured && "enter() took a reference");
    --Each.Mapped->Structured;
  }
  if (Reserved && Reserved->Construct == &Data)
    Reserved.reset();
  finishExit(On, Data, 0);
}

void DataEnvironment::exitData(const Queue &On, Pieces &Data, unsigned Flags) {
  for (std::size_t I = 0; I < Data.size(); ++I) {
    if (Data[I].has(OFFLOADCC_BARE_POINTER))
      requireOneSection(Data[I]);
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
  constexpr unsigned MayBeConstant =
      OFFLOADCC_CONSTANT | OFFLOADCC_UNWRITTEN | OFFLOADCC_MAY_OVERSHOOT;
  bool WritesStack = false;
  {
    PointerWriter Writer(On.Work);
    for (const Piece &Each : Data) {
      if ((IsLeaving(Each) || Each.has(OFFLOADCC_ALWAYS_OUT)) &&
          !Each.IsSpine && Each.isWhollyMapped() &&
          (Each.has(OFFLOADCC_OUT) ||
           (Each.has(OFFLOADCC_UNWRITTEN) &&
            !Each.has(OFFLOADCC_MAY_OVERSHOOT) && Each.Mapped->MayBeWritten))) {
        if (Each.Saved)
          downloadChanged(On, Each);
        else
          download(On, *Each.Mapped, Each.Bytes, Each.Text,
                   Each.has(MayBeConstant) ? Store::Changes : Store::All);
        WritesStack |= On.IsAsync &&
                       Each.has(OFFLOADCC_EXACT | MayBeConstant) &&
                       isOnOwnStack(Each.Bytes.span().Begin);
      } else if (Each.Mapped && Each.has(OFFLOADCC_OUT) &&
                 !Each.has(OFFLOADCC_IMPLICIT))
        check::skippedCopy(*Each.Mapped, Direction::ToHost);
      if (Each.IsAttached)
        detach(Writer, Each, Flags);
    }
  }
  // The program did not ask for this copy, and may return without a wait.
  if (WritesStack)
    On.Work.synchronize();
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
    if (Each.has(OFFLOADCC_BARE_POINTER)) {
      requireOneSection(Each);
      if (const Mapping *Reached = Table.reachedThrough(Each.Data))
        Each.Bytes = Section(Reached->Host);
    }

    Range Span = Each.Bytes.span();
    Mapping *First = Table.overlapping(Span);
    if (First && First->Host.contains(Span)) {
      Move(*First, Each.Bytes);
    } else if (First) {
      for (std::size_t I = 0; I < Each.Bytes.runCount(); ++I) {
        Range Run = Each.Bytes.run(I);
        std::vector<Mapping *> Parts = Table.allOverlapping(Run);
        if (!coversWithoutGaps(Parts, Run))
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
