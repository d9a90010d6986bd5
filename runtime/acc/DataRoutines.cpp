// The routines of openacc.h that concern data.
#include "acc/Selection.h"
#include "core/Error.h"
#include "core/ToolEvents.h"
#include "core/Transfer.h"

using namespace offloadcc::rt;

static Range rangeOf(const void *Start, std::size_t Size) {
  Range Bytes = Range::of(Start, Size);
  if (static_cast<std::ptrdiff_t>(Size) < 0 || Bytes.End < Bytes.Begin)
    fatal(acc_error_invalid_argument,
          "the data at {} has a negative length, {}", Start,
          static_cast<std::ptrdiff_t>(Size));
  return Bytes;
}

/// Calls \p Act with the current device's data, unless that is the host.
template <typename Function> static void withData(int Id, Function &&Act) {
  AccDevice &Target = currentDevice();
  if (Target.isHost())
    return;
  const Queue &On = Target.queue(Id);
  Act(*Target.data(On), On);
}

static void *enter(Range Host, unsigned Flags, int Id) {
  Address Result = Host.Begin;
  withData(Id, [&](DataEnvironment &Present, const Queue &On) {
    EventPair Entering(acc_ev_enter_data_start, On);
    Pieces Data(Host, Flags);
    Present.enter(On, Data, Lifetime::Dynamic);
    Result = Data.front().Mapped ? Data.front().Mapped->translate(Host.Begin)
                                 : Present.translate(Host.Begin).value_or(0);
  });
  return pointerTo(Result);
}

static void exitData(Pieces Data, unsigned Flags, int Id) {
  withData(Id, [&](DataEnvironment &Present, const Queue &On) {
    EventPair Leaving(acc_ev_exit_data_start, On);
    Present.exitData(On, Data, Flags);
  });
}

static void update(Pieces Data, int Id) {
  withData(Id, [&](DataEnvironment &Present, const Queue &On) {
    EventPair Updating(acc_ev_update_start, On);
    Present.update(On, Data, 0);
  });
}

static void attach(const void *Pointer, int Id) {
  withData(Id, [&](DataEnvironment &Present, const Queue &On) {
    Pieces Data({}, OFFLOADCC_ATTACH, Pointer);
    Present.enter(On, Data, Lifetime::Dynamic);
  });
}

static void copy(Direction Way, void *To, const void *From, std::size_t Size,
                 int Id) {
  if (Size == 0)
    return;
  if (!To || !From)
    fatal(acc_error_invalid_null_pointer, "cannot copy {} bytes from {} to {}",
          Size, From, To);
  AccDevice &Target = currentDevice();
  for (const void *OnDevice : {Way == Direction::ToHost ? From : To,
                               Way == Direction::ToDevice ? To : From})
    if (!Target.isHost() && !IsMemoryManaged &&
        !Target.context().isDeviceAddress(addressOf(OnDevice)))
      fatal(acc_error_invalid_argument, "{} is not an address on {}{}",
            OnDevice, Target.context().name(),
            note("acc_deviceptr gives the device address of host data"));
  const Queue &On = Target.queue(Id);
  transfer(On, Way, Section(rangeOf(To, Size)), Section(rangeOf(From, Size)),
           routineVariable());
  On.finish();
}

static Address presentAddress(AccDevice &Target, Range Host) {
  if (Target.isHost())
    return Host.Begin;
  auto Present = Target.data();
  const Mapping *Mapped = Present->table().holding(Host.Begin);
  if (Mapped && Mapped->Host.contains(Host))
    return Mapped->translate(Host.Begin);
  if (!IsMemoryManaged)
    Present->reportAbsent(routineVariable(), Host);
  return Host.Begin;
}

static void copyBetween(void *To, const void *From, std::size_t Size,
                        int ToNumber, int FromNumber, int Id) {
  if (Size == 0)
    return;
  AccDevice &Source = deviceOfType(currentType(), FromNumber);
  Address Target =
      presentAddress(deviceOfType(currentType(), ToNumber), rangeOf(To, Size));
  Address Origin = presentAddress(Source, rangeOf(From, Size));
  const Queue &On = Source.queue(Id);
  transfer(On, Direction::OnDevice, Section(Range::of(Target, Size)),
           Section(Range::of(Origin, Size)), routineVariable());
  On.finish();
}

void *acc_copyin(const void *Host, size_t Size) {
  OFFLOADCC_ROUTINE;
  return enter(rangeOf(Host, Size), OFFLOADCC_IN, acc_async_sync);
}

void acc_copyin_async(const void *Host, size_t Size, int Id) {
  OFFLOADCC_ROUTINE;
  enter(rangeOf(Host, Size), OFFLOADCC_IN, Id);
}

