// The shared library's own `new`. The thread sanitizer counts an allocation as
// a write, but does not see the guards and atomics by which the runtime hands
// its objects to other threads.
#include <cstdlib>
#include <new>

// Null in a program without -fsanitize=thread.
extern "C" [[gnu::weak]] void __tsan_ignore_thread_begin();
extern "C" [[gnu::weak]] void __tsan_ignore_thread_end();

template <typename Allocator> static void *allocateUnseen(Allocator Allocate) {
  if (__tsan_ignore_thread_begin)
    __tsan_ignore_thread_begin();
  void *Block = Allocate();
  if (__tsan_ignore_thread_end)
    __tsan_ignore_thread_end();
  if (!Block)
    throw std::bad_alloc();
  return Block;
}

// The C++ library's `delete` calls free.
// NOLINTBEGIN(misc-new-delete-overloads)
void *operator new(std::size_t Size) {
  return allocateUnseen([=] { return std::malloc(Size); });
}

void *operator new(std::size_t Size, std::align_val_t Alignment) {
  return allocateUnseen([=] {
    return std::aligned_alloc(static_cast<std::size_t>(Alignment), Size);
  });
}
// NOLINTEND(misc-new-delete-overloads)
