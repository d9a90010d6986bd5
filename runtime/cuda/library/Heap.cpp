// Allocation. The driver's heap has only malloc and free, aligned to 16 bytes.
#include "cuda/library/Hardware.h"
#include <cerrno>

namespace offloadcc::gpu {

/// Lies just before each block.
struct Header {
  void *Base;
  std::size_t Size;
};

static Header &headerOf(void *Block) {
  return static_cast<Header *>(Block)[-1];
}

PROVIDE(memalign, void *, std::size_t Alignment, std::size_t Size) {
  if (Alignment < sizeof(Header))
    Alignment = sizeof(Header);
  // An atomic update of a byte or a short works on the whole word around it.
  std::size_t Whole = (Size + Alignment + 3) / 4 * 4;
  void *Base = Whole < Size ? nullptr : heapAllocate(Whole);
  if (!Base)
    return nullptr;
  void *Block =
      static_cast<char *>(Base) +
      (Alignment - reinterpret_cast<std::uintptr_t>(Base) % Alignment);
  headerOf(Block) = {Base, Size};
  return Block;
}

PROVIDE(free, void, void *Block) {
  if (Block)
    heapFree(headerOf(Block).Base);
}

PROVIDE(malloc, void *, std::size_t Size) { return provided_memalign(1, Size); }

PROVIDE(aligned_alloc, void *, std::size_t Alignment, std::size_t Size) {
  return provided_memalign(Alignment, Size);
}

PROVIDE(posix_memalign, int, void **Block, std::size_t Alignment,
        std::size_t Size) {
  *Block = provided_memalign(Alignment, Size);
  return *Block ? 0 : ENOMEM;
}

PROVIDE(calloc, void *, std::size_t Count, std::size_t Each) {
  std::size_t Size;
  void *Block = __builtin_mul_overflow(Count, Each, &Size)
                    ? nullptr
                    : provided_malloc(Size);
  return Block ? __builtin_memset(Block, 0, Size) : nullptr;
}

PROVIDE(realloc, void *, void *Old, std::size_t Size) {
  void *Block = provided_malloc(Size);
  if (Block && Old) {
    std::size_t Kept = headerOf(Old).Size;
    __builtin_memcpy(Block, Old, Kept < Size ? Kept : Size);
    provided_free(Old);
  }
  return Block;
}

static void *allocateOrStop(std::size_t Alignment, std::size_t Size) {
  void *Block = provided_memalign(Alignment, Size);
  if (!Block)
    stop("the heap is full; raise OFFLOADCC_CUDA_HEAP, or use fewer gangs or "
         "lanes");
  return Block;
}

PROVIDE(offloadcc_private_alloc, void *, std::size_t Size) {
  return allocateOrStop(64, Size);
}
/// The compiler moves some of the arrays to the stack.
PROVIDE(offloadcc_private_free, void, void *Block) {
  if (!isOnStack(Block))
    provided_free(Block);
}

// operator new and operator delete.
PROVIDE(_Znwm, void *, std::size_t Size) { return allocateOrStop(1, Size); }
PROVIDE(_Znam, void *, std::size_t Size) { return allocateOrStop(1, Size); }
PROVIDE(_ZdlPv, void, void *Block) { provided_free(Block); }
PROVIDE(_ZdaPv, void, void *Block) { provided_free(Block); }
PROVIDE(_ZdlPvm, void, void *Block, std::size_t) { provided_free(Block); }
PROVIDE(_ZdaPvm, void, void *Block, std::size_t) { provided_free(Block); }

#define PROVIDE_ALIGNED(New, Delete)                                           \
  PROVIDE(New##mSt11align_val_t, void *, std::size_t Size,                     \
          std::size_t Alignment) {                                             \
    return allocateOrStop(Alignment, Size);                                    \
  }                                                                            \
  PROVIDE(Delete##PvSt11align_val_t, void, void *Block, std::size_t) {         \
    provided_free(Block);                                                      \
  }                                                                            \
  PROVIDE(Delete##PvmSt11align_val_t, void, void *Block, std::size_t,          \
          std::size_t) {                                                       \
    provided_free(Block);                                                      \
  }

PROVIDE_ALIGNED(_Znw, _Zdl)
PROVIDE_ALIGNED(_Zna, _Zda)

// A function's locals that are on the heap form a chain, newest first.

PROVIDE(push_local, void *, void **Newest, std::size_t Size,
        std::size_t Alignment) {
  Alignment = Alignment < sizeof(void *) ? sizeof(void *) : Alignment;
  auto *Block =
      static_cast<void **>(allocateOrStop(Alignment, Alignment + Size));
  *Block = *Newest;
  *Newest = Block;
  return reinterpret_cast<char *>(Block) + Alignment;
}

PROVIDE(pop_locals, void, void **Newest, void *Kept) {
  while (*Newest != Kept) {
    auto *Block = static_cast<void **>(*Newest);
    *Newest = *Block;
    provided_free(Block);
  }
}

} // namespace offloadcc::gpu
