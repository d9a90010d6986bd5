#include "leo/Frame.h"
#include "check/Hooks.h"
#include "core/Error.h"
#include "core/Monitor.h"
#include "leo/Buffers.h"
#include <utility>

using namespace offloadcc::rt;

Shadow::Shadow(Context &Owner, const offloadcc_variable &Variable,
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

Shadow::~Shadow() {
  check::unmapped(*this);
  if (!check::IsOn || !check::release(Block))
    Owner.pool().release(Block);
}

void Shadow::renew(const offloadcc_variable &Variable, Range Overwritten) {
  Name = Variable.name;
  Site = ThisThread.Site;
  Pointers.clear();
  if (Overwritten == Host)
    return;
  Owner.direct().Work.zero(Range::of(translate(Host.Begin), Host.size()));
  Owner.direct().finish();
}

void offloadcc_frame::end() {
  for (const auto &Point : Awaited)
    Point->wait();
  Awaited.clear();
  if (Life) {
    std::scoped_lock Guard(Life->Lock);
    Life->IsOver = true;
  }
  Life.reset();

  // Those who watch allocations must see each one.
  if (!check::IsOn && !IsMonitoring)
    for (std::shared_ptr<Shadow> &Each : Shadows)
      if (Each.use_count() == 1 && Each->Host.size() <= MaxCapturedSize)
        Retired.push_back(std::move(Each));
  Shadows.clear();
  constexpr std::size_t MaxRetired = 64;
  if (Retired.size() > MaxRetired)
    Retired.erase(Retired.begin(), Retired.end() - MaxRetired / 2);
}

std::shared_ptr<Shadow>
offloadcc_frame::newShadow(Context &Target, const offloadcc_variable &Variable,
                           std::size_t Align, Range Overwritten) {
  Range Host = Range::of(Variable.address, Variable.size);
  auto Old =
      std::find_if(Retired.rbegin(), Retired.rend(), [&](const auto &Each) {
        return Each->Host == Host && &Each->Owner == &Target;
      });
  if (Old == Retired.rend() || Align)
    return std::make_shared<Shadow>(Target, Variable, Align, Overwritten);
  std::shared_ptr<Shadow> Result = std::move(*Old);
  Retired.erase(std::prev(Old.base()));
  Result->renew(Variable, Overwritten);
  return Result;
}

bool Shadow::isOf(const Context &Target,
                  const offloadcc_variable &Variable) const {
  return Host.Begin == addressOf(Variable.address) && &Owner == &Target &&
         std::strcmp(Name, Variable.name) == 0;
}

bool offloadcc_frame::hasShadow(const Context &Target,
                                const offloadcc_variable &Variable) {
  std::scoped_lock Guard(Lock);
  return std::ranges::any_of(
      Shadows, [&](const auto &Each) { return Each->isOf(Target, Variable); });
}

std::shared_ptr<Shadow>
offloadcc_frame::shadowOf(Context &Target, const offloadcc_variable &Variable,
                          std::size_t Align, Range Overwritten) {
  Range Host = Range::of(Variable.address, Variable.size);
  std::scoped_lock Guard(Lock);
  auto Found = std::ranges::find_if(
      Shadows, [&](const auto &Each) { return Each->isOf(Target, Variable); });
  if (Found == Shadows.end()) {
    // A variable-length array in a loop moves as its size changes.
    std::erase_if(Shadows, [&](const auto &Each) {
      return Each->Host.overlaps(Host) && &Each->Owner == &Target &&
             std::strcmp(Each->Name, Variable.name) == 0;
    });
    Found = Shadows.emplace(Shadows.end());
  } else if ((*Found)->Host == Host &&
             (Found->use_count() == 1 || Host.size() > MaxCapturedSize ||
              Overwritten != Host || !(*Found)->Pointers.empty())) {
    return *Found;
  }
  return *Found = newShadow(Target, Variable, Align, Overwritten);
}

std::shared_ptr<FrameLife> offloadcc_frame::life() {
  std::scoped_lock Guard(Lock);
  if (!Life)
    Life = std::make_shared<FrameLife>();
  return Life;
}

void offloadcc_frame::outlive(std::shared_ptr<Event> Point) {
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
