#include "core/Error.h"
#include "core/ToolEvents.h"
#include <cstdio>
#include <cstdlib>
#include <cxxabi.h>
#include <unistd.h>
#include <utility>

namespace offloadcc::rt {

std::string describe(const offloadcc_site *Site) {
  if (!Site)
    return "offloadcc";
  return Site->file ? fmt::format("{}:{}", Site->file, Site->line)
                    : Site->function;
}

bool isFortran(std::string_view Place) {
  std::string_view Extension = Place.substr(Place.rfind('.') + 1);
  return Place.find('.') != std::string_view::npos &&
         (Extension.starts_with('f') || Extension.starts_with('F'));
}

std::string demangled(const char *Symbol) {
  std::unique_ptr<char, decltype(&std::free)> Name(
      std::string_view(Symbol).starts_with("_Z")
          ? abi::__cxa_demangle(Symbol, nullptr, nullptr, nullptr)
          : nullptr,
      std::free);
  return Name ? Name.get() : Symbol;
}

std::string note(const offloadcc_site *Site, std::string_view Text) {
  return fmt::format("\n{}: note: {}", describe(Site), Text);
}

std::string note(std::string_view Text) { return note(ThisThread.Site, Text); }

static constinit thread_local bool IsReportingError = false;

bool isReportingError() { return IsReportingError; }

void reportAndExit(acc_error_t Code, const std::string &Text) {
  if (std::exchange(IsReportingError, true))
    _exit(1);
  // Only the first of several failing threads speaks.
  static std::atomic_flag Reporting;
  while (Reporting.test_and_set())
    pause();
  std::string Message =
      fmt::format("{}: offload error: {}", describe(ThisThread.Site), Text);
  std::fflush(nullptr);
  std::fputs((Message + '\n').c_str(), stderr);
  std::fflush(stderr);
  raiseError(Code, Message);
  std::fflush(nullptr);
  // Destructors could run directives, and this thread may hold their locks.
  _exit(1);
}

} // namespace offloadcc::rt
