// LEO's rules for the buffers and static variables of one device.
#ifndef OFFLOADCC_RUNTIME_LEO_BUFFERS_H
#define OFFLOADCC_RUNTIME_LEO_BUFFERS_H

#include "core/Context.h"
#include "core/MappingTable.h"

namespace offloadcc::rt {

/// Where a device copy goes in its block.
struct Layout {
  /// The copy starts at Phase modulo Period, a power of two.
  std::size_t Period, Phase;
  /// Zeroed bytes after the copy.
  std::size_t Padding;

  /// \p Align is an align modifier's value, or 0, here and below.
  static Layout ofVariable(Range Host, std::size_t Align);
  /// As on the card, a buffer keeps its place in a page if \p Anchor, the
  /// address that should be aligned, is aligned on the host.
  static Layout ofBuffer(Range Host, Address Anchor, std::size_t Align);
};

/// Gives \p New a block, in which all but \p Overwritten is 0 when this
/// returns. False if there is no room.
bool allocateZeroed(Context &Target, Mapping &New, Layout Where,
                    Range Overwritten);

/// The caller locks. Misuse is fatal.
class Buffers {
public:
  struct Request {
    const char *Text;
    /// The pointer's value.
    Address Origin;
    /// What the clause selects, and what alloc_if(1) allocates for it.
    Range Used, Allocated;
    Layout Where;
    /// What will be copied in at once.
    Range Overwritten;
  };

  explicit Buffers(Context &Target) : Target(Target) {}

  /// alloc_if(1). Null if there is no room.
  Mapping *acquire(const Request &Wanted);
  /// alloc_if(0).
  Mapping &find(const char *Text, Address Origin, Range Used);
  /// Null if no buffer or static variable holds \p At.
  Mapping *holding(Address At);
  bool holdsAnyOf(Range Bytes) {
    return Pointees.overlapping(Bytes) || findStatic(Bytes.Begin);
  }
  /// free_if(1). A buffer may be freed twice by one directive.
  void release(Mapping &Old);
  void removeIfUnused(Mapping &Old);

  Mapping &staticVariable(const offloadcc_variable &Variable);
  /// Maps each global that device code uses, so that the checker can watch
  /// those that no directive names.
  void addMarkedGlobals();

  /// The same for targetptr, where mappings go by their device addresses.
  Mapping *acquireOnDevice(const char *Text, std::size_t Size,
                           std::size_t Align);
  Mapping &adoptOnDevice(const char *Text, Range Block);
  Mapping &findOnDevice(const char *Text, Range Used);

  /// Drops what lies in, or was named by, a library that is going away.
  void forget(Range Library);

private:
  Mapping *findStatic(Address At);
  Mapping &addStatic(Range Host, const char *Name);

  Context &Target;
  MappingTable Pointees, Statics, DeviceOnly;
  /// moduleGeneration() at the last addMarkedGlobals().
  unsigned MarkedGeneration = 0;
};

} // namespace offloadcc::rt

#endif
