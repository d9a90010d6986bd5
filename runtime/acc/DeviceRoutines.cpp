// The routines of openacc.h that concern devices and queues.
#include "acc/Selection.h"
#include "core/Error.h"
#include <thread>

using namespace offloadcc::rt;

static AccDevice &numbered(int Number) {
  return deviceOfType(currentType(), Number);
}

static Context *contextOf(int Number, acc_device_t Type) {
  if (Type == acc_device_current)
    return &currentDevice().context();
  std::span<AccDevice *const> Devices = devicesOfType(Type);
  return Number >= 0 && static_cast<std::size_t>(Number) < Devices.size()
             ? &Devices[Number]->context()
             : nullptr;
}

static int waitForAny(AccDevice &Target, std::span<const int> Ids) {
  for (;;) {
    bool HasQueue = false;
    for (const int &Id : Ids) {
      if (Id == acc_async_sync)
        continue;
      HasQueue = true;
      if (pollAll(Target.pendingWork(Id)))
        return &Id - Ids.data();
    }
    if (!HasQueue)
      return -1;
    std::this_thread::sleep_for(std::chrono::microseconds(20));
  }
}

int acc_get_num_devices(acc_device_t Type) {
  return devicesOfType(Type).size();
}

void acc_set_device_type(acc_device_t Type) {
  OFFLOADCC_ROUTINE;
  selectDevice(Type, std::nullopt);
}

acc_device_t acc_get_device_type() { return currentType(); }

void acc_set_device_num(int Number, acc_device_t Type) {
  OFFLOADCC_ROUTINE;
  selectDevice(Type, Number);
}

int acc_get_device_num(acc_device_t Type) { return currentNumber(Type); }

size_t acc_get_property(int Number, acc_device_t Type,
                        acc_device_property_t Property) {
  Context *Target = contextOf(Number, Type);
  if (!Target)
    return 0;
  std::size_t Memory = Target->device().info().Memory;
  switch (Property) {
  case acc_property_memory:
    return Memory;
  case acc_property_free_memory:
    return Memory - std::min(Memory, Target->bytesInUse() +
                                         Target->device().memoryOfOthers());
  case acc_property_shared_memory_support:
    return Target->isHost() || IsMemoryManaged;
  default:
    return 0;
  }
}

const char *acc_get_property_string(int Number, acc_device_t Type,
                                    acc_device_property_t Property) {
  Context *Target = contextOf(Number, Type);
  if (!Target)
    return nullptr;
  const DeviceInfo &Info = Target->device().info();
  switch (Property) {
  case acc_property_name:
    return Info.Name.c_str();
  case acc_property_vendor:
    return Info.Vendor.c_str();
  case acc_property_driver:
    return Info.Driver.c_str();
  default:
    return nullptr;
  }
}

void acc_init(acc_device_t Type) {
  OFFLOADCC_ROUTINE;
  offloadcc_acc_init(&RoutineSite, Type, nullptr);
}

void acc_init_device(int Number, acc_device_t Type) {
  OFFLOADCC_ROUTINE;
  offloadcc_acc_init(&RoutineSite, Type, &Number);
}

void acc_shutdown(acc_device_t Type) {
  OFFLOADCC_ROUTINE;
  offloadcc_acc_shutdown(&RoutineSite, Type, nullptr);
}

void acc_shutdown_device(int Number, acc_device_t Type) {
  OFFLOADCC_ROUTINE;
  offloadcc_acc_shutdown(&RoutineSite, Type, &Number);
}

int offloadcc_device_is(int Type) {
  return Type != acc_device_none && Type != acc_device_host &&
         Type != acc_device_radeon;
}

int acc_on_device(acc_device_t Type) {
  return ThisThread.Device >= 0 ? offloadcc_device_is(Type)
                                : Type == acc_device_host;
}

int acc_async_test(int Id) {
  OFFLOADCC_ROUTINE;
  return pollAll(currentDevice().pendingWork(Id));
}

int acc_async_test_device(int Id, int Number) {
  OFFLOADCC_ROUTINE;
  return pollAll(numbered(Number).pendingWork(Id));
}

int acc_async_test_all() {
  return pollAll(currentDevice().context().pendingWork());
}

int acc_async_test_all_device(int Number) {
  return pollAll(numbered(Number).context().pendingWork());
}

void acc_wait(int Id) {
  OFFLOADCC_ROUTINE;
  await(currentDevice().queue(acc_async_sync), currentDevice().pendingWork(Id));
}

void acc_wait_device(int Id, int Number) {
  OFFLOADCC_ROUTINE;
  await(currentDevice().queue(acc_async_sync),
        numbered(Number).pendingWork(Id));
}

void acc_wait_async(int Awaited, int Id) {
  OFFLOADCC_ROUTINE;
  await(currentDevice().queue(Id), currentDevice().pendingWork(Awaited));
}

void acc_wait_device_async(int Awaited, int Id, int Number) {
  OFFLOADCC_ROUTINE;
  await(currentDevice().queue(Id), numbered(Number).pendingWork(Awaited));
}

void acc_wait_all() {
  OFFLOADCC_ROUTINE;
  await(currentDevice().queue(acc_async_sync),
        currentDevice().context().pendingWork());
}

void acc_wait_all_device(int Number) {
  OFFLOADCC_ROUTINE;
  await(currentDevice().queue(acc_async_sync),
        numbered(Number).context().pendingWork());
}

void acc_wait_all_async(int Id) {
  OFFLOADCC_ROUTINE;
  await(currentDevice().queue(Id), currentDevice().context().pendingWork());
}

void acc_wait_all_device_async(int Id, int Number) {
  OFFLOADCC_ROUTINE;
  await(currentDevice().queue(Id), numbered(Number).context().pendingWork());
}

int acc_wait_any(int Count, int *Ids) {
  OFFLOADCC_ROUTINE;
  return waitForAny(currentDevice(), {Ids, Ids + std::max(Count, 0)});
}

int acc_wait_any_device(int Count, int *Ids, int Number) {
  OFFLOADCC_ROUTINE;
  return waitForAny(numbered(Number), {Ids, Ids + std::max(Count, 0)});
}

int acc_get_default_async() { return defaultQueue(); }

void acc_set_default_async(int Id) {
  OFFLOADCC_ROUTINE;
  setDefaultQueue(Id);
}

void acc_async_wait(int Id) { acc_wait(Id); }
void acc_async_wait_all() { acc_wait_all(); }
void acc_set_device(acc_device_t Type) { acc_set_device_type(Type); }
acc_device_t acc_get_device() { return acc_get_device_type(); }

size_t acc_get_memory() {
  return acc_get_property(0, acc_device_current, acc_property_memory);
}

size_t acc_get_free_memory() {
  return acc_get_property(0, acc_device_current, acc_property_free_memory);
}

size_t acc_bytesalloc() { return currentDevice().context().bytesInUse(); }
void acc_clear_freelists() { currentDevice().context().pool().trim(); }

void *acc_get_cuda_stream(int Id) {
  OFFLOADCC_ROUTINE;
  return currentDevice().queue(Id).Work.nativeHandle();
}

int acc_set_cuda_stream(int Id, void *Handle) {
  OFFLOADCC_ROUTINE;
  Stream &Work = currentDevice().queue(Id).Work;
  Work.adoptNativeHandle(Handle);
  return Work.nativeHandle() == Handle;
}

void *acc_get_current_cuda_context() {
  return currentDevice().context().device().nativeContext();
}
