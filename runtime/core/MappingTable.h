// Finds the mapping of a host address.
#ifndef OFFLOADCC_RUNTIME_CORE_MAPPINGTABLE_H
#define OFFLOADCC_RUNTIME_CORE_MAPPINGTABLE_H

#include "core/Mapping.h"
#include <array>
#include <deque>
#include <string>
#include <vector>

namespace offloadcc::rt {

/// Mapped ranges are never empty and never overlap. The caller locks.
class MappingTable {
public:
  Mapping &add(Mapping New);
  void remove(Mapping &Old);

  Mapping *holding(Address At) {
    for (const Hint &Each : hintsFor(At).Ways)
      if (Each.At == At && Each.Target && Each.Target->Host.contains(At))
        return Each.Target;
    return search(At);
  }

  /// The lowest mapping that holds any of \p Bytes.
  Mapping *overlapping(Range Bytes) {
    Mapping *First = holding(Bytes.Begin);
    return First ? First : startingIn(Bytes);
  }
  std::vector<Mapping *> allOverlapping(Range Bytes);

  /// The mapping that a pointer with this value stands for: the latest made
  /// through it, else the one that holds it.
  Mapping *reachedThrough(Address Pointer);

  std::vector<Mapping *> all() { return allOverlapping({0, UINTPTR_MAX}); }

private:
  struct Hint {
    Address At = 0;
    Mapping *Target = nullptr;
  };
  struct alignas(64) HintSet {
    std::array<Hint, 4> Ways;
  };

  HintSet &hintsFor(Address At) {
    return Hints[(At * 0x9e3779b97f4a7c15) >> HintShift];
  }
  void remember(Address At, Mapping &Target);
  Mapping *search(Address At);
  Mapping *startingIn(Range Bytes);

  std::map<Address, Mapping *> ByBegin;
  /// Those that do not hold their origin, by origin and serial number.
  std::map<std::pair<Address, std::uint64_t>, Mapping *> ByOrigin;
  /// Never shrinks, so a stale hint leads to an empty or reused mapping.
  std::deque<Mapping> Storage;
  std::vector<Mapping *> Vacant;
  /// A cache that grows with the table, so that a lookup seldom walks the tree.
  std::vector<HintSet> Hints{64};
  int HintShift = 64 - 6;
  std::uint64_t NextSerial = 0;
};

/// A note that says where \p Existing was made and what it covers.
std::string noteOrigin(const Mapping &Existing);

} // namespace offloadcc::rt

#endif
