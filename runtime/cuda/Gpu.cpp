#include "cuda/Gpu.h"
#include "core/Error.h"
#include "core/Poison.h"

namespace offloadcc::rt::cuda {

// A byte at a time, since the data may be in a packed struct.
static const char HelperPtx[] = R"(.version 7.0
.target sm_70
.address_size 64
.visible .entry replace_pointer(.param .u64 slot, .param .u64 old,
                                .param .u64 new) {
  .reg .pred %p;
  .reg .b64 %slot, %end, %at, %value, %byte, %wanted;
  ld.param.u64 %slot, [slot];
  ld.param.u64 %value, [old];
  add.u64 %end, %slot, 8;
  mov.b64 %at, %slot;
compare:
  ld.u8 %byte, [%at];
  and.b64 %wanted, %value, 255;
  setp.ne.u64 %p, %byte, %wanted;
  @%p ret;
  shr.u64 %value, %value, 8;
  add.u64 %at, %at, 1;
  setp.ne.u64 %p, %at, %end;
  @%p bra compare;
  ld.param.u64 %value, [new];
  and.b64 %byte, %slot, 7;
  setp.eq.u64 %p, %byte, 0;
  @%p st.u64 [%slot], %value;
  @%p ret;
store:
  st.u8 [%slot], %value;
  shr.u64 %value, %value, 8;
  add.u64 %slot, %slot, 1;
  setp.ne.u64 %p, %slot, %end;
  @%p bra store;
  ret;
}
.visible .entry copy_bytes(.param .u64 to, .param .u64 from, .param .u64 size) {
  .reg .pred %p;
  .reg .b32 %block, %threads, %thread, %byte;
  .reg .b64 %to, %from, %size, %at, %within;
  ld.param.u64 %to, [to];
  ld.param.u64 %from, [from];
  ld.param.u64 %size, [size];
  mov.u32 %block, %ctaid.x;
  mov.u32 %threads, %ntid.x;
  mov.u32 %thread, %tid.x;
  mul.wide.u32 %at, %block, %threads;
  cvt.u64.u32 %within, %thread;
  add.u64 %at, %at, %within;
  setp.ge.u64 %p, %at, %size;
  @%p ret;
  add.u64 %from, %from, %at;
  add.u64 %to, %to, %at;
  ld.u8 %byte, [%from];
  st.u8 [%to], %byte;
  ret;
}
)";

Gpu::Gpu(int Ordinal) : Ordinal(Ordinal) {
  const char *Doing = "read the GPU's properties";
  char Name[256] = "";
  int Version = 0;
  std::size_t Memory = 0;
  require(cuDeviceGet(&Handle, Ordinal), Doing);
  require(cuDeviceGetName(Name, sizeof Name, Handle), Doing);
  require(cuDriverGetVersion(&Version), Doing);
  require(cuDeviceTotalMem(&Memory, Handle), Doing);
  Multiprocessors = attribute(DeviceAttribute::Multiprocessors);
  MaxPitch = attribute(DeviceAttribute::MaxPitch);
  Info = {
      "cuda",   Name,
      "NVIDIA", fmt::format("CUDA {}.{}", Version / 1000, Version % 1000 / 10),
      Memory,   attribute(DeviceAttribute::PageableMemoryAccess) != 0};
}

int Gpu::attribute(DeviceAttribute Which) {
  int Value = 0;
  require(cuDeviceGetAttribute(&Value, Which, Handle),
          "read the GPU's properties");
  return Value;
}

ContextHandle *Gpu::activate() {
  std::call_once(Retained, [this] {
    SignalsBlocked ForDriverThreads;
    breakOnFork("its parent had a GPU open");
    require(cuDevicePrimaryCtxRetain(&Primary, Handle), "open the GPU");
  });
  checkUnlessGone(cuCtxSetCurrent(Primary), "select the GPU");
  return Primary;
}

bool Gpu::isReady(Result Status) {
  if (Status == Result::NotReady)
    return false;
  checkUnlessGone(Status, "ask about queued work");
  return true;
}

bool Gpu::wasReset() {
  unsigned Flags = 0;
  int IsActive = 0;
  return Primary && (cuDevicePrimaryCtxGetState(Handle, &Flags, &IsActive) !=
                         Result::Success ||
                     !IsActive);
}

