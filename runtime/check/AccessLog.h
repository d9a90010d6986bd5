// The bytes that one operation reads and writes, as a bitmap for each page.
#ifndef OFFLOADCC_RUNTIME_CHECK_ACCESSLOG_H
#define OFFLOADCC_RUNTIME_CHECK_ACCESSLOG_H

#include "core/Range.h"
#include <array>
#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

namespace offloadcc::rt::check {

/// A bit for each byte of a page.
struct PageBits {
  static constexpr std::size_t WordCount = PageSize / 64;

  /// \p Bytes lies in one page. Thread-safe.
  void add(Range Bytes);
  void remove(const PageBits &Other) {
    for (std::size_t I = 0; I < WordCount; ++I)
      Words[I] &= ~Other.Words[I];
  }
  PageBits operator&(PageBits Other) const {
    for (std::size_t I = 0; I < WordCount; ++I)
      Other.Words[I] &= Words[I];
    return Other;
  }
  bool has(Address At) const {
    return Words[At % PageSize / 64] >> At % 64 & 1;
  }
  bool empty() const { return std::ranges::none_of(Words, std::identity()); }

  std::array<std::uint64_t, WordCount> Words{};
};

inline Address pageOf(Address At) { return At & ~(PageSize - 1); }

/// Calls \p Visit with the part of \p Bytes in each page.
template <typename Function> void forEachPage(Range Bytes, Function Visit) {
  for (Address Page = pageOf(Bytes.Begin); !Bytes.empty() && Page < Bytes.End;
       Page += PageSize)
    Visit(Range::of(Page, PageSize).clippedTo(Bytes));
}

enum class Use {
  Read,
  /// A store that changes the byte.
  Write,
  /// A store that leaves the byte as it was. It disturbs no earlier operation,
  /// but could undo a later one's write.
  SameStore,
  AtomicWrite
};

class AccessLog {
public:
  /// These come before the access, and are thread-safe. \p Name may be null.
  void read(Range Bytes, const char *Name);
  void store(Range Bytes, const char *Name, bool IsAtomic = false);
  /// For a store that is yet to come at finish(), and is taken to change all.
  void pendingStore(Range Bytes);

  /// Whether, since the last call, the operation has done nothing but read
  /// pages that it had read before.
  bool hasOnlyReread() {
    bool Progressed = HasProgressed.exchange(false);
    return HasRead.exchange(false) && !Progressed;
  }

  using Visitor = std::function<void(Address Page, Use How,
                                     const PageBits &Bytes, const char *Name)>;
  /// Comes after the accesses. Visits the pages in order, and no empty bitmap.
  void finish(const Visitor &Visit);

private:
  struct Page {
    PageBits Read, Stored, Atomic;
    /// The first name for any of its bytes.
    const char *Name = nullptr;
    /// The page's contents before the first store.
    std::unique_ptr<std::uint64_t[]> Before;
  };

  Page &find(Address At, const char *Name, bool NeedsSnapshot);

  static inline std::atomic<std::uint64_t> Count = 0;
  /// Tells this log from an earlier one at the same address.
  const std::uint64_t Serial = ++Count;
  std::atomic<bool> HasRead = false, HasProgressed = false;
  std::mutex Lock; // Guards Pages, but for the bits.
  std::map<Address, Page> Pages;
};

} // namespace offloadcc::rt::check

#endif
