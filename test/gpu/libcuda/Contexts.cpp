// Start-up, devices, contexts, and the checks that every call goes through.
#include "libcuda/StandIn.h"
#include <cstring>
#include <fmt/format.h>
#include <fstream>

namespace offloadcc::rt::cuda {

static thread_local ContextHandle *Current = nullptr;
thread_local bool IsInHostFunction = false;

DriverState &state() {
  static auto *State = new DriverState;
  return *State;
}

ContextHandle *currentContext() { return Current; }

static std::string setting(const char *Name, const char *Default) {
  const char *Value = std::getenv(Name);
  return Value ? Value : Default;
}

void log(std::string_view Line) {
  if (const char *Path = std::getenv("STAND_IN_LOG"))
    std::ofstream(Path, std::ios::app) << Line << '\n';
}

void require(bool Holds, std::string_view Rule, Result Code) {
  if (Holds)
    return;
  fmt::print(stderr, "libcuda: {}\n", Rule);
  throw Refusal{Code};
}

static void injectFailure(std::string_view Name) {
  static const std::string Wanted = setting("STAND_IN_FAIL", "");
  static int Calls = 0;
  if (Wanted.starts_with(Name) && Wanted[Name.size()] == ':') {
    char *End;
    int Nth = std::strtol(&Wanted[Name.size() + 1], &End, 10);
    int Code = std::strtol(End + 1, nullptr, 10);
    if (++Calls == Nth)
      throw Refusal{Result(Code)};
  }
}

Result serve(std::string_view Name, Needs Before,
             const std::function<void()> &Body) {
  std::lock_guard Guard(state().Lock);
  try {
    require(!IsInHostFunction, "a host function calls the driver",
            Result::NotPermitted);
    require(Before == Needs::Nothing || state().IsInitialized,
            "cuInit has not succeeded", Result::NotInitialized);
    require(Before != Needs::Context || Current, "the thread has no context",
            Result::InvalidContext);
    require(Before != Needs::Context || Current->IsActive,
            "the context has been reset", Result::ContextIsDestroyed);
    injectFailure(Name.substr(0, Name.find("_v2")));
    if (Before == Needs::Context && Current->Sticky != Result::Success)
      return Current->Sticky;
    Body();
    return Result::Success;
  } catch (const Refusal &Error) {
    return Error.Code;
  }
}

Result cuInit(unsigned Flags) {
  return serve(__func__, Needs::Nothing, [&] {
    require(Flags == 0, "cuInit's flags must be 0");
    DriverState &State = state();
    State.Contexts.resize(std::stoi(setting("STAND_IN_GPUS", "1")));
    if (State.Contexts.empty())
      throw Refusal{Result::NoDevice};
    bool IsH100 = setting("STAND_IN_SHAPE", "") == "h100";
    if (IsH100)
      State.Shape = {132, 2048, 32, 1024};
    State.Memory = std::stoull(
        setting("STAND_IN_MEMORY", IsH100 ? "85017493504" : "8589934592"));
    std::string Order = setting("STAND_IN_ORDER", "");
    State.Gpu.Turns = Order == "forward"    ? simt::Order::Forward
                      : Order == "backward" ? simt::Order::Backward
                                            : simt::Order::Mixed;
    State.IsInitialized = true;
  });
}

Result cuDriverGetVersion(int *Version) {
  return serve(__func__, Needs::Nothing, [&] { *Version = 13000; });
}

Result cuGetErrorName(Result Error, const char **Name) {
  static const std::map<Result, const char *> Names = {
      {Result::InvalidValue, "CUDA_ERROR_INVALID_VALUE"},
      {Result::OutOfMemory, "CUDA_ERROR_OUT_OF_MEMORY"},
      {Result::NoDevice, "CUDA_ERROR_NO_DEVICE"},
      {Result::InvalidPtx, "CUDA_ERROR_INVALID_PTX"},
      {Result::IllegalAddress, "CUDA_ERROR_ILLEGAL_ADDRESS"},
      {Result::Assert, "CUDA_ERROR_ASSERT"},
      {Result::LaunchFailed, "CUDA_ERROR_LAUNCH_FAILED"}};
  *Name = Names.contains(Error) ? Names.at(Error) : nullptr;
  return *Name ? Result::Success : Result::InvalidValue;
}

Result cuGetErrorString(Result Error, const char **Text) {
  Result Known = cuGetErrorName(Error, Text);
  if (*Text)
    *Text = "reported by the stand-in";
  return Known;
}

static void requireGpu(int Gpu) {
  require(Gpu >= 0 && std::size_t(Gpu) < state().Contexts.size(), "no such GPU",
          Result::InvalidDevice);
}

Result cuDeviceGetCount(int *Count) {
  return serve(__func__, Needs::Initialization,
               [&] { *Count = state().Contexts.size(); });
}

Result cuDeviceGet(int *Gpu, int Ordinal) {
  return serve(__func__, Needs::Initialization, [&] {
    requireGpu(Ordinal);
    *Gpu = Ordinal;
  });
}

Result cuDeviceGetName(char *Name, int Length, int Gpu) {
  return serve(__func__, Needs::Initialization, [&] {
    requireGpu(Gpu);
    std::snprintf(Name, Length, "SIMT interpreter %d", Gpu);
  });
}

Result cuDeviceTotalMem_v2(std::size_t *Bytes, int Gpu) {
  return serve(__func__, Needs::Initialization, [&] {
    requireGpu(Gpu);
    *Bytes = state().Memory;
  });
}

Result cuDeviceGetAttribute(int *Value, DeviceAttribute Which, int Gpu) {
  return serve(__func__, Needs::Initialization, [&] {
    requireGpu(Gpu);
    *Value = Which == DeviceAttribute::MaxPitch ? MaxPitch
             : Which == DeviceAttribute::Multiprocessors
                 ? state().Shape.Multiprocessors
             : Which == DeviceAttribute::CapabilityMajor ? 8
                                                         : 0;
  });
}

Result cuDevicePrimaryCtxRetain(ContextHandle **Primary, int Gpu) {
  return serve(__func__, Needs::Initialization, [&] {
    requireGpu(Gpu);
    *Primary = publish(&state().Contexts[Gpu]);
    (*Primary)->IsActive = true;
  });
}

Result cuDevicePrimaryCtxGetState(int Gpu, unsigned *Flags, int *IsActive) {
  return serve(__func__, Needs::Initialization, [&] {
    requireGpu(Gpu);
    *Flags = 0;
    *IsActive = state().Contexts[Gpu].IsActive;
  });
}

Result cuDevicePrimaryCtxReset_v2(int Gpu) {
  return serve(__func__, Needs::Initialization, [&] {
    requireGpu(Gpu);
    state().Contexts[Gpu].IsActive = false;
  });
}

Result cuCtxSetCurrent(ContextHandle *Wanted) {
  return serve(__func__, Needs::Initialization, [&] {
    require(!Wanted || state().Handles.contains(Wanted), "no such context",
            Result::InvalidContext);
    Current = Wanted;
  });
}

static std::size_t &limit(Limit Which) {
  return Which == Limit::Stack  ? state().Gpu.StackLimit
         : Which == Limit::Heap ? state().Gpu.HeapLimit
                                : state().PrintfBuffer;
}

Result cuCtxGetLimit(std::size_t *Value, Limit Which) {
  return serve(__func__, Needs::Context, [&] { *Value = limit(Which); });
}

Result cuCtxSetLimit(Limit Which, std::size_t Value) {
  return serve(__func__, Needs::Context, [&] {
    if (Which != Limit::Stack && Current->HasLaunched)
      throw Refusal{Result::InvalidValue};
    limit(Which) = Value;
    log(fmt::format("limit {} {}", int(Which), Value));
  });
}

} // namespace offloadcc::rt::cuda
