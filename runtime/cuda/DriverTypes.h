// The types and values of the CUDA driver's API that we use, so that building
// needs no toolkit. test/gpu/driver-declarations.cpp compares them with cuda.h.
#ifndef OFFLOADCC_RUNTIME_CUDA_DRIVERTYPES_H
#define OFFLOADCC_RUNTIME_CUDA_DRIVERTYPES_H

#include <cstddef>

namespace offloadcc::rt::cuda {

struct ContextHandle;
struct EventHandle;
struct FunctionHandle;
struct ModuleHandle;
struct StreamHandle;
using DevicePointer = unsigned long long;

enum class Result {
  Success = 0,
  InvalidValue = 1,
  OutOfMemory = 2,
  NotInitialized = 3,
  Deinitialized = 4,
  NoDevice = 100,
  InvalidDevice = 101,
  InvalidContext = 201,
  InvalidPtx = 218,
  InvalidHandle = 400,
  NotFound = 500,
  NotReady = 600,
  IllegalAddress = 700,
  OutOfResources = 701,
  ContextIsDestroyed = 709,
  Assert = 710,
  LaunchFailed = 719,
  CooperativeLaunchTooLarge = 720,
  NotPermitted = 800
};

enum class DeviceAttribute {
  MaxPitch = 11,
  Multiprocessors = 16,
  CapabilityMajor = 75,
  PageableMemoryAccess = 88
};

enum class FunctionAttribute { MaxThreads = 0 };
enum class PointerAttribute { MemoryType = 2 };
enum class Limit { Stack = 0, PrintfBuffer = 1, Heap = 2 };
enum class JitOption { ErrorLog = 5, ErrorLogSize = 6 };
enum class MemoryType { Host = 1, Device = 2 };

constexpr unsigned HostAllocPortable = 1;
constexpr unsigned StreamNonBlocking = 1;
constexpr unsigned EventDisableTiming = 2;

/// One side of a CUDA_MEMCPY3D.
struct CopyEnd {
  std::size_t X = 0, Y = 0, Z = 0, Lod = 0;
  MemoryType Type;
  void *Host = nullptr;
  DevicePointer Device = 0;
  void *Array = nullptr, *Reserved = nullptr;
  std::size_t Pitch = 0, Height = 0;
};

struct Copy3D {
  CopyEnd From, To;
  std::size_t Width, Height, Depth;
};

} // namespace offloadcc::rt::cuda

#endif
