// OFFLOAD_REPORT, in the layout of Intel's runtime.
#ifndef OFFLOADCC_RUNTIME_LEO_REPORT_H
#define OFFLOADCC_RUNTIME_LEO_REPORT_H

#include "core/Monitor.h"

namespace offloadcc::rt {

/// The lines about one directive.
class OffloadReport {
public:
  /// Prints the opening lines. Returns null when reports are off.
  static std::shared_ptr<OffloadReport> begin(int Device);
  /// 0 when reports are off.
  static int level();
  /// For _Offload_report.
  static void enable(bool IsOn);

  OffloadReport(int Device, int Level);

  void state(std::string_view Text) const;
  void variable(const char *Name, unsigned Flags, std::size_t Bytes) const;
  void regionStarts() { RegionStart = Clock::now(); }
  void regionEnds() { RegionTime = Clock::now() - RegionStart; }
  void finish(std::size_t Sent, std::size_t Received) const;

private:
  std::string line(std::string_view Side, std::string_view Label,
                   std::string_view Value) const;

  int Device, Level;
  long Tag;
  Clock::time_point Start = Clock::now(), RegionStart;
  Clock::duration RegionTime{};
};

} // namespace offloadcc::rt

#endif
