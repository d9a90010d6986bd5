// A libcuda.so.1 with no GPU behind it. It refuses what the driver's
// documentation forbids, puts work off for as long as that allows, and runs
// kernels on the SIMT interpreter. The environment sets it up:
//   STAND_IN_GPUS=N            the number of GPUs; 1 by default
//   STAND_IN_MEMORY=BYTES      the memory of all together
//   STAND_IN_SHAPE=h100        an H100's limits and memory, not a tiny GPU's
//   STAND_IN_ORDER=forward|backward   see simt::Order
//   STAND_IN_FAIL=NAME:N:CODE  the Nth call of NAME returns CODE
//   STAND_IN_LOG=FILE          takes a line for each launch, copy, wait and limit
#ifndef OFFLOADCC_TEST_GPU_LIBCUDA_STANDIN_H
#define OFFLOADCC_TEST_GPU_LIBCUDA_STANDIN_H

#include "cuda/DriverTypes.h"
#include "simt/Grid.h"
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <set>

namespace offloadcc::rt::cuda {

#define FUNCTION(Name, Suffix, ...)                                            \
  extern "C"                                                                   \
      __attribute__((visibility("default"))) Result Name##Suffix(__VA_ARGS__);
#include "cuda/Driver.def"

// The CUDA runtime's cudaDeviceReset calls this.
extern "C" __attribute__((visibility("default"))) Result
// NOLINTNEXTLINE(readability-identifier-naming)
cuDevicePrimaryCtxReset_v2(int Gpu);

struct GpuShape {
  int Multiprocessors = 2;
  /// What one multiprocessor holds, and the threads of the largest block.
  int Threads = 512, Blocks = 16, BlockSize = 512;
};

constexpr std::size_t MaxPitch = 0x7fffffff;

struct ContextHandle {
  /// A kernel's failure, which every later call returns.
  Result Sticky = Result::Success;
  bool HasLaunched = false, IsActive = false;
};

struct ModuleHandle {
  ContextHandle *Owner;
  simt::Module Code;
};

struct FunctionHandle {
  ModuleHandle *Module;
  const simt::Function *Code;
};

struct StreamHandle {
  ContextHandle *Owner;
  /// Each runs with the lock held.
  std::deque<std::function<void()>> Work;
  /// Whether someone needs the work done, so that it is no longer put off.
  bool IsWanted = false;
};

struct EventHandle {
  ContextHandle *Owner;
  StreamHandle *Queue = nullptr;
  std::shared_ptr<bool> IsDone = std::make_shared<bool>(true);
};

/// An error code on its way to the caller.
struct Refusal {
  Result Code;
};

struct DriverState {
  std::mutex Lock;
  /// Signalled when work is added or done.
  std::condition_variable Changed;
  bool IsInitialized = false;
  GpuShape Shape;
  std::deque<ContextHandle> Contexts;
  std::set<const void *> Handles;
  simt::Machine Gpu;
  std::map<DevicePointer, ContextHandle *> Allocations;
  std::map<const char *, std::size_t> Pinned;
  std::size_t Memory = 0, PrintfBuffer = 1 << 20;
};

DriverState &state();

enum class Needs { Nothing, Initialization, Context };

/// Runs the body of the API function \p Name, with the lock held.
Result serve(std::string_view Name, Needs Before,
             const std::function<void()> &Body);

/// Unless \p Holds, reports the broken rule and makes the call return \p Code.
void require(bool Holds, std::string_view Rule,
             Result Code = Result::InvalidValue);

extern thread_local bool IsInHostFunction;
ContextHandle *currentContext();
void log(std::string_view Line);

template <class Handle> Handle *publish(Handle *New) {
  state().Handles.insert(New);
  return New;
}

/// \p Given, which must be live and of the current context.
template <class Handle> Handle &owned(Handle *Given) {
  require(state().Handles.contains(Given), "the handle is not live",
          Result::InvalidHandle);
  require(Given->Owner == currentContext(), "the handle is another context's",
          Result::InvalidHandle);
  return *Given;
}

/// \p Work may throw simt::Fault, which then sticks to the context.
void enqueue(StreamHandle *Queue, std::function<void()> Work);
void drain(StreamHandle &Queue);

} // namespace offloadcc::rt::cuda

#endif
