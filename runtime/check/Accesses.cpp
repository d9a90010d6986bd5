// The quick tests that every load and store goes through.
#include "acc/DataEnvironment.h"
#include "check/Diagnose.h"
#include "check/Hooks.h"
#include "check/Races.h"
#include "check/RunningRegions.h"
#include "check/Shadow.h"
#include "check/Waste.h"
#include "core/Descriptor.h"
#include "core/Error.h"
#include "core/Poison.h"
#include <array>
#include <utility>

namespace offloadcc::rt::check {
namespace {

bool writes(const offloadcc_access_site &Site) {
  return Site.flags & OFFLOADCC_ACCESS_WRITES;
}

/// The bits of state that send an access to diagnoseAccess().
template <Side By>
std::uint8_t slowPathBits(const offloadcc_access_site &Site) {
  std::uint8_t Bits =
      SuspectBit | DownloadingBit | (writes(Site) ? SharedBit : 0);
  if (By == Side::Device && !IsMemoryManaged.load(std::memory_order_relaxed))
    Bits |= HostBit | HeapBit;
  if (By == Side::Host)
    Bits |= DeviceBit;
  return Bits;
}

inline bool has(Address At, std::size_t Size, std::uint8_t Bits) {
  // Null or poisoned, in one comparison.
  if (At - NullPageSize >= PoisonBits - NullPageSize)
    return Size != 0;
  if (Size - 1 >= 8)
    return shadow::unionOf(Range::of(At, Size)) & Bits;
  const std::uint8_t *States = shadow::find(At);
  if (!States)
    return 0;
  std::uint64_t Eight;
  std::memcpy(&Eight, States, sizeof Eight);
  return (Eight & Bits * 0x0101010101010101) << (64 - 8 * Size) != 0;
}

template <Side By>
void access(Address At, std::size_t Size, offloadcc_access_site &Site) {
  if (has(At, Size, slowPathBits<By>(Site))) [[unlikely]]
    diagnoseAccess(By, Range::of(At, Size), Site);
}

void notePoll(Address At, std::size_t Size) {
  using Reading = std::pair<Address, std::uint64_t>;
  static constinit thread_local std::array<Reading, 31> Recent{};
  Reading Now(At, 0);
  std::memcpy(&Now.second, pointerTo(At), std::min(Size, sizeof Now.second));
  if (std::exchange(Recent[At % Recent.size()], Now) == Now && !IsPolling)
    IsPolling = true;
}

/// Calls \p Visit on the bytes of a sweep, in as few pieces as it can, until it
/// returns false.
template <typename Function>
bool allPieces(const offloadcc_sweep &Sweep, std::size_t Trips,
               Function Visit) {
  Address First = addressOf(Sweep.first);
  std::size_t Gap = std::abs(Sweep.stride);
  if (Gap <= Sweep.size)
    return Visit(std::min(First, First + (Trips - 1) * Sweep.stride),
                 (Trips - 1) * Gap + Sweep.size);
  for (std::size_t Trip = 0; Trip < Trips; ++Trip)
    if (!Visit(First + Trip * Sweep.stride, Sweep.size))
      return false;
  return true;
}

/// Whether anything needs to hear of every access, and not only of suspect
/// ones.
template <Side By> bool isObserved() {
  return IsCountingWaste || (By == Side::Device &&
                             LoggedRegionCount.load(std::memory_order_relaxed));
}

/// Comes before the access changes any state.
template <Side By>
[[gnu::noinline]] void observe(Range Bytes, const offloadcc_access_site &Site) {
  if (IsCountingWaste)
    countAccess(Bytes, writes(Site));
  if (By == Side::Device)
    logDeviceAccess(Bytes, Site);
}

template <Side By>
void loop(std::span<const offloadcc_sweep> Sweeps, std::size_t Trips) {
  if (isObserved<By>())
    for (const offloadcc_sweep &Sweep : Sweeps)
      allPieces(Sweep, Trips, [&](Address At, std::size_t Size) {
        observe<By>(Range::of(At, Size), *Sweep.site);
        return true;
      });
  auto IsPlain = [&](const offloadcc_sweep &Sweep) {
    std::uint8_t Bits = slowPathBits<By>(*Sweep.site);
    return allPieces(Sweep, Trips, [Bits](Address At, std::size_t Size) {
      return !has(At, Size, Bits);
    });
  };
  bool ReadsArePlain =
      std::ranges::all_of(Sweeps, [&](const offloadcc_sweep &Sweep) {
        return Sweep.site->flags &
                   (OFFLOADCC_ACCESS_WRITES | OFFLOADCC_ACCESS_REPORTED) ||
               IsPlain(Sweep);
      });
  // A suspect read may follow a write of the same bytes, so order matters.
  if (!ReadsArePlain) {
    for (std::size_t Trip = 0; Trip < Trips; ++Trip)
      for (const offloadcc_sweep &Sweep : Sweeps)
        access<By>(addressOf(Sweep.first) + Trip * Sweep.stride, Sweep.size,
                   *Sweep.site);
    return;
  }
  for (const offloadcc_sweep &Sweep : Sweeps)
    if (writes(*Sweep.site))
      allPieces(Sweep, Trips, [&](Address At, std::size_t Size) {
        access<By>(At, Size, *Sweep.site);
        return true;
      });
}

/// Calls \p Visit with each run of bytes of the first \p Rank dimensions.
template <typename Visitor>
void forEachColumn(const offloadcc_descriptor &Array, const char *Start,
                   int Rank, Visitor Visit) {
  if (!Rank)
    return Visit(Start, Array.element_size);
  const offloadcc_fortran_dim &Dim = Array.dims[Rank - 1];
  if (Rank == 1 && Dim.stride == static_cast<ptrdiff_t>(Array.element_size))
    return Visit(Start, Dim.extent * Array.element_size);
  for (offloadcc_index I = 0; I < Dim.extent; ++I)
    forEachColumn(Array, Start + I * Dim.stride, Rank - 1, Visit);
}

void accessArray(const offloadcc_descriptor *Array, offloadcc_access_site *Site,
                 decltype(offloadcc_check_host_access) Access) {
  if (!spanOf(Array).empty())
    forEachColumn(*Array, Array->base, Array->rank,
                  [&](const char *At, size_t Size) { Access(At, Size, Site); });
}

} // namespace

extern "C" void offloadcc_check_host_array(const offloadcc_descriptor *Array,
                                           offloadcc_access_site *Site) {
  accessArray(Array, Site, offloadcc_check_host_access);
}

extern "C" void offloadcc_check_device_array(const offloadcc_descriptor *Array,
                                             offloadcc_access_site *Site) {
  accessArray(Array, Site, offloadcc_check_device_access);
}

extern "C" void offloadcc_check_start(int Version) {
  if (Version != OFFLOADCC_CHECK_VERSION)
    fatal("this program was built for checker interface {}, but the library "
          "has {}; rebuild it",
          Version, OFFLOADCC_CHECK_VERSION);
  if (std::exchange(IsOn, true))
    return;
  shadow::reserve();
  startCountingWaste();
}

extern "C" void offloadcc_check_routine(const offloadcc_site *Site,
                                        const char *Name) {
  NextCall = {Site, Name};
}

extern "C" void offloadcc_check_host_access(const void *At, size_t Size,
                                            offloadcc_access_site *Site) {
  if (isObserved<Side::Host>()) [[unlikely]]
    observe<Side::Host>(Range::of(At, Size), *Site);
  access<Side::Host>(addressOf(At), Size, *Site);
}

extern "C" void offloadcc_check_device_access(const void *At, size_t Size,
                                              offloadcc_access_site *Site) {
  if (isObserved<Side::Device>()) [[unlikely]]
    observe<Side::Device>(Range::of(At, Size), *Site);
  access<Side::Device>(addressOf(At), Size, *Site);
  if (races::Watching)
    races::recordAccess(Range::of(At, Size), *Site);
  if (Site->flags & OFFLOADCC_ACCESS_POLLS) [[unlikely]]
    notePoll(addressOf(At), Size);
}

extern "C" void offloadcc_check_host_loop(const offloadcc_sweep *Sweeps,
                                          size_t Count, size_t Trips) {
  loop<Side::Host>({Sweeps, Count}, Trips);
}

extern "C" void offloadcc_check_device_loop(const offloadcc_sweep *Sweeps,
                                            size_t Count, size_t Trips) {
  loop<Side::Device>({Sweeps, Count}, Trips);
  if (races::Watching)
    races::recordSweeps({Sweeps, Count}, Trips);
}

} // namespace offloadcc::rt::check
