// Gives each lane its own copy of an iteration's arrays.
//
// Where every access to an array has one size, the lanes' copies are
// interleaved: byte `b` of lane `n` is at `b * lanes + n * size`. The same
// element of all the lanes is then one vector. Other arrays lie end to end.
#ifndef OFFLOADCC_IMAGE_CPU_LANES_PRIVATEARRAYS_H
#define OFFLOADCC_IMAGE_CPU_LANES_PRIVATEARRAYS_H

#include "llvm/ADT/DenseSet.h"
#include <optional>

namespace llvm {
class AllocaInst;
class Value;
} // namespace llvm

namespace offloadcc::image {

struct Iteration;

/// The pointers into interleaved arrays, and to the carried values, which are
/// such arrays of one element.
llvm::DenseSet<const llvm::Value *>
findInterleavedPointers(const Iteration &It);

/// The size of the loads and stores of \p Array, if they agree.
std::optional<unsigned> sizeOfAccesses(const llvm::AllocaInst &Array);

/// The bytes that one lane's copy takes, with padding.
uint64_t laneSize(const llvm::AllocaInst &Array);

} // namespace offloadcc::image

#endif
