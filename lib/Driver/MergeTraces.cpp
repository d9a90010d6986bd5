#include "MergeTraces.h"
#include "offloadcc/Support/Files.h"
#include "offloadcc/Support/Messages.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace llvm;

namespace offloadcc::driver {
namespace {

struct Trace {
  /// Such as "rank 3".
  std::string Label;
  /// The time of day at its time 0, in microseconds.
  int64_t Start = 0;
  json::Array Events;
};

Expected<Trace> readTrace(StringRef Path) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return createFileError(Path, File.getError());
  Expected<json::Value> Parsed = json::parse((*File)->getBuffer());
  if (!Parsed)
    return createFileError(Path, Parsed.takeError());

  json::Object *Root = Parsed->getAsObject();
  json::Array *Events = Root ? Root->getArray("traceEvents") : nullptr;
  const json::Object *Header = nullptr;
  if (Events && !Events->empty() &&
      all_of(*Events, [](json::Value &Each) { return Each.getAsObject(); }))
    Header = Events->front().getAsObject()->getObject("args");
  if (!Header || !Header->getInteger("start"))
    return createStringError("'" + Path +
                             "' is not one process's OFFLOADCC_TRACE file from "
                             "this release");
  int64_t Rank = Header->getInteger("rank").value_or(-1);
  Trace Result{Rank < 0 ? json::fixUTF8(sys::path::filename(Path))
                        : "rank " + std::to_string(Rank),
               *Header->getInteger("start"), std::move(*Events)};
  Result.Events.erase(Result.Events.begin());
  return Result;
}

std::string mergedText(MutableArrayRef<Trace> Traces) {
  int64_t Origin = min_element(Traces, [](const Trace &A, const Trace &B) {
                     return A.Start < B.Start;
                   })->Start;
  std::map<std::pair<const Trace *, int64_t>, int64_t> Processes;
  json::Array All;
  for (Trace &Each : Traces)
    for (json::Value &Value : Each.Events) {
      json::Object &Event = *Value.getAsObject();
      Event["pid"] =
          Processes
              .try_emplace({&Each, Event.getInteger("pid").value_or(0)},
                           Processes.size() + 1)
              .first->second;
      if (std::optional<double> Time = Event.getNumber("ts"))
        Event["ts"] = *Time + (double(Each.Start) - double(Origin));
      if (json::Object *Args = Event.getObject("args");
          Args && Event.getString("name") == "process_name")
        (*Args)["name"] =
            Each.Label + ": " + Args->getString("name").value_or("").str();
      All.push_back(std::move(Value));
    }
  std::string Text;
  raw_string_ostream(Text) << json::Value(
                                  json::Object{{"traceEvents", std::move(All)}})
                           << '\n';
  return Text;
}

} // namespace

bool mergeTraces(ArrayRef<const char *> Args) {
  StringRef Output = "-";
  std::vector<Trace> Traces;
  for (size_t I = 0; I < Args.size(); ++I)
    if (StringRef(Args[I]) == "-o" && I + 1 < Args.size())
      Output = Args[++I];
    else if (!succeeded(readTrace(Args[I]).moveInto(Traces.emplace_back())))
      return false;
  if (Traces.empty()) {
    printError("--merge-traces needs the files to merge");
    return false;
  }
  return succeeded(writeFile(Output, mergedText(Traces)));
}

} // namespace offloadcc::driver
