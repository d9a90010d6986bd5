#include "core/Trace.h"
#include "core/Environment.h"
#include "core/Error.h"
#include <bit>
#include <cerrno>
#include <fcntl.h>
#include <unistd.h>

namespace offloadcc::rt {

/// The length of the multi-byte UTF-8 character that starts \p Text, or 0.
static std::size_t characterLength(std::string_view Text) {
  auto Byte = [&](std::size_t I) {
    return static_cast<unsigned char>(Text[I]);
  };
  std::size_t Length = std::countl_one(Byte(0));
  if (Length < 2 || Length > 4 || Length > Text.size())
    return 0;
  char32_t Code = Byte(0) & (0x7f >> Length);
  for (std::size_t I = 1; I < Length; ++I) {
    if ((Byte(I) & 0xc0) != 0x80)
      return 0;
    Code = Code << 6 | (Byte(I) & 0x3f);
  }
  constexpr char32_t Smallest[] = {0, 0, 0x80, 0x800, 0x10000};
  bool IsSurrogate = Code >= 0xd800 && Code < 0xe000;
  return Code >= Smallest[Length] && Code <= 0x10ffff && !IsSurrogate ? Length
                                                                      : 0;
}

std::string quoteJson(std::string_view Text) {
  std::string Quoted = "\"";
  while (!Text.empty()) {
    unsigned char First = Text.front();
    std::size_t Length = characterLength(Text);
    if (Length)
      Quoted += Text.substr(0, Length);
    else if (First < ' ' || First > '~' || First == '"' || First == '\\')
      Quoted += fmt::format("\\u{:04x}", First);
    else
      Quoted += Text.front();
    Text.remove_prefix(std::max<std::size_t>(Length, 1));
  }
  return Quoted + '"';
}

/// As the launchers of Open MPI, MPICH and Slurm give it, or -1.
static long mpiRank() {
  auto Rank = readSetting(
      {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"});
  return Rank ? Rank->integer(0, INT32_MAX) : -1;
}

static std::string tracePath(std::string Path, long Rank) {
  bool IsUnique = Rank <= 0;
  for (auto [Mark, Number] : {std::pair<const char *, long>{"%p", getpid()},
                              {"%r", std::max(Rank, 0L)}})
    for (std::size_t At; (At = Path.find(Mark)) != std::string::npos;
         IsUnique = true)
      Path.replace(At, 2, std::to_string(Number));
  std::size_t Dot = Path.find_last_of("./");
  if (!IsUnique)
    Path.insert(Dot != std::string::npos && Path[Dot] == '.' ? Dot
                                                             : Path.size(),
                fmt::format(".{}", Rank));
  return Path;
}

Trace::Trace(std::string Pattern)
    : Path(tracePath(std::move(Pattern), mpiRank())) {
  File = open(Path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  // The time of day lines up the traces of different processes.
  auto Now = std::chrono::duration_cast<std::chrono::microseconds>(
      std::chrono::system_clock::now().time_since_epoch());
  append(fmt::format(R"({{"ph":"M","pid":0,"name":"offloadcc_trace",)"
                     R"("args":{{"version":1,"rank":{},"start":{}}}}})",
                     mpiRank(), Now.count()));
}

Trace::~Trace() { close(File); }

void Trace::append(const std::string &Object) {
  constexpr std::string_view Ending = "\n]}\n";
  std::string Text = fmt::format(
      "{}\n{}{}", Length ? "," : R"({"traceEvents":[)", Object, Ending);
  if (File < 0 || pwrite(File, Text.data(), Text.size(), Length) !=
                      static_cast<ssize_t>(Text.size())) {
    SiteScope NoDirective(nullptr);
    fatal("cannot write the OFFLOADCC_TRACE file '{}': {}", Path,
          std::strerror(errno));
  }
  Length += Text.size() - Ending.size();
}

void Trace::add(const Record &Event) {
  // A child of fork would write over its parent's events.
  if (getpid() != Writer)
    return;
  const Queue &Where = *Event.Where;
  auto [Process, IsNewProcess] =
      Processes.emplace(&Where.Owner, Processes.size() + 1);
  if (IsNewProcess)
    append(fmt::format(
        R"({{"ph":"M","pid":{},"name":"process_name","args":{{"name":{}}}}})",
        Process->second, quoteJson(Where.Owner.name())));

  // Host threads share the synchronous queue, and their work there overlaps.
  auto [Track, IsNewTrack] =
      Tracks.emplace(std::pair(&Where, Where.IsAsync ? 0 : Event.HostThread),
                     Tracks.size() + 1);
  std::string Place =
      fmt::format(R"("pid":{},"tid":{})", Process->second, Track->second);
  if (IsNewTrack)
    append(fmt::format(
        R"({{"ph":"M",{},"name":"thread_name","args":{{"name":{}}}}})", Place,
        quoteJson(Where.IsAsync
                      ? "queue " + Where.Name
                      : fmt::format("host thread {}", Event.HostThread))));

  const char *Category = Event.What == Action::Launch     ? "kernel"
                         : Event.What == Action::Upload   ? "upload"
                         : Event.What == Action::Download ? "download"
                         : Event.What == Action::Wait     ? "wait"
                                                          : "copy";
  std::string Subject = Event.Variable;
  std::string Details;
  if (Event.What == Action::Launch || Event.What == Action::Wait)
    Subject = fmt::format("{}:{}", Event.Function, Event.Line);
  if (Event.What == Action::Launch)
    Details = fmt::format(R"(,"gangs":{})", Event.Shape.gangCount());
  else if (Event.What != Action::Wait)
    Details = fmt::format(R"(,"variable":{},"bytes":{})",
                          quoteJson(Event.Variable), Event.Bytes);

  auto Microseconds = [](Clock::duration Time) {
    long Nanoseconds = std::chrono::nanoseconds(Time).count();
    return fmt::format("{}.{:03}", Nanoseconds / 1000, Nanoseconds % 1000);
  };
  append(fmt::format(R"({{"ph":"X",{},"ts":{},"dur":{},"cat":"{}","name":{},)"
                     R"("args":{{"file":{},"line":{},"function":{}{}}}}})",
                     Place, Microseconds(Event.Start - Origin),
                     Microseconds(Event.End - Event.Start), Category,
                     quoteJson(fmt::format("{} {}", Category, Subject)),
                     quoteJson(Event.File), Event.Line,
                     quoteJson(Event.Function), Details));
}

} // namespace offloadcc::rt
