#include "core/Transfer.h"
#include "core/Monitor.h"

namespace offloadcc::rt {

static Activity activityOf(const Queue &On, Direction Way, const Section &Bytes,
                           const char *Variable) {
  return {Way == Direction::ToDevice ? Action::Upload
          : Way == Direction::ToHost ? Action::Download
                                     : Action::DeviceCopy,
          On, Variable, Bytes.bytes()};
}

static void copyAroundPointers(const Queue &On, Direction Way,
                               const Mapping &Mapped, const Section &Bytes,
                               const char *Variable) {
  if (Mapped.IsConstant || Bytes.empty())
    return;
  Observation Timed(activityOf(On, Way, Bytes, Variable));
  auto Copy = [&](const Section &Host) {
    Section OnDevice = Host.movedBy(Mapped.Offset);
    if (Way == Direction::ToDevice)
      copySection(On.Work, Way, OnDevice, Host);
    else
      copySection(On.Work, Way, Host, OnDevice);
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
      Next = loadPointer(Next->first) == Next->second.HostValue
                 ? std::next(Next)
                 : Pointers.erase(Next);
  }
  copyAroundPointers(On, Direction::ToDevice, Target, Bytes, Variable);
}

void download(const Queue &On, const Mapping &Source, const Section &Bytes,
              const char *Variable) {
  copyAroundPointers(On, Direction::ToHost, Source, Bytes, Variable);
}

void transfer(const Queue &On, Direction Way, const Section &To,
              const Section &From, const char *Variable) {
  if (From.empty())
    return;
  Observation Timed(activityOf(On, Way, From, Variable));
  copySection(On.Work, Way, To, From);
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
      (IsKnown && Known->second.Count))
    return;
  // It stays after the region, since another queue may be following it too.
  Holder.Pointers[Slot] = {HostValue, Wanted, 0};
  Work.replacePointer(Holder.translate(Slot), Current, Wanted);
}

} // namespace offloadcc::rt
