// Which iteration last wrote, and which read, each element of memory.
#ifndef OFFLOADCC_RUNTIME_CHECK_RACEHISTORY_H
#define OFFLOADCC_RUNTIME_CHECK_RACEHISTORY_H

#include "core/Range.h"
#include "offloadcc/check.h"
#include <array>
#include <bit>
#include <unordered_map>
#include <vector>

namespace offloadcc::rt::check::races {

/// Goes up whenever a loop or an iteration begins or ends. 0 is never.
using Time = std::uint32_t;

/// One access.
struct Stamp {
  Time When = 0;
  /// For History::site().
  std::uint16_t Site = 0;
  /// Of a write: its iteration went on to read the element.
  bool WasReadBack : 1 = false;
  /// Of a write: the value changed on the way, whatever it ends as.
  bool WasUpdated : 1 = false;
  bool WasAtomic : 1 = false;
};

struct Cell {
  Stamp Write, Read;
};

/// Not thread-safe. A page has a cell for every 8, 4, 2 or 1 bytes, as the
/// smallest access to it needs.
class History {
public:
  /// Calls \p Visit with each cell of \p Bytes, and the bytes that it is for.
  template <typename Function> void forEachCell(Range Bytes, Function Visit) {
    int Shift = std::countr_zero(Bytes.Begin | Bytes.End | 8);
    for (Address At = Bytes.Begin; At < Bytes.End;) {
      Page &Holder = pageOf(At, Shift);
      std::size_t Size = std::size_t{1} << Holder.Shift;
      Visit(Holder.Cells[At % PageSize >> Holder.Shift], Range::of(At, Size));
      At += Size;
    }
  }

  std::uint16_t numberOf(const offloadcc_access_site &Site) {
    auto Number = static_cast<std::uint16_t>(addressOf(&Site) / sizeof Site);
    return Sites[Number] == &Site ? Number : addSite(Site, Number);
  }
  const offloadcc_access_site &site(Stamp Access) const {
    return *Sites[Access.Site];
  }

  /// The bytes that the cells take.
  std::size_t size() const { return CellCount * sizeof(Cell); }
  void clear();

private:
  struct Page {
    int Shift = 0;
    std::vector<Cell> Cells;
  };
  struct CachedPage {
    Address Number = ~Address{0};
    Page *Found = nullptr;
  };

  /// Its cells are for at most `1 << Shift` bytes.
  Page &pageOf(Address At, int Shift) {
    Address Number = At / PageSize;
    CachedPage &Recent = Cache[Number % Cache.size()];
    if (Recent.Number != Number || Recent.Found->Shift > Shift) [[unlikely]]
      Recent = {Number, &refinePage(Number, Shift)};
    return *Recent.Found;
  }
  Page &refinePage(Address Number, int Shift);
  std::uint16_t addSite(const offloadcc_access_site &Site, std::uint16_t First);

  std::unordered_map<Address, Page> Pages;
  /// A prime number of them, as arrays are often a power of two apart.
  std::array<CachedPage, 4093> Cache;
  std::size_t CellCount = 0;
  /// A hash table, in which a site's place is its number.
  std::array<const offloadcc_access_site *, 1 << 16> Sites{};
};

} // namespace offloadcc::rt::check::races

#endif
