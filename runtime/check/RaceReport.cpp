#include "check/RaceReport.h"
#include "check/Finding.h"
#include "check/Tracker.h"
#include "core/Error.h"
#include <fmt/format.h>
#include <mutex>
#include <set>

namespace offloadcc::rt::check::races {
namespace {

std::string nameOfData(const Race &Found) {
  for (std::string Name :
       {std::string(Found.Later.name), std::string(Found.Earlier.name),
        nameOfDeviceData(Found.At)})
    if (!Name.empty())
      return Name;
  return "the data";
}

std::string fixFor(const Race &Found, const std::string &Name) {
  bool IsOpenMp = Found.In.Source.Flags & OFFLOADCC_LOOP_OPENMP;
  bool IsScalar = Found.Later.flags & OFFLOADCC_ACCESS_SCALAR;
  std::string Prefix = (isFortran(Found.In.Source.File) ? "!$" : "#pragma ") +
                       std::string(IsOpenMp ? "omp" : "acc");
  std::string Atomic = Prefix + (IsOpenMp ? " atomic" : " atomic update");
  const char *InOrder =
      IsOpenMp ? "run this loop on one thread" : "mark this loop 'seq'";
  // A clause lists a whole struct.
  std::string Whole = Name.substr(0, Name.find('.'));
  if (&Found.EarlierLoop != &Found.In)
    return "gangs do not wait for each other between the loops of a region; "
           "give this loop a region of its own";
  switch (Found.Kind) {
  case Pattern::PartlyAtomic:
    return fmt::format("make every write of '{}' in this loop atomic, or move "
                       "the plain one to a loop of its own",
                       Name);
  case Pattern::ReadAfterAtomic:
    return fmt::format("others change '{}' between the update and the read; do "
                       "both in one '{} atomic capture'",
                       Name, Prefix);
  case Pattern::Update:
    if (IsScalar && Found.IsGangLocal)
      return fmt::format("compute '{}' from the index, give it a 'reduction' "
                         "clause, or {}",
                         Name, InOrder);
    return IsScalar ? fmt::format("give '{}' a 'reduction' clause here, or put "
                                  "'{}' before each update",
                                  Name, Atomic)
                    : fmt::format("put '{}' before each update of '{}'", Atomic,
                                  Name);
  case Pattern::Scratch:
    return Found.IsGangLocal
               ? fmt::format("the lanes of a gang share '{0}'; 'private({0})' "
                             "belongs on this loop",
                             Whole)
               : fmt::format("if '{0}' is a temporary, add 'private({0})' to "
                             "this loop",
                             Whole);
  case Pattern::LastValue:
    if (!IsScalar)
      return fmt::format("which value stays in '{}' depends on the order; give "
                         "each iteration its own element, or {}",
                         Name, InOrder);
    return fmt::format("which value stays in '{}' depends on the order; find "
                       "it with a 'reduction', or {}",
                       Name, InOrder);
  case Pattern::ReadAfterWrite:
  case Pattern::WriteAfterRead:
    return fmt::format("{}, or {}", InOrder,
                       IsScalar ? "compute '" + Name + "' from the index"
                                : "write to a second array");
  }
  return "";
}

} // namespace

void reportRace(const Race &Found) {
  std::string Name = nameOfData(Found);
  std::string Directive =
      fmt::format("{}:{}", Found.In.Source.File, Found.In.Source.Line);
  {
    static std::mutex Lock;
    static auto &Reported = *new std::set<std::pair<std::string, std::string>>;
    std::scoped_lock Guard(Lock);
    if (!Reported.emplace(Directive, Name).second)
      return;
  }
  bool LaterWrites = Found.Later.flags & OFFLOADCC_ACCESS_WRITES;
  const char *LaterVerb = Found.Kind == Pattern::Update ? "updates"
                          : LaterWrites                 ? "overwrites"
                                                        : "reads";
  const char *EarlierVerb =
      Found.Earlier.flags & OFFLOADCC_ACCESS_WRITES ? "wrote" : "read";
  std::string Earlier = Found.EarlierLoop.describeIteration(Found.EarlierTime);
  if (&Found.EarlierLoop != &Found.In)
    Earlier += " of an earlier loop";
  report(Finding(placeOf(&Found.Later),
                 fmt::format("iterations race on '{}': iteration {} {} what "
                             "iteration {} {}",
                             Name, Found.In.describeIteration(Found.LaterTime),
                             LaterVerb, Earlier, EarlierVerb))
             .note(placeOf(&Found.Later), deviceElementAt(Found.At))
             .note(placeOf(&Found.Earlier),
                   fmt::format("iteration {} {} it here", Earlier, EarlierVerb))
             .note(Directive, fixFor(Found, Name)));
}

void reportUnsetPrivate(const offloadcc_access_site &Site) {
  std::string Name = *Site.name ? Site.name : "the data";
  report(Finding(placeOf(&Site),
                 fmt::format("the device reads '{}', which is private and has "
                             "not been set",
                             Name))
             .note(placeOf(&Site),
                   "a private copy starts with no value; set it first, or make "
                   "it 'firstprivate'"));
}

} // namespace offloadcc::rt::check::races
