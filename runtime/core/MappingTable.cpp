#include "core/MappingTable.h"
#include "core/Error.h"

namespace offloadcc::rt {

Mapping &MappingTable::add(Mapping New) {
  if (Vacant.empty())
    Vacant.push_back(&Storage.emplace_back());
  Mapping &Added = *Vacant.back();
  Vacant.pop_back();
  Added = std::move(New);
  Added.Serial = ++NextSerial;
  ByBegin.emplace(Added.Host.Begin, &Added);
  if (Added.Origin && !Added.Host.contains(Added.Origin))
    ByOrigin.emplace(std::pair(Added.Origin, Added.Serial), &Added);

  if (ByBegin.size() > Hints.size()) {
    Hints.assign(2 * Hints.size(), {});
    --HintShift;
    for (auto [Begin, Each] : ByBegin)
      remember(Begin, *Each);
  } else {
    remember(Added.Host.Begin, Added);
  }
  return Added;
}

void MappingTable::remove(Mapping &Old) {
  ByBegin.erase(Old.Host.Begin);
  ByOrigin.erase({Old.Origin, Old.Serial});
  Old = {};
  Vacant.push_back(&Old);
}

void MappingTable::remember(Address At, Mapping &Target) {
  auto &Ways = hintsFor(At).Ways;
  auto *Dropped =
      std::ranges::find(Ways.begin(), Ways.end() - 1, At, &Hint::At);
  std::move_backward(Ways.begin(), Dropped, Dropped + 1);
  Ways.front() = {At, &Target};
}

Mapping *MappingTable::search(Address At) {
  // Most misses are for pointers on the stack, above everything mapped.
  if (ByBegin.empty() || At >= ByBegin.rbegin()->second->Host.End)
    return nullptr;
  auto After = ByBegin.upper_bound(At);
  if (After == ByBegin.begin())
    return nullptr;
  Mapping *Before = std::prev(After)->second;
  if (!Before->Host.contains(At))
    return nullptr;
  remember(At, *Before);
  return Before;
}

Mapping *MappingTable::startingIn(Range Bytes) {
  auto Next = ByBegin.lower_bound(Bytes.Begin);
  return Next != ByBegin.end() && Next->first < Bytes.End ? Next->second
                                                          : nullptr;
}

std::vector<Mapping *> MappingTable::allOverlapping(Range Bytes) {
  std::vector<Mapping *> Found;
  Mapping *First = overlapping(Bytes);
  if (!First)
    return Found;
  for (auto Each = ByBegin.find(First->Host.Begin);
       Each != ByBegin.end() && Each->first < Bytes.End; ++Each)
    Found.push_back(Each->second);
  return Found;
}

Mapping *MappingTable::reachedThrough(Address Pointer) {
  Mapping *Holder = holding(Pointer);
  auto After = ByOrigin.upper_bound({Pointer, UINT64_MAX});
  if (After == ByOrigin.begin() || std::prev(After)->first.first != Pointer)
    return Holder;
  Mapping *Latest = std::prev(After)->second;
  return Holder && Holder->Origin == Pointer && Holder->Serial > Latest->Serial
             ? Holder
             : Latest;
}

std::string noteOrigin(const Mapping &Existing) {
  return note(Existing.Site, fmt::format("'{}' was mapped here, at {}",
                                         Existing.Name, Existing.Host));
}

} // namespace offloadcc::rt
