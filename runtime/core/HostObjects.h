// Asks the dynamic loader about the program's static storage.
#ifndef OFFLOADCC_RUNTIME_CORE_HOSTOBJECTS_H
#define OFFLOADCC_RUNTIME_CORE_HOSTOBJECTS_H

#include "core/Range.h"
#include <vector>

namespace offloadcc::rt {

/// The addresses of the program or shared library that holds \p At; empty if
/// none does.
Range loadedObjectAt(Address At);

/// Whether \p At is in a loaded object's read-only data.
bool isReadOnly(Address At);

/// What the static object \p Bytes held when the program was loaded. Bytes past
/// the end of the result were 0.
std::vector<std::byte> staticInitialValue(Range Bytes);

} // namespace offloadcc::rt

#endif
