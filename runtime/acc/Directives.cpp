// The calls that OpenACC directives become.
#include "acc/Bounds.h"
#include "acc/Captures.h"
#include "acc/Selection.h"
#include "core/Error.h"
#include "core/Monitor.h"
#include "core/Tiling.h"
#include "platform/HostLaunch.h"
#include <utility>

using namespace offloadcc::rt;

struct offloadcc_data_region {
  const offloadcc_site *Site;
  AccDevice &Target;
  const Queue &On;
  Pieces Data;
  acc_construct_t Kind;
  /// For a `kernels` construct, the events around all of it.
  EventPair Whole{};
};

namespace {

/// The `kernels` constructs whose start tools have been told of. Their
/// launches are not constructs of their own.
constinit thread_local int OpenKernels = 0;

acc_construct_t constructOf(const offloadcc_acc_directive &Directive,
                            acc_construct_t Otherwise) {
  return Directive.flags & OFFLOADCC_KERNELS  ? acc_construct_kernels
         : Directive.flags & OFFLOADCC_SERIAL ? acc_construct_serial
                                              : Otherwise;
}

/// What every directive does first: it picks its device and queue, and waits.
class Prologue : SiteScope {
public:
  Prologue(const offloadcc_acc_directive &Directive, acc_construct_t Kind)
      : SiteScope(requireAbiVersion(Directive.site)),
        InConstruct(ThisConstruct, Kind), Target(currentDevice()),
        On(Target.queue(Directive.queue)),
        MovesData(!Target.isHost() && !(Directive.flags & OFFLOADCC_ON_HOST)) {
    if (Directive.flags & OFFLOADCC_MANAGED && !IsMemoryManaged)
      IsMemoryManaged = true;
    if (IsMemoryManaged && !Target.context().device().info().ReachesHostMemory)
      fatal("-gpu=managed needs a device that can read host memory, and {} "
            "cannot{}",
            Target.context().name(), note("run with OFFLOADCC_DEVICE=cpu"));
    if (Directive.wait_count || Directive.flags & OFFLOADCC_WAIT_ALL)
      wait(Directive);
  }

  const offloadcc::rt::ScopedValue<acc_construct_t> InConstruct;
  AccDevice &Target;
  const Queue &On;
  const bool MovesData;

private:
  void wait(const offloadcc_acc_directive &Directive) {
    AccDevice &Other = Directive.wait_device < 0 || Target.isHost()
                           ? Target
                           : deviceOfType(currentType(), Directive.wait_device);
    if (Directive.flags & OFFLOADCC_WAIT_ALL)
      await(On, Other.context().pendingWork());
    for (int Id : std::span(Directive.waits, Directive.wait_count))
      await(On, Other.pendingWork(Id));
  }
};

/// A pipeline and a grid are worked out from the host's values, which the
/// device's need not equal.
bool readsPresentScalar(DataEnvironment &Present,
                        const offloadcc_launch &Request) {
  return std::ranges::any_of(
      std::span(Request.captures, Request.capture_count),
      [&](const offloadcc_capture &Each) {
        return (Each.kind == OFFLOADCC_BY_READ ||
                Each.kind == OFFLOADCC_BY_CURRENT_VALUE ||
                Each.kind == OFFLOADCC_BY_OBJECT) &&
               Each.size <= sizeof(offloadcc_index) &&
               Present.table().holding(addressOf(Each.host));
      });
}

acc_device_t typeOrCurrent(int Type) {
  return Type < 0 ? currentType() : static_cast<acc_device_t>(Type);
}

} // namespace

offloadcc_data_region *
offloadcc_acc_begin_data(const offloadcc_acc_directive *Directive) {
  Prologue Start(*Directive, constructOf(*Directive, acc_construct_data));
  UnboundedPointers Unbounded;
  if (!Start.MovesData)
    return nullptr;
  logActivity({Action::EnterData, Start.On});
  auto *Region =
      new offloadcc_data_region{Directive->site, Start.Target, Start.On,
                                Pieces(*Directive), ThisConstruct};
  bool IsKernels = Region->Kind == acc_construct_kernels;
  if (IsKernels) {
    Region->Whole = {acc_ev_compute_construct_start, Start.On};
    ++OpenKernels;
  }
  EventPair Entering(acc_ev_enter_data_start, Start.On, IsKernels);
  auto Present = Start.Target.data(
      Start.On, std::span(Directive->items, Directive->item_count));
  Present->enter(Start.On, Region->Data, Lifetime::Structured);
  Unbounded.require(*Present);
  Present->addActiveClauses(Region->Data);
  return Region;
}

