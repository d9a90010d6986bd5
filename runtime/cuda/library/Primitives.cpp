// The GPU's bodies for the primitives of kernel.h, and for the routines that
// say where code runs.
#include "cuda/library/Hardware.h"
#include "cuda/library/Workspace.h"
#include "offloadcc/kernel.h"
#include "openacc.h"

namespace offloadcc::gpu {

constexpr unsigned WarpSize = OFFLOADCC_NEAR_LANES;
/// Every block pays for these, and more would crowd out blocks of one warp.
constexpr unsigned Slots = 256;
constexpr unsigned SecondDimension =
    unsigned{OFFLOADCC_GANG_2} | OFFLOADCC_STRIP;

[[clang::loader_uninitialized]] static Shared<Workspace *> GangWorkspace;
[[clang::loader_uninitialized]] static Shared<bool> IsLastGang;
[[clang::loader_uninitialized]] static Shared<std::uint64_t> Offered[Slots];

/// Opens each kernel that calls gang_is_last.
ALWAYS_INLINE PROVIDE(begin_gangs, void, Workspace *Common) {
  if (threadInBlock() == 0)
    GangWorkspace = Common;
}

ALWAYS_INLINE PROVIDE(count, offloadcc_index, unsigned Levels) {
  // The runtime starts fewer than 2^31 gangs.
  unsigned Gangs = (Levels & OFFLOADCC_GANG ? gridX() : 1) *
                   (Levels & SecondDimension ? gridY() : 1) *
                   (Levels & OFFLOADCC_GANG_3 ? gridZ() : 1);
  unsigned Threads = (Levels & OFFLOADCC_WORKER ? workerCount() : 1) *
                     (Levels & OFFLOADCC_VECTOR ? laneCount() : 1);
  return offloadcc_index{Gangs} * Threads;
}

ALWAYS_INLINE PROVIDE(rank, offloadcc_index, unsigned Levels) {
  unsigned Gang = Levels & OFFLOADCC_GANG_3 ? blockZ() : 0;
  if (Levels & SecondDimension)
    Gang = Gang * gridY() + blockY();
  if (Levels & OFFLOADCC_GANG)
    Gang = Gang * gridX() + blockX();
  unsigned Thread = Levels & OFFLOADCC_WORKER ? workerIndex() : 0;
  if (Levels & OFFLOADCC_VECTOR)
    Thread = Thread * laneCount() + laneIndex();
  return Gang * provided_count(Levels & OFFLOADCC_LANES) + Thread;
}

ALWAYS_INLINE PROVIDE(place, unsigned, int Axis, unsigned Levels) {
  unsigned Gang = Axis == 0 ? blockX() : Axis == 1 ? blockY() : blockZ();
  if (Levels == OFFLOADCC_GANG)
    return Gang;
  return Axis == 0   ? Gang * laneCount() + laneIndex()
         : Axis == 1 ? Gang * workerCount() + workerIndex()
                     : Gang * layerCount() + layerIndex();
}

ALWAYS_INLINE PROVIDE(interleaves, int) { return 1; }

// Lanes are real threads here.
ALWAYS_INLINE PROVIDE(offloadcc_enter_lane, void, offloadcc_index, unsigned) {}
ALWAYS_INLINE PROVIDE(offloadcc_current_lane, offloadcc_index, unsigned Level) {
  return provided_rank(Level);
}

ALWAYS_INLINE PROVIDE(barrier, void) { barrier(0); }

ALWAYS_INLINE static std::uint64_t exchangeInWarp(std::uint64_t Mine,
                                                  unsigned From, bool IsWide) {
  unsigned Rest = threadsInBlock() - threadInBlock() / WarpSize * WarpSize;
  unsigned Lanes = Rest < WarpSize ? (1U << Rest) - 1 : ~0U;
  std::uint64_t High =
      IsWide ? shuffle(Lanes, Mine >> 32, From % WarpSize, WarpSize - 1) : 0;
  return High << 32 | shuffle(Lanes, Mine, From % WarpSize, WarpSize - 1);
}

ALWAYS_INLINE static std::uint64_t exchange(std::uint64_t Mine, unsigned From,
                                            bool IsWide) {
  if (threadsInBlock() <= WarpSize)
    return exchangeInWarp(Mine, From, IsWide);
  std::uint64_t Theirs = 0;
#pragma nounroll
  for (unsigned First = 0; First < threadsInBlock(); First += Slots) {
    if (threadInBlock() - First < Slots)
      Offered[threadInBlock() - First] = Mine;
    barrier(0);
    if (From - First < Slots)
      Theirs = Offered[From - First];
    barrier(0);
  }
  return Theirs;
}

template <auto Exchange>
ALWAYS_INLINE static void passBytes(char *Theirs, const char *Mine,
                                    std::size_t Size, unsigned From) {
  auto Pass = [&](std::size_t At, std::size_t Bytes)
                  __attribute__((always_inline)) {
                    std::uint64_t Word = 0;
                    __builtin_memcpy(&Word, Mine + At, Bytes);
                    Word = Exchange(Word, From, Bytes > 4);
                    __builtin_memcpy(Theirs + At, &Word, Bytes);
                  };
  for (std::size_t At = 0; At + 8 <= Size; At += 8)
    Pass(At, 8);
  if (Size % 8)
    Pass(Size - Size % 8, Size % 8);
}

ALWAYS_INLINE PROVIDE(read_lane, void, char *Theirs, const char *Mine,
                      std::size_t Size, offloadcc_index From) {
  passBytes<exchange>(Theirs, Mine, Size, From);
}

ALWAYS_INLINE PROVIDE(read_near_lane, void, char *Theirs, const char *Mine,
                      std::size_t Size, offloadcc_index From) {
  passBytes<exchangeInWarp>(Theirs, Mine, Size, From);
}

ALWAYS_INLINE PROVIDE(gang_is_last, int) {
  barrier(0);
  if (threadInBlock() == 0)
    IsLastGang =
        arrive(&GangWorkspace->FinishedGangs, provided_count(OFFLOADCC_GANGS));
  barrier(0);
  return IsLastGang;
}

ALWAYS_INLINE PROVIDE(acc_on_device, int, int Type) {
  return Type == acc_device_not_host || Type == acc_device_nvidia;
}

/// The runtime sets it after loading.
extern int DeviceNumber __asm__("offloadcc_image_device");

PROVIDE(_Offload_get_device_number, int) { return DeviceNumber; }
PROVIDE(_Offload_get_physical_device_number, int) { return DeviceNumber; }

} // namespace offloadcc::gpu
