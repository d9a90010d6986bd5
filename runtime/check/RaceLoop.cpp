#include "check/RaceLoop.h"
#include <cassert>
#include <fmt/format.h>

namespace offloadcc::rt::check::races {

static std::vector<std::string_view> splitWords(std::string_view Text) {
  std::vector<std::string_view> Words;
  for (std::size_t Start = 0; Start < Text.size();) {
    Words.push_back(Text.substr(Start, Text.find(' ', Start) - Start));
    Start += Words.back().size() + 1;
  }
  return Words;
}

void Loop::begin(const LoopSource &New) {
  Source = New;
  First = Current = 0;
  Iterations.clear();
}

void Loop::beginIteration(Time Now, const IndexValues &Values) {
  Current = Now;
  if (Iterations.empty()) {
    First = Now;
  } else if (Progression &Last = Iterations.back(); std::equal(
                 Values.begin() + 1, Values.end(), Last.Values.begin() + 1)) {
    std::uint64_t Moved = std::uint64_t(Values[0]) - Last.Values[0];
    if (Last.Count == 1) {
      Last.Interval = Now - Last.Start;
      Last.Step = Moved;
    }
    if (Now == Last.Start + Last.Count * Last.Interval &&
        Moved == Last.Count * Last.Step) {
      ++Last.Count;
      return;
    }
  }
  std::uint32_t Before = Iterations.empty() ? 0 : currentIteration() + 1;
  Iterations.push_back({Now, 1, 1, Before, Values, 0});
}

const Loop::Progression &Loop::progressionAt(Time When) const {
  assert(!Iterations.empty() && First <= When);
  return *std::prev(
      std::ranges::upper_bound(Iterations, When, {}, &Progression::Start));
}

std::uint32_t Loop::iterationAt(Time When) const {
  const Progression &Part = progressionAt(When);
  return Part.Before +
         std::min((When - Part.Start) / Part.Interval, Part.Count - 1);
}

std::string Loop::describeIteration(Time When) const {
  const Progression &Part = progressionAt(When);
  std::uint32_t Number = iterationAt(When);
  IndexValues Values = Part.Values;
  Values[0] = static_cast<offloadcc_index>(Values[0] +
                                           (Number - Part.Before) * Part.Step);
  std::vector<std::string_view> Names = splitWords(Source.Indices);
  assert(Names.size() <= Values.size());
  std::string Text;
  for (std::size_t Depth = 0; Depth < Names.size(); ++Depth)
    Text += fmt::format("{}{} = {}", Depth ? ", " : "", Names[Depth],
                        Values[Names.size() - 1 - Depth]);
  return Names.empty() ? fmt::format("number {}", Number + 1) : Text;
}

bool Loop::reduces(std::string_view Path) const {
  if (!*Source.Reduced)
    return false;
  std::vector<std::string_view> Names = splitWords(Source.Reduced);
  // `total.re` is a part of `total`, and `stats->sum` may be listed itself.
  return std::ranges::any_of(Names, [&](std::string_view Name) {
    return Name == Path.substr(0, Path.find_first_of(".-")) ||
           Name == Path.substr(Path.find_last_of(".>") + 1);
  });
}

} // namespace offloadcc::rt::check::races
