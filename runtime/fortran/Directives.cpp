// The calls that Fortran's directives become.
#include "acc/Selection.h"
#include "core/Error.h"
#include "core/Transfer.h"
#include "fortran/Request.h"

namespace offloadcc::rt::fortran {
namespace {

/// Until it is set, a return need not open a device to look for its locals.
std::atomic<bool> HasEnteredData = false;

void addArray(int Kind, const char *Name, void *Host, std::size_t Size,
              const char *Clause, bool IsWritten) {
  Request &Current = currentRequest();
  Current.Captures.push_back({Kind, Name, Host, Size});
  offloadcc_reach &New = Current.Reaches.emplace_back();
  New.flags = OFFLOADCC_REACH_ARRAY | (IsWritten ? OFFLOADCC_REACH_WRITES : 0);
  New.name = Name;
  New.data = Host;
  New.clause = Clause;
}

/// Calls \p Use with the queue and the device's address of \p Host. Returns
/// false if a region would use the host's own bytes.
template <typename Function> bool withDeviceCopy(Range Host, Function &&Use) {
  FinishedRequest Asked;
  SiteScope InDirective(requireAbiVersion(Asked.Directive->site));
  AccDevice &Target = currentDevice();
  if (Target.isHost() || Asked.Directive->flags & OFFLOADCC_ON_HOST)
    return false;
  const Queue &On = Target.queue(Asked.Directive->queue);
  auto Present = Target.data(On);
  Mapping *Holder = Present->table().holding(Host.Begin);
  if (Holder && !Holder->Host.contains(Host))
    return false;
  if (!Holder && !Target.context().isDeviceAddress(Host.Begin)) {
    // Queued kernels may be using managed memory.
    if (IsMemoryManaged)
      On.Work.synchronize();
    return false;
  }
  if (Holder)
    Holder->QueuesMayUse |= On.IsAsync;
  Use(On, Holder ? Holder->translate(Host.Begin) : Host.Begin);
  return true;
}

} // namespace

extern "C" {

void offloadcc_fortran_begin(const offloadcc_site *Site, offloadcc_index Flags,
                             offloadcc_index Queue) {
  beginRequest(Site, Flags, static_cast<int>(Queue));
}

void offloadcc_fortran_wait_for(offloadcc_index Queue) {
  currentRequest().Waits.push_back(static_cast<int>(Queue));
}

void offloadcc_fortran_wait_on(offloadcc_index Device) {
  currentRequest().Directive.wait_device = static_cast<int>(Device);
}

void offloadcc_fortran_subscript(offloadcc_index First, offloadcc_index Last,
                                 offloadcc_index Step) {
  currentRequest().Subscripts.push_back({First, Last, Step});
}

void offloadcc_fortran_item(offloadcc_index Flags, const char *Text,
                            const offloadcc_descriptor *Data, void *Pointer) {
  currentRequest().addItem(Flags, Text, Data, Pointer);
}

void offloadcc_fortran_follow(const char *Text, void *Pointer,
                              const offloadcc_descriptor *Array) {
  if (Array && spanOf(Array).empty())
    return;
  Request &Current = currentRequest();
  Current.addItem(OFFLOADCC_FOLLOWED, Text, nullptr, Pointer);
  if (Array) {
    Current.Items.back().ref.data = Array->base;
    Current.Items.back().ref.element_size = Array->element_size;
  }
}

void offloadcc_fortran_word(offloadcc_index Value) {
  currentRequest().addValue("", &Value, sizeof Value);
}

void offloadcc_fortran_capture(offloadcc_index Kind, const char *Name,
                               void *Host, offloadcc_size Size) {
  if (Kind == OFFLOADCC_BY_VALUE ||
      (Kind == OFFLOADCC_BY_CURRENT_VALUE && !Host))
    return currentRequest().addValue(Name, Host, Size);
  currentRequest().Captures.push_back(
      {static_cast<int>(Kind), Name, Host, Size});
}

void offloadcc_fortran_object(const char *Name,
                              const offloadcc_descriptor *Data,
                              offloadcc_index IsWritten) {
  Range Bytes = spanOf(Data);
  addArray(OFFLOADCC_BY_OBJECT, Name, pointerTo(Bytes.Begin), Bytes.size(),
           nullptr, IsWritten);
}

void offloadcc_fortran_section(const char *Name, const char *Clause,
                               const offloadcc_descriptor *Data,
                               offloadcc_index IsWritten) {
  addArray(OFFLOADCC_BY_POINTER, Name, Data ? Data->base : nullptr, 0, Clause,
           IsWritten);
}

void offloadcc_fortran_shape(const offloadcc_descriptor *Data,
                             offloadcc_index Rank) {
  offloadcc_fortran_word(Data ? static_cast<offloadcc_index>(Data->element_size)
                              : -1);
  for (int I = 0; I < Rank; ++I) {
    offloadcc_fortran_dim Dim = Data ? Data->dims[I] : offloadcc_fortran_dim();
    for (offloadcc_index Word : {Dim.lower, Dim.extent, Dim.stride})
      offloadcc_fortran_word(Word);
  }
}

void *offloadcc_fortran_base(const offloadcc_descriptor *Data) {
  return Data ? Data->base : nullptr;
}

offloadcc_index offloadcc_fortran_offset(const offloadcc_descriptor *Whole,
                                         const offloadcc_descriptor *Part) {
  return static_cast<offloadcc_index>(addressOf(offloadcc_fortran_base(Whole)) -
                                      spanOf(Part).Begin);
}

void *offloadcc_fortran_lowest(const offloadcc_descriptor *Data) {
  return pointerTo(spanOf(Data).Begin);
}

offloadcc_size offloadcc_fortran_span(const offloadcc_descriptor *Data) {
  return spanOf(Data).size();
}

offloadcc_index offloadcc_fortran_reduced(const char *Name,
                                          const offloadcc_descriptor *Data) {
  std::size_t Size = spanOf(Data).size();
  if (!Size)
    return 0;
  offloadcc_index Count = 1;
  for (const offloadcc_fortran_dim &Dim : dimsOf(*Data))
    Count *= Dim.extent;
  SiteScope InDirective(currentRequest().Directive.site);
  if (Count * Data->element_size != Size)
    fatal(acc_error_invalid_data_section,
          "the reduction array '{}' is not contiguous{}", Name,
          note("reduce into a contiguous array, and assign that afterwards"));
  return Count;
}

void offloadcc_fortran_sizes(offloadcc_index Gangs, offloadcc_index Gangs2,
                             offloadcc_index Gangs3, offloadcc_index Workers,
                             offloadcc_index Lanes) {
  offloadcc_launch &Launch = currentRequest().Launch;
  std::ranges::copy(std::array{Gangs, Gangs2, Gangs3}, Launch.gangs);
  Launch.workers = Workers;
  Launch.lanes = Lanes;
}

void offloadcc_fortran_launch(offloadcc_kernel Kernel, offloadcc_index Levels,
                              offloadcc_index Iterations,
                              offloadcc_index Cost) {
  FinishedRequest Asked;
  offloadcc_launch &Launch = Asked.Whole.Launch;
  Launch.kernel = Kernel;
  Launch.levels = Levels;
  Launch.iterations = Iterations;
  Launch.cost = Cost;
  offloadcc_acc_compute_in(Asked.Directive, &Launch, Asked.Whole.Reaches.data(),
                           static_cast<int>(Asked.Whole.Reaches.size()));
}

offloadcc_data_region *offloadcc_fortran_begin_data() {
  return offloadcc_acc_begin_data(FinishedRequest().Directive);
}

void offloadcc_fortran_end_data(offloadcc_data_region *Region) {
  offloadcc_acc_end_data(&Region);
}

void offloadcc_fortran_enter_data() {
  HasEnteredData.store(true, std::memory_order_relaxed);
  offloadcc_acc_enter_data(FinishedRequest().Directive);
}

void offloadcc_fortran_exit_data() {
  offloadcc_acc_exit_data(FinishedRequest().Directive);
}

void offloadcc_fortran_update() {
  offloadcc_acc_update(FinishedRequest().Directive);
}

void offloadcc_fortran_wait() {
  offloadcc_acc_wait(FinishedRequest().Directive);
}

void offloadcc_fortran_declare() {
  offloadcc_acc_declare(FinishedRequest().Directive);
}

void *offloadcc_fortran_use_device() {
  FinishedRequest Asked;
  const offloadcc_ref &Listed = Asked.Directive->items->ref;
  SiteScope InDirective(Asked.Directive->site);
  Range Bytes = Part(Listed).Bytes.span();
  offloadcc_reach Known{};
  Known.flags = OFFLOADCC_REACH_TOUCHED;
  Known.name = Listed.text;
  Known.data = Listed.data;
  Known.start =
      static_cast<offloadcc_index>(Bytes.Begin - addressOf(Listed.data));
  Known.length = static_cast<offloadcc_index>(Bytes.size());
  Known.pitch = 1;
  if (Bytes.empty())
    Asked.Whole.Directive.flags |= OFFLOADCC_IF_PRESENT;
  return offloadcc_acc_use_device_in(Asked.Directive, &Known, 1);
}

void offloadcc_fortran_forget(const offloadcc_site *Site,
                              const offloadcc_descriptor *Local) {
  SiteScope AtReturn(requireAbiVersion(Site));
  Range Bytes = spanOf(Local);
  if (Bytes.empty() || !HasEnteredData || currentDevice().isHost())
    return;
  auto Present = currentDevice().data();
  for (Mapping *Left : Present->table().allOverlapping(Bytes)) {
    Pieces Data(Left->Host, 0);
    Present->exitData(currentDevice().context().direct(), Data,
                      OFFLOADCC_FINALIZE);
  }
}

void offloadcc_fortran_load(void *Value, const void *Host,
                            offloadcc_size Size) {
  if (!withDeviceCopy(Range::of(Host, Size), [&](const Queue &On, Address At) {
        std::memcpy(Value, fetchBytes(On, At, Size).data(), Size);
      }))
    std::memcpy(Value, Host, Size);
}

void offloadcc_fortran_store(const void *Value, void *Host,
                             offloadcc_size Size) {
  if (!withDeviceCopy(Range::of(Host, Size), [&](const Queue &On, Address At) {
        On.Work.write(At, {static_cast<const std::byte *>(Value), Size});
      }))
    std::memcpy(Host, Value, Size);
}

} // extern "C"

} // namespace offloadcc::rt::fortran
