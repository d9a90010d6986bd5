// Our declarations of the driver's API agree with cuda.h.
// REQUIRES: cuda-toolkit
// RUN: clang++ -std=c++20 -fsyntax-only -I%{source}/runtime \
// RUN:   -isystem /usr/local/cuda/include %s
#include "cuda/DriverTypes.h"
#include <cuda.h>
#include <string_view>
#include <type_traits>

using namespace offloadcc::rt::cuda;

template <class Ours> struct Theirs {
  using Type = Ours;
};
template <class Ours> using In = typename Theirs<Ours>::Type;
template <class Ours> struct Theirs<Ours *> {
  using Type = In<Ours> *;
};
template <class Ours> struct Theirs<const Ours> {
  using Type = const In<Ours>;
};
template <class Value, class... Parameters>
struct Theirs<Value(Parameters...)> {
  using Type = In<Value>(In<Parameters>...);
};

#define TYPE(Ours, Name)                                                       \
  template <> struct Theirs<Ours> {                                            \
    using Type = Name;                                                         \
  }
TYPE(ContextHandle, CUctx_st);
TYPE(EventHandle, CUevent_st);
TYPE(FunctionHandle, CUfunc_st);
TYPE(ModuleHandle, CUmod_st);
TYPE(StreamHandle, CUstream_st);
TYPE(Result, CUresult);
TYPE(DeviceAttribute, CUdevice_attribute);
TYPE(FunctionAttribute, CUfunction_attribute);
TYPE(PointerAttribute, CUpointer_attribute);
TYPE(Limit, CUlimit);
TYPE(JitOption, CUjit_option);
TYPE(Copy3D, CUDA_MEMCPY3D);

// cuda.h picks each function's version with a macro.
#define QUOTE(Name) std::string_view(#Name)
#define FUNCTION(Name, Suffix, ...)                                            \
  static_assert(QUOTE(Name) == #Name #Suffix);                                 \
  static_assert(std::is_same_v<In<Result(__VA_ARGS__)>, decltype(Name)>);
#include "cuda/Driver.def"

#define VALUE(Ours, Name)                                                      \
  static_assert(int(Ours) == (Name) && sizeof(Ours) == sizeof(Name))
VALUE(Result::Success, CUDA_SUCCESS);
VALUE(Result::InvalidValue, CUDA_ERROR_INVALID_VALUE);
VALUE(Result::OutOfMemory, CUDA_ERROR_OUT_OF_MEMORY);
VALUE(Result::Deinitialized, CUDA_ERROR_DEINITIALIZED);
VALUE(Result::NoDevice, CUDA_ERROR_NO_DEVICE);
VALUE(Result::NotFound, CUDA_ERROR_NOT_FOUND);
VALUE(Result::NotReady, CUDA_ERROR_NOT_READY);
VALUE(Result::IllegalAddress, CUDA_ERROR_ILLEGAL_ADDRESS);
VALUE(Result::ContextIsDestroyed, CUDA_ERROR_CONTEXT_IS_DESTROYED);
VALUE(Result::Assert, CUDA_ERROR_ASSERT);
VALUE(DeviceAttribute::MaxPitch, CU_DEVICE_ATTRIBUTE_MAX_PITCH);
VALUE(DeviceAttribute::Multiprocessors,
      CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
VALUE(DeviceAttribute::CapabilityMajor,
      CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
VALUE(DeviceAttribute::PageableMemoryAccess,
      CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS);
VALUE(FunctionAttribute::MaxThreads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
VALUE(PointerAttribute::MemoryType, CU_POINTER_ATTRIBUTE_MEMORY_TYPE);
VALUE(Limit::Stack, CU_LIMIT_STACK_SIZE);
VALUE(Limit::PrintfBuffer, CU_LIMIT_PRINTF_FIFO_SIZE);
VALUE(Limit::Heap, CU_LIMIT_MALLOC_HEAP_SIZE);
VALUE(JitOption::ErrorLog, CU_JIT_ERROR_LOG_BUFFER);
VALUE(JitOption::ErrorLogSize, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
VALUE(MemoryType::Host, CU_MEMORYTYPE_HOST);
VALUE(MemoryType::Device, CU_MEMORYTYPE_DEVICE);
VALUE(HostAllocPortable, CU_MEMHOSTALLOC_PORTABLE);
VALUE(StreamNonBlocking, CU_STREAM_NON_BLOCKING);
VALUE(EventDisableTiming, CU_EVENT_DISABLE_TIMING);

#define FIELD(Ours, Name)                                                      \
  static_assert(offsetof(Copy3D, Ours) == offsetof(CUDA_MEMCPY3D, Name))
static_assert(sizeof(Copy3D) == sizeof(CUDA_MEMCPY3D));
FIELD(From.Type, srcMemoryType);
FIELD(From.Host, srcHost);
FIELD(From.Device, srcDevice);
FIELD(From.Pitch, srcPitch);
FIELD(From.Height, srcHeight);
FIELD(To.Type, dstMemoryType);
FIELD(To.Host, dstHost);
FIELD(To.Device, dstDevice);
FIELD(To.Pitch, dstPitch);
FIELD(To.Height, dstHeight);
FIELD(Width, WidthInBytes);
FIELD(Height, Height);
FIELD(Depth, Depth);
