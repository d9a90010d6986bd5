// The library that is linked into each CUDA image. It is compiled for the host,
// like the code that calls it, and retargeted along with that code.
#ifndef OFFLOADCC_RUNTIME_CUDA_LIBRARY_HARDWARE_H
#define OFFLOADCC_RUNTIME_CUDA_LIBRARY_HARDWARE_H

#include <cstddef>
#include <cstdint>

/// Starts the definition of what device code knows as \p Name. The compiler
/// finds it by the prefix.
#define PROVIDE(Name, Result, ...)                                             \
  Result provided_##Name(__VA_ARGS__) __asm__("offloadcc.gpu." #Name);         \
  Result provided_##Name(__VA_ARGS__)
#define ALWAYS_INLINE [[gnu::always_inline]]

namespace offloadcc::gpu {

/// One for each block.
template <typename T> using Shared = T __attribute__((address_space(3)));

unsigned laneIndex() __asm__("llvm.nvvm.read.ptx.sreg.tid.x");
unsigned laneCount() __asm__("llvm.nvvm.read.ptx.sreg.ntid.x");
unsigned workerIndex() __asm__("llvm.nvvm.read.ptx.sreg.tid.y");
unsigned workerCount() __asm__("llvm.nvvm.read.ptx.sreg.ntid.y");
unsigned layerIndex() __asm__("llvm.nvvm.read.ptx.sreg.tid.z");
unsigned layerCount() __asm__("llvm.nvvm.read.ptx.sreg.ntid.z");
unsigned blockX() __asm__("llvm.nvvm.read.ptx.sreg.ctaid.x");
unsigned blockY() __asm__("llvm.nvvm.read.ptx.sreg.ctaid.y");
unsigned blockZ() __asm__("llvm.nvvm.read.ptx.sreg.ctaid.z");
unsigned gridX() __asm__("llvm.nvvm.read.ptx.sreg.nctaid.x");
unsigned gridY() __asm__("llvm.nvvm.read.ptx.sreg.nctaid.y");
unsigned gridZ() __asm__("llvm.nvvm.read.ptx.sreg.nctaid.z");
std::uint64_t nanoseconds() __asm__("llvm.nvvm.read.ptx.sreg.globaltimer");
bool isOnStack(void *At) __asm__("llvm.nvvm.isspacep.local");

/// The form that a warp's threads need not reach together.
void barrier(unsigned Number) __asm__("llvm.nvvm.barrier.cta.sync.all");
/// Orders the caller's accesses as the whole GPU sees them.
void fence() __asm__("llvm.nvvm.membar.gl");
void sleepFor(unsigned Nanoseconds) __asm__("llvm.nvvm.nanosleep");
unsigned shuffle(unsigned Lanes, unsigned Value, unsigned From,
                 unsigned Last) __asm__("llvm.nvvm.shfl.sync.idx.i32");

// The driver's functions.
void *heapAllocate(std::size_t Size) __asm__("offloadcc.system.malloc");
void heapFree(void *Block) __asm__("offloadcc.system.free");
void assertFail(const char *Text, const char *File, unsigned Line,
                const char *Function,
                std::size_t CharSize) __asm__("offloadcc.system.__assertfail");

ALWAYS_INLINE inline unsigned threadInBlock() {
  return workerIndex() * laneCount() + laneIndex();
}
ALWAYS_INLINE inline unsigned threadsInBlock() {
  return workerCount() * laneCount();
}

/// Fails the kernel, with \p Why in the driver's message.
[[noreturn]] inline void stop(const char *Why) {
  assertFail(Why, "offloadcc", 0, "on the GPU", 1);
  __builtin_trap();
}

inline unsigned peek(const unsigned *At) {
  return __atomic_load_n(At, __ATOMIC_RELAXED);
}
inline void post(unsigned *At, unsigned Value) {
  __atomic_store_n(At, Value, __ATOMIC_RELAXED);
}

inline bool tryLock(unsigned *Lock) {
  bool IsTaken = !peek(Lock) && !__atomic_exchange_n(Lock, 1, __ATOMIC_RELAXED);
  if (IsTaken)
    fence();
  return IsTaken;
}

inline void lock(unsigned *Lock) {
  while (!tryLock(Lock))
    sleepFor(100);
}

inline void unlock(unsigned *Lock) {
  fence();
  post(Lock, 0);
}

/// Counts the caller in. True for the last of \p Count, which also resets the
/// counter and sees what the others wrote before they came.
inline bool arrive(unsigned *Counter, unsigned Count) {
  fence();
  if (__atomic_add_fetch(Counter, 1, __ATOMIC_RELAXED) != Count)
    return false;
  post(Counter, 0);
  fence();
  return true;
}

} // namespace offloadcc::gpu

#endif
