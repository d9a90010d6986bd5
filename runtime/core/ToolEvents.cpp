#include "core/ToolEvents.h"
#include "core/Error.h"
#include <set>
#include <unistd.h>

namespace offloadcc::rt {
namespace {

/// The `_OPENACC` of the interface that the events follow.
constexpr int InterfaceVersion = 202211;

struct ToolState {
  std::mutex Lock;
  std::set<Context *> Announced;
  /// Tools keep the pointers that they are given.
  std::set<std::string> KernelNames;
};

ToolState &toolState() {
  static auto &State = *new ToolState;
  return State;
}

acc_device_t accTypeOf(const DeviceInfo &Info) {
  return Info.IsHost         ? acc_device_host
         : Info.RunsHostCode ? acc_device_cpu
                             : acc_device_nvidia;
}

const char *kernelName(const offloadcc_site *Site) {
  std::string Name = fmt::format("{}_{}", Site->function, Site->line);
  std::scoped_lock Guard(toolState().Lock);
  return toolState().KernelNames.insert(std::move(Name)).first->c_str();
}

} // namespace

struct ToolEvent {
  /// \p On is null for an event of no device.
  ToolEvent(acc_event_t Event, const Queue *On) {
    const offloadcc_site *Site = ThisThread.Site;
    int Line = Site && Site->file ? Site->line : -1;
    ssize_t Async = On && On->IsAsync
                        ? std::strtol(On->Name.c_str(), nullptr, 10)
                        : long{acc_async_sync};
    acc_device_t Type =
        On ? accTypeOf(On->Owner.device().info()) : acc_device_none;
    Where = {.event_type = Event,
             .valid_bytes = sizeof Where,
             .version = InterfaceVersion,
             .device_type = Type,
             .device_number = On ? On->Owner.number() : -1,
             .thread_id = hostThreadNumber() - 1,
             .async = Async,
             .async_queue = Async,
             .src_file = Site ? Site->file : nullptr,
             .func_name = Site ? Site->function : nullptr,
             .line_no = Line,
             .end_line_no = Line,
             .func_line_no = -1,
             .func_end_line_no = -1};
    What.other_event = {Event, sizeof What.other_event, ThisConstruct, 0,
                        nullptr};
    Api.valid_bytes = sizeof Api;
    Api.device_type = Type;
    if (Type == acc_device_nvidia) {
      Api.device_api = acc_device_api_cuda;
      Api.context_handle = On->Owner.device().nativeContext();
      Api.async_handle = On->Work.nativeHandle();
    }
  }

  ToolEvent(acc_event_t Event, const Activity &Done)
      : ToolEvent(Event, &Done.Where) {
    if (Done.What == Action::Launch) {
      acc_launch_event_info &Launch = What.launch_event;
      Launch.valid_bytes = sizeof Launch;
      Launch.kernel_name = kernelName(ThisThread.Site);
      Launch.num_gangs = Done.Shape.gangCount();
      Launch.num_workers = Done.Shape.Workers;
      Launch.vector_length = Done.Shape.Lanes;
    } else if (Done.What != Action::Wait) {
      acc_data_event_info &Data = What.data_event;
      Data.valid_bytes = sizeof Data;
      Data.var_name = Done.Variable;
      Data.bytes = Done.Bytes;
      Data.host_ptr = pointerTo(Done.Host);
      Data.device_ptr = pointerTo(Done.OnDevice);
    }
  }

  void raise() { runCallbacks(Where, What, Api); }

  acc_callback_info Where{};
  acc_event_info What{};
  acc_api_info Api{};
};

void EventPair::Ender::operator()(ToolEvent *Started) const {
  std::unique_ptr<ToolEvent> Event(Started);
  Event->Where.event_type = Event->What.event_type =
      static_cast<acc_event_t>(Event->Where.event_type + 1);
  Event->raise();
}

void EventPair::begin(acc_event_t Start, const Queue &On, bool IsImplicit) {
  if (Start > acc_ev_runtime_shutdown)
    announceDevice(On.Owner);
  Open.reset(new ToolEvent(Start, &On));
  Open->What.other_event.implicit = IsImplicit;
  Open->raise();
}

EventPair::EventPair(const Activity &Event) {
  acc_event_t Start =
      Event.What == Action::Launch     ? acc_ev_enqueue_launch_start
      : Event.What == Action::Upload   ? acc_ev_enqueue_upload_start
      : Event.What == Action::Download ? acc_ev_enqueue_download_start
      : Event.What == Action::Wait     ? acc_ev_wait_start
                                       : acc_ev_none;
  if (!HasCallbacks || Start == acc_ev_none)
    return;
  announceDevice(Event.Where.Owner);
  Open.reset(new ToolEvent(Start, Event));
  Open->raise();
}

void raiseEvent(const Activity &Event) {
  acc_event_t Kind = Event.What == Action::Allocate  ? acc_ev_alloc
                     : Event.What == Action::Release ? acc_ev_free
                     : Event.What == Action::Map     ? acc_ev_create
                     : Event.What == Action::Unmap   ? acc_ev_delete
                                                     : acc_ev_none;
  if (!HasCallbacks || Kind == acc_ev_none)
    return;
  announceDevice(Event.Where.Owner);
  ToolEvent(Kind, Event).raise();
}

void raiseError(acc_error_t Code, const std::string &Message) {
  if (!HasCallbacks)
    return;
  // If a callback calls exit, a destructor could run a directive, and this
  // thread may hold the lock that it needs.
  on_exit(
      [](int Status, void *) {
        std::fflush(nullptr);
        _exit(Status);
      },
      nullptr);
  ToolEvent Event(acc_ev_error, nullptr);
  acc_error_event_info &Error = Event.What.error_event;
  Error.valid_bytes = sizeof Error;
  Error.error_code = Code;
  Error.error_message = Message.c_str();
  Error.runtime_info = 0;
  Event.raise();
}

void announceDevice(Context &Target) {
  if (!HasCallbacks)
    return;
  {
    std::scoped_lock Guard(toolState().Lock);
    if (!toolState().Announced.insert(&Target).second)
      return;
  }
  [[maybe_unused]] static const int AtExit = std::atexit([] {
    if (isBrokenByFork())
      return;
    std::unique_lock Guard(toolState().Lock);
    std::set<Context *> Running = toolState().Announced;
    Guard.unlock();
    for (Context *Each : Running)
      announceShutdown(*Each, [] {});
    ToolEvent(acc_ev_runtime_shutdown, nullptr).raise();
  });
  EventPair(acc_ev_device_init_start, Target.direct(),
            ThisConstruct != acc_construct_init)
      .end();
}

void announceShutdown(Context &Target, const std::function<void()> &Work) {
  std::unique_lock Guard(toolState().Lock);
  bool HasStarted = toolState().Announced.contains(&Target);
  Guard.unlock();
  if (!HasStarted)
    return Work();
  EventPair Shutdown(acc_ev_device_shutdown_start, Target.direct(),
                     ThisConstruct != acc_construct_shutdown);
  Work();
  Guard.lock();
  toolState().Announced.erase(&Target);
  Guard.unlock();
}

} // namespace offloadcc::rt
