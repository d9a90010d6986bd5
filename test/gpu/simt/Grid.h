// Runs a kernel's threads, in orders chosen to expose missing synchronisation.
#ifndef OFFLOADCC_TEST_GPU_SIMT_GRID_H
#define OFFLOADCC_TEST_GPU_SIMT_GRID_H

#include "simt/Ptx.h"
#include <array>
#include <span>

namespace simt {

using Extent = std::array<unsigned, 3>;

inline Word volume(Extent Size) { return Word(Size[0]) * Size[1] * Size[2]; }

enum class Order {
  /// Each thread runs until it must wait, from the first or from the last.
  Forward,
  Backward,
  /// Threads take turns of a few instructions, drawn from a fixed seed.
  Mixed
};

struct Machine {
  Memory Global;
  Order Turns = Order::Mixed;
  /// The driver's defaults.
  Word StackLimit = 1024, HeapLimit = 8 << 20;
  /// The blocks that device code has from malloc.
  std::map<Word, Word> Heap;
  Word HeapUsed = 0;
  /// What printf has written since the driver last flushed it.
  std::string Output;
};

struct Launch {
  const Module *Code;
  const Function *Kernel;
  Extent Grid, Block;
  /// The bytes of each parameter.
  std::vector<std::string> Arguments;
  /// Whether all blocks run at once. Otherwise one ends before the next starts.
  bool IsCooperative = false;
};

/// Returns how many loads and stores take a block's first two threads to global
/// addresses that are neither equal nor adjacent. Throws Fault.
unsigned run(const Launch &Job, Machine &Gpu);

} // namespace simt

#endif
