#include "leo/Operation.h"
#include "check/Hooks.h"
#include "core/Error.h"
#include "core/HostMemory.h"
#include "core/Poison.h"
#include "core/QueuedWrites.h"
#include "core/Transfer.h"
#include "leo/OpenMp.h"
#include <ranges>

namespace offloadcc::rt {

static bool isLocal(const Move &Each) {
  return !Each.Pointer && Each.Ref->variable->storage == OFFLOADCC_LOCAL;
}

/// Whether the part is a small object whose bytes can be handled as a value.
static bool isPlainValue(const Move &Each) {
  return !Each.Pointer && !Each.Item->into && Each.Bytes.isContiguous() &&
         Each.Bytes.bytes() <= MaxCapturedSize &&
         Each.Mapped->Pointers.empty() && !Each.Mapped->IsConstant;
}

/// The compiler sets OFFLOADCC_NUMBER on each 8-byte number, so any other value
/// of that size may be a function's address.
static bool mayPointToFunction(const Move &Each) {
  return isPlainValue(Each) && Each.Ref->rank == 0 &&
         !Each.has(OFFLOADCC_NUMBER) && Each.Bytes.bytes() == sizeof(void *);
}

static void translateFunctionBack(LoadedImages &Images, Address Slot) {
  if (Address Host = Images.hostFunction(loadPointer(Slot)))
    storePointer(Slot, Host);
}

static std::span<std::byte> hostBytes(Range Bytes) {
  return {static_cast<std::byte *>(pointerTo(Bytes.Begin)), Bytes.size()};
}

Operation::Operation(LeoDevice &Target, const Queue &On,
                     const offloadcc_leo_directive &Directive,
                     const offloadcc_launch *Region)
    : Target(Target), On(On), Directive(Directive), Region(Region),
      Tiles(planTiles()),
      Data(Tiles ? Tiles->residentItems()
                 : std::span(Directive.items, Directive.item_count)) {}

std::unique_ptr<Tiling> Operation::planTiles() const {
  // A status and a report tell of the directive as it is written.
  if (!Region || !Region->pipeline || On.IsAsync || Directive.status ||
      OffloadReport::level() > 0)
    return nullptr;
  Target.context().images().update();
  return Tiling::plan(
      Target.context(), std::span(Directive.items, Directive.item_count),
      *Region, Dialect::Leo, [&](const offloadcc_item &Item, Range Bytes) {
        const offloadcc_ref &Ref = Item.ref;
        std::unique_lock Guard = Target.lockBuffers();
        return (Item.flags &
                ~(OFFLOADCC_IN | OFFLOADCC_OUT | OFFLOADCC_CONSTANT)) ==
                   (OFFLOADCC_ALLOC | OFFLOADCC_FREE) &&
               !Item.alloc && !Item.align && Ref.pointer &&
               Ref.pointer == Ref.variable->address &&
               Ref.variable->storage == OFFLOADCC_LOCAL &&
               !Target.buffers().holdsAnyOf(Bytes);
      });
}

const Move *Operation::run() {
  Target.context().images().update();
  Target.releaseFinished();
  std::optional<KernelCall> Call;
  if (Region)
    Call.emplace(On, *Region, Dialect::Leo, runAsOnCard);
  for (const Move &Each : Data)
    if (const offloadcc_variable *Variable = Each.Ref->variable;
        Call && !Call->isFromImage() && Variable &&
        Variable->storage == OFFLOADCC_GLOBAL)
      fatal("the region uses the device global '{}', but the program has no "
            "device image{}",
            Variable->name, note("compile and link it with offloadcc"));

  std::unique_lock Guard = Target.lockBuffers();
  if (check::IsOn)
    Target.buffers().addMarkedGlobals();
  if (const Move *TooLarge = locate())
    return TooLarge;
  Report = OffloadReport::begin(Target.number());
  send();
  if (Call) {
    Call->bind(
        [&](const offloadcc_capture &Capture) { return argumentFor(Capture); });
    if (std::optional<LaunchShape> Fitted = Call->fittedShape();
        Fitted && !Tiles)
      Call->reshape(*Fitted);
    // Another thread's free_if must not take a buffer from under the region.
    for (Move &Each : Data)
      if (Each.Mapped)
        ++Each.Mapped->Structured;
    On.checkpoint();
    Guard.unlock();
    launch(*Call);
    Guard.lock();
    for (Move &Each : Data)
      if (Each.Mapped)
        --Each.Mapped->Structured;
  }
  receive();
  Guard.unlock();

  if (Report)
    On.Work.call([Report = Report, Sent = Sent, Received = Received] {
      Report->finish(Sent, Received);
    });
  On.finish();
  if (On.IsAsync) {
    End = On.Work.record();
    Target.keepUntil(End, {LocalCopies.begin(), LocalCopies.end()});
    if (CopiesFrameLater)
      Directive.frame->waitAtReturn(End);
  }
  return nullptr;
}

void Operation::sendData(const Move &Each) {
  const char *Text = Each.Item->ref.text;
  Range Host = Each.HostBytes.span();
  Address To = Each.Mapped->translate(Each.Bytes.span().Begin);
  Address Function =
      mayPointToFunction(Each)
          ? Target.context().images().function(loadPointer(Host.Begin))
          : 0;
  if (Function || (isPlainValue(Each) && isLocal(Each))) {
    // It is read now, so an earlier region that this one waits for must have
    // given its result first.
    if (On.IsAsync && hasQueuedWrite(Host))
      On.Work.synchronize();
    TimedActivity Timed({Action::Upload, On, Text, Host.size()});
    On.Work.write(To, Function ? std::as_bytes(std::span(&Function, 1))
                               : hostBytes(Host));
  } else if (Each.Item->into || Each.has(OFFLOADCC_TARGETPTR)) {
    transfer(On, Direction::ToDevice, Each.Bytes.movedBy(Each.Mapped->Offset),
             Each.HostBytes, Text);
  } else {
    CopiesFrameLater |= isLocal(Each);
    upload(On, *Each.Mapped, Each.Bytes, Text);
  }
}

void Operation::send() {
  if (Report)
    Report->state("Start offload");
  for (const Move &Each : Data) {
    if (Report && !Each.IsRow && !Each.namesOnlyPointer())
      Report->variable(Each.Item->ref.text, Each.Item->flags,
                       Each.Bytes.bytes());
    if (Each.copies(OFFLOADCC_IN)) {
      sendData(Each);
      Sent += Each.HostBytes.bytes();
    }
  }
  setPointers();

  for (const Move &Each : Data)
    if (Each.Pointer && Each.has(OFFLOADCC_FOLLOWED))
      followMember(Each);
    else if (Each.Pointer && Region && !Each.looksUpBuffer() &&
             !Each.namesOnlyPointer())
      followUnsetLocal(Each);
}

/// Leaves alone the pointers whose targets the device does not have.
void Operation::followIfPresent(const Move &Each) {
  Mapping *Holder = holderOf(Each);
  if (!Holder)
    return;
  auto Translate = [&](Address Slot) {
    Address Host = loadPointer(Slot);
    if (Each.has(OFFLOADCC_FUNCTION)) {
      if (Address Function = Target.context().images().function(Host))
        redirectUnattached(On.Work, *Holder, Slot, Function);
    } else if (const Mapping *Pointee = Target.buffers().holding(Host)) {
      redirectUnattached(On.Work, *Holder, Slot, Pointee->translate(Host));
    }
  };
  if (Address Array = addressOf(Each.Ref->data))
    forEachElementSlot(*Holder, Array, Each.Ref->element_size, Each.Pointer,
                       Translate);
  else
    Translate(Each.Pointer);
}

void Operation::followMember(const Move &Each) {
  if (Each.has(OFFLOADCC_FUNCTION | OFFLOADCC_NO_CREATE))
    return followIfPresent(Each);
  Mapping *Holder = holderOf(Each);
  Address Host = Holder ? loadPointer(Each.Pointer) : 0;
  if (!Host || Target.context().isDeviceAddress(Host))
    return;
  const Mapping *Pointee = Target.buffers().holding(Host);
  if (!Pointee && cameFromDevice(Host))
    return;
  // The member is still null if its object was allocated but not copied.
  if (Pointee && !Holder->IsConstant &&
      !Holder->Pointers.contains(Each.Pointer))
    On.Work.replacePointer(Holder->translate(Each.Pointer), 0,
                           Pointee->translate(Host));
  redirectUnattached(On.Work, *Holder, Each.Pointer,
                     Pointee ? Pointee->translate(Host)
                             : poison(Host, Each.Ref->text, Dialect::Leo));
}

/// Many programs say nocopy(p) of a parameter, for a buffer that another
/// function made. Until something sets it, such a pointer follows the host's.
void Operation::followUnsetLocal(const Move &Each) {
  const offloadcc_variable *Variable = Each.Ref->variable;
  if (!Variable || Variable->storage != OFFLOADCC_LOCAL ||
      addressOf(Variable->address) != Each.Pointer ||
      Variable->size != sizeof(void *))
    return;
  bool IsNew = !Directive.frame->hasCopy(Target.context(), *Variable);
  Mapping &Holder = storageOf(*Variable);
  if (!IsNew && !Holder.Pointers.contains(Each.Pointer))
    return;
  Address Host = loadPointer(Each.Pointer);
  const Mapping *Pointee = Host ? Target.buffers().holding(Host) : nullptr;
  if (!Pointee)
    return;
  Holder.Pointers.try_emplace(Each.Pointer);
  redirectUnattached(On.Work, Holder, Each.Pointer, Pointee->translate(Host));
}

void Operation::setPointers() {
  PointerWriter Writer(On.Work);
  for (const Move &Each : Data) {
    if (!Each.Holder || Each.Holder->IsConstant)
      continue;
    Address Host = loadPointer(Each.Pointer);
    Address OnDevice = Each.Mapped ? Each.Mapped->translate(Host) : 0;
    Writer.set(Each.Holder->translate(Each.Pointer), OnDevice);
    // A pointer variable is never copied, but an object that holds one may be.
    if (Each.Holder->Host.size() > sizeof(void *) ||
        std::ranges::find(Data, Each.Holder, &Move::Mapped) != Data.end())
      Each.Holder->Pointers[Each.Pointer] = {Host, OnDevice, 1};
    else
      Each.Holder->Pointers.erase(Each.Pointer);
  }
}

Address Operation::argumentFor(const offloadcc_capture &Capture) {
  Address Host = addressOf(Capture.host);
  bool IsValue = Capture.kind == OFFLOADCC_BY_LOCAL_POINTER;
  if (IsValue && Tiles && Tiles->supplies(Capture))
    return 0;
  // What setPointers() has just written need not be read back.
  for (const Move &Each : std::views::reverse(Data))
    if (IsValue && Each.Pointer == Host && Each.Holder &&
        !Each.Holder->IsConstant)
      return Each.Mapped ? Each.Mapped->translate(loadPointer(Host)) : 0;
  int Storage =
      Capture.kind == OFFLOADCC_BY_STATIC ? OFFLOADCC_STATIC : OFFLOADCC_LOCAL;
  Address Copy = storageOf({Capture.name, Capture.host, Capture.size, Storage})
                     .translate(Host);
  return IsValue ? fetchPointer(On, Copy) : Copy;
}

void Operation::launch(KernelCall &Call) {
  if (!On.IsAsync)
    Target.finishRegions();
  if (Report) {
    Report->state("Start target function");
    On.Work.call([Report = Report] { Report->regionStarts(); });
  }
  if (Tiles)
    Tiles->run(Call);
  else
    Call.launch();
  if (Report)
    On.Work.call([Report = Report] { Report->regionEnds(); });
  On.checkpoint();
}

/// The host goes on changing its loop counters and sizes, and may return. So a
/// local comes back only if the region changed it and the frame is still there.
void Operation::receiveLocalLater(const Move &Each) {
  struct Values {
    std::array<std::byte, MaxCapturedSize> Before, After;
  };
  auto Saved = std::make_shared<Values>();
  Range Host = Each.Bytes.span();
  std::ranges::copy(hostBytes(Host), Saved->Before.begin());
  transfer(On, Direction::ToHost,
           Section(Range::of(Saved->After.data(), Host.size())),
           Each.Bytes.movedBy(Each.Mapped->Offset), Each.Ref->text);
  On.Work.call(
      [Saved, Host, Status = Directive.frame->status(),
       WasSent = Each.has(OFFLOADCC_IN),
       Images = mayPointToFunction(Each) ? &On.Owner.images() : nullptr] {
        if (Images)
          translateFunctionBack(*Images, addressOf(Saved->After.data()));
        std::scoped_lock Guard(Status->Lock);
        if (!Status->HasReturned &&
            (!WasSent || std::memcmp(Saved->Before.data(), Saved->After.data(),
                                     Host.size()) != 0))
          std::memcpy(pointerTo(Host.Begin), Saved->After.data(), Host.size());
      });
  noteQueuedWrite(On, Host);
}

/// Whether an item that the region does not write shares its device copy with
/// one that it may.
bool Operation::isWrittenByAlias(const Move &Each) const {
  return Each.has(OFFLOADCC_UNWRITTEN) && Each.Mapped && !Each.Bytes.empty() &&
         std::ranges::any_of(Data, [&](const Move &Other) {
           return Other.Mapped == Each.Mapped &&
                  Other.Ref->variable != Each.Ref->variable &&
                  !Other.has(OFFLOADCC_UNWRITTEN) &&
                  (Other.Pointer ||
                   Other.Bytes.span().overlaps(Each.Bytes.span()));
         });
}

void Operation::receiveData(const Move &Each) {
  if (Each.Item->into || Each.has(OFFLOADCC_TARGETPTR))
    return transfer(On, Direction::ToHost, Each.HostBytes,
                    Each.Bytes.movedBy(Each.Mapped->Offset), Each.Ref->text);
  if (On.defersWork() && isLocal(Each) && isPlainValue(Each) &&
      !Each.has(OFFLOADCC_REFERENCE))
    return receiveLocalLater(Each);
  constexpr unsigned MayBeConstant = OFFLOADCC_CONSTANT | OFFLOADCC_UNWRITTEN;
  CopiesFrameLater |=
      isLocal(Each) ||
      (On.IsAsync && Each.has(OFFLOADCC_IMPLICIT | MayBeConstant) &&
       isOnOwnStack(Each.Bytes.span().Begin));
  download(On, *Each.Mapped, Each.Bytes, Each.Ref->text,
           Each.has(MayBeConstant) ? Store::Changes : Store::All);
  if (mayPointToFunction(Each))
    On.Work.call([&Images = On.Owner.images(), Slot = Each.Data] {
      translateFunctionBack(Images, Slot);
    });
}

/// A member that the region points at memory of its own goes to the host, and
/// comes back later, as it is.
void Operation::collectMember(const Move &Each) {
  Mapping *Holder = holderOf(Each);
  if (!Holder || Holder->IsConstant)
    return;
  Address Slot = Holder->translate(Each.Pointer);
  auto Known = Holder->Pointers.find(Each.Pointer);
  if (Known == Holder->Pointers.end())
    return rememberIfSet(On, Slot, loadPointer(Each.Pointer));
  if (Known->second.Count)
    return;
  if (Address Value = fetchPointer(On, Slot);
      Value != Known->second.DeviceValue) {
    Address Function = Target.context().images().hostFunction(Value);
    Known->second.Assigned = Function            ? Function
                             : isPoisoned(Value) ? Value & ~PoisonBits
                                                 : Value;
    if (Known->second.Assigned == Value)
      rememberDevicePointer(Value);
  }
}

void Operation::receive() {
  for (const Move &Each : Data)
    if (Each.Pointer && Each.has(OFFLOADCC_ASSIGNED))
      collectMember(Each);
  for (Move &Each : Data) {
    if (Each.isAllocatedByRegion())
      adoptPreallocated(Each);
    // A new targetptr's old value need not have pointed anywhere.
    bool HasHostSide = Each.Item->into || !Each.has(OFFLOADCC_TARGETPTR);
    if ((Each.copies(OFFLOADCC_OUT) && HasHostSide) || isWrittenByAlias(Each)) {
      receiveData(Each);
      Received += Each.Bytes.bytes();
    }
  }
  On.finish();
  for (const Move &Each : Data) {
    if (!Each.Pointer || !Each.Mapped)
      continue;
    if (Each.has(OFFLOADCC_FREE) &&
        (Each.IsCounted || !Each.has(OFFLOADCC_ALLOC)))
      Target.buffers().release(*Each.Mapped);
    else
      Target.buffers().removeIfUnused(*Each.Mapped);
  }
}

} // namespace offloadcc::rt
