// Keeps kernels from following host pointers, which would otherwise work on a
// device in the host's process and fail on any other.
#ifndef OFFLOADCC_RUNTIME_CORE_POISON_H
#define OFFLOADCC_RUNTIME_CORE_POISON_H

#include "core/Device.h"

namespace offloadcc::rt {

/// Moves an address into the kernel's half of the address space. Poisoned
/// pointers keep their order and distances, and any access through one faults.
inline constexpr Address PoisonBits = 0xffff'8000'0000'0000;

/// Small negative numbers, as in `(void *)-1`, are not poisoned pointers.
inline bool isPoisoned(Address Value) {
  return (Value & PoisonBits) == PoisonBits && Value < -PageSize;
}

/// Records a pointer that a kernel made, as with malloc, and that the host has.
/// A device may share the host's heap, so the address alone does not show this.
void rememberDevicePointer(Address Value);
bool cameFromDevice(Address Value);

/// Returns what a kernel gets in place of the unmapped pointer \p Host, and
/// remembers its name.
Address poison(Address Host, const char *Name, Dialect Source);

/// \p Path without `this` and the C++ library's private members: `v` for
/// `this->v._M_impl._M_start`.
std::string userName(std::string_view Path);

/// Tells the user how to map the data that the pointer \p Path leads to.
std::string adviseMapping(std::string_view Path, Dialect Source);

/// The name of the pointer that \p Fault came from, or null.
const char *poisonedName(Address Fault);

/// Ends the program, naming the pointer, if \p Fault came from poison().
void reportIfPoisoned(Address Fault);

} // namespace offloadcc::rt

#endif
