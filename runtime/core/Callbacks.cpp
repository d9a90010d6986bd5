#include "core/Callbacks.h"
#include "core/Environment.h"
#include "core/Error.h"
#include "core/Monitor.h"
#include <dlfcn.h>
#include <utility>

// The reference makes the linker export a program's own definition.
extern "C" [[gnu::weak]] decltype(acc_register_library) acc_register_library;

namespace offloadcc::rt {
namespace {

struct Registration {
  acc_callback Function;
  int Count = 1;
  bool IsEnabled = true;
};

struct CallbackRegistry {
  struct Listeners {
    std::vector<Registration> All;
    bool IsEnabled = true;
  };

  std::mutex Lock;
  /// acc_ev_none has no callbacks, and its switch is for all events.
  std::array<Listeners, acc_ev_last> ByEvent;
};

CallbackRegistry &callbackRegistry() {
  static auto &Callbacks = *new CallbackRegistry;
  return Callbacks;
}

constinit thread_local bool ThreadRaisesEvents = true;

bool endsPair(acc_event_t Event) {
  return Event == acc_ev_device_init_end ||
         Event == acc_ev_device_shutdown_end ||
         (Event >= acc_ev_enter_data_start && Event <= acc_ev_wait_end &&
          Event % 2);
}

void changeRegistration(acc_event_t Event, acc_callback Function,
                        acc_register_t How, bool IsOn) {
  // A tool that was built for another compiler may name events of its own.
  if (Event < acc_ev_none || Event >= acc_ev_last)
    return;
  if (How == acc_toggle_per_thread) {
    ThreadRaisesEvents = IsOn;
    return;
  }
  std::scoped_lock Guard(callbackRegistry().Lock);
  CallbackRegistry::Listeners &List = callbackRegistry().ByEvent[Event];
  auto Known = std::ranges::find(List.All, Function, &Registration::Function);
  if (!Function) {
    if (How == acc_toggle)
      List.IsEnabled = IsOn;
  } else if (Known == List.All.end()) {
    if (How == acc_reg && IsOn) {
      List.All.push_back({Function});
      HasCallbacks = IsMonitoring = true;
    }
  } else if (How == acc_toggle) {
    Known->IsEnabled = IsOn;
  } else if ((Known->Count += IsOn ? 1 : -1) == 0) {
    List.All.erase(Known);
  }
}

using Entry = decltype(&acc_register_library);

/// GCC's OpenMP library has a function of that name, which ends the program.
bool isInLibgomp(Entry Function) {
  Dl_info Own, Gomp;
  return dladdr(reinterpret_cast<void *>(Function), &Own) &&
         dladdr(dlsym(RTLD_DEFAULT, "GOACC_parallel"), &Gomp) &&
         Own.dli_fbase == Gomp.dli_fbase;
}

} // namespace

void loadTools() {
  // A tool may call routines while it registers, which come back here.
  static std::recursive_mutex Lock;
  static bool HasStarted = false;
  std::scoped_lock Guard(Lock);
  if (std::exchange(HasStarted, true))
    return;

  std::vector<Entry> Entries;
  if (Entry Linked = acc_register_library; Linked && !isInLibgomp(Linked))
    Entries.push_back(Linked);
  std::optional<Setting> Libraries = readSetting({"ACC_PROFLIB"});
  for (const std::string &Path :
       split(Libraries ? Libraries->Value : "", ';')) {
    if (Path.empty())
      continue;
    void *Library = dlopen(Path.c_str(), RTLD_NOW);
    void *Found = Library ? dlsym(Library, "acc_register_library") : nullptr;
    if (!Found)
      fatal("cannot load the tool '{}' of ACC_PROFLIB: {}", Path, dlerror());
    if (auto Loaded = reinterpret_cast<Entry>(Found);
        std::ranges::find(Entries, Loaded) == Entries.end())
      Entries.push_back(Loaded);
  }
  for (Entry Register : Entries)
    Register(acc_callback_register, acc_callback_unregister, acc_prof_lookup);
}

void runCallbacks(acc_callback_info &Where, acc_event_info &What,
                  acc_api_info &Api) {
  // A callback may change the registry, so it is called without the lock.
  std::vector<Registration> Listeners;
  {
    std::scoped_lock Guard(callbackRegistry().Lock);
    const auto &ByEvent = callbackRegistry().ByEvent;
    if (ThreadRaisesEvents && ByEvent[acc_ev_none].IsEnabled &&
        ByEvent[Where.event_type].IsEnabled)
      Listeners = ByEvent[Where.event_type].All;
  }
  // Each tool's pair of events then encloses those of the later tools.
  if (endsPair(Where.event_type))
    std::ranges::reverse(Listeners);
  for (const Registration &Each : Listeners)
    if (Each.IsEnabled)
      Each.Function(&Where, &What, &Api);
}

} // namespace offloadcc::rt

void acc_callback_register(acc_event_t Event, acc_callback Function,
                           acc_register_t How) {
  offloadcc::rt::changeRegistration(Event, Function, How, true);
}

void acc_callback_unregister(acc_event_t Event, acc_callback Function,
                             acc_register_t How) {
  offloadcc::rt::changeRegistration(Event, Function, How, false);
}

void acc_prof_register(acc_event_t Event, acc_callback Function,
                       acc_register_t How) {
  acc_callback_register(Event, Function, How);
}

void acc_prof_unregister(acc_event_t Event, acc_callback Function,
                         acc_register_t How) {
  acc_callback_unregister(Event, Function, How);
}

acc_query_fn acc_prof_lookup(const char *Name) {
  std::string_view Wanted = Name ? Name : "";
  if (Wanted == "acc_callback_register" || Wanted == "acc_prof_register")
    return reinterpret_cast<acc_query_fn>(acc_callback_register);
  if (Wanted == "acc_callback_unregister" || Wanted == "acc_prof_unregister")
    return reinterpret_cast<acc_query_fn>(acc_callback_unregister);
  return nullptr;
}
