// The host works out inferred sections, and runs the loops around the kernels
// of `kernels`, with its own values. The region is meant to see the device's.
#include "acc/Bounds.h"
#include "acc/Selection.h"
#include "core/Error.h"
#include "core/Transfer.h"

using namespace offloadcc::rt;

void UnboundedPointers::add(Address Pointer, std::string Error) {
  Pending =
      new Entry{Pointer, std::move(Error), std::unique_ptr<Entry>(Pending)};
}

void UnboundedPointers::reportAbsent(DataEnvironment &Present) const {
  for (const Entry *Each = First.get(); Each; Each = Each->Next.get())
    if (const Mapping *Found = Present.table().reachedThrough(Each->Pointer);
        !Found || Found->IsInferred)
      fatal(acc_error_not_present, "{}", Each->Error);
}

static bool differsOnDevice(Context &Target, const Mapping &Holder,
                            Range Bytes) {
  Bytes = Bytes.clippedTo(Holder.Host);
  Target.synchronize();
  std::vector<std::byte> Value =
      fetchBytes(Target.direct(), Holder.translate(Bytes.Begin), Bytes.size());
  return std::memcmp(Value.data(), pointerTo(Bytes.Begin), Bytes.size()) != 0;
}

offloadcc_index
offloadcc_acc_check_length(const offloadcc_site *Site, const char *Name,
                           void *Data, offloadcc_index Start,
                           offloadcc_index Length, offloadcc_size Pitch,
                           const offloadcc_variable *Bounds, int BoundCount) {
  SiteScope InDirective(requireAbiVersion(Site));
  AccDevice &Target = currentDevice();
  if (Target.isHost() || !Data)
    return Length;
  auto Present = Target.data();
  MappingTable &Table = Present->table();
  Address Pointer = addressOf(Data);
  // Whatever the bounds are, they mean the only mapping that the pointer has.
  Range Section = Range::of(Pointer + Start * Pitch, Length * Pitch);
  if (const Mapping *Only = Table.reachedThrough(Pointer);
      Only && !Section.empty() && Only->Host.contains(Section) &&
      !Only->IsInferred && Table.countMadeThrough(Pointer) <= 1)
    return Length;

  for (const offloadcc_variable &Bound : std::span(Bounds, BoundCount)) {
    Range Bytes = Range::of(Bound.address, Bound.size);
    const Mapping *Holder = Table.overlapping(Bytes);
    if (!Holder || !differsOnDevice(Target.context(), *Holder, Bytes))
      continue;
    if (Table.reachedThrough(Pointer) || Present->isUsableAsItIs(Pointer))
      return 0;
    UnboundedPointers::add(
        Pointer,
        fmt::format(
            "cannot tell how much of '{}' to copy: that depends on '{}', whose "
            "value on {} is not the host's{}{}",
            Name, Bound.name, Target.context().name(), noteOrigin(*Holder),
            note(
                fmt::format("name '{}[start:count]' in a data clause, or bring "
                            "'{}' up to date with 'update'",
                            Name, Bound.name))));
    return 0;
  }
  return Length;
}

void offloadcc_acc_check_scalar(const offloadcc_acc_directive *Directive,
                                const char *Name, void *Host,
                                offloadcc_size Size, int IsWritten) {
  SiteScope InDirective(requireAbiVersion(Directive->site));
  AccDevice &Target = currentDevice();
  if (Target.isHost() || Directive->flags & OFFLOADCC_ON_HOST)
    return;
  auto Present = Target.data();
  Range Bytes = Range::of(Host, Size);
  const Mapping *Holder = Present->table().overlapping(Bytes);
  if (Holder && !Holder->IsImplicit &&
      (IsWritten || differsOnDevice(Target.context(), *Holder, Bytes)))
    fatal("the host uses '{}' between this region's loops, but {} has a copy "
          "of its own{}{}",
          Name, Target.context().name(), noteOrigin(*Holder),
          note(fmt::format("add 'present({})' to this directive", Name)));
}
