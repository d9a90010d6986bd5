// Moves bytes in the processor's memory, on all cores when there are many.
#ifndef OFFLOADCC_RUNTIME_CPU_COPY_H
#define OFFLOADCC_RUNTIME_CPU_COPY_H

#include "core/Device.h"

namespace offloadcc::rt {

void copyBox(const Box &Bytes);
void zeroBytes(Range Bytes);

} // namespace offloadcc::rt

#endif
