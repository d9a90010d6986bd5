// Translates pointers, and sets those that lie in present data.
#include "acc/DataEnvironment.h"
#include "check/Hooks.h"
#include "core/Descriptor.h"
#include "core/HostMemory.h"
#include "core/Poison.h"
#include "core/Transfer.h"

namespace offloadcc::rt {

bool DataEnvironment::isUsableAsItIs(Address Pointer) {
  // An end pointer lies just past its array.
  return !Pointer || IsMemoryManaged || Target.isDeviceAddress(Pointer) ||
         Target.isDeviceAddress(Pointer - 1) || cameFromDevice(Pointer);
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
  if (const Mapping *Ending = Table.holding(Pointer - 1))
    return Ending->translate(Pointer);
  return isUsableAsItIs(Pointer) ? std::optional(Pointer) : std::nullopt;
}

std::optional<Address> DataEnvironment::translateFunction(Address Pointer) {
  if (!Pointer || Target.isDeviceAddress(Pointer) || cameFromDevice(Pointer))
    return Pointer;
  if (Address Function = Target.images().function(Pointer))
    return Function;
  // The CPU device can run the host's build, unless that would miss the
  // device's copy of a global.
  if (!Target.device().info().RunsHostCode)
    return std::nullopt;
  Range Program = loadedObjectAt(Pointer);
  if (!Program.empty() && std::ranges::any_of(Table.allOverlapping(Program),
                                              [](const Mapping *Each) {
                                                return (Each->Block.empty() ||
                                                        Each->IsPermanent) &&
                                                       !Each->IsConstant;
                                              }))
    return std::nullopt;
  return Pointer;
}

Address DataEnvironment::translateBack(Address Pointer) {
  if (isPoisoned(Pointer))
    return Pointer & ~PoisonBits;
  if (Address Function = Pointer ? Target.images().hostFunction(Pointer) : 0)
    return Function;
  Address Result = Pointer;
  for (const Mapping *Each : Table.all()) {
    Address Host = Pointer - Each->Offset;
    if (Each->Host.contains(Host))
      return Host;
    if (Host == Each->Host.End)
      Result = Host;
  }
  return Result;
}

/// Queues that work on different sections of one member take turns, since the
/// device has only one copy of it.
void DataEnvironment::awaitPointerUsers(const Queue &On,
                                        const Mapping &Holder) {
  if (Holder.QueuesMayUse && Holder.HasMovedPointer)
    await(On, Target.pendingWork());
}

/// A Fortran pointer or allocatable may have been given other bounds since the
/// object that holds it was copied.
static void sendBounds(const Queue &On, Mapping &Holder, const Piece &Each) {
  auto Known = Holder.Pointers.find(Each.Pointer);
  if (!Each.has(OFFLOADCC_DESCRIPTOR) || Known == Holder.Pointers.end() ||
      Known->second.HostValue != loadPointer(Each.Pointer))
    return;
  Range Bytes = boundsAt(Each.Pointer);
  std::string_view Bounds(static_cast<char *>(pointerTo(Bytes.Begin)),
                          Bytes.size());
  if (Known->second.Bounds == Bounds || !Holder.Host.contains(Bytes))
    return;
  Known->second.Bounds = Bounds;
  On.Work.write(Holder.translate(Bytes.Begin),
                std::as_bytes(std::span(Bounds)));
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
  if (!Value)
    return;

  Each.IsAttached = true;
  Attachment &Known = Holder->Pointers[Each.Pointer];
  bool IsOtherSection = Known.Count && Known.HostValue == HostValue &&
                        Known.DeviceValue != *Value;
  // Another thread's kernel may be following it. A launch that needs this
  // section gets a copy of the member for itself.
  if (Known.Count && (Known.DeviceValue == *Value ||
                      (IsOtherSection && isUsedByOtherThreads() &&
                       Target.isDeviceAddress(Known.DeviceValue) &&
                       Table.countMadeThrough(HostValue) > 1))) {
    ++Known.Count;
    return sendBounds(On, *Holder, Each);
  }
  Holder->HasMovedPointer |= IsOtherSection;
  awaitPointerUsers(On, *Holder);
  Known = {HostValue, *Value, 1};
  check::attached(*Holder, Each.Pointer, Known);
  Writer.set(Holder->translate(Each.Pointer), *Value);
  sendBounds(On, *Holder, Each);
}

void DataEnvironment::follow(const Queue &On, const Piece &Each) {
  if (const Mapping *Array =
          Each.Data ? Table.reachedThrough(Each.Data) : nullptr) {
    Piece One = Each;
    One.Data = 0;
    return forEachElementSlot(*Array, Each.Data, Each.ElementSize, Each.Pointer,
                              [&](Address Slot) {
                                One.Pointer = Slot;
                                follow(On, One);
                              });
  }
  Mapping *Holder = Table.holding(Each.Pointer);
  if (!Holder || Holder->IsConstant)
    return;
  Address HostValue = loadPointer(Each.Pointer);
  std::optional<Address> Value;
  if (Each.has(OFFLOADCC_FUNCTION)) {
    Value = translateFunction(HostValue);
  } else if (Mapping *Pointee = Table.reachedThrough(HostValue)) {
    Pointee->QueuesMayUse = Pointee->MayBeWritten = true;
    // An inferred section holds only what its own pointer touches.
    if (!Pointee->IsInferred)
      Value = Pointee->translate(HostValue);
  } else {
    Value = translate(HostValue);
    if (!Value && Each.has(OFFLOADCC_NO_CREATE))
      Value = HostValue;
  }
  auto Known = Holder->Pointers.find(Each.Pointer);
  if (Value && *Value != HostValue &&
      (Known == Holder->Pointers.end() ||
       (!Known->second.Count && Known->second.DeviceValue != *Value)))
    awaitPointerUsers(On, *Holder);
  redirectUnattached(On.Work, *Holder, Each.Pointer,
                     Value ? *Value
                           : poison(HostValue, Each.Text, Dialect::OpenAcc));
  if (Each.has(OFFLOADCC_DESCRIPTOR))
    if (auto Now = Holder->Pointers.find(Each.Pointer);
        Now != Holder->Pointers.end() && !Now->second.Count)
      sendBounds(On, *Holder, Each);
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
  Holder->HasMovedPointer = true;
  Writer.set(Holder->translate(Each.Pointer), loadPointer(Each.Pointer));
}

void DataEnvironment::collectMembers(const Queue &On, const Pieces &Data) {
  for (const Piece &Each : Data) {
    if (!Each.has(OFFLOADCC_ASSIGNED))
      continue;
    Mapping *Holder = Table.holding(Each.Pointer);
    if (!Holder || Holder->IsConstant ||
        (Each.has(OFFLOADCC_IMPLICIT) && !Holder->IsImplicit))
      continue;
    auto Known = Holder->Pointers.find(Each.Pointer);
    bool IsRedirected = Known != Holder->Pointers.end();
    Address Slot = Holder->translate(Each.Pointer);
    if (!IsRedirected && !Each.has(OFFLOADCC_FUNCTION)) {
      rememberIfSet(On, Slot, loadPointer(Each.Pointer));
      continue;
    }
    Address Value = fetchPointer(On, Slot);
    if (Value ==
        (IsRedirected ? Known->second.DeviceValue : loadPointer(Each.Pointer)))
      continue;
    Address Host = translateBack(Value);
    if (Host == Value)
      rememberDevicePointer(Value);
    if (!IsRedirected)
      Known = Holder->Pointers
                  .try_emplace(Each.Pointer, loadPointer(Each.Pointer), Value)
                  .first;
    // OpenACC leaves the host's pointer alone where a clause attached it.
    if (!Known->second.Count)
      Known->second.Assigned = Host;
  }
}

} // namespace offloadcc::rt
