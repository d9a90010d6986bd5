#include "core/Profile.h"
#include <fmt/format.h>

namespace offloadcc::rt {

static long microseconds(Clock::duration Time) {
  return std::chrono::duration_cast<std::chrono::microseconds>(Time).count();
}

void Profile::add(const Record &Event) {
  if (Event.What >= Action::Wait || Event.What == Action::ExitData)
    return;
  Totals &Sums = ByLine[{Event.File, Event.Function, Event.Where->Owner.name()}]
                       [Event.Line][Event.What];
  Clock::duration Time = Event.End - Event.Start;
  ++Sums.Count;
  Sums.Bytes += Event.Bytes;
  Sums.Sum += Time;
  Sums.Min = std::min(Sums.Min, Time);
  Sums.Max = std::max(Sums.Max, Time);
  Sums.LastShape = Event.Shape;
}

std::string Profile::text() const {
  std::string Text = "\nAccelerator Kernel Timing data\n";
  auto Out = std::back_inserter(Text);
  auto Times = [](const Totals &Sums) {
    return fmt::format("{} time{}", Sums.Count, Sums.Count == 1 ? "" : "s");
  };
  for (const auto &[Where, Lines] : ByLine) {
    Clock::duration Sum{};
    for (const auto &[Line, Actions] : Lines)
      for (const auto &[What, Sums] : Actions)
        Sum += Sums.Sum;
    const auto &[File, Function, DeviceName] = Where;
    fmt::format_to(Out, "{}\n  {}  {}\n    time(us): {}\n",
                   File.empty() ? "(runtime routines)" : File, Function,
                   DeviceName, microseconds(Sum));

    for (const auto &[Line, Actions] : Lines) {
      for (auto [What, Name] :
           {std::pair(Action::EnterCompute, "compute region"),
            std::pair(Action::EnterData, "data region"),
            std::pair(Action::Update, "update directive")})
        if (Actions.contains(What))
          fmt::format_to(Out, "    {}: {} reached {}\n", Line, Name,
                         Times(Actions.at(What)));

      for (const auto &[What, Sums] : Actions) {
        if (What >= Action::EnterCompute)
          break;
        if (What == Action::Launch)
          fmt::format_to(Out,
                         "        {}: kernel launched {}\n"
                         "            grid: [{}]  block: [{}]\n",
                         Line, Times(Sums), Sums.LastShape.gangCount(),
                         Sums.LastShape.Workers * Sums.LastShape.Lanes);
        else
          fmt::format_to(Out, "        {}: data {} transfers: {}\n", Line,
                         What == Action::Upload     ? "copyin"
                         : What == Action::Download ? "copyout"
                                                    : "device",
                         Sums.Count);
        fmt::format_to(
            Out, "            device time(us): total={} max={} min={} avg={}\n",
            microseconds(Sums.Sum), microseconds(Sums.Max),
            microseconds(Sums.Min), microseconds(Sums.Sum / Sums.Count));
        if (What != Action::Launch)
          fmt::format_to(Out, "            bytes: total={} avg={}\n",
                         Sums.Bytes, Sums.Bytes / Sums.Count);
      }
    }
  }
  return Text;
}

} // namespace offloadcc::rt
