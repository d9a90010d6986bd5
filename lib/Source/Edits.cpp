#include "offloadcc/Source/Edits.h"

namespace offloadcc {

void Edits::replace(TokenRange Range, std::string Text) {
  assign(Range, {});
  ByEntry[Range.First] = {"", "", std::move(Text), Range.Last};
}

void Edits::replaceMoved(TokenRange Range, std::string Text) {
  replace(Range, std::move(Text));
  ByEntry[Range.First].IsMoved = true;
}

void Edits::surround(TokenRange Range, const std::string &Before,
                     const std::string &After) {
  if (!Before.empty())
    ByEntry[Range.First].Before.insert(0, Before);
  if (!After.empty())
    ByEntry[Range.Last].After += After;
}

Edits Edits::within(TokenRange Range) const {
  Edits Part;
  Part.ByEntry = {ByEntry.lower_bound(Range.First),
                  ByEntry.upper_bound(Range.Last)};
  return Part;
}

void Edits::assign(TokenRange Range, const Edits &Others) {
  ByEntry.erase(ByEntry.lower_bound(Range.First),
                ByEntry.upper_bound(Range.Last));
  for (const auto &[Index, Change] : Others.ByEntry)
    ByEntry[Index] = Change;
}

const Edits::Edit *Edits::at(unsigned Index) const {
  auto Found = ByEntry.find(Index);
  return Found == ByEntry.end() ? nullptr : &Found->second;
}

bool Edits::touches(TokenRange Range) const {
  auto Next = ByEntry.lower_bound(Range.First);
  return Next != ByEntry.end() && Next->first <= Range.Last;
}

} // namespace offloadcc
