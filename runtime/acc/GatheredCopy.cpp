#include "acc/GatheredCopy.h"
#include "core/Transfer.h"

namespace offloadcc::rt {

void GatheredCopy::gather(DataEnvironment &Present, KernelCall &Call,
                          const Queue &On) {
  // The copy keeps the host's alignment.
  Address Phase = Host.Begin % Device::BlockAlignment;
  Offset = Call.temporary(Phase + Host.size(), Name) + Phase - Host.Begin;
  IsShared |= On.IsAsync || Present.isUsedByOtherThreads();
  Address Done = Host.Begin;
  auto FillUpTo = [&](Address End) {
    if (Done < End)
      On.Work.write(translate(Done),
                    {static_cast<std::byte *>(pointerTo(Done)), End - Done});
  };
  for (Mapping *Each : Present.table().allOverlapping(Host)) {
    Range Bytes = Each->Host.clippedTo(Host);
    FillUpTo(Bytes.Begin);
    Done = Bytes.End;
    Box Gather{translate(Bytes.Begin), Each->translate(Bytes.Begin),
               Bytes.size()};
    On.Work.copy(Direction::OnDevice, Gather);
    IsShared |= Each->QueuesMayUse;
    Each->QueuesMayUse |= On.IsAsync;
    Each->MayBeWritten |= MayBeWritten;
    if (MayBeWritten && !Each->IsConstant)
      Returns.push_back({Gather.From, Gather.To, Gather.Width});
  }
  FillUpTo(Host.End);
}

void GatheredCopy::setPointer(const Queue &On, Address Slot, Address Value) {
  On.Work.write(translate(Slot), std::as_bytes(std::span(&Value, 1)));
  // The mapping keeps its own value, unless the kernel sets another.
  IsShared = true;
}

void GatheredCopy::beforeLaunch(const Queue &On) {
  if (IsShared && !Returns.empty())
    Before = fetchBytes(On, translate(Host.Begin), Host.size());
}

void GatheredCopy::afterLaunch(const Queue &On) const {
  if (Before.empty()) {
    for (const Box &Each : Returns)
      On.Work.copy(Direction::OnDevice, Each);
    return;
  }
  std::vector<std::byte> After =
      fetchBytes(On, translate(Host.Begin), Host.size());
  for (const Box &Each : Returns) {
    std::size_t Start = Each.From - translate(Host.Begin);
    std::size_t End = Start + Each.Width;
    for (std::size_t First = Start, Last; First < End; First = Last) {
      while (First < End && Before[First] == After[First])
        ++First;
      Last = First;
      while (Last < End && Before[Last] != After[Last])
        ++Last;
      if (First < Last)
        On.Work.copy(Direction::OnDevice,
                     {Each.To + (First - Start), Each.From + (First - Start),
                      Last - First});
    }
  }
}

} // namespace offloadcc::rt
