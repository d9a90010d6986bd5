// Keeps the states of each mapping's two copies in step.
#ifndef OFFLOADCC_RUNTIME_CHECK_TRACKER_H
#define OFFLOADCC_RUNTIME_CHECK_TRACKER_H

#include "check/Order.h"
#include "check/Shadow.h"
#include "check/Subscripts.h"
#include "core/Mapping.h"
#include "offloadcc/check.h"
#include <map>
#include <shared_mutex>
#include <vector>

namespace offloadcc::rt::check {

/// The directive that made a mapping. It owns its text, since the library that
/// had the directive may be unloaded.
struct MappingOrigin {
  std::string Place, Variable;
  Dialect Source = Dialect::OpenAcc;

  /// Variable without its section: `s[i].p` for `s[i].p[0:n][0:m]`.
  std::string name() const;
  /// The text of a note for Place.
  std::string mappedHere() const;
};

/// A mapping, kept after its end for as long as reports may need it.
struct TrackedMapping : std::enable_shared_from_this<TrackedMapping> {
  Range Host;
  Address Offset;
  MappingOrigin Made;
  ArrayShape Shape;
  /// As in Mapping.
  bool IsOneElement = false, IsPermanent = false;
  /// A marked global that no directive has named.
  bool IsUnnamed = false;
  /// The device's copy came from an initialiser, and nothing has been uploaded.
  bool HasInitialValue = false;
  /// The places of the directives that did these things last, or empty.
  std::string Ended, SkippedIn, SkippedOut, CopiedBack;
  /// What clauses have attached, by the host address of the pointer.
  std::map<Address, Attachment> Attached;
  /// What each stale byte held when it became stale. If it holds something else
  /// now, code that we cannot see has written it.
  std::unique_ptr<std::byte[]> Before;
  std::atomic<const offloadcc_access_site *> DeviceWriter = nullptr,
                                             HostWriter = nullptr;

  /// The better of the mapping's name and \p Used, which an access gives.
  std::string nameFor(std::string_view Used) const;

  /// The text of a note that gives the element at \p InHost, or empty.
  std::string elementAt(Address InHost) const;

  Range device() const { return toDevice(Host); }
  Range toDevice(Range Part) const {
    return {Part.Begin + Offset, Part.End + Offset};
  }
  Range toHost(Range Part) const {
    return {Part.Begin - Offset, Part.End - Offset};
  }
  std::byte *before(Address InHost) const {
    return &Before[InHost - Host.Begin];
  }
};

/// Mappings by where they start on one side. They may overlap.
class MappingIndex {
public:
  explicit MappingIndex(bool ByDevice) : ByDevice(ByDevice) {}

  void add(std::shared_ptr<TrackedMapping> New);
  void remove(const TrackedMapping &Old);
  std::vector<std::shared_ptr<TrackedMapping>> overlapping(Range Bytes) const;

  template <typename Function> void forEach(Range Bytes, Function Visit) const {
    // Within a class of sizes, only so many bytes back can reach this far.
    for (const auto &[Bits, Starts] : BySize) {
      Address Reach = std::min(Bytes.Begin, Address{1} << Bits);
      for (auto Next = Starts.lower_bound(Bytes.Begin - Reach);
           Next != Starts.end() && Next->first < Bytes.End; ++Next)
        if (rangeOf(*Next->second).overlaps(Bytes))
          Visit(Next->second);
    }
  }

private:
  Range rangeOf(const TrackedMapping &One) const {
    return ByDevice ? One.device() : One.Host;
  }

  bool ByDevice;
  std::map<int, std::multimap<Address, std::shared_ptr<TrackedMapping>>> BySize;
};

/// A copy to the host that nobody has waited for.
struct PendingDownload {
  std::shared_ptr<QueuedOperation> By;
  std::vector<Range> Host;
  MappingOrigin Mapped;
};

/// Change the indexes and Downloads under the lock, and states under a share of
/// it. Threads that race on a byte of data race on its state too.
struct Tracker {
  std::shared_mutex Lock;
  MappingIndex LiveOnHost{false}, LiveOnDevice{true};
  /// Ended mappings whose results were lost, and those whose device memory is
  /// not yet reused.
  MappingIndex EndedOnHost{false}, EndedOnDevice{true};
  std::vector<PendingDownload> Downloads;

  void deviceWrote(Range Bytes, const offloadcc_access_site *Site);
  void hostWrote(Range Bytes, const offloadcc_access_site *Site);
  void copied(Direction Way, Range To, Range From);
  /// The runtime has put a value of its own there.
  void filled(Range Device, bool IsPointer);
  /// Code that we cannot see may read or write the rest of the mapping.
  void passedToLibrary(Address At) { passedToLibrary(At, UINTPTR_MAX); }
  /// The same, where it stops before \p End.
  void passedToLibrary(Address At, Address End);
  /// The host's object has ended.
  void forget(Range Bytes);
  /// Stops suspecting \p One's bytes on the host, or on the device.
  static void assumeValid(const TrackedMapping &One, Range Host, bool OnDevice);
};

Tracker &tracker();

/// The name of the mapping that holds the device address \p At, or "". Takes a
/// share of the tracker's lock.
std::string nameOfDeviceData(Address At);
/// As TrackedMapping::elementAt(), for a device's address.
std::string deviceElementAt(Address At);

/// The same for an address on either side. With no mapping it is \p Otherwise,
/// which may be null.
std::string nameOfData(Address At, const char *Otherwise);

} // namespace offloadcc::rt::check

#endif
