#include "check/Finding.h"
#include <atomic>
#include <cctype>
#include <fmt/format.h>
#include <mutex>
#include <set>
#include <unistd.h>
#include <vector>

namespace offloadcc::rt::check {
namespace {

std::atomic<int> ReportCount = 0;

struct DeferredFindings {
  std::mutex Lock;
  std::vector<std::pair<Finding, std::function<bool()>>> All;
};

DeferredFindings &deferredFindings() {
  static auto &Findings = *new DeferredFindings;
  return Findings;
}

std::string withoutNumbers(std::string_view Headline) {
  std::string Result;
  bool IsQuoted = false;
  for (unsigned char Letter : Headline) {
    // An apostrophe follows a letter, and an opening quote a space.
    if (Letter == '\'')
      IsQuoted = Result.empty() || Result.back() == ' ';
    if (IsQuoted || !std::isdigit(Letter))
      Result += Letter;
  }
  return Result;
}

/// Runs after every other destructor of the library and of its users.
[[gnu::destructor(101)]] void failIfReported() {
  if (ReportCount == 0)
    return;
  std::fflush(nullptr);
  fmt::print(stderr, "offload check: {} {}\n", ReportCount.load(),
             ReportCount == 1 ? "fault" : "faults");
  _exit(1);
}

} // namespace

Finding &Finding::note(const std::string &At, std::string_view Text) {
  if (!At.empty() && !Text.empty())
    Notes += fmt::format("\n{}: note: {}", At, Text);
  return *this;
}

std::string placeOf(const offloadcc_access_site *Site) {
  return Site ? fmt::format("{}:{}", Site->file, Site->line) : "";
}

void report(const Finding &Fault) {
  static std::mutex Lock;
  static auto &Printed = *new std::set<std::pair<std::string, std::string>>;
  std::scoped_lock Guard(Lock);
  if (!Printed.emplace(Fault.Place, withoutNumbers(Fault.Headline)).second)
    return;
  ++ReportCount;
  std::fflush(stdout);
  fmt::print(stderr, "{}: offload check: {}{}\n", Fault.Place, Fault.Headline,
             Fault.Notes);
}

void defer(Finding Fault, std::function<bool()> StillHolds) {
  std::scoped_lock Guard(deferredFindings().Lock);
  deferredFindings().All.emplace_back(std::move(Fault), std::move(StillHolds));
}

void reportDeferred() {
  std::scoped_lock Guard(deferredFindings().Lock);
  for (const auto &[Fault, StillHolds] : deferredFindings().All)
    if (StillHolds())
      report(Fault);
  deferredFindings().All.clear();
}

} // namespace offloadcc::rt::check
