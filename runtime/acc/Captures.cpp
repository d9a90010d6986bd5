#include "acc/Captures.h"
#include "core/Poison.h"

namespace offloadcc::rt {

Address CaptureLocator::operator()(const offloadcc_capture &Capture) {
  if (Capture.kind == OFFLOADCC_BY_CLOSURE)
    return copyClosure(Capture);
  return Capture.kind == OFFLOADCC_BY_POINTER ? locatePointer(Capture)
                                              : locateObject(Capture);
}

Address CaptureLocator::copyClosure(const offloadcc_capture &Capture) {
  std::vector<Address> Words(Capture.size / sizeof(Address) + 1);
  std::memcpy(Words.data(), Capture.host, Capture.size);
  for (Address &Word : std::span(Words).first(Words.size() - 1))
    if (Mapping *Reached = Present.table().reachedThrough(Word)) {
      Reached->QueuesMayUse |= On.IsAsync;
      Word = Reached->translate(Word);
    }
  return Call.copyOf({Capture.kind, Capture.name, Words.data(), Capture.size});
}

Address CaptureLocator::locatePointer(const offloadcc_capture &Capture) {
  Address Host = addressOf(Capture.host);
  const Piece *Named = nullptr;
  for (const Piece &Each : Data) {
    if (Each.Data != Host || !Each.Mapped || Each.IsRow)
      continue;
    // Such as 'this', when clauses name only some of its members.
    if (Each.IsOneElement && Each.Bytes.span().Begin == Host &&
        !Each.isWhollyMapped())
      return locateObject({OFFLOADCC_BY_OBJECT, Capture.name, Capture.host,
                           Each.Bytes.span().size()});
    if (!Named || Named->has(OFFLOADCC_IMPLICIT))
      Named = &Each;
  }
  if (Named)
    return Named->Mapped->translate(Host);
  if (On.IsAsync)
    if (Mapping *Reached = Present.table().reachedThrough(Host))
      Reached->QueuesMayUse = true;
  std::optional<Address> Found = Present.translate(Host);
  return Found ? *Found : poison(Host, Capture.name);
}

Address CaptureLocator::locateObject(const offloadcc_capture &Capture) {
  Range Object = Range::of(Capture.host, Capture.size);
  bool IsArray = false;
  for (const Piece &Each : Data) {
    if (Each.Data != Object.Begin || !Each.Mapped)
      continue;
    bool IsThisArray = Each.ArraySize && Each.ArraySize == Object.size();
    if (Each.Mapped->Host.contains(Object) ||
        (IsThisArray && !Each.has(OFFLOADCC_IMPLICIT) &&
         std::ranges::none_of(Data, [&](const Piece &Other) {
           return Other.Data == Each.Data && Other.Mapped &&
                  Other.Mapped->Offset != Each.Mapped->Offset;
         })))
      return Each.Mapped->translate(Object.Begin);
    IsArray |= IsThisArray;
  }

  // An array of unknown bound has no size.
  Mapping *Reached = Present.table().reachedThrough(Object.Begin);
  if (Reached && (Object.empty() || Reached->Host.contains(Object))) {
    Reached->QueuesMayUse |= On.IsAsync;
    return Reached->translate(Object.Begin);
  }
  std::vector<Mapping *> Parts = Present.table().allOverlapping(Object);
  if (Parts.empty()) {
    if (IsMemoryManaged || Object.Begin == 0)
      return Object.Begin;
    if (Capture.kind == OFFLOADCC_BY_READ)
      return Call.copyOf(Capture);
    return On.Owner.isDeviceAddress(Object.Begin)
               ? Object.Begin
               : poison(Object.Begin, Capture.name);
  }

  for (Mapping *Each : Parts)
    Each->QueuesMayUse |= On.IsAsync;
  bool IsInOnePlace = std::ranges::all_of(Parts, [&](const Mapping *Each) {
    return Each->Offset == Parts.front()->Offset;
  });
  // An image's global is whole, whatever part of it is mapped.
  if (IsInOnePlace && (IsArray || Parts.front()->Block.empty()))
    return Parts.front()->translate(Object.Begin);
  return assemble(Capture, Parts);
}

/// The kernel has one address for the object, so its parts are brought together
/// for the launch. Members that are not present have the host's values.
Address CaptureLocator::assemble(const offloadcc_capture &Capture,
                                 std::span<Mapping *const> Parts) {
  Range Object = Range::of(Capture.host, Capture.size);
  Address Whole = Call.temporary(Object.size(), Capture.name);
  auto PlaceOf = [&](Address Host) { return Whole + (Host - Object.Begin); };
  Address Done = Object.Begin;
  auto FillUpTo = [&](Address End) {
    if (Done < End)
      On.Work.write(PlaceOf(Done),
                    {static_cast<std::byte *>(pointerTo(Done)), End - Done});
  };
  for (const Mapping *Each : Parts) {
    Range Bytes = Each->Host.clippedTo(Object);
    FillUpTo(Bytes.Begin);
    Done = Bytes.End;
    Box Gather{PlaceOf(Bytes.Begin), Each->translate(Bytes.Begin),
               Bytes.size()};
    On.Work.copy(Direction::OnDevice, Gather);
    if (Capture.kind != OFFLOADCC_BY_READ && !Each->IsConstant)
      Returns.push_back({Gather.From, Gather.To, Gather.Width});
  }
  FillUpTo(Object.End);
  return Whole;
}

void CaptureLocator::scatter() const {
  for (const Box &Each : Returns)
    On.Work.copy(Direction::OnDevice, Each);
}

} // namespace offloadcc::rt