void Gpu::settle(StreamHandle *Next) {
  std::uint64_t Wanted = Deferrals;
  if (Settled >= Wanted || Next == Deferred)
    return;
  checkUnlessGone(cuStreamSynchronize(Deferred), "wait for the GPU");
  Settled = Wanted;
}

void Gpu::noteLaunch(const Launch &Kernel) {
  std::scoped_lock Guard(Lock);
  LastSite = Kernel.Site;
  LastArgs.assign(Kernel.Args.begin(), Kernel.Args.end());
}

/// The errors with which a kernel stops, and which every later call repeats.
static bool isKernelFault(Result Status) {
  return Status == Result::IllegalAddress ||
         (Status >= Result::Assert && Status <= Result::LaunchFailed);
}

void Gpu::fail(Result Status, const char *Doing) {
  std::scoped_lock Guard(Lock);
  if (!isKernelFault(Status) || !LastSite)
    fatal(acc_error_system, "cannot {} on cuda device {}: {}", Doing, Ordinal,
          explain(Status));

  std::string Notes;
  if (LastSite != ThisThread.Site)
    Notes = note(LastSite, "this region was launched last");
  if (Status == Result::IllegalAddress) {
    // The driver does not give the address; an unmapped pointer is the suspect.
    SiteScope InRegion(LastSite);
    for (offloadcc_arg Arg : LastArgs)
      reportIfPoisoned(addressOf(Arg.address));
    Notes += note(LastSite, "to find the access, build with --check and run "
                            "with OFFLOADCC_DEVICE=cpu");
  }
  fatal(acc_error_execution, "a region failed on cuda device {}: {}{}", Ordinal,
        explain(Status), Notes);
}

ModuleHandle *Gpu::loadModule(const char *Ptx) {
  activate();
  std::string Log(16 << 10, '\0');
  JitOption Options[] = {JitOption::ErrorLog, JitOption::ErrorLogSize};
  void *Values[] = {Log.data(), pointerTo(Log.size() - 1)};
  ModuleHandle *Module = nullptr;
  Result Status =
      cuModuleLoadDataEx(&Module, Ptx, std::size(Options), Options, Values);
  if (Status != Result::Success)
    fatal(acc_error_device_init,
          "cannot load the program's code on cuda device {}: {}{}", Ordinal,
          explain(Status),
          Log[0] ? note(fmt::format("the driver's compiler says:\n{}",
                                    Log.c_str()))
                 : "");
  return Module;
}

const HelperKernels &Gpu::helpers() {
  std::call_once(HelpersLoaded, [this] {
    ModuleHandle *Module = loadModule(HelperPtx);
    require(
        cuModuleGetFunction(&Helpers.ReplacePointer, Module, "replace_pointer"),
        "find a kernel");
    require(cuModuleGetFunction(&Helpers.CopyBytes, Module, "copy_bytes"),
            "find a kernel");
  });
  return Helpers;
}

std::optional<MemoryType> Gpu::memoryTypeOf(Address At) {
  activate();
  MemoryType Type;
  Result Status =
      cuPointerGetAttribute(&Type, PointerAttribute::MemoryType, At);
  if (Status == Result::Success)
    return Type;
  // cuda.h gives either for memory that the driver does not know.
  if (Status != Result::InvalidValue && Status != Result::InvalidContext)
    checkUnlessGone(Status, "look up an address");
  return std::nullopt;
}

EventHandle *Gpu::createEvent() {
  EventHandle *Point = nullptr;
  require(cuEventCreate(&Point, EventDisableTiming), "create an event");
  return Point;
}

PinnedBuffer Gpu::takeBuffer() {
  if (std::scoped_lock Guard(Lock); !IdleBuffers.empty()) {
    PinnedBuffer Idle = IdleBuffers.back();
    IdleBuffers.pop_back();
    return Idle;
  }
  void *Begin = nullptr;
  require(cuMemHostAlloc(&Begin, PinnedBuffer::Size, HostAllocPortable),
          "pin host memory");
  return {addressOf(Begin), createEvent()};
}

void Gpu::giveBack(PinnedBuffer Buffer) {
  std::scoped_lock Guard(Lock);
  IdleBuffers.push_back(Buffer);
}

} // namespace offloadcc::rt::cuda
