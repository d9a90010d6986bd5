// The totals that NV_ACC_TIME prints.
#ifndef OFFLOADCC_RUNTIME_CORE_PROFILE_H
#define OFFLOADCC_RUNTIME_CORE_PROFILE_H

#include "core/Monitor.h"
#include <tuple>

namespace offloadcc::rt {

class Profile {
public:
  void add(const Record &Event);
  std::string text() const;

private:
  struct Totals {
    std::size_t Count = 0, Bytes = 0;
    Clock::duration Sum{}, Min = Clock::duration::max(), Max{};
    LaunchShape LastShape;
  };
  /// File, function and device.
  using Place = std::tuple<std::string, std::string, std::string>;

  std::map<Place, std::map<int, std::map<Action, Totals>>> ByLine;
};

} // namespace offloadcc::rt

#endif
