#include "core/Transfer.h"
#include "core/HostMemory.h"
#include "core/Monitor.h"
#include "core/Poison.h"
#include "core/QueuedWrites.h"

namespace offloadcc::rt {

static Activity activityOf(const Queue &On, Direction Way, const Section &Bytes,
                           const char *Variable, Address Host,
                           Address OnDevice) {
  Action What = Way == Direction::ToDevice ? Action::Upload
                : Way == Direction::ToHost ? Action::Download
                                           : Action::DeviceCopy;
  return {What, On, Variable, Bytes.bytes(), Host, OnDevice};
}

bool isReadAtDirective(Range Source) {
  constexpr std::size_t MaxSmallSize = 64 << 10;
  return Source.size() <= MaxSmallSize || isOnOwnStack(Source.Begin);
}

static bool isReadAtOnce(const Queue &On, const Section &Host) {
  return On.defersWork() && isReadAtDirective(Host.span()) &&
         !hasQueuedWrite(Host.span());
}

static void sendAtOnce(Stream &Work, const Section &To, const Section &From) {
  Range Span = From.span();
  std::span Bytes(static_cast<std::byte *>(pointerTo(Span.Begin)), Span.size());
  if (To.isContiguous() && From.isContiguous())
    return Work.write(To.span().Begin, Bytes);
  auto Saved = std::make_shared<std::vector<std::byte>>(Span.size());
  for (std::size_t I = 0, Runs = From.runCount(); I < Runs; ++I) {
    Range Run = From.run(I);
    std::memcpy(&(*Saved)[Run.Begin - Span.Begin], pointerTo(Run.Begin),
                Run.size());
  }
  copySection(Work, Direction::ToDevice, To,
              From.movedBy(addressOf(Saved->data()) - Span.Begin), nullptr);
  Work.call([Saved] {});
}

/// Downloads only the steps that differ. \p To and \p From have one shape.
static void fetchChanges(Stream &Work, const Section &To, const Section &From,
                         const char *Variable) {
  constexpr std::size_t MaxStep = 1 << 20;
  std::size_t Step = std::min(MaxStep, To.run(0).size());
  auto Buffer = std::make_shared_for_overwrite<std::byte[]>(Step);
  for (std::size_t I = 0, Runs = To.runCount(); I < Runs; ++I) {
    Address OnDevice = From.run(I).Begin;
    for (Range Rest = To.run(I); !Rest.empty();
         Rest.Begin += Step, OnDevice += Step) {
      std::size_t Size = std::min(Step, Rest.size());
      void *Host = pointerTo(Rest.Begin);
      // With nothing pending and the device's memory in reach, the bytes can be
      // compared in place, and the stream sees their real destination.
      if (Work.runsAtOnce() &&
          std::memcmp(Host, pointerTo(OnDevice), Size) != 0) {
        Work.copy(Direction::ToHost, {.To = Rest.Begin,
                                      .From = OnDevice,
                                      .Width = Size,
                                      .Variable = Variable});
        continue;
      }
      Work.copy(Direction::ToHost, {addressOf(Buffer.get()), OnDevice, Size});
      Work.call([Buffer, Host, Size] {
        if (std::memcmp(Host, Buffer.get(), Size) != 0)
          std::memcpy(Host, Buffer.get(), Size);
      });
    }
  }
}

static void copyAroundPointers(const Queue &On, Direction Way,
                               const Mapping &Mapped, const Section &Bytes,
                               const char *Variable, Store What) {
  if (Mapped.IsConstant || Bytes.empty())
    return;
  assert(Mapped.Host.contains(Bytes.span()));
  Address First = Bytes.span().Begin;
  TimedActivity Timed(
      activityOf(On, Way, Bytes, Variable, First, Mapped.translate(First)));
  // Not all of these bytes are the variable's.
  if (Mapped.MayOvershoot)
    Variable = nullptr;
  bool IsAtOnce = Way == Direction::ToDevice && isReadAtOnce(On, Bytes);
  auto Copy = [&](const Section &Host) {
    Section OnDevice = Host.movedBy(Mapped.Offset);
    if (IsAtOnce)
      sendAtOnce(On.Work, OnDevice, Host);
    else if (Way == Direction::ToDevice)
      copySection(On.Work, Way, OnDevice, Host, Variable);
    else if (What == Store::Changes)
      fetchChanges(On.Work, Host, OnDevice, Variable);
    else
      copySection(On.Work, Way, Host, OnDevice, Variable);
  };
  if (Mapped.Pointers.empty())
    return Copy(Bytes);

  for (std::size_t I = 0, Runs = Bytes.runCount(); I < Runs; ++I) {
    Range Rest = Bytes.run(I);
    for (auto Next = Mapped.Pointers.upper_bound(Rest.Begin - sizeof(void *));
         Next != Mapped.Pointers.end() && Next->first < Rest.End; ++Next) {
      if (Rest.Begin < Next->first)
        Copy(Section({Rest.Begin, Next->first}));
      Rest.Begin = Next->first + sizeof(void *);
      if (std::optional<Address> Value = Next->second.Assigned;
          Value && Way == Direction::ToHost)
        On.Work.call([Slot = Next->first, Value = *Value] {
          storePointer(Slot, Value);
        });
    }
    if (!Rest.empty())
      Copy(Section(Rest));
  }
}

void upload(const Queue &On, Mapping &Target, const Section &Bytes,
            const char *Variable) {
  auto &Pointers = Target.Pointers;
  for (std::size_t I = 0; !Pointers.empty() && I < Bytes.runCount(); ++I) {
    Range Run = Bytes.run(I);
    for (auto Next = Pointers.lower_bound(Run.Begin);
         Next != Pointers.end() && Next->first + sizeof(void *) <= Run.End;)
      Next = loadPointer(Next->first) == Next->second.HostValue &&
                     !Next->second.Assigned
                 ? std::next(Next)
                 : Pointers.erase(Next);
  }
  copyAroundPointers(On, Direction::ToDevice, Target, Bytes, Variable,
                     Store::All);
}

void download(const Queue &On, const Mapping &Source, const Section &Bytes,
              const char *Variable, Store What) {
  copyAroundPointers(On, Direction::ToHost, Source, Bytes, Variable, What);
  if (On.defersWork())
    noteQueuedWrite(On, Bytes.span());
}

void transfer(const Queue &On, Direction Way, const Section &To,
              const Section &From, const char *Variable, Store What) {
  if (From.empty())
    return;
  bool IsUpload = Way == Direction::ToDevice;
  TimedActivity Timed(activityOf(On, Way, From, Variable,
                                 (IsUpload ? From : To).span().Begin,
                                 (IsUpload ? To : From).span().Begin));
  if (Way == Direction::ToDevice && isReadAtOnce(On, From))
    sendAtOnce(On.Work, To, From);
  else if (What == Store::Changes)
    fetchChanges(On.Work, To, From, Variable);
  else
    copySection(On.Work, Way, To, From, Variable);
  if (Way == Direction::ToHost && On.defersWork())
    noteQueuedWrite(On, To.span());
}

std::vector<std::byte> fetchBytes(const Queue &On, Address From,
                                  std::size_t Size) {
  std::vector<std::byte> Bytes(Size);
  On.Work.copy(Direction::ToHost, {addressOf(Bytes.data()), From, Size});
  On.Work.synchronize();
  return Bytes;
}

Address fetchPointer(const Queue &On, Address Slot) {
  return loadPointer(addressOf(fetchBytes(On, Slot, sizeof(Address)).data()));
}

void rememberIfSet(const Queue &On, Address Slot, Address Old) {
  auto Value = std::make_shared<Address>(Old);
  On.Work.copy(Direction::ToHost,
               {addressOf(Value.get()), Slot, sizeof(Address)});
  On.Work.call([Value, Old] {
    if (*Value != Old)
      rememberDevicePointer(*Value);
  });
}

void PointerWriter::set(Address Slot, Address Value) {
  if (!Values.empty() && Slot != FirstSlot + Values.size() * sizeof Value)
    flush();
  if (Values.empty())
    FirstSlot = Slot;
  Values.push_back(Value);
}

void PointerWriter::flush() {
  Work.write(FirstSlot, std::as_bytes(std::span(Values)));
  Values.clear();
}

void redirectUnattached(Stream &Work, Mapping &Holder, Address Slot,
                        Address Wanted) {
  Address HostValue = loadPointer(Slot);
  auto Known = Holder.Pointers.find(Slot);
  bool IsKnown = Known != Holder.Pointers.end();
  Address Current = IsKnown ? Known->second.DeviceValue : HostValue;
  if (Current == Wanted || Holder.IsConstant ||
      (IsKnown && (Known->second.Count || Known->second.Assigned)))
    return;
  // It stays after the region, since another queue may be following it too.
  Holder.Pointers[Slot] = {HostValue, Wanted, 0};
  Work.replacePointer(Holder.translate(Slot), Current, Wanted);
}

} // namespace offloadcc::rt
