// A host range's copy on one device, and the pointers set inside that copy.
#ifndef OFFLOADCC_RUNTIME_CORE_MAPPING_H
#define OFFLOADCC_RUNTIME_CORE_MAPPING_H

#include "core/Range.h"
#include "offloadcc/abi.h"
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <thread>

namespace offloadcc::rt {

/// A pointer whose device copy differs from the host's. Transfers skip it.
struct Attachment {
  Address HostValue, DeviceValue;
  /// OpenACC's attachment counter. 0 for one that no clause asked for.
  unsigned Count = 0;
  /// The host's form of what a kernel has stored there, for a copy back.
  std::optional<Address> Assigned{};
  /// For a Fortran descriptor, the bounds that the device was last sent.
  std::string Bounds{};
};

struct Mapping {
  Range Host;
  /// Added to a host address, modulo 2^64, it gives the device's.
  Address Offset = 0;
  /// OpenACC's two reference counts. In LEO, Structured counts the regions that
  /// are using the mapping, and Dynamic each alloc_if(1) not yet freed.
  unsigned Structured = 0, Dynamic = 0;
  /// The mapping stays when both counts reach 0.
  bool IsPermanent = false;
  /// The device's copy is read-only, and already equal to the host's.
  bool IsConstant = false;
  bool IsFromMapData = false;
  /// An asynchronous directive has named it, or a kernel can reach it unnamed.
  bool QueuesMayUse = false;
  /// No clause has named it, so it ends with the regions that are using it.
  bool IsImplicit = false;
  /// Only items with OFFLOADCC_INFERRED have named it.
  bool IsInferred = false;
  /// Host may run past the end of the program's object.
  bool MayOvershoot = false;
  /// A clause or a region mapped one object, by the size of its type.
  bool IsOneElement = false;
  /// False while only items with OFFLOADCC_UNWRITTEN lead to it.
  bool MayBeWritten = false;
  /// A pointer in it has been detached, or attached to a second section.
  bool HasMovedPointer = false;

  /// Empty when the memory is not the pool's.
  Range Block{};
  /// Held by each of the mappings that share Block, when there are several.
  std::shared_ptr<void> Sharers{};
  /// The value of the pointer that the clause named: `p` for `p[5:10]`.
  Address Origin = 0;
  /// The size of an element of the section that made the mapping.
  std::size_t ElementSize = 1;
  std::uint64_t Serial = 0;
  std::thread::id Maker{};
  const char *Name = "";
  const offloadcc_site *Site = nullptr;
  /// By the host address of the pointer.
  std::map<Address, Attachment> Pointers{};

  Address translate(Address At) const { return At + Offset; }
  bool isReferenced() const { return Structured || Dynamic || IsPermanent; }
};

} // namespace offloadcc::rt

#endif
