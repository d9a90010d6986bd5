#include "leo/CardEnvironment.h"
#include "core/Error.h"
#include "cpu/Threads.h"
#include <cstdlib>
#include <functional>
#include <map>
#include <set>
#include <unistd.h>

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
  return requestedProcessors().value_or(
      std::max((processorCount() + 3) / 4 * 4, 8));
}

/// Calls \p Use with the device's own generator, which starts as rand()'s does.
static void withGenerator(int Device,
                          const std::function<void(random_data &)> &Use) {
  struct Generator {
    Generator() { initstate_r(1, State.data(), State.size(), &Data); }
    alignas(int) std::array<char, 128> State{};
    random_data Data{};
  };
  static std::mutex Lock;
  static auto &ByDevice = *new std::map<int, Generator>;
  std::scoped_lock Guard(Lock);
  Use(ByDevice[Device].Data);
}

} // namespace offloadcc::rt

using namespace offloadcc::rt;

int offloadcc_device_processors() { return reportedProcessors(); }

int offloadcc_device_all_processors() {
  // The core that a card kept for itself was left out of teams, but counted
  // here.
  constexpr int Reserved = 4;
  return reportedProcessors() + Reserved;
}

long offloadcc_device_sysconf(int Name) {
  return Name == _SC_NPROCESSORS_ONLN || Name == _SC_NPROCESSORS_CONF
             ? offloadcc_device_all_processors()
             : sysconf(Name);
}

int offloadcc_device_rand(int Device) {
  std::int32_t Value = 0;
  withGenerator(Device, [&](random_data &Data) { random_r(&Data, &Value); });
  return Value;
}

void offloadcc_device_srand(int Device, unsigned Seed) {
  withGenerator(Device, [&](random_data &Data) { srandom_r(Seed, &Data); });
}

char *offloadcc_device_getenv(int Device, const char *Name) {
  // An image's constructors run before it is told its number.
  return deviceVariable(ThisThread.Device < 0 ? Device : ThisThread.Device,
                        Name);
}

void offloadcc_device_exit(int Device, int Code) {
  fatal("process on the device {} unexpectedly exited with code {}", Device,
        Code);
}
