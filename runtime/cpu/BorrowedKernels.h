// The host's build of a self-contained kernel is not optimised, so the host
// runs the CPU image's where it can. See OFFLOADCC_ENTRY_SELF_CONTAINED.
#ifndef OFFLOADCC_RUNTIME_CPU_BORROWEDKERNELS_H
#define OFFLOADCC_RUNTIME_CPU_BORROWEDKERNELS_H

#include "core/Device.h"
#include <mutex>
#include <unordered_map>

namespace offloadcc::rt {

/// Thread-safe.
class BorrowedKernels {
public:
  /// The fastest code that does what \p HostBuild does on the host.
  Address find(offloadcc_kernel HostBuild);

private:
  Address search(Address HostBuild);

  std::mutex Lock;
  unsigned Generation = 0;
  std::unordered_map<Address, Address> Known;
  /// By a hash of their bytes, since a module's address may be used again. None
  /// is unloaded: nothing tells when the host has finished with it.
  std::unordered_map<std::size_t, std::unique_ptr<Image>> Images;
};

} // namespace offloadcc::rt

#endif
