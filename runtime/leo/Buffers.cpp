#include "leo/Buffers.h"
#include "check/Hooks.h"
#include "core/Error.h"
#include "core/HostMemory.h"
#include <utility>

namespace offloadcc::rt {

Layout Layout::ofVariable(Range Host, std::size_t Align) {
  std::size_t Period = std::max(
      Align, Host.size() < PageSize ? Device::BlockAlignment : PageSize);
  return {Period, Align && Host.Begin % Align ? 0 : Host.Begin % Period, 0};
}

Layout Layout::ofBuffer(Range Host, Address Anchor, std::size_t Align) {
  // Published programs read a little past their buffers, and print zeros.
  constexpr std::size_t Padding = 256;
  std::size_t Period = std::max(Align, PageSize);
  Address Start = Align && Anchor % Align ? Host.Begin - Anchor : Host.Begin;
  return {Period, Start % Period, Padding};
}

bool allocateZeroed(Context &Target, Mapping &New, Layout Where,
                    Range Overwritten) {
  std::size_t Slack = Where.Period - Device::BlockAlignment +
                      Where.Phase % Device::BlockAlignment;
  auto [Block, IsZeroed] =
      Target.tryAllocate(Slack + New.Host.size() + Where.Padding, New.Name);
  if (Block.empty())
    return false;
  Address Start = Block.Begin + (Where.Phase - Block.Begin) % Where.Period;
  New.Block = Block;
  New.Offset = Start - New.Host.Begin;
  check::mapped(New, Dialect::Leo);
  if (IsZeroed || check::IsOn)
    return true;

  Address End = Start + New.Host.size() + Where.Padding;
  Range Kept{End, End};
  if (!Overwritten.empty() && New.Host.contains(Overwritten))
    Kept = Range::of(New.translate(Overwritten.Begin), Overwritten.size());
  // Not in the directive's queue, whose work later directives may overtake.
  const Queue &Direct = Target.direct();
  for (Range Bytes : {Range{Start, Kept.Begin}, Range{Kept.End, End}})
    if (!Bytes.empty())
      Direct.Work.zero(Bytes);
  Direct.checkpoint();
  return true;
}

static void requireInside(const char *Text, Range Used,
                          const Mapping &Existing) {
  if (!Existing.Host.contains(Used))
    fatal("data transfer of '{}' at {} not subset of existing allocation{}",
          Text, Used, noteOrigin(Existing));
}

Mapping *Buffers::findStatic(Address At) {
  if (Mapping *Known = Statics.holding(At))
    return Known;
  auto Global = Target.images().globalHolding(At);
  return Global ? &addStatic(Global->Host, "a marked global") : nullptr;
}

Mapping *Buffers::holding(Address At) {
  Mapping *Found = Pointees.holding(At);
  return Found ? Found : findStatic(At);
}

Mapping *Buffers::acquire(const Request &Wanted) {
  Mapping *Existing = holding(Wanted.Used.Begin);
  if (!Existing)
    Existing = Pointees.overlapping(Wanted.Allocated);
  if (Existing) {
    check::reused(*Existing, /*IsPresentClause=*/false);
    if (!Existing->Host.contains(Wanted.Used) ||
        Existing->Host.End < Wanted.Allocated.End)
      fatal("allocation of '{}' at {} overlaps with existing allocation{}{}",
            Wanted.Text, Wanted.Allocated, noteOrigin(*Existing),
            note("a buffer cannot grow: allocate all of it at first, or free "
                 "it with free_if(1) before allocating more"));
    ++Existing->Dynamic;
    return Existing;
  }
  Mapping New{.Host = Wanted.Allocated,
              .Dynamic = 1,
              .Origin = Wanted.Origin,
              .Name = Wanted.Text,
              .Site = ThisThread.Site};
  requireInside(Wanted.Text, Wanted.Used, New);
  if (!allocateZeroed(Target, New, Wanted.Where, Wanted.Overwritten))
    return nullptr;
  return &Pointees.add(std::move(New));
}

Mapping &Buffers::find(const char *Text, Address Origin, Range Used) {
  Mapping *Found = holding(Used.Begin);
  if (!Found)
    Found = Used.empty() ? Pointees.reachedThrough(Origin)
                         : Pointees.overlapping(Used);
  if (!Found)
    fatal("cannot find data associated with pointer variable '{}' at {} on "
          "{}{}",
          Text, Used, Target.name(),
          note("alloc_if(0) needs a buffer that an earlier directive made "
               "with alloc_if(1) and kept with free_if(0)"));
  if (!Used.empty())
    requireInside(Text, Used, *Found);
  return *Found;
}

void Buffers::release(Mapping &Old) {
  if (Old.Dynamic)
    --Old.Dynamic;
  removeIfUnused(Old);
}

void Buffers::removeIfUnused(Mapping &Old) {
  if (Old.isReferenced() || Old.Host.empty())
    return;
  check::unmapped(Old);
  if (!Old.Block.empty())
    Target.release(Old.Block, Old.Name);
  (DeviceOnly.holding(Old.Host.Begin) == &Old ? DeviceOnly : Pointees)
      .remove(Old);
}

Mapping &Buffers::addStatic(Range Host, const char *Name) {
  Mapping New{
      .Host = Host, .IsPermanent = true, .Name = Name, .Site = ThisThread.Site};
  auto Global = Target.images().globalHolding(Host.Begin);
  if (Global && Global->OnDevice.At) {
    New.Offset = Global->OnDevice.At - Global->Host.Begin;
    New.IsConstant = Global->OnDevice.IsConstant;
    check::mapped(New, Dialect::Leo);
    check::unnamed(New);
    check::initialised(New);
    return Statics.add(std::move(New));
  }
  std::vector<std::byte> Value = staticInitialValue(Host);
  if (!allocateZeroed(Target, New, Layout::ofVariable(Host, 0), {}))
    Target.reportOutOfMemory(Host.size(), Name);
  if (!Value.empty()) {
    Target.direct().Work.write(New.translate(Host.Begin), Value);
    Target.direct().finish();
  }
  check::initialised(New);
  return Statics.add(std::move(New));
}

Mapping &Buffers::staticVariable(const offloadcc_variable &Variable) {
  Range Host = Range::of(Variable.address, Variable.size);
  Mapping *Known = findStatic(Host.Begin);
  if (!Known && Host.empty())
    fatal("the size of '{}' is not known{}", Variable.name,
          note("give its bound, or mark its definition with target(mic)"));
  if (!Known)
    Known = &addStatic(Host, Variable.name);
  check::named(*Known, Variable.name);
  return *Known;
}

void Buffers::addMarkedGlobals() {
  if (std::exchange(MarkedGeneration, moduleGeneration()) == moduleGeneration())
    return;
  for (const LoadedImages::Global &Each : Target.images().globals())
    if (Each.OnDevice.At && !Each.Host.empty() &&
        !Statics.overlapping(Each.Host))
      findStatic(Each.Host.Begin);
}

Mapping *Buffers::acquireOnDevice(const char *Text, std::size_t Size,
                                  std::size_t Align) {
  Mapping New{.Host = {0, std::max<std::size_t>(Size, 1)},
              .Dynamic = 1,
              .Name = Text,
              .Site = ThisThread.Site};
  if (!allocateZeroed(Target, New, Layout::ofBuffer(New.Host, 0, Align), {}))
    return nullptr;
  New.Host = Range::of(New.Offset, New.Host.size());
  New.Offset = 0;
  return &DeviceOnly.add(std::move(New));
}

Mapping &Buffers::adoptOnDevice(const char *Text, Range Block) {
  // Device code may have freed what was registered at this address before.
  for (Mapping *Existing : DeviceOnly.allOverlapping(Block)) {
    if (Existing->Host.contains(Block)) {
      ++Existing->Dynamic;
      return *Existing;
    }
    if (!Existing->Block.empty())
      requireInside(Text, Block, *Existing);
    DeviceOnly.remove(*Existing);
  }
  return DeviceOnly.add(
      {.Host = Block, .Dynamic = 1, .Name = Text, .Site = ThisThread.Site});
}

Mapping &Buffers::findOnDevice(const char *Text, Range Used) {
  Mapping *Found = DeviceOnly.holding(Used.Begin);
  if (!Found)
    fatal("cannot find data associated with pointer variable '{}' at {} on "
          "{}{}",
          Text, Used, Target.name(),
          note("targetptr needs an address that 'targetptr alloc_if(1)' gave"));
  requireInside(Text, Used, *Found);
  return *Found;
}

void Buffers::forget(Range Library) {
  for (MappingTable *Table : {&Pointees, &Statics, &DeviceOnly}) {
    for (Mapping *Each : Table->all()) {
      if (Library.overlaps(Each->Host)) {
        check::unmapped(*Each);
        if (!Each->Block.empty())
          Target.release(Each->Block, Each->Name);
        Table->remove(*Each);
      } else if (Library.contains(addressOf(Each->Site))) {
        Each->Site = nullptr;
        Each->Name = "data of an unloaded library";
      }
    }
  }
}

} // namespace offloadcc::rt