void offloadcc_acc_end_data(offloadcc_data_region **Handle) {
  std::unique_ptr<offloadcc_data_region> Region(std::exchange(*Handle, {}));
  if (!Region)
    return;
  SiteScope InDirective(Region->Site);
  ScopedValue InConstruct(ThisConstruct, Region->Kind);
  logActivity({Action::ExitData, Region->On});
  bool IsKernels = Region->Kind == acc_construct_kernels;
  OpenKernels -= IsKernels;
  EventPair Leaving(acc_ev_exit_data_start, Region->On, IsKernels);
  auto Present = Region->Target.data(Region->On);
  Present->removeActiveClauses(Region->Data);
  Present->leave(Region->On, Region->Data);
}

void offloadcc_acc_compute(const offloadcc_acc_directive *Directive,
                           const offloadcc_launch *Request) {
  offloadcc_acc_compute_in(Directive, Request, nullptr, 0);
}

void offloadcc_acc_compute_in(const offloadcc_acc_directive *Directive,
                              const offloadcc_launch *Request,
                              const offloadcc_reach *Reaches, int ReachCount) {
  Prologue Start(*Directive, constructOf(*Directive, acc_construct_parallel));
  UnboundedPointers Unbounded;
  const Queue &On = Start.On;
  logActivity({Action::EnterCompute, On});
  EventPair Whole;
  if (!(Directive->flags & OFFLOADCC_KERNELS && OpenKernels))
    Whole = {acc_ev_compute_construct_start, On};
  if (!Start.MovesData) {
    if (On.IsAsync)
      On.Work.synchronize();
    bool IsAlone = Directive->flags & OFFLOADCC_ON_HOST || ThisThread.Kernel;
    return (IsAlone ? runInPlace : runOnHost)(*Request, Dialect::OpenAcc);
  }

  std::span Items(Directive->items, Directive->item_count);
  std::optional<AccDevice::Access> Present(std::in_place, Start.Target, On,
                                           Items);
  std::unique_ptr<Tiling> Tiles;
  if (Request->pipeline && !On.IsAsync)
    Tiles = Tiling::plan(On.Owner, Items, *Request, Dialect::OpenAcc,
                         [&](const offloadcc_item &Item, Range Bytes) {
                           return (*Present)->isPlainlyAbsent(Item, Bytes) &&
                                  !readsPresentScalar(**Present, *Request);
                         });
  Pieces Data(Tiles ? Tiles->residentItems() : Items,
              [&](const offloadcc_ref &Jagged) {
                return (*Present)->keepsAllRows(Jagged);
              });
  KernelCall Call(On, *Request, Dialect::OpenAcc);
  std::optional<LaunchShape> Fitted = Call.fittedShape();
  if (Fitted && (Tiles || readsPresentScalar(**Present, *Request)))
    Fitted.reset();
  {
    EventPair Entering(acc_ev_enter_data_start, On, /*IsImplicit=*/true);
    (*Present)->enter(On, Data, Lifetime::Structured);
  }
  Unbounded.require(**Present);
  CaptureLocator Locator(**Present, Data, Call, On,
                         ReachGroup(Reaches, ReachCount));
  Locator.bind(*Request, Tiles.get());
  if (Fitted && Locator.knowsLimits())
    Call.reshape(*Fitted);
  if (!Locator.needsLock()) {
    Present->EndsDirective = false;
    Present.reset();
  }

  Locator.beforeLaunch();
  if (Tiles)
    Tiles->run(Call);
  else
    Call.launch();
  Locator.afterLaunch();
  bool SetsPointers = Locator.returnsPointers();
  if (SetsPointers)
    On.Work.synchronize();
  else if (Data.empty())
    On.finish();
  else
    On.checkpoint();
  EventPair Leaving(acc_ev_exit_data_start, On, /*IsImplicit=*/true);
  if (Data.empty() && !SetsPointers)
    return;
  if (!Present)
    Present.emplace(Start.Target, On);
  if (SetsPointers)
    Locator.returnPointers();
  if (Data.anyHas(OFFLOADCC_ASSIGNED))
    (*Present)->collectMembers(On, Data);
  (*Present)->leave(On, Data);
  Present.reset();
}

