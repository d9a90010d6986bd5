// Finds the device addresses that an OpenACC kernel is given, and takes back
// what it leaves in the launch's own memory.
#ifndef OFFLOADCC_RUNTIME_ACC_CAPTURES_H
#define OFFLOADCC_RUNTIME_ACC_CAPTURES_H

#include "acc/GatheredCopy.h"
#include "acc/Reach.h"

namespace offloadcc::rt {

class Tiling;

class CaptureLocator {
public:
  /// \p Data has been entered.
  CaptureLocator(DataEnvironment &Present, const Pieces &Data, KernelCall &Call,
                 const Queue &On, ReachGroup Reaches)
      : Present(Present), Data(Data), Call(Call), On(On), Reaches(Reaches) {}

  /// Fills the slots that \p Tiles, which may be null, does not. The data
  /// environment is locked.
  void bind(const offloadcc_launch &Request, const Tiling *Tiles);

  /// Whether the data environment must stay locked until afterLaunch().
  bool needsLock() const {
    return std::ranges::any_of(Gathered, [](const GatheredCopy &Each) {
      return Each.MayBeWritten && !Each.IsShared;
    });
  }
  void beforeLaunch() {
    for (GatheredCopy &Each : Gathered)
      Each.beforeLaunch(On);
  }
  void afterLaunch() const {
    for (const GatheredCopy &Each : Gathered)
      Each.afterLaunch(On);
  }

  /// Whether each OFFLOADCC_BY_BEGIN and OFFLOADCC_BY_END has a mapping.
  bool knowsLimits() const { return KnowsLimits; }

  bool returnsPointers() const { return !Variables.empty(); }
  /// Gives the host the pointer variables that the kernel has set. The data
  /// environment is locked, and the kernel has finished.
  void returnPointers() const;

private:
  /// A host address that the kernel starts from.
  struct Binding {
    Address Host;
    const char *Name;
    Reached To{};
    Address OnDevice = 0;
    bool MayWrite = true;
    bool IsOnlyCompared = false, MayBeDevicePointer = false;
    /// For a member pointer, its own address.
    Address Slot = 0;
    /// The device's copy of that member leads to another section.
    bool PointsElsewhere = false;
  };
  /// A pointer variable that the kernel has in memory.
  struct Variable {
    Address Host, OnDevice, Sent;
    bool KeepsDeviceValue;
  };

  ReachGroup reachOf(const char *Name, Address Host) const;
  void locate(const offloadcc_capture &Capture);
  void locatePointer(Address Host, const char *Name);
  void locateObject(const offloadcc_capture &Capture);
  void locateMembers();
  void locateMember(ReachGroup Member);
  void bindTo(Binding &Each, Reached To);
  void bindCompared(Binding &Each);
  void gather();
  GatheredCopy *gatheredCopyOf(Range Bytes);
  Address limitOf(const offloadcc_capture &Capture);
  Address currentValue(const offloadcc_capture &Capture);
  Address copyClosure(const offloadcc_capture &Capture);
  Address copyPointer(const offloadcc_capture &Capture, Address Value);

  DataEnvironment &Present;
  const Pieces &Data;
  KernelCall &Call;
  const Queue &On;
  ReachGroup Reaches;
  /// The captures' in order, and then the members'.
  SmallVector<Binding, 12> Bindings;
  bool NeedsGathering = false, KnowsLimits = true;
  std::vector<GatheredCopy> Gathered;
  std::vector<Variable> Variables;
};

} // namespace offloadcc::rt

#endif
