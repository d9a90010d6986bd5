// A host function's address can reach the device inside any data that is
// copied, so an image asks about each pointer that it calls. The device's
// address can reach the host in the same way, so its functions ask who calls
// them.
#include "core/Error.h"
#include "cpu/CpuImage.h"
#include "platform/Platform.h"
#include <unwind.h>

using namespace offloadcc::rt;

void *offloadcc_device_function(int Device, void *Pointer) {
  struct Answer {
    void *Asked, *Given;
    int Device;
    unsigned Generation;
  };
  // A loop of calls must not queue for the images' lock.
  static constinit thread_local std::array<Answer, 31> Recent{};
  Answer &Known = Recent[addressOf(Pointer) % Recent.size()];
  unsigned Generation = moduleGeneration();
  if (Known.Asked != Pointer || Known.Device != Device ||
      Known.Generation != Generation) {
    Address Copy = devicesOf(DeviceKind::Cpu)[Device]->images().function(
        addressOf(Pointer));
    Known = {Pointer, Copy ? pointerTo(Copy) : Pointer, Device, Generation};
  }
  return Known.Given;
}

/// Device code may have passed a callback to a function that only the host has.
static bool hasDeviceCaller() {
  int ImageFrames = 0;
  _Unwind_Backtrace(
      [](_Unwind_Context *Frame, void *Count) {
        *static_cast<int *>(Count) += isInCpuImage(_Unwind_GetIP(Frame));
        return _URC_NO_REASON;
      },
      &ImageFrames);
  // The first is that of the function that asks.
  return ImageFrames > 1;
}

void *offloadcc_host_function(int Device, void *Function, const void *Caller,
                              const char *Name) {
  // The system's libraries start threads and tasks for regions.
  if (ThisThread.Device >= 0 || isInCpuImage(addressOf(Caller)) ||
      !isInProgram(addressOf(Caller)) || hasDeviceCaller())
    return nullptr;
  Context &Owner = *devicesOf(DeviceKind::Cpu)[Device];
  if (Address Own = Owner.images().hostFunction(addressOf(Function)))
    return pointerTo(Own);
  fatal("the host calls '{}' through a pointer that was set on {}, and it "
        "would use that device's globals{}",
        Name, Owner.name(),
        note("mark the function with 'acc routine' or 'target(mic)', or set "
             "the pointer on the host"));
}
