// Reports misuse, at the directive that the calling thread is in.
#ifndef OFFLOADCC_RUNTIME_CORE_ERROR_H
#define OFFLOADCC_RUNTIME_CORE_ERROR_H

#include "acc_callback.h"
#include "core/ThreadState.h"
#include <fmt/format.h>
#include <string>

template <>
struct fmt::formatter<offloadcc::rt::Range> : formatter<std::string_view> {
  auto format(offloadcc::rt::Range Bytes, format_context &Out) const {
    return fmt::format_to(Out.out(), "[{:#x}, {:#x}) ({} bytes)", Bytes.Begin,
                          Bytes.End, Bytes.size());
  }
};

namespace offloadcc::rt {

/// "file:line", or a routine's name.
std::string describe(const offloadcc_site *Site);

/// Whether \p Place, as describe() gives it, is in a Fortran file. Advice is
/// then in that language.
bool isFortran(std::string_view Place);

/// A C++ symbol as the source spells it. Any other name stays as it is.
std::string demangled(const char *Symbol);

/// A line to append to a message.
std::string note(const offloadcc_site *Site, std::string_view Text);
std::string note(std::string_view Text);

[[noreturn]] void reportAndExit(acc_error_t Code, const std::string &Text);

/// Prints an error after the program's pending output, calls the program's
/// error callbacks with \p Code, and exits with status 1.
template <typename... Ts>
[[noreturn, gnu::cold, gnu::noinline]] void
fatal(acc_error_t Code, fmt::format_string<Ts...> Format, Ts &&...Args) {
  reportAndExit(Code, fmt::format(Format, std::forward<Ts>(Args)...));
}

template <typename... Ts>
[[noreturn, gnu::cold, gnu::noinline]] void
fatal(fmt::format_string<Ts...> Format, Ts &&...Args) {
  fatal(acc_error_other, Format, std::forward<Ts>(Args)...);
}

/// Whether the caller is an error callback. Its thread may hold any lock.
bool isReportingError();

/// Refuses code built for another version of abi.h.
inline const offloadcc_site *requireAbiVersion(const offloadcc_site *Site) {
  if (Site->abi_version != OFFLOADCC_ABI_VERSION)
    fatal("this program was built for runtime interface {}, but the library "
          "has {}; rebuild it",
          Site->abi_version, OFFLOADCC_ABI_VERSION);
  return Site;
}

} // namespace offloadcc::rt

#endif
