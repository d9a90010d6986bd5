#include "simt/Grid.h"
#include "simt/Thread.h"
#include <algorithm>
#include <fmt/format.h>
#include <random>

namespace simt {
namespace {

constexpr unsigned WarpSize = 32;

Extent indexOf(Word Number, Extent Size) {
  return {unsigned(Number % Size[0]), unsigned(Number / Size[0] % Size[1]),
          unsigned(Number / Size[0] / Size[1])};
}

class Block {
public:
  Block(const Launch &Job, Machine &Gpu, Word Number)
      : Turns(Gpu.Turns), Random(Number + 1),
        Shared(Job.Code->SharedSize, Poison) {
    Threads.reserve(volume(Job.Block));
    for (Word I = 0; I < volume(Job.Block); ++I) {
      Threads.emplace_back(Job, Gpu, Shared, indexOf(Number, Job.Grid),
                           indexOf(I, Job.Block));
      if (I < 2)
        Threads.back().FirstAddresses.emplace();
    }
  }

  /// Gives each thread a turn. Returns false once all have ended.
  bool step();
  unsigned scatteredAccesses() const;

private:
  bool finishShuffle(std::span<Thread> Warp);
  bool finishBarrier();

  Order Turns;
  std::minstd_rand Random;
  std::vector<unsigned char> Shared;
  std::vector<Thread> Threads;
};

bool Block::step() {
  bool Ran = false;
  bool Reversed =
      Turns == Order::Mixed ? Random() % 2 : Turns == Order::Backward;
  for (std::size_t I = 0; I < Threads.size(); ++I) {
    Thread &T = Threads[Reversed ? Threads.size() - 1 - I : I];
    if (T.state() != Thread::State::Ready)
      continue;
    T.run(Turns == Order::Mixed ? 1 << Random() % 8 : 1 << 16);
    Ran = true;
  }
  if (Ran)
    return true;
  for (std::size_t I = 0; I < Threads.size(); I += WarpSize)
    Ran |= finishShuffle(
        {&Threads[I], std::min<Word>(WarpSize, Threads.size() - I)});
  return Ran || finishBarrier();
}

bool Block::finishShuffle(std::span<Thread> Warp) {
  auto First =
      std::ranges::find(Warp, Thread::State::AtShuffle, &Thread::state);
  if (First == Warp.end())
    return false;
  const Instruction &I = First->waitingAt();
  std::uint32_t Mask = First->read(I.Operands[4]);
  std::array<Word, WarpSize> Offered;
  Offered.fill(~Word(0));
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane) {
    if (!(Mask >> Lane & 1))
      continue;
    if (Lane >= Warp.size() || Warp[Lane].state() != Thread::State::AtShuffle ||
        &Warp[Lane].waitingAt() != &I)
      throw Fault(
          fmt::format("line {}: lane {} misses a shuffle", I.Line, Lane));
    Offered[Lane] = Warp[Lane].read(I.Operands[1]);
  }
  if (!(Mask >> (First - Warp.begin()) & 1))
    throw Fault(fmt::format("line {}: a lane is not in its own mask", I.Line));
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane) {
    if (!(Mask >> Lane & 1))
      continue;
    Thread &T = Warp[Lane];
    Word From =
        T.read(I.Operands[2]) % WarpSize + (I.has(Suffix::Down) ? Lane : 0);
    T.write(I.Operands[0],
            Offered[From <= T.read(I.Operands[3]) % WarpSize ? From : Lane]);
    T.resume();
  }
  return true;
}

bool Block::finishBarrier() {
  auto First =
      std::ranges::find(Threads, Thread::State::AtBarrier, &Thread::state);
  if (First == Threads.end())
    return false;
  const Instruction &Barrier = First->waitingAt();
  for (Thread &T : Threads) {
    if (T.state() != Thread::State::AtBarrier || &T.waitingAt() != &Barrier)
      throw Fault(fmt::format("line {}: thread {} misses a barrier",
                              Barrier.Line, &T - Threads.data()));
    T.resume();
  }
  return true;
}

unsigned Block::scatteredAccesses() const {
  if (Threads.size() < 2)
    return 0;
  const auto &Second = *Threads[1].FirstAddresses;
  return std::ranges::count_if(*Threads[0].FirstAddresses, [&](auto Access) {
    auto [I, Address] = Access;
    return Second.contains(I) &&
           std::abs(std::int64_t(Second.at(I) - Address)) > 16;
  });
}

} // namespace

unsigned run(const Launch &Job, Machine &Gpu) {
  Word Count = volume(Job.Grid), AtOnce = Job.IsCooperative ? Count : 1;
  unsigned Scattered = 0;
  for (Word First = 0; First < Count; First += AtOnce) {
    std::deque<Block> Blocks;
    for (Word I = First; I < First + AtOnce; ++I)
      Blocks.emplace_back(Job, Gpu,
                          Gpu.Turns == Order::Forward ? I : Count - 1 - I);
    for (bool Running = true; Running;) {
      Running = false;
      for (Block &B : Blocks)
        Running |= B.step();
    }
    for (const Block &B : Blocks)
      Scattered = std::max(Scattered, B.scatteredAccesses());
  }
  return Scattered;
}

} // namespace simt
