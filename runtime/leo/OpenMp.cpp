#include "leo/OpenMp.h"
#include "core/Error.h"
#include "cpu/LastThread.h"
#include "cpu/Worker.h"
#include "leo/CardEnvironment.h"
#include "leo/RegionStack.h"
#include "offloadcc/image.h"
#include <cstdlib>
#include <map>
#include <omp.h>
#include <utility>

// Null in a program without OpenMP.
extern "C" void kmp_set_defaults(const char *);
#pragma weak omp_get_level
#pragma weak omp_get_max_threads
#pragma weak omp_set_num_threads
#pragma weak omp_get_dynamic
#pragma weak omp_set_dynamic
#pragma weak omp_get_max_active_levels
#pragma weak omp_set_max_active_levels
#pragma weak omp_get_schedule
#pragma weak omp_set_schedule
#pragma weak kmp_set_defaults

namespace offloadcc::rt {
namespace {

struct SharedState {
  std::mutex Lock;
  /// Threads is 0 until something chooses a number.
  std::map<int, OpenMpSettings> ByDevice;
  /// Device code asks how many processors there are.
  bool CountsProcessors = false;
  /// For regions reached inside a host parallel region.
  std::vector<Worker *> IdleHelpers;
};

SharedState &shared() {
  static auto &State = *new SharedState;
  return State;
}

constinit thread_local int TeamSize = 0;
constinit thread_local bool HasOneThread = false;

void readSchedule(const Setting &Given, OpenMpSettings &Result) {
  std::vector<std::string> Parts =
      split(split(Given.lowerCase(), ':').back(), ',');
  constexpr std::array Kinds = {"static", "dynamic", "guided", "auto"};
  const auto *Kind = std::ranges::find(Kinds, Parts.front());
  if (Kind == Kinds.end())
    Given.reject("static, dynamic, guided or auto");
  Result.Schedule = Kind - Kinds.begin() + 1;
  if (Parts.size() > 1)
    Result.Chunk = Setting{Given.Name, Parts[1]}.integer(1, INT32_MAX);
}

OpenMpSettings readSettings(int Device) {
  auto IsOn = [&](const char *Name) {
    auto Given = readDeviceSetting(Device, Name);
    return Given && (Given->lowerCase() == "true" || Given->Value == "1");
  };
  OpenMpSettings Result{.Threads = 0};
  Result.IsDynamic = IsOn("OMP_DYNAMIC");
  if (IsOn("OMP_NESTED"))
    Result.ActiveLevels = NestedActiveLevels;
  if (auto Given = readDeviceSetting(Device, "OMP_NUM_THREADS")) {
    std::vector<std::string> Levels = split(Given->Value, ',');
    Result.Threads = Setting{Given->Name, Levels.front()}.integer(1, 32768);
    if (Levels.size() > 1)
      Result.ActiveLevels = NestedActiveLevels;
  }
  if (auto Given = readDeviceSetting(Device, "OMP_MAX_ACTIVE_LEVELS"))
    Result.ActiveLevels = Given->integer(0, INT32_MAX);
  if (auto Given = readDeviceSetting(Device, "OMP_SCHEDULE"))
    readSchedule(*Given, Result);
  return Result;
}

/// The caller locks.
OpenMpSettings &storedSettings(int Device) {
  auto &ByDevice = shared().ByDevice;
  auto Found = ByDevice.find(Device);
  return Found != ByDevice.end() ? Found->second
                                 : ByDevice[Device] = readSettings(Device);
}

OpenMpSettings threadSettings() {
  OpenMpSettings Now{omp_get_max_threads(), omp_get_dynamic(),
                     omp_get_max_active_levels()};
  omp_sched_t Kind;
  omp_get_schedule(&Kind, &Now.Chunk);
  Now.Schedule = Kind;
  return Now;
}

void switchSettings(const OpenMpSettings &From, const OpenMpSettings &To) {
  if (To.Threads != From.Threads)
    omp_set_num_threads(To.Threads);
  if (To.IsDynamic != From.IsDynamic)
    omp_set_dynamic(To.IsDynamic);
  if (To.ActiveLevels != From.ActiveLevels)
    omp_set_max_active_levels(To.ActiveLevels);
  if (To.Schedule != From.Schedule || To.Chunk != From.Chunk)
    omp_set_schedule(static_cast<omp_sched_t>(To.Schedule), To.Chunk);
}

void runWithDeviceSettings(int Device, const std::function<void()> &Region) {
  OpenMpSettings Host = threadSettings();
  OpenMpSettings Before = openMpSettings(Device);
  if (TeamSize)
    Before.Threads = TeamSize;
  switchSettings(Host, Before);
  runOnRegionStack(Region);
  OpenMpSettings After = threadSettings();
  switchSettings(After, Host);
  if (After == Before)
    return;
  changeOpenMpSettings(Device, [&](OpenMpSettings &Stored) {
    if (After.Threads == Before.Threads)
      After.Threads = Stored.Threads;
    Stored = After;
  });
}

Worker &takeHelper() {
  std::scoped_lock Guard(shared().Lock);
  if (shared().IdleHelpers.empty())
    return Worker::start();
  Worker *Helper = shared().IdleHelpers.back();
  shared().IdleHelpers.pop_back();
  return *Helper;
}

/// OpenMP has one stack size for all its threads, and reads it when it starts.
[[gnu::constructor]] void passOnStackSize() {
  if (const char *Size = deviceVariable(0, "OMP_STACKSIZE"))
    setenv("OMP_STACKSIZE", Size, false);
}

/// After one team of 240, idle threads that spin for libomp's usual 200 ms make
/// every later launch slow.
void shortenIdleSpinning() {
  if (kmp_set_defaults && !readSetting({"KMP_BLOCKTIME", "OMP_WAIT_POLICY"}))
    kmp_set_defaults("KMP_BLOCKTIME=200us");
}

} // namespace

OpenMpSettings openMpSettings(int Device) {
  std::scoped_lock Guard(shared().Lock);
  OpenMpSettings Now = storedSettings(Device);
  // Code that counts processors expects teams of that size, as on a card.
  if (!Now.Threads)
    Now.Threads = shared().CountsProcessors
                      ? reportedProcessors()
                      : requestedProcessors().value_or(processorCount());
  return Now;
}

void changeOpenMpSettings(int Device,
                          const std::function<void(OpenMpSettings &)> &Change) {
  std::scoped_lock Guard(shared().Lock);
  Change(storedSettings(Device));
}

void setThreadTeamSize(int Threads) { TeamSize = Threads; }

static void runWithFreshOpenMp(int Device,
                               const std::function<void()> &Region) {
  if (!omp_get_level)
    return runOnRegionStack(Region);
  static std::once_flag Tuned;
  std::call_once(Tuned, shortenIdleSpinning);
  if (omp_get_level() == 0)
    return runWithDeviceSettings(Device, Region);

  Worker &Helper = takeHelper();
  Helper.waitFor(Helper.submit([&] { runWithDeviceSettings(Device, Region); }));
  std::scoped_lock Guard(shared().Lock);
  shared().IdleHelpers.push_back(&Helper);
}

/// For a \p Region that calls no OpenMP routine. Its teams have one thread.
static void runWithoutTeams(const std::function<void()> &Region) {
  if (!omp_get_level)
    return runOnRegionStack(Region);
  // Lowering the number of threads would disband the idle team.
  int Levels = omp_get_max_active_levels();
  omp_set_max_active_levels(0);
  ScopedValue Alone(HasOneThread, true);
  runOnRegionStack(Region);
  omp_set_max_active_levels(Levels);
}

void runAsOnCard(const Launch &Kernel, int Device,
                 const std::function<void()> &Region) {
  if (Kernel.Shape.UsesOneThread)
    runWithoutTeams(Region);
  else
    runWithFreshOpenMp(Device, Region);
}

} // namespace offloadcc::rt

void offloadcc_device_set_defaults(const char *Text) {
  // A placement on the card's cores would apply to the host's threads too.
  std::string_view Given = Text;
  if (kmp_set_defaults && !Given.starts_with("KMP_AFFINITY") &&
      !Given.starts_with("KMP_PLACE_THREADS"))
    kmp_set_defaults(Text);
}

void offloadcc_device_joins_team() {
  static constinit thread_local bool HasJoined = false;
  if (std::exchange(HasJoined, true))
    return;
  offloadcc::rt::blockAsynchronousSignals();
  offloadcc::rt::markBackgroundThread();
}

int offloadcc_device_is_alone() { return offloadcc::rt::HasOneThread; }

int offloadcc_device_needs_no_team() {
  // In a host's team, the loop's constructs would bind to that team.
  return offloadcc::rt::HasOneThread && omp_get_level() == 0;
}

void offloadcc_device_counts_processors() {
  std::scoped_lock Guard(offloadcc::rt::shared().Lock);
  offloadcc::rt::shared().CountsProcessors = true;
}