void offloadcc_acc_enter_data(const offloadcc_acc_directive *Directive) {
  Prologue Start(*Directive, acc_construct_enter_data);
  if (!Start.MovesData)
    return;
  logActivity({Action::EnterData, Start.On});
  EventPair Entering(acc_ev_enter_data_start, Start.On);
  Pieces Data(*Directive);
  Start.Target
      .data(Start.On, std::span(Directive->items, Directive->item_count))
      ->enter(Start.On, Data, Lifetime::Dynamic);
}

void offloadcc_acc_exit_data(const offloadcc_acc_directive *Directive) {
  Prologue Start(*Directive, acc_construct_exit_data);
  if (!Start.MovesData)
    return;
  logActivity({Action::ExitData, Start.On});
  EventPair Leaving(acc_ev_exit_data_start, Start.On);
  Pieces Data(*Directive);
  Start.Target.data(Start.On)->exitData(Start.On, Data, Directive->flags);
}

void offloadcc_acc_update(const offloadcc_acc_directive *Directive) {
  Prologue Start(*Directive, acc_construct_update);
  if (!Start.MovesData)
    return;
  logActivity({Action::Update, Start.On});
  EventPair Updating(acc_ev_update_start, Start.On);
  Pieces Data(*Directive);
  Start.Target
      .data(Start.On, std::span(Directive->items, Directive->item_count))
      ->update(Start.On, Data, Directive->flags);
}

void offloadcc_acc_wait(const offloadcc_acc_directive *Directive) {
  if (!(Directive->flags & OFFLOADCC_ON_HOST))
    Prologue Start(*Directive, acc_construct_wait);
}

void offloadcc_acc_declare(const offloadcc_acc_directive *Directive) {
  SiteScope InDirective(requireAbiVersion(Directive->site));
  if (Directive->flags & OFFLOADCC_MANAGED)
    IsMemoryManaged = true;
  // An image may run the same constructors as the host.
  if (ThisThread.Device < 0)
    declareGlobals(*Directive);
}

void *offloadcc_acc_use_device(const offloadcc_acc_directive *Directive,
                               const char *Name, void *Host) {
  Prologue Start(*Directive, acc_construct_host_data);
  if (!Start.MovesData)
    return Host;
  auto Present = Start.Target.data();
  if (std::optional<Address> Found = Present->translate(addressOf(Host)))
    return pointerTo(*Found);
  if (!(Directive->flags & OFFLOADCC_IF_PRESENT))
    Present->reportAbsent(Name, Range::of(Host, 1));
  return Host;
}

void *offloadcc_acc_use_device_in(const offloadcc_acc_directive *Directive,
                                  const offloadcc_reach *Reaches,
                                  int ReachCount) {
  {
    Prologue Start(*Directive, acc_construct_host_data);
    if (Start.MovesData) {
      auto Present = Start.Target.data();
      Address Host = addressOf(Reaches->data);
      Reached To = reachThrough(*Present, Pieces(Range(), 0),
                                ReachGroup(Reaches, ReachCount));
      if (To.IsScattered) {
        std::vector<Mapping *> Parts =
            Present->table().allOverlapping(To.Bytes);
        Present->reportAmbiguous(Reaches->name, *Parts.front(), *Parts.back());
      }
      if (To.Mapped)
        return pointerTo(To.Mapped->translate(Host));
    }
  }
  return offloadcc_acc_use_device(Directive, Reaches->name, Reaches->data);
}

void offloadcc_acc_init(const offloadcc_site *Site, int Type,
                        const int *Number) {
  offloadcc_acc_set_device(Site, Type, Number);
  SiteScope InDirective(Site);
  ScopedValue InConstruct(ThisConstruct, acc_construct_init);
  announceDevice(currentDevice().context());
  currentDevice().data();
}

void offloadcc_acc_shutdown(const offloadcc_site *Site, int Type,
                            const int *Number) {
  SiteScope InDirective(requireAbiVersion(Site));
  ScopedValue InConstruct(ThisConstruct, acc_construct_shutdown);
  if (Number)
    return deviceOfType(typeOrCurrent(Type), *Number).shutDown();
  for (AccDevice *Each : devicesOfType(typeOrCurrent(Type)))
    Each->shutDown();
}

void offloadcc_acc_set_device(const offloadcc_site *Site, int Type,
                              const int *Number) {
  SiteScope InDirective(requireAbiVersion(Site));
  selectDevice(typeOrCurrent(Type),
               Number ? std::optional(*Number) : std::nullopt);
}

void offloadcc_acc_set_default_async(const offloadcc_site *Site, int Id) {
  SiteScope InDirective(requireAbiVersion(Site));
  setDefaultQueue(Id);
}
