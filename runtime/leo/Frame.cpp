#include "leo/Frame.h"
#include "check/Hooks.h"
#include "core/Error.h"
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

offloadcc_frame::~offloadcc_frame() {
  for (const auto &Point : Awaited)
    Point->wait();
  if (Life) {
    std::scoped_lock Guard(Life->Lock);
    Life->IsOver = true;
  }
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
  return *Found =
             std::make_shared<Shadow>(Target, Variable, Align, Overwritten);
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

offloadcc_frame *offloadcc_leo_begin_frame() { return new offloadcc_frame; }

void offloadcc_leo_end_frame(offloadcc_frame **Frame) {
  delete std::exchange(*Frame, nullptr);
}
