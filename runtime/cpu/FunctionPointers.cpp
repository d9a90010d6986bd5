// A host function's address can reach the device inside any data that is
// copied, so an image asks about each pointer that it calls.
#include "core/Platform.h"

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
