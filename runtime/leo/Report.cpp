#include "leo/Report.h"
#include "core/Environment.h"
#include "core/Error.h"

namespace offloadcc::rt {

static std::atomic<bool> IsEnabled = true;
static std::atomic<long> NextTag = 0;

static void print(const std::string &Text) {
  std::fputs(Text.c_str(), stdout);
  std::fflush(stdout);
}

static std::string seconds(Clock::duration Time) {
  return fmt::format("{:.6f}(seconds)",
                     std::chrono::duration<double>(Time).count());
}

void OffloadReport::enable(bool IsOn) { IsEnabled = IsOn; }

int OffloadReport::level() {
  static const int Level = [] {
    auto Given = readSetting({"OFFLOAD_REPORT"});
    return Given ? Given->integer(0, 3) : 0;
  }();
  return IsEnabled ? Level : 0;
}

std::shared_ptr<OffloadReport> OffloadReport::begin(int Device) {
  int Level = level();
  return Level ? std::make_shared<OffloadReport>(Device, Level) : nullptr;
}

OffloadReport::OffloadReport(int Device, int Level)
    : Device(Device), Level(Level), Tag(NextTag++) {
  print(fmt::format("[Offload] [MIC {0}] [File]                    {1}\n"
                    "[Offload] [MIC {0}] [Line]                    {2}\n"
                    "[Offload] [MIC {0}] [Tag]                     Tag {3}\n",
                    Device, ThisThread.Site->file, ThisThread.Site->line, Tag));
}

std::string OffloadReport::line(std::string_view Side, std::string_view Label,
                                std::string_view Value) const {
  return fmt::format("[Offload] {:<7} [Tag {}] {:<17} {}\n", Side, Tag, Label,
                     Value);
}

void OffloadReport::state(std::string_view Text) const {
  if (Level >= 3)
    print(line("[HOST]", "[State]", Text));
}

void OffloadReport::variable(const char *Name, unsigned Flags,
                             std::size_t Bytes) const {
  if (Level < 3)
    return;
  const char *Clause = Flags & OFFLOADCC_IN
                           ? (Flags & OFFLOADCC_OUT ? "INOUT" : "IN")
                           : (Flags & OFFLOADCC_OUT ? "OUT" : "NOCOPY");
  print(line(fmt::format("[MIC {}]", Device), "[Var]",
             fmt::format("{}  {}  {} (bytes)", Name, Clause, Bytes)));
}

void OffloadReport::finish(std::size_t Sent, std::size_t Received) const {
  std::string Card = fmt::format("[MIC {}]", Device);
  auto Data = [&](std::string_view Label, std::size_t Bytes) {
    return Level >= 2 ? line(Card, Label, fmt::format("{} (bytes)", Bytes))
                      : "";
  };
  state("Finish offload");
  print(line("[HOST]", "[CPU Time]", seconds(Clock::now() - Start)) +
        Data("[CPU->MIC Data]", Sent) +
        line(Card, "[MIC Time]", seconds(RegionTime)) +
        Data("[MIC->CPU Data]", Received) + "\n");
}

} // namespace offloadcc::rt
