// Reads settings from environment variables. A malformed value is fatal.
#ifndef OFFLOADCC_RUNTIME_CORE_ENVIRONMENT_H
#define OFFLOADCC_RUNTIME_CORE_ENVIRONMENT_H

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace offloadcc::rt {

/// A variable that is set and not blank.
struct Setting {
  std::string Name, Value;

  std::string lowerCase() const;
  long integer(long Min, long Max) const;
  /// A number with an optional B, K, M, G or T; alone it counts \p Unit bytes.
  std::size_t bytes(std::size_t Unit) const;
  [[noreturn]] void reject(std::string_view Expected) const;
};

/// The first of \p Names that is set.
std::optional<Setting> readSetting(std::initializer_list<const char *> Names);

std::optional<Setting> makeSetting(std::string_view Name, const char *Value);

/// The parts of \p Text, without their surrounding blanks.
std::vector<std::string> split(std::string_view Text, char Separator);

} // namespace offloadcc::rt

#endif
