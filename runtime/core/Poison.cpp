#include "core/Poison.h"
#include "core/Error.h"
#include <mutex>
#include <unordered_set>

namespace offloadcc::rt {
namespace {

struct Poisoned {
  Address Host = 0;
  const char *Name = nullptr;
  const offloadcc_site *Site = nullptr;
};

std::mutex Lock; // Guards what follows. No kernel code runs under it.
std::array<Poisoned, 256> Recent;
std::size_t Count = 0;
std::unordered_set<Address> *DevicePointers = nullptr;

} // namespace

void rememberDevicePointer(Address Value) {
  std::scoped_lock Guard(Lock);
  if (!DevicePointers)
    DevicePointers = new std::unordered_set<Address>;
  if (Value)
    DevicePointers->insert(Value);
}

bool cameFromDevice(Address Value) {
  std::scoped_lock Guard(Lock);
  return DevicePointers && DevicePointers->contains(Value);
}

Address poison(Address Host, const char *Name) {
  std::scoped_lock Guard(Lock);
  Recent[Count++ % Recent.size()] = {Host, Name, ThisThread.Site};
  return Host | PoisonBits;
}

static const offloadcc_site *runningRegion() {
  return ThisThread.Kernel ? ThisThread.Kernel->Request->Site : nullptr;
}

static Poisoned sourceOf(Address Fault) {
  if ((Fault & PoisonBits) != PoisonBits)
    return {};
  Address Host = Fault & ~PoisonBits;
  const offloadcc_site *Running = runningRegion();
  // Prefer the running region's pointers, then the nearest. Indices are seldom
  // far below 0.
  auto Rank = [&](const Poisoned &Each) {
    return std::pair(Running && Each.Site != Running,
                     Host >= Each.Host ? Host - Each.Host
                                       : (Each.Host - Host) << 10);
  };
  constexpr Address MaxReach = Address{1} << 40;

  std::scoped_lock Guard(Lock);
  Poisoned Best;
  for (std::size_t Age = 1; Age <= std::min(Count, Recent.size()); ++Age) {
    const Poisoned &Each = Recent[(Count - Age) % Recent.size()];
    if (Rank(Each).second < MaxReach && (!Best.Name || Rank(Each) < Rank(Best)))
      Best = Each;
  }
  return Best;
}

const char *poisonedName(Address Fault) { return sourceOf(Fault).Name; }

void reportIfPoisoned(Address Fault) {
  Poisoned Best = sourceOf(Fault);
  const offloadcc_site *Running = runningRegion();
  if (!Best.Name)
    return;
  SiteScope InRegion(Running ? Running : Best.Site);
  fatal("the region follows '{}', a host pointer ({:#x}) whose data is not "
        "present on the device{}",
        Best.Name, Best.Host,
        note(Best.Site,
             fmt::format("name '{}[0:count]' in a data clause", Best.Name)));
}

} // namespace offloadcc::rt
