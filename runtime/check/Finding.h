// Prints what the checker finds.
#ifndef OFFLOADCC_RUNTIME_CHECK_FINDING_H
#define OFFLOADCC_RUNTIME_CHECK_FINDING_H

#include "offloadcc/check.h"
#include <functional>
#include <string>

namespace offloadcc::rt::check {

/// A fault. A place is "file:line".
struct Finding {
  Finding(std::string Place, std::string Headline)
      : Place(std::move(Place)), Headline(std::move(Headline)) {}

  /// Does nothing if \p At or \p Text is empty.
  Finding &note(const std::string &At, std::string_view Text);

  std::string Place, Headline, Notes;
};

/// Empty if \p Site is null.
std::string placeOf(const offloadcc_access_site *Site);

/// Prints \p Fault, and has the program exit with 1 in the end. Findings whose
/// places and headlines differ only in numbers outside quotes are printed once,
/// since templates, macros and loops repeat a line.
void report(const Finding &Fault);

/// For a fault that the rest of its region may excuse. The next
/// reportDeferred() prints it if \p StillHolds.
void defer(Finding Fault, std::function<bool()> StillHolds);
void reportDeferred();

} // namespace offloadcc::rt::check

#endif
