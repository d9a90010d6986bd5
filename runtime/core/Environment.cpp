#include "core/Environment.h"
#include "core/Error.h"
#include <charconv>
#include <cstdlib>

namespace offloadcc::rt {

static std::string_view trim(std::string_view Text) {
  constexpr std::string_view Blanks = " \t\r\n";
  std::size_t First = Text.find_first_not_of(Blanks);
  if (First == std::string_view::npos)
    return {};
  return Text.substr(First, Text.find_last_not_of(Blanks) + 1 - First);
}

std::string Setting::lowerCase() const {
  std::string Lower = Value;
  for (char &Letter : Lower)
    if (Letter >= 'A' && Letter <= 'Z')
      Letter += 'a' - 'A';
  return Lower;
}

long Setting::integer(long Min, long Max) const {
  long Number = 0;
  const char *End = Value.data() + Value.size();
  auto [Rest, Error] = std::from_chars(Value.data(), End, Number);
  if (Error != std::errc() || Rest != End || Number < Min || Number > Max)
    reject(fmt::format("a number from {} to {}", Min, Max));
  return Number;
}

std::size_t Setting::bytes(std::size_t Unit) const {
  constexpr std::string_view Expected = "a size such as 512K, 64M or 2G";
  std::string Lower = lowerCase();
  std::size_t Number = 0;
  const char *End = Lower.data() + Lower.size();
  auto [Rest, Error] = std::from_chars(Lower.data(), End, Number);
  std::string_view Suffix = trim({Rest, End});
  if (Suffix.size() == 2 && Suffix.back() == 'b')
    Suffix.remove_suffix(1);
  if (!Suffix.empty()) {
    std::size_t Power = std::string_view("bkmgt").find(Suffix.front());
    if (Suffix.size() > 1 || Power == std::string_view::npos)
      reject(Expected);
    Unit = std::size_t{1} << (10 * Power);
  }
  if (Error != std::errc() || __builtin_mul_overflow(Number, Unit, &Number))
    reject(Expected);
  return Number;
}

void Setting::reject(std::string_view Expected) const {
  SiteScope NoDirective(nullptr);
  fatal("{} is '{}', but should be {}", Name, Value, Expected);
}

std::optional<Setting> makeSetting(std::string_view Name, const char *Value) {
  if (!Value || trim(Value).empty())
    return std::nullopt;
  return Setting{std::string(Name), std::string(trim(Value))};
}

std::optional<Setting> readSetting(std::initializer_list<const char *> Names) {
  for (const char *Name : Names)
    if (auto Found = makeSetting(Name, std::getenv(Name)))
      return Found;
  return std::nullopt;
}

std::vector<std::string> split(std::string_view Text, char Separator) {
  std::vector<std::string> Parts;
  for (;;) {
    std::size_t End = Text.find(Separator);
    Parts.emplace_back(trim(Text.substr(0, End)));
    if (End == std::string_view::npos)
      return Parts;
    Text.remove_prefix(End + 1);
  }
}

} // namespace offloadcc::rt
