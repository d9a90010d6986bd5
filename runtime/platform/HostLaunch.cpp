#include "platform/HostLaunch.h"
#include "core/KernelCall.h"
#include "platform/Platform.h"

namespace offloadcc::rt {

void runOnHost(const offloadcc_launch &Request, Dialect Source) {
  KernelCall Call(hostContext().direct(), Request, Source);
  Call.bind([&](const offloadcc_capture &Capture) {
    if (Capture.kind == OFFLOADCC_BY_FUNCTION ||
        Capture.kind == OFFLOADCC_BY_LOCAL_POINTER)
      return loadPointer(addressOf(Capture.host));
    if (Capture.kind == OFFLOADCC_BY_CURRENT_VALUE)
      return Call.valueOf(Capture);
    return Capture.kind == OFFLOADCC_BY_CLOSURE ? Call.copyOf(Capture)
                                                : addressOf(Capture.host);
  });
  Call.launch();
}

void runInPlace(const offloadcc_launch &Request, Dialect Source) {
  offloadcc_launch OneGang = Request;
  std::ranges::fill(OneGang.gangs, 1);
  runOnHost(OneGang, Source);
}

} // namespace offloadcc::rt
