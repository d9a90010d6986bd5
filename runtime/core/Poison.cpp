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
  Dialect Source = Dialect::OpenAcc;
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

static std::size_t libraryMemberIn(std::string_view Path) {
  return std::min(Path.find("._M_"), Path.find("->_M_"));
}

std::string userName(std::string_view Path) {
  constexpr std::string_view This = "this->";
  Path = Path.substr(0, libraryMemberIn(Path));
  return std::string(Path.starts_with(This) ? Path.substr(This.size()) : Path);
}

std::string adviseMapping(std::string_view Path, Dialect Source) {
  if (isFortran(describe(ThisThread.Site)))
    return fmt::format("name '{}' in a data clause", Path);
  bool IsLeo = Source == Dialect::Leo;
  std::size_t Member = libraryMemberIn(Path);
  if (Member == std::string_view::npos)
    return IsLeo ? fmt::format("name it in a clause, as in 'in({} : "
                               "length(count))'",
                               userName(Path))
                 : fmt::format("name '{}[0:count]' in a data clause",
                               userName(Path));
  return fmt::format(
      "use a plain pointer in the region, such as 'p = {}{}{}()', "
      "and name '{}' in a clause",
      userName(Path), Path[Member] == '.' ? "." : "->",
      Path.ends_with("_M_ptr") || Path.ends_with("_M_head_impl") ? "get"
                                                                 : "data",
      IsLeo ? "p : length(count)" : "p[0:count]");
}

Address poison(Address Host, const char *Name, Dialect Source) {
  std::scoped_lock Guard(Lock);
  Recent[Count++ % Recent.size()] = {Host, Name, ThisThread.Site, Source};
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
  fatal(acc_error_not_present,
        "the region follows '{}', a host pointer ({:#x}) whose data is not "
        "present on the device{}",
        userName(Best.Name), Best.Host,
        note(Best.Site, adviseMapping(Best.Name, Best.Source)));
}

} // namespace offloadcc::rt
