#include "core/Monitor.h"
#include "core/Environment.h"
#include "core/Error.h"
#include "core/Profile.h"
#include "core/Trace.h"

namespace offloadcc::rt {
namespace {

struct Monitor {
  long NotifyMask = 0;
  std::mutex Lock; // Guards what follows.
  std::optional<Profile> Timing;
  std::optional<Trace> Timeline;
};

Monitor *TheMonitor = nullptr;

struct Wording {
  long NotifyBit;
  const char *Verb, *Noun;
};

Wording wordingOf(Action What) {
  switch (What) {
  case Action::Launch:
    return {1, "launch", "kernel"};
  case Action::Upload:
    return {2, "upload", "data"};
  case Action::Download:
    return {2, "download", "data"};
  case Action::DeviceCopy:
    return {2, "copy", "data"};
  case Action::EnterCompute:
    return {4, "enter", "compute region"};
  case Action::EnterData:
    return {4, "enter", "data region"};
  case Action::ExitData:
    return {4, "leave", "data region"};
  case Action::Update:
    return {4, "enter", "update"};
  case Action::Wait:
    return {8, "wait", "queue"};
  case Action::Allocate:
    return {16, "alloc", "data"};
  case Action::Release:
    return {16, "free", "data"};
  case Action::Map:
  case Action::Unmap:
    return {0, "", ""};
  }
  __builtin_unreachable();
}

Record recordOf(const Activity &Event) {
  const offloadcc_site *Site = ThisThread.Site;
  return {Event.What,
          Site && Site->file ? Site->file : "",
          Site && Site->function ? Site->function : "",
          Event.Variable ? Event.Variable : "",
          Site ? Site->line : 0,
          &Event.Where,
          hostThreadNumber(),
          Event.Bytes,
          Event.Shape};
}

void notify(const Record &Event) {
  Wording Words = wordingOf(Event.What);
  if (!(TheMonitor->NotifyMask & Words.NotifyBit))
    return;
  Context &Target = Event.Where->Owner;
  std::string Label = Target.device().info().Label;
  if (!Target.isHost())
    for (char &Letter : Label)
      Letter = std::toupper(Letter);
  std::string Line =
      fmt::format("{} {} {}  file={} function={} line={} device={} threadid={}",
                  Words.Verb, Label, Words.Noun, Event.File, Event.Function,
                  Event.Line, Target.number(), Event.HostThread);
  if (Event.Where->IsAsync)
    Line += fmt::format(" queue={}", Event.Where->Name);
  const LaunchShape &Shape = Event.Shape;
  if (Event.What == Action::Launch)
    Line += fmt::format(
        " num_gangs={0} num_workers={1} vector_length={2} grid={0} block={3}",
        Shape.gangCount(), Shape.Workers, Shape.Lanes,
        Shape.Workers * Shape.Lanes);
  else if (Event.Bytes)
    Line += fmt::format(" variable={} bytes={}", Event.Variable, Event.Bytes);
  Line += '\n';
  std::fputs(Line.c_str(), stderr);
}

void keep(const Record &Event, bool TookTime) {
  std::scoped_lock Guard(TheMonitor->Lock);
  if (TheMonitor->Timing)
    TheMonitor->Timing->add(Event);
  if (TheMonitor->Timeline && TookTime)
    TheMonitor->Timeline->add(Event);
}

/// Intel's runtime takes what is no number for 0.
long intelLevel(const char *Name) {
  auto Given = readSetting({Name});
  return Given ? std::strtol(Given->Value.c_str(), nullptr, 10) : 0;
}

Monitor *createMonitor() {
  auto Result = std::make_unique<Monitor>();
  constexpr long LaunchesAndTransfers = 3, Everything = 31;
  if (long Level = intelLevel("H_TRACE"); Level > 0)
    Result->NotifyMask = Level == 1 ? LaunchesAndTransfers : Everything;
  if (auto Mask = readSetting(
          {"NV_ACC_NOTIFY", "NVCOMPILER_ACC_NOTIFY", "PGI_ACC_NOTIFY"}))
    Result->NotifyMask = Mask->integer(0, 255);
  if (auto Time =
          readSetting({"NV_ACC_TIME", "NVCOMPILER_ACC_TIME", "PGI_ACC_TIME"});
      Time ? Time->integer(0, 255) : intelLevel("H_TIME"))
    Result->Timing.emplace();
  if (auto File = readSetting({"OFFLOADCC_TRACE"}))
    Result->Timeline.emplace(File->Value);
  return Result->NotifyMask || Result->Timing || Result->Timeline
             ? Result.release()
             : nullptr;
}

/// Runs after the destructors of everything that uses this library.
[[gnu::destructor]] void printTiming() {
  if (!TheMonitor || isBrokenByFork())
    return;
  std::scoped_lock Guard(TheMonitor->Lock);
  if (TheMonitor->Timing) {
    std::fflush(stdout);
    std::fputs(TheMonitor->Timing->text().c_str(), stderr);
  }
}

} // namespace

void startMonitor() {
  [[maybe_unused]] static const bool IsStarted = [] {
    TheMonitor = createMonitor();
    if (TheMonitor)
      IsMonitoring = true;
    return true;
  }();
}

void logActivityNow(const Activity &Event) {
  raiseEvent(Event);
  if (!TheMonitor)
    return;
  Record Done = recordOf(Event);
  notify(Done);
  keep(Done, false);
}

void TimedActivity::begin(const Activity &Event) {
  ForTools = EventPair(Event);
  if (!TheMonitor)
    return;
  Record Started = recordOf(Event);
  notify(Started);
  if (!TheMonitor->Timing && !TheMonitor->Timeline)
    return;
  Result = std::make_shared<Record>(std::move(Started));
  Event.Where.Work.call([Timed = Result] { Timed->Start = Clock::now(); });
}

void TimedActivity::end() {
  Result->Where->Work.call([Timed = Result] {
    Timed->End = Clock::now();
    keep(*Timed, true);
  });
}

} // namespace offloadcc::rt
