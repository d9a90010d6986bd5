#include "acc/Overshoot.h"
#include "core/HostMemory.h"
#include "core/Monitor.h"
#include "core/QueuedWrites.h"

namespace offloadcc::rt {

void clipToObject(Context &Target, Piece &Each) {
  Range Span = Each.Bytes.span();
  Address Inside = std::clamp(Each.Data, Span.Begin, Span.End - 1);
  auto Global = Target.images().globalHolding(Inside);
  Span = Global && Global->Host.contains(Each.Data)
             ? Span.clippedTo(Global->Host)
             : readableAround(Inside, Span);
  Each.Bytes = Section(Span.empty() ? Range() : Span);
}

void saveDeviceBytes(const Queue &On, Piece &Each) {
  Range Span = Each.Bytes.span();
  Address OnDevice = Each.Mapped->translate(Span.Begin);
  Each.Saved = std::make_shared_for_overwrite<std::byte[]>(Span.size());
  On.Work.copy(Direction::ToHost,
               {addressOf(Each.Saved.get()), OnDevice, Span.size()});
}

template <std::size_t Unit>
static void storeChanged(Range Host, const std::byte *Old,
                         const std::byte *New) {
  for (std::size_t I = 0; I < Host.size(); I += Unit)
    if (std::memcmp(Old + I, New + I, Unit) != 0)
      std::memcpy(pointerTo(Host.Begin + I), New + I, Unit);
}

void downloadChanged(const Queue &On, const Piece &Each) {
  Range Host = Each.Bytes.span();
  Address OnDevice = Each.Mapped->translate(Host.Begin);
  TimedActivity Timed({Action::Download, On, Each.Text, Host.size(), Host.Begin,
                       Each.Mapped->translate(Host.Begin)});
  auto Now = std::make_shared_for_overwrite<std::byte[]>(Host.size());
  On.Work.copy(Direction::ToHost,
               {addressOf(Now.get()), OnDevice, Host.size()});
  // No unit may straddle two elements.
  std::size_t Sizes = Each.ElementSize | (Host.Begin - Each.Data) | Host.size();
  auto *Store = Sizes % 8 == 0   ? storeChanged<8>
                : Sizes % 4 == 0 ? storeChanged<4>
                                 : storeChanged<1>;
  On.Work.call([Store, Host, Old = Each.Saved, Now] {
    Store(Host, Old.get(), Now.get());
  });
  noteQueuedWrite(On, Host);
}

} // namespace offloadcc::rt
