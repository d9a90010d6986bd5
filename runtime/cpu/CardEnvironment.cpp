#include "cpu/CardEnvironment.h"
#include "core/Error.h"
#include "cpu/Threads.h"
#include <cstdlib>
#include <set>

namespace offloadcc::rt {

/// Looks in a list such as "A=1|B=2".
static char *findInList(const char *List, std::string_view Name) {
  static std::mutex Lock;
  // getenv's results stay valid.
  static auto &Values = *new std::set<std::string>;
  for (const std::string &Entry : split(List, '|')) {
    if (!Entry.starts_with(Name) || Entry[Name.size()] != '=')
      continue;
    std::scoped_lock Guard(Lock);
    return const_cast<char *>(
        Values.insert(Entry.substr(Name.size() + 1)).first->c_str());
  }
  return nullptr;
}

char *deviceVariable(int Device, const char *Name) {
  auto Prefix = readSetting({"MIC_ENV_PREFIX"});
  if (!Prefix)
    return std::getenv(Name);
  std::string Shared = Prefix->Value;
  if (!Shared.ends_with('_'))
    Shared += '_';
  std::string Own = fmt::format("{}{}_", Shared, Device);
  for (const std::string &Start : {Own, Shared}) {
    if (char *Value = std::getenv((Start + Name).c_str()))
      return Value;
    if (const char *List = std::getenv((Start + "ENV").c_str()))
      if (char *Value = findInList(List, Name))
        return Value;
  }
  return nullptr;
}

std::optional<int> requestedProcessors() {
  static const auto Count = []() -> std::optional<int> {
    if (auto Requested = readSetting({"OFFLOADCC_CPU_PROCS"}))
      return Requested->integer(1, 4096);
    return std::nullopt;
  }();
  return Count;
}

int reportedProcessors() {
  // A card had four threads to a core and kept one core for itself, so programs
  // use count / 4 - 1.
  return requestedProcessors().value_or(std::max(processorCount(), 8));
}

} // namespace offloadcc::rt

using namespace offloadcc::rt;

int offloadcc_device_processors() { return reportedProcessors(); }

char *offloadcc_device_getenv(int Device, const char *Name) {
  // An image's constructors run before it is told its number.
  return deviceVariable(ThisThread.Device < 0 ? Device : ThisThread.Device,
                        Name);
}

void offloadcc_device_exit(int Device, int Code) {
  fatal("process on the device {} unexpectedly exited with code {}", Device,
        Code);
}
