#ifndef OFFLOADCC_PLAN_DEVICETYPES_H
#define OFFLOADCC_PLAN_DEVICETYPES_H

#include "llvm/ADT/StringSwitch.h"
#include <optional>

namespace offloadcc {

/// The acc_device_t that `device_type(Name)` means on `init`, `set` and
/// `shutdown`. The user need not include the header that has these values.
inline std::optional<int> deviceTypeNumber(llvm::StringRef Name) {
  Name.consume_front("acc_device_");
  return llvm::StringSwitch<std::optional<int>>(Name.lower())
      .Cases({"default", "*"}, 1)
      .Cases({"host", "multicore"}, 2)
      .Case("not_host", 3)
      .Cases({"nvidia", "tesla"}, 4)
      .Case("radeon", 5)
      .Case("cpu", 11)
      .Default(std::nullopt);
}

} // namespace offloadcc

#endif
