#include "check/MissingWaits.h"
#include "check/Finding.h"
#include "check/Tracker.h"
#include "core/Error.h"
#include <optional>
#include <utility>

namespace offloadcc::rt::check {
namespace {

using SharedOperation = std::shared_ptr<QueuedOperation>;

struct PendingUse {
  SharedOperation By;
  Use How;
  PageBits Bytes;
};

/// A queue's later use of a byte replaces its earlier one of the same kind, so
/// a page has few entries however long the queue is.
struct PendingUses {
  std::mutex Lock;
  std::map<Address, std::vector<PendingUse>> ByPage;
};

PendingUses &pendingUses() {
  static auto &All = *new PendingUses;
  return All;
}

struct Conflict {
  SharedOperation Earlier;
  Use EarlierUse, LaterUse;
  Address At;
  const char *Name;
};

bool isDeviceByte(Address At) { return shadow::get(At) & DeviceBit; }

bool mayConflict(Use Earlier, Use Later) {
  switch (Later) {
  case Use::Read:
    return Earlier == Use::Write || Earlier == Use::AtomicWrite;
  case Use::Write:
    return true;
  case Use::AtomicWrite:
    return Earlier != Use::AtomicWrite;
  case Use::SameStore:
    return false;
  }
  __builtin_unreachable();
}

/// Two downloads to one host variable are let pass: LEO returns every loop
/// counter by default, and nobody reads those. What MPI reads on the host is
/// checked as the host's own reads are.
bool countsOnHost(const QueuedOperation &Earlier, const QueuedOperation &Later,
                  Use LaterUse) {
  return Later.What != QueuedOperation::Mpi &&
         (LaterUse == Use::Read || Earlier.What == QueuedOperation::Mpi ||
          Earlier.ReadsSourceLater);
}

std::optional<Address> firstByte(Address Page, const PageBits &Bytes,
                                 bool OnlyOnDevice) {
  if (!Bytes.empty())
    for (Address At = Page; At < Page + PageSize; ++At)
      if (Bytes.has(At) && (!OnlyOnDevice || isDeviceByte(At)))
        return At;
  return std::nullopt;
}

std::string subjectOf(const QueuedOperation &Earlier) {
  if (!Earlier.Queue)
    return Earlier.Function;
  return Earlier.Queue->Kind == QueueKind::Signal ? "a directive with a signal"
         : Earlier.Queue->Kind == QueueKind::Stream
             ? "a stream"
             : "queue " + Earlier.Queue->Name;
}

/// \p Action has a `{}` for the variable, as in "this region reads '{}'".
void reportConflict(const std::string &Place, std::string_view Action,
                    const Conflict &Found) {
  std::string Name = nameOfData(Found.At, Found.Name);
  const QueuedOperation &Earlier = *Found.Earlier;
  report(Finding(Place, fmt::format("{}, which {} may still be {}",
                                    fmt::format(fmt::runtime(Action), Name),
                                    subjectOf(Earlier),
                                    Found.EarlierUse == Use::Read ? "reading"
                                                                  : "writing"))
             .note(Earlier.Place,
                   fmt::format(
                       "that {} started here",
                       Earlier.What == QueuedOperation::Region ? "region"
                       : Earlier.What == QueuedOperation::Mpi  ? "request"
                                                               : "transfer"))
             .note(Place, adviseWait(Earlier)));
}

/// The first unfinished use on the page of \p At that \p Matches accepts.
template <typename Predicate>
std::optional<Conflict> findUse(Address At, Predicate Matches) {
  std::scoped_lock Guard(pendingUses().Lock);
  auto Page = pendingUses().ByPage.find(pageOf(At));
  if (Page == pendingUses().ByPage.end())
    return std::nullopt;
  for (const PendingUse &Each : Page->second)
    if (Matches(Each, Page->second) && !Each.By->precedes(hostClock()))
      return Conflict{Each.By, Each.How, Use::Write, At, nullptr};
  return std::nullopt;
}

} // namespace

std::string adviseWait(const QueuedOperation &Earlier) {
  if (!Earlier.Queue)
    return "complete the request first, with 'MPI_Wait'";
  if (Earlier.Queue->Kind == QueueKind::Signal)
    return "wait for its signal first, with 'wait(tag)'";
  if (Earlier.Queue->Kind == QueueKind::Stream)
    return "wait for its stream or its signal first, with 'offload_wait'";
  return fmt::format("wait for it first, with 'wait({})'", Earlier.Queue->Name);
}

void checkOrder(const SharedOperation &New, const VectorClock &Start,
                AccessLog &Log) {
  // Enough for every variable of a region, unless they are huge.
  constexpr std::size_t MaxConflicts = 64;
  std::vector<Conflict> Conflicts;
  Address LastPage = 0;
  bool IsUnfinished = New->Queue || New->IsOpenRequest;

  std::unique_lock Guard(pendingUses().Lock);
  auto &ByPage = pendingUses().ByPage;
  VectorClock Host = hostClock();
  Log.finish([&](Address Page, Use How, const PageBits &Bytes,
                 const char *Name) {
    std::vector<PendingUse> &Uses = ByPage[Page];
    for (PendingUse &Old : Uses) {
      const QueuedOperation &Earlier = *Old.By;
      if (Old.By == New || Earlier.precedes(Host))
        continue;
      if (Earlier.precedes(Start)) {
        if (Earlier.Queue == New->Queue &&
            (Old.How == How || How == Use::Write))
          Old.Bytes.remove(Bytes);
        continue;
      }
      // Either order gives the same value, so the earlier write is no danger.
      if (How == Use::SameStore && Old.How == Use::Write && Earlier.Queue)
        Old.Bytes.remove(Bytes);
      if (!mayConflict(Old.How, How) ||
          (Earlier.What == QueuedOperation::Mpi && New->What == Earlier.What))
        continue;
      auto At =
          firstByte(Page, Old.Bytes & Bytes, !countsOnHost(Earlier, *New, How));
      if (!At)
        continue;
      // One report stands for a run of pages.
      if (Page - std::exchange(LastPage, Page) > PageSize &&
          Conflicts.size() < MaxConflicts)
        Conflicts.push_back({Old.By, Old.How, How, *At, Name});
    }
    std::erase_if(Uses, [&](const PendingUse &Old) {
      return Old.By->precedes(Host) || Old.Bytes.empty();
    });
    if (IsUnfinished)
      Uses.push_back({New, How, Bytes});
    else if (Uses.empty())
      ByPage.erase(Page);
  });
  Guard.unlock();

  std::string Actor = New->What == QueuedOperation::Region ? "this region"
                      : New->What == QueuedOperation::Mpi  ? New->Function
                                                           : "this transfer";
  for (const Conflict &Each : Conflicts)
    reportConflict(
        New->Place,
        Actor + (Each.LaterUse == Use::Read ? " reads '{}'" : " writes '{}'"),
        Each);
}

void checkHostWrite(Range Bytes, const offloadcc_access_site &Site) {
  std::optional<Conflict> Found;
  forEachPage(Bytes, [&](Range Part) {
    if (!Found)
      Found = findUse(Part.Begin, [&](const PendingUse &Each, const auto &) {
        return Each.By->ReadsSourceLater && Each.How == Use::Read &&
               (Each.Bytes.has(Part.Begin) || Each.Bytes.has(Part.End - 1));
      });
  });
  if (Found)
    reportConflict(placeOf(&Site), "the host writes '{}'", *Found);
}

/// The library may use any amount of the data, so only the first byte is
/// certain. A store that left that byte as it was counts if it changed others
/// nearby.
void checkHandOver(Address At, const offloadcc_access_site *Site) {
  auto Found = findUse(At, [&](const PendingUse &Each, const auto &Uses) {
    return Each.How == Use::Write && Each.By->Queue &&
           !Each.By->Queue->IsSharedWithLibrary &&
           std::ranges::any_of(Uses, [&](const PendingUse &Other) {
             return Other.By == Each.By && Other.How != Use::Read &&
                    Other.Bytes.has(At);
           });
  });
  if (!Found)
    return;
  Found->Name = Site ? Site->name : nullptr;
  reportConflict(Site ? placeOf(Site) : Found->Earlier->Place,
                 "a library is given the device address of '{}'", *Found);
}

void endUses(Range Bytes) {
  SharedOperation Request;
  std::unique_lock Guard(pendingUses().Lock);
  auto &ByPage = pendingUses().ByPage;
  for (auto Page = ByPage.lower_bound(pageOf(Bytes.Begin));
       Page != ByPage.end() && Page->first < Bytes.End;) {
    PageBits Gone;
    Gone.add(Range::of(Page->first, PageSize).clippedTo(Bytes));
    for (PendingUse &Each : Page->second) {
      if (Each.By->IsOpenRequest && !(Each.Bytes & Gone).empty())
        Request = Each.By;
      Each.Bytes.remove(Gone);
    }
    std::erase_if(Page->second,
                  [](const PendingUse &Each) { return Each.Bytes.empty(); });
    Page = Page->second.empty() ? ByPage.erase(Page) : std::next(Page);
  }
  Guard.unlock();
  if (!Request || !isDeviceByte(Bytes.Begin))
    return;
  std::string Place = describe(ThisThread.Site);
  report(Finding(Place, fmt::format("the device's copy of '{}' is freed while "
                                    "{} is pending",
                                    nameOfData(Bytes.Begin, routineVariable()),
                                    Request->Function))
             .note(Request->Place, "that request started here")
             .note(Place, "complete the request before the mapping ends, with "
                          "'MPI_Wait'"));
}

} // namespace offloadcc::rt::check