void *acc_create(const void *Host, size_t Size) {
  OFFLOADCC_ROUTINE;
  return enter(rangeOf(Host, Size), 0, acc_async_sync);
}

void acc_create_async(const void *Host, size_t Size, int Id) {
  OFFLOADCC_ROUTINE;
  enter(rangeOf(Host, Size), 0, Id);
}

void acc_copyout(void *Host, size_t Size) {
  OFFLOADCC_ROUTINE;
  exitData({rangeOf(Host, Size), OFFLOADCC_OUT}, 0, acc_async_sync);
}

void acc_copyout_async(void *Host, size_t Size, int Id) {
  OFFLOADCC_ROUTINE;
  exitData({rangeOf(Host, Size), OFFLOADCC_OUT}, 0, Id);
}

void acc_copyout_finalize(void *Host, size_t Size) {
  OFFLOADCC_ROUTINE;
  exitData({rangeOf(Host, Size), OFFLOADCC_OUT}, OFFLOADCC_FINALIZE,
           acc_async_sync);
}

void acc_copyout_finalize_async(void *Host, size_t Size, int Id) {
  OFFLOADCC_ROUTINE;
  exitData({rangeOf(Host, Size), OFFLOADCC_OUT}, OFFLOADCC_FINALIZE, Id);
}

void acc_delete(const void *Host, size_t Size) {
  OFFLOADCC_ROUTINE;
  exitData({rangeOf(Host, Size), 0}, 0, acc_async_sync);
}

void acc_delete_async(const void *Host, size_t Size, int Id) {
  OFFLOADCC_ROUTINE;
  exitData({rangeOf(Host, Size), 0}, 0, Id);
}

void acc_delete_finalize(const void *Host, size_t Size) {
  OFFLOADCC_ROUTINE;
  exitData({rangeOf(Host, Size), 0}, OFFLOADCC_FINALIZE, acc_async_sync);
}

void acc_delete_finalize_async(const void *Host, size_t Size, int Id) {
  OFFLOADCC_ROUTINE;
  exitData({rangeOf(Host, Size), 0}, OFFLOADCC_FINALIZE, Id);
}

void acc_update_device(const void *Host, size_t Size) {
  OFFLOADCC_ROUTINE;
  update({rangeOf(Host, Size), OFFLOADCC_IN}, acc_async_sync);
}

void acc_update_device_async(const void *Host, size_t Size, int Id) {
  OFFLOADCC_ROUTINE;
  update({rangeOf(Host, Size), OFFLOADCC_IN}, Id);
}

void acc_update_self(void *Host, size_t Size) {
  OFFLOADCC_ROUTINE;
  update({rangeOf(Host, Size), OFFLOADCC_OUT}, acc_async_sync);
}

void acc_update_self_async(void *Host, size_t Size, int Id) {
  OFFLOADCC_ROUTINE;
  update({rangeOf(Host, Size), OFFLOADCC_OUT}, Id);
}

void acc_map_data(const void *Host, void *OnDevice, size_t Size) {
  OFFLOADCC_ROUTINE;
  if (!Host || !Size)
    fatal(acc_error_invalid_null_pointer, "cannot map {} bytes at {}", Size,
          Host);
  withData(acc_async_sync, [&](DataEnvironment &Present, const Queue &) {
    Present.mapData(rangeOf(Host, Size), addressOf(OnDevice));
  });
}

void acc_unmap_data(const void *Host) {
  OFFLOADCC_ROUTINE;
  withData(acc_async_sync, [&](DataEnvironment &Present, const Queue &) {
    Present.unmapData(addressOf(Host));
  });
}

void *acc_deviceptr(const void *Host) {
  Address Result = addressOf(Host);
  withData(acc_async_sync, [&](DataEnvironment &Present, const Queue &) {
    const Mapping *Mapped = Present.table().holding(Result);
    if (!Mapped)
      Mapped = Present.table().reachedThrough(Result);
    if (Mapped)
      Result = Mapped->translate(Result);
    else if (!IsMemoryManaged)
      Result = 0;
  });
  return pointerTo(Result);
}

void *acc_hostptr(const void *OnDevice) {
  Address Result = addressOf(OnDevice);
  withData(acc_async_sync, [&](DataEnvironment &Present, const Queue &) {
    for (const Mapping *Each : Present.table().all()) {
      if (Each->Host.contains(Result - Each->Offset)) {
        Result -= Each->Offset;
        return;
      }
    }
    if (!IsMemoryManaged)
      Result = 0;
  });
  return pointerTo(Result);
}

int acc_is_present(const void *Host, size_t Size) {
  bool Result = true;
  withData(acc_async_sync, [&](DataEnvironment &Present, const Queue &) {
    Range Mapped = Present.table().rangeHolding(addressOf(Host));
    Result = Mapped.empty() ? IsMemoryManaged.load()
                            : Size <= Mapped.End - addressOf(Host);
  });
  return Result;
}

