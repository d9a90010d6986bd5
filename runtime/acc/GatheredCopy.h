// A kernel has one address for an object or an array. Where the parts of one
// were mapped apart, they are brought together for the launch.
#ifndef OFFLOADCC_RUNTIME_ACC_GATHEREDCOPY_H
#define OFFLOADCC_RUNTIME_ACC_GATHEREDCOPY_H

#include "acc/DataEnvironment.h"
#include "core/KernelCall.h"

namespace offloadcc::rt {

class GatheredCopy {
public:
  GatheredCopy(Range Host, const char *Name) : Host(Host), Name(Name) {}

  /// Makes the launch's copy. Bytes that are not present have the host's
  /// values. \p Present is locked.
  void gather(DataEnvironment &Present, KernelCall &Call, const Queue &On);
  /// Sets a pointer in the launch's copy alone.
  void setPointer(const Queue &On, Address Slot, Address Value);
  /// These go around the launch, and return what it wrote to the mappings.
  void beforeLaunch(const Queue &On);
  void afterLaunch(const Queue &On) const;

  Address translate(Address At) const { return At + Offset; }

  Range Host;
  const char *Name;
  bool MayBeWritten = false;
  /// Another queue or thread may write the parts meanwhile, so only the bytes
  /// that this launch changes go back.
  bool IsShared = false;

private:
  Address Offset = 0;
  /// From the launch's copy to each mapping.
  std::vector<Box> Returns;
  std::vector<std::byte> Before;
};

} // namespace offloadcc::rt

#endif
