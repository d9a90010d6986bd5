// No exception may leave device code.
#ifndef OFFLOADCC_RUNTIME_CPU_EXCEPTIONS_H
#define OFFLOADCC_RUNTIME_CPU_EXCEPTIONS_H

#include "offloadcc/abi.h"

namespace offloadcc::rt {

/// Calls \p Code. If it throws, or ends its thread, that is an error at the
/// directive in progress.
void callDeviceCode(const offloadcc_arg *Args, offloadcc_kernel Code);

} // namespace offloadcc::rt

#endif
