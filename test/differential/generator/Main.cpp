// Usage: generate-regions c|c++ small|large|right|wrong SEED...
//
// Writes a program with a random region for each seed, to be linked with
// Inputs/harness.c. A region depends only on its seed and the first two words,
// so one seed gives that region alone. Small regions suit the simulated GPU. A wrong region is the right one with one mistake, which its features name.
#include "Region.h"
#include <algorithm>
#include <charconv>
#include <fmt/ranges.h>
#include <sstream>

using namespace differential;

/// Indents by braces, which the generator never puts in strings or comments.
static void printIndented(const Text &Code) {
  std::istringstream Lines(Code);
  long Depth = 0;
  for (Text Line; std::getline(Lines, Line);) {
    long Level = Line.starts_with('#') ? 0 : Depth - Line.starts_with('}');
    fmt::print("{:{}}{}\n", "", 2 * Level, Line);
    Depth += std::ranges::count(Line, '{') - std::ranges::count(Line, '}');
  }
}

static int usage() {
  fmt::print(stderr,
             "usage: generate-regions c|c++ small|large|right|wrong SEED...\n");
  return 2;
}

int main(int Count, char **Arguments) {
  std::vector<std::string_view> Words(Arguments + 1, Arguments + Count);
  if (Words.size() < 3 || (Words[0] != "c" && Words[0] != "c++") ||
      !std::set<std::string_view>{"small", "large", "right", "wrong"}.contains(
          Words[1]))
    return usage();
  std::vector<unsigned long> Seeds;
  for (std::string_view Word : std::span(Words).subspan(2)) {
    auto [End, Error] =
        std::from_chars(Word.begin(), Word.end(), Seeds.emplace_back());
    if (Error != std::errc() || End != Word.end())
      return usage();
  }

  fmt::print("#include \"harness.h\"\n");
  Text Table;
  for (unsigned long Seed : Seeds) {
    Region R(Seed, Words[0] == "c++");
    R.Planting = Words[1] == "right"   ? Variant::Right
                 : Words[1] == "wrong" ? Variant::Wrong
                                       : Variant::Plain;
    drawLayout(R, Words[1] == "small");
    Text Code = drawFunctions(R);
    fmt::print("\n// Region {}: {}\n", Seed, fmt::join(R.Features, " "));
    printIndented(Code);
    Table += fmt::format("  {{{0}, region{0}, \"{1}\"}},\n", Seed,
                         fmt::join(R.Features, " "));
  }
  fmt::print("\nconst struct Region Regions[] = {{\n{}  {{0, 0, 0}}}};\n",
             Table);
}
