// Works out which bytes an MPI call reads and writes. It depends on no mpi.h: a
// handle is a word, and the program's own MPI library answers for its types.
#ifndef OFFLOADCC_RUNTIME_CHECK_MPIBUFFERS_H
#define OFFLOADCC_RUNTIME_CHECK_MPIBUFFERS_H

#include "core/Range.h"
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace offloadcc::rt::check {

struct MpiCall {
  std::string_view Function;
  std::span<const std::size_t> Arguments;
  /// Bit i is set if argument i is a pointer.
  std::size_t Pointers;
};

struct MpiBuffers {
  /// Only bytes that the checker watches are sure to be listed.
  std::vector<Range> Reads, Writes;
  /// Where a nonblocking call stores its request, or 0.
  Address Request = 0;
  /// The size of a handle.
  std::size_t HandleSize = sizeof(int);
};

/// Empty for a function that is not in the table, or a call that is not
/// understood, such as one on an intercommunicator.
std::optional<MpiBuffers> findBuffers(const MpiCall &Call);

} // namespace offloadcc::rt::check

#endif
