// The routines of offload.h, but for streams.
#include "core/Error.h"
#include "intel/offload.h"
#include "leo/CardEnvironment.h"
#include "leo/LeoDevice.h"
#include "leo/OpenMp.h"
#include "leo/Report.h"

using namespace offloadcc::rt;

int _Offload_number_of_devices() { return LeoDevice::all().size(); }

int _Offload_get_device_number() { return ThisThread.Device; }

int offloadcc_device_physical_number(int Device) {
  std::span<LeoDevice *const> Devices = LeoDevice::all();
  return static_cast<std::size_t>(Device) < Devices.size()
             ? Devices[Device]->physicalNumber()
             : Device;
}

int _Offload_get_physical_device_number() {
  return offloadcc_device_physical_number(ThisThread.Device);
}

int _Offload_signaled(int Device, void *Tag) {
  OFFLOADCC_ROUTINE;
  LeoDevice *Target = LeoDevice::numbered(Device);
  auto Point = Target ? Target->signalled(addressOf(Tag)) : nullptr;
  return !Point || Point->poll();
}

void _Offload_report(int IsOn) {
  if (IsOn == 0 || IsOn == 1)
    OffloadReport::enable(IsOn);
}

static int deviceIndex(int Device) {
  LeoDevice *Target = LeoDevice::numbered(Device);
  return Target ? Target->number() : 0;
}

static OpenMpSettings settingsOf(int Device) {
  // The default number of threads depends on the images.
  if (LeoDevice *Target = LeoDevice::numbered(Device))
    Target->context().images().update();
  return openMpSettings(deviceIndex(Device));
}

template <typename Function> static void change(int Device, Function Change) {
  changeOpenMpSettings(deviceIndex(Device), Change);
}

// As in Intel's runtime, the type is not looked at.

void omp_set_num_threads_target(TARGET_TYPE, int Device, int Threads) {
  change(Device,
         [=](OpenMpSettings &Now) { Now.Threads = std::max(Threads, 1); });
}

int omp_get_max_threads_target(TARGET_TYPE, int Device) {
  return settingsOf(Device).Threads;
}

int omp_get_num_procs_target(TARGET_TYPE, int) {
  offloadcc_device_counts_processors();
  return reportedProcessors();
}

void omp_set_dynamic_target(TARGET_TYPE, int Device, int IsDynamic) {
  change(Device, [=](OpenMpSettings &Now) { Now.IsDynamic = IsDynamic != 0; });
}

int omp_get_dynamic_target(TARGET_TYPE, int Device) {
  return settingsOf(Device).IsDynamic;
}

void omp_set_nested_target(TARGET_TYPE, int Device, int IsNested) {
  change(Device, [=](OpenMpSettings &Now) {
    Now.ActiveLevels = IsNested ? NestedActiveLevels : 1;
  });
}

int omp_get_nested_target(TARGET_TYPE, int Device) {
  return settingsOf(Device).ActiveLevels > 1;
}

void omp_set_schedule_target(TARGET_TYPE, int Device, omp_sched_t Kind,
                             int Chunk) {
  change(Device, [=](OpenMpSettings &Now) {
    Now.Schedule = Kind;
    Now.Chunk = Chunk;
  });
}

void omp_get_schedule_target(TARGET_TYPE, int Device, omp_sched_t *Kind,
                             int *Chunk) {
  OpenMpSettings Now = settingsOf(Device);
  *Kind = static_cast<omp_sched_t>(Now.Schedule);
  *Chunk = Now.Chunk;
}
