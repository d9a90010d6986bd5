// Which devices OpenACC's device types mean, and each thread's current one.
#ifndef OFFLOADCC_RUNTIME_ACC_SELECTION_H
#define OFFLOADCC_RUNTIME_ACC_SELECTION_H

#include "acc/AccDevice.h"

namespace offloadcc::rt {

/// Empty when the machine has none of that type.
std::span<AccDevice *const> devicesOfType(acc_device_t Type);

/// A negative number means the default device, and others wrap around. It is an
/// error if the type has no device.
AccDevice &deviceOfType(acc_device_t Type, int Number);

/// In device code this is the host, so that directives there run in place.
AccDevice &currentDevice();
acc_device_t currentType();
/// The current number, if \p Type were made current.
int currentNumber(acc_device_t Type);

/// With no \p Number, the current one stays if the type has it.
void selectDevice(acc_device_t Type, std::optional<int> Number);

} // namespace offloadcc::rt

#endif
