#include "check/RaceHistory.h"

namespace offloadcc::rt::check::races {

History::Page &History::refinePage(Address Number, int Shift) {
  Page &Found = Pages[Number];
  if (!Found.Cells.empty() && Found.Shift <= Shift)
    return Found;
  std::vector<Cell> Finer(PageSize >> Shift);
  if (!Found.Cells.empty())
    for (std::size_t Index = 0; Index < Finer.size(); ++Index)
      Finer[Index] = Found.Cells[Index >> (Found.Shift - Shift)];
  CellCount += Finer.size() - Found.Cells.size();
  return Found = {Shift, std::move(Finer)};
}

std::uint16_t History::addSite(const offloadcc_access_site &Site,
                               std::uint16_t First) {
  constexpr int MaxProbes = 64;
  std::uint16_t Number = First;
  // Among very many sites, one may take the place of another.
  for (int Probe = 0;
       Probe < MaxProbes && Sites[Number] && Sites[Number] != &Site; ++Probe)
    Number += 4099;
  Sites[Number] = &Site;
  return Number;
}

void History::clear() {
  Pages.clear();
  Cache.fill({});
  CellCount = 0;
}

} // namespace offloadcc::rt::check::races
