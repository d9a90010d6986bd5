// Asks the system about the program's static storage and stacks.
#ifndef OFFLOADCC_RUNTIME_CORE_HOSTMEMORY_H
#define OFFLOADCC_RUNTIME_CORE_HOSTMEMORY_H

#include "core/Range.h"
#include <vector>

namespace offloadcc::rt {

/// The addresses of the program or shared library that holds \p At; empty if
/// none does.
Range loadedObjectAt(Address At);

/// The addresses of the executable.
Range mainProgram();

/// Whether \p At, which a symbol of \p Library is bound to, is another object's
/// definition. The program's stub for a function and its relocated copy of a
/// variable are not.
bool isOverriding(Address At, Range Library);

/// Whether \p At is in a loaded object's read-only data.
bool isReadOnly(Address At);

/// Whether \p At is in the calling thread's stack, and so may be dead soon
/// after the current directive.
bool isOnOwnStack(Address At);

/// The part of \p Bytes that can be read and is joined to \p Inside.
Range readableAround(Address Inside, Range Bytes);

/// What the static object \p Bytes held when the program was loaded. Bytes past
/// the end of the result were 0.
std::vector<std::byte> staticInitialValue(Range Bytes);

} // namespace offloadcc::rt

#endif
