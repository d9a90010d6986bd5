// Streams a loop's arrays through the device a tile at a time: through each
// core's cache if host threads run the kernels, and otherwise overlapped on
// queues. Tiles have no mappings, so other threads never see part of an array.
#ifndef OFFLOADCC_RUNTIME_CORE_TILING_H
#define OFFLOADCC_RUNTIME_CORE_TILING_H

#include "core/KernelCall.h"
#include "core/Section.h"

namespace offloadcc::rt {

class Tiling {
public:
  /// Whether an item that selects these host bytes would be allocated afresh.
  using AbsenceTest = std::function<bool(const offloadcc_item &, Range)>;

  /// Null unless streaming is safe, and the arrays are large enough to gain.
  /// \p Request has a pipeline.
  static std::unique_ptr<Tiling> plan(Context &Target,
                                      std::span<const offloadcc_item> Items,
                                      const offloadcc_launch &Request,
                                      Dialect Source,
                                      const AbsenceTest &IsAbsent);

  Tiling(Context &Target, const offloadcc_launch &Request, Dialect Source)
      : Target(Target), Request(Request), Loop(*Request.pipeline),
        Source(Source) {}

  /// The items that are not streamed, for the caller to map as usual.
  std::span<const offloadcc_item> residentItems() const { return Resident; }
  /// Whether run() fills this capture's slot.
  bool supplies(const offloadcc_capture &Capture) const;

  /// Takes the place of Call.launch(), and returns when all is done.
  void run(KernelCall &Call) const;

private:
  struct Array {
    const offloadcc_ref *Ref;
    /// The union of the flags of the items that name the array.
    unsigned Flags;
    offloadcc_footprint Touched;
    Range Span;
  };
  /// Where one series of tiles runs, with a buffer for each array.
  struct TileSlot {
    const Queue *On;
    std::vector<Address> Buffers;
    std::vector<offloadcc_arg> Args;
  };

  std::optional<offloadcc_footprint> footprintOf(const offloadcc_item &Item,
                                                 Range Span) const;
  void sortItems(std::span<const offloadcc_item> Items,
                 const AbsenceTest &IsAbsent);
  bool chooseSize();
  bool isFor(const offloadcc_capture &Capture, const Array &Each) const;
  offloadcc_dim rowsOf(const Array &Each, offloadcc_index Tile) const;
  std::size_t bufferSize(const Array &Each) const;
  void runTile(TileSlot &In, Launch Kernel, offloadcc_index Tile) const;

  Context &Target;
  const offloadcc_launch &Request;
  const offloadcc_pipeline &Loop;
  Dialect Source;
  std::vector<offloadcc_item> Resident;
  std::vector<Array> Arrays;
  offloadcc_index TileLength = 0, TileCount = 0;
  int SlotCount = 0;
};

} // namespace offloadcc::rt

#endif
