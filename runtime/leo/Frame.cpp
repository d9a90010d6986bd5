#include "leo/Frame.h"
#include "check/Hooks.h"
#include "core/Error.h"
#include "core/Monitor.h"
#include "leo/Buffers.h"
#include <utility>

using namespace offloadcc::rt;

LocalCopy::LocalCopy(Context &Owner, const offloadcc_variable &Variable,
                     std::size_t Align, Range Overwritten)
    : Mapping{.Host = Range::of(Variable.address, Variable.size),
              .IsPermanent = true,
              .Name = Variable.name,
              .Site = ThisThread.Site},
      Owner(Owner) {
  if (!allocateZeroed(Owner, *this, Layout::ofVariable(Host, Align),
                      Overwritten))
    Owner.reportOutOfMemory(Host.size(), Name);
}

LocalCopy::~LocalCopy() {
  check::unmapped(*this);
  Owner.releaseUnused(Block);
}

void LocalCopy::renew(const offloadcc_variable &Variable, Range Overwritten) {
  Name = Variable.name;
  Site = ThisThread.Site;
  Pointers.clear();
  if (Overwritten == Host)
    return;
  Owner.direct().Work.zero(Range::of(translate(Host.Begin), Host.size()));
  Owner.direct().checkpoint();
}

void offloadcc_frame::end() {
  for (const auto &Point : Awaited)
    Point->wait();
  Awaited.clear();
  if (Status) {
    std::scoped_lock Guard(Status->Lock);
    Status->HasReturned = true;
  }
  Status.reset();

  // The checker and the reports must see each allocation.
  if (!check::IsOn && !IsMonitoring)
    for (std::shared_ptr<LocalCopy> &Each : LocalCopies)
      if (Each.use_count() == 1 && Each->Host.size() <= MaxCapturedSize)
        Spares.push_back(std::move(Each));
  LocalCopies.clear();
  constexpr std::size_t MaxSpares = 64;
  if (Spares.size() > MaxSpares)
    Spares.erase(Spares.begin(), Spares.end() - MaxSpares / 2);
}

std::shared_ptr<LocalCopy>
offloadcc_frame::newCopy(Context &Target, const offloadcc_variable &Variable,
                         std::size_t Align, Range Overwritten) {
  Range Host = Range::of(Variable.address, Variable.size);
  auto Old =
      std::find_if(Spares.rbegin(), Spares.rend(), [&](const auto &Each) {
        return Each->Host == Host && &Each->Owner == &Target;
      });
  if (Old == Spares.rend() || Align)
    return std::make_shared<LocalCopy>(Target, Variable, Align, Overwritten);
  std::shared_ptr<LocalCopy> Result = std::move(*Old);
  Spares.erase(std::prev(Old.base()));
  Result->renew(Variable, Overwritten);
  return Result;
}

bool LocalCopy::isOf(const Context &Target,
                     const offloadcc_variable &Variable) const {
  return Host.Begin == addressOf(Variable.address) && &Owner == &Target &&
         std::strcmp(Name, Variable.name) == 0;
}

bool offloadcc_frame::hasCopy(const Context &Target,
                              const offloadcc_variable &Variable) {
  std::scoped_lock Guard(Lock);
  return std::ranges::any_of(LocalCopies, [&](const auto &Each) {
    return Each->isOf(Target, Variable);
  });
}

std::shared_ptr<LocalCopy>
offloadcc_frame::copyOf(Context &Target, const offloadcc_variable &Variable,
                        std::size_t Align, Range Overwritten) {
  Range Host = Range::of(Variable.address, Variable.size);
  std::scoped_lock Guard(Lock);
  auto Found = std::ranges::find_if(LocalCopies, [&](const auto &Each) {
    return Each->isOf(Target, Variable);
  });
  if (Found == LocalCopies.end()) {
    // A variable-length array in a loop moves as its size changes.
    std::erase_if(LocalCopies, [&](const auto &Each) {
      return Each->Host.overlaps(Host) && &Each->Owner == &Target &&
             std::strcmp(Each->Name, Variable.name) == 0;
    });
    Found = LocalCopies.emplace(LocalCopies.end());
  } else if ((*Found)->Host == Host &&
             (Found->use_count() == 1 || Host.size() > MaxCapturedSize ||
              Overwritten != Host || !(*Found)->Pointers.empty())) {
    return *Found;
  }
  return *Found = newCopy(Target, Variable, Align, Overwritten);
}

std::shared_ptr<FrameStatus> offloadcc_frame::status() {
  std::scoped_lock Guard(Lock);
  if (!Status)
    Status = std::make_shared<FrameStatus>();
  return Status;
}

void offloadcc_frame::waitAtReturn(std::shared_ptr<Event> Point) {
  std::scoped_lock Guard(Lock);
  std::erase_if(Awaited, std::mem_fn(&Event::isDone));
  Awaited.push_back(std::move(Point));
}

/// The frame that ended last, unless it is in use again.
static std::atomic<offloadcc_frame *> SpareFrame = nullptr;

offloadcc_frame *offloadcc_leo_begin_frame() {
  offloadcc_frame *Spare = SpareFrame.exchange(nullptr);
  return Spare ? Spare : new offloadcc_frame;
}

void offloadcc_leo_end_frame(offloadcc_frame **Frame) {
  if (!*Frame)
    return;
  (*Frame)->end();
  delete SpareFrame.exchange(std::exchange(*Frame, nullptr));
}
