// Keeps a directive's short lists off the heap.
#ifndef OFFLOADCC_RUNTIME_CORE_SMALLVECTOR_H
#define OFFLOADCC_RUNTIME_CORE_SMALLVECTOR_H

#include <cstddef>
#include <memory_resource>
#include <vector>

namespace offloadcc::rt {

template <std::size_t Size>
class InlineStorage : public std::pmr::memory_resource {
  void *do_allocate(std::size_t Bytes, std::size_t) override {
    return Bytes <= Size ? Buffer : ::operator new(Bytes);
  }
  void do_deallocate(void *Block, std::size_t, std::size_t) override {
    if (Block != Buffer)
      ::operator delete(Block);
  }
  bool do_is_equal(const memory_resource &Other) const noexcept override {
    return this == &Other;
  }

  alignas(std::max_align_t) std::byte Buffer[Size];
};

/// Its capacity starts at \p Count and only grows, so the inline storage is
/// handed out once.
template <typename T, std::size_t Count>
class SmallVector : InlineStorage<Count * sizeof(T)>,
                    public std::pmr::vector<T> {
public:
  SmallVector() : std::pmr::vector<T>(this) { this->reserve(Count); }
  SmallVector(const SmallVector &) = delete;
};

} // namespace offloadcc::rt

#endif