void acc_attach(const void *Pointer) {
  OFFLOADCC_ROUTINE;
  attach(Pointer, acc_async_sync);
}

void acc_attach_async(const void *Pointer, int Id) {
  OFFLOADCC_ROUTINE;
  attach(Pointer, Id);
}

void acc_detach(const void *Pointer) {
  OFFLOADCC_ROUTINE;
  exitData({{}, OFFLOADCC_ATTACH, Pointer}, 0, acc_async_sync);
}

void acc_detach_async(const void *Pointer, int Id) {
  OFFLOADCC_ROUTINE;
  exitData({{}, OFFLOADCC_ATTACH, Pointer}, 0, Id);
}

void acc_detach_finalize(const void *Pointer) {
  OFFLOADCC_ROUTINE;
  exitData({{}, OFFLOADCC_ATTACH, Pointer}, OFFLOADCC_FINALIZE, acc_async_sync);
}

void acc_detach_finalize_async(const void *Pointer, int Id) {
  OFFLOADCC_ROUTINE;
  exitData({{}, OFFLOADCC_ATTACH, Pointer}, OFFLOADCC_FINALIZE, Id);
}

void *acc_malloc(size_t Size) {
  OFFLOADCC_ROUTINE;
  return currentDevice().allocate(Size);
}

void acc_free(void *Block) {
  OFFLOADCC_ROUTINE;
  currentDevice().free(Block);
}

void acc_memcpy_to_device(void *To, const void *From, size_t Size) {
  OFFLOADCC_ROUTINE;
  copy(Direction::ToDevice, To, From, Size, acc_async_sync);
}

void acc_memcpy_to_device_async(void *To, const void *From, size_t Size,
                                int Id) {
  OFFLOADCC_ROUTINE;
  copy(Direction::ToDevice, To, From, Size, Id);
}

void acc_memcpy_from_device(void *To, const void *From, size_t Size) {
  OFFLOADCC_ROUTINE;
  copy(Direction::ToHost, To, From, Size, acc_async_sync);
}

void acc_memcpy_from_device_async(void *To, const void *From, size_t Size,
                                  int Id) {
  OFFLOADCC_ROUTINE;
  copy(Direction::ToHost, To, From, Size, Id);
}

void acc_memcpy_device(void *To, const void *From, size_t Size) {
  OFFLOADCC_ROUTINE;
  copy(Direction::OnDevice, To, From, Size, acc_async_sync);
}

void acc_memcpy_device_async(void *To, const void *From, size_t Size, int Id) {
  OFFLOADCC_ROUTINE;
  copy(Direction::OnDevice, To, From, Size, Id);
}

void acc_memcpy_d2d(void *To, const void *From, size_t Size, int ToNumber,
                    int FromNumber) {
  OFFLOADCC_ROUTINE;
  copyBetween(To, From, Size, ToNumber, FromNumber, acc_async_sync);
}

void acc_memcpy_d2d_async(void *To, const void *From, size_t Size, int ToNumber,
                          int FromNumber, int Id) {
  OFFLOADCC_ROUTINE;
  copyBetween(To, From, Size, ToNumber, FromNumber, Id);
}

void acc_present_dump() {
  withData(acc_async_sync, [](DataEnvironment &Present, const Queue &On) {
    std::string Text = fmt::format("Present table of {}\n", On.Owner.name());
    for (const Mapping *Each : Present.table().all())
      Text += fmt::format(
          "host:{:#x} device:{:#x} size:{} presentcount:{}+{} {} name:{}\n",
          Each->Host.Begin, Each->translate(Each->Host.Begin),
          Each->Host.size(), Each->Structured + Each->IsPermanent,
          Each->Dynamic, describe(Each->Site), Each->Name);
    std::fputs(Text.c_str(), stdout);
  });
}

// Other names for the same routines.
#define OFFLOADCC_ALIAS(Name, Target)                                          \
  [[gnu::alias(#Target)]] decltype(Target) Name
extern "C" {
OFFLOADCC_ALIAS(acc_pcopyin, acc_copyin);
OFFLOADCC_ALIAS(acc_present_or_copyin, acc_copyin);
OFFLOADCC_ALIAS(acc_pcreate, acc_create);
OFFLOADCC_ALIAS(acc_present_or_create, acc_create);
OFFLOADCC_ALIAS(acc_update_host, acc_update_self);
OFFLOADCC_ALIAS(acc_update_host_async, acc_update_self_async);
OFFLOADCC_ALIAS(acc_updatein, acc_update_device);
OFFLOADCC_ALIAS(acc_updateout, acc_update_self);
OFFLOADCC_ALIAS(acc_present_dump_all, acc_present_dump);
}
