// What a back end provides: it allocates, copies and launches. Mappings,
// sections, queues and reports are written once, above it.
//
// Every member is thread-safe. A failure other than a lack of memory ends the
// program through fatal(), which names the directive in progress.
#ifndef OFFLOADCC_RUNTIME_CORE_DEVICE_H
#define OFFLOADCC_RUNTIME_CORE_DEVICE_H

#include "core/Range.h"
#include "offloadcc/abi.h"
#include "offloadcc/image.h"
#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace offloadcc::rt {

enum class Dialect { OpenAcc, Leo };

enum class Direction { ToDevice, ToHost, OnDevice };

/// A copy of Slices times Rows runs of Width bytes, none of them 0. A pitch is
/// the distance between runs, and means nothing where the count is 1.
struct Box {
  Address To, From;
  std::size_t Width;
  std::size_t Rows = 1, ToRowPitch = 0, FromRowPitch = 0;
  std::size_t Slices = 1, ToSlicePitch = 0, FromSlicePitch = 0;
  /// What the program calls the data. Null for a copy that the runtime makes
  /// for its own purposes.
  const char *Variable = nullptr;

  std::size_t bytes() const { return Width * Rows * Slices; }
};

struct LaunchShape {
  std::array<offloadcc_index, 3> Gangs = {1, 1, 1};
  offloadcc_index Workers = 1, Lanes = 1;
  /// What the program asked for. See offloadcc_enter_lane().
  offloadcc_index NominalWorkers = 1, NominalLanes = 1;
  /// The kernel's OpenMP loop is to run on one thread, since it is short or is
  /// a tile among others.
  bool UsesOneThread = false;
  /// See Device::fitShape(). The workers then lie in this many layers.
  bool IsFitted = false;
  int Layers = 1;

  offloadcc_index gangCount() const { return Gangs[0] * Gangs[1] * Gangs[2]; }
};

struct Launch;

/// Sets up a host thread as a dialect's regions expect, and calls \p Body on
/// it.
/// \p Device is the number of the device that runs \p Kernel.
using RegionWrapper = void (*)(const Launch &Kernel, int Device,
                               const std::function<void()> &Body);

struct Launch {
  /// From Image::find or Device::kernelWithoutImage.
  Address Kernel;
  std::span<const offloadcc_arg> Args;
  LaunchShape Shape;
  Dialect Source;
  const offloadcc_site *Site;
  /// May be null. Only a device that runs kernels on host threads calls it.
  RegionWrapper Wrapper = nullptr;
  /// For a stream in front of another to recognise its launch from inside.
  void *Tag = nullptr;
};

/// A point in a stream.
class Event {
public:
  virtual ~Event() = default;
  virtual bool isDone() = 0;
  /// isDone() where the program gets the answer, as from acc_async_test.
  virtual bool poll() { return isDone(); }
  virtual void wait() = 0;
};

/// How the program names a queue.
enum class QueueKind {
  /// It does not: the queue is the runtime's own.
  Internal,
  /// OpenACC's `async(n)`.
  Numbered,
  /// LEO's `signal(tag)` and `stream(handle)`.
  Signal,
  Stream
};

/// Runs operations in order. An operation may finish after its call returns.
/// Only the memory that a Box names must stay valid until then.
class Stream {
public:
  virtual ~Stream() = default;

  /// Says which queue the stream serves, before it is given any work.
  virtual void identify(QueueKind, const std::string & /*Name*/) {}

  virtual void copy(Direction Way, const Box &Bytes) = 0;
  /// Sends \p Bytes as they are now.
  virtual void write(Address To, std::span<const std::byte> Bytes) = 0;
  virtual void zero(Range Bytes) = 0;
  /// Stores \p New in the device pointer at \p Slot if that holds \p Old.
  virtual void replacePointer(Address Slot, Address Old, Address New) = 0;
  virtual void launch(const Launch &Kernel) = 0;
  /// Runs \p Task on some host thread. It makes no call to a device.
  virtual void call(std::function<void()> Task) = 0;

  /// Marks the end of the work given so far.
  virtual std::shared_ptr<Event> record() = 0;
  /// Holds later work until \p Point, which may be another device's.
  virtual void await(std::shared_ptr<Event> Point) = 0;
  virtual void synchronize() = 0;
  /// For a synchronous directive that has more to do here: holds the later work
  /// of the device's other streams until the work so far is done.
  virtual void checkpoint() { synchronize(); }
  virtual bool isIdle() = 0;
  /// Whether each operation has taken effect when its call returns, even on
  /// an asynchronous queue. Only a device whose memory the host can read says
  /// so.
  virtual bool runsAtOnce() const { return false; }

  /// The vendor driver's stream, which a program may share with a library.
  virtual void *nativeHandle() { return nullptr; }
  virtual void adoptNativeHandle(void *) {}
};

/// A module's code and globals on one device.
class Image {
public:
  struct Symbol {
    /// 0 when the image lacks it. For a kernel, any handle.
    Address At = 0;
    /// Of a global; 0 if the device cannot tell.
    std::size_t Size = 0;
    bool IsConstant = false;
  };

  virtual ~Image() = default;
  virtual Symbol find(const offloadcc_entry &Entry) = 0;
  /// Replaces each host address that the image imports from another module with
  /// the function's result for that address.
  virtual void bindImports(const std::function<Address(Address)> &) {}
  /// Runs the initialisers of its globals. Called once, after bindImports().
  virtual void construct() {}
};

struct DeviceInfo {
  /// The back end's name in messages, as in "cpu device 0".
  std::string Label;
  std::string Name, Vendor, Driver;
  std::size_t Memory;
  /// Whether kernels can follow host pointers, as -gpu=managed needs.
  bool ReachesHostMemory;
  /// Blocks of at least this size come from allocate() filled with zeros.
  std::size_t ZeroedBlockSize = SIZE_MAX;
  /// Whether it can run the host's build of a function.
  bool RunsHostCode = false;
  /// Whether it is the host itself, which has no copies of data.
  bool IsHost = false;
};

class Device {
public:
  static constexpr std::size_t BlockAlignment = 256;

  virtual ~Device() = default;

  virtual const DeviceInfo &info() const = 0;

  /// Returns 0 when there is no room. The pool makes these calls rare.
  virtual Address allocate(std::size_t Size) = 0;
  virtual void release(Range Block) = 0;
  /// The bytes that other libraries and processes hold.
  virtual std::size_t memoryOfOthers() { return 0; }
  /// Whether \p At is device memory that did not come from allocate(), such as
  /// a global's or another library's.
  virtual bool ownsForeignAddress(Address At) = 0;

  /// Returns null if \p Module has no image for this device.
  virtual std::unique_ptr<Image> load(const offloadcc_module &Module) = 0;
  /// What to launch for a kernel that no image has; 0 if nothing will do.
  virtual Address kernelWithoutImage(offloadcc_kernel HostBuild) = 0;
  virtual LaunchShape chooseShape(Address Kernel,
                                  const offloadcc_launch &Request) = 0;
  /// A shape for the kernel's faster build, in place of \p Chosen. It is right
  /// only if the device would count the trips of each OFFLOADCC_BY_AXIS as the
  /// host has.
  virtual std::optional<LaunchShape> fitShape(Address /*Kernel*/,
                                              const offloadcc_launch &,
                                              const LaunchShape & /*Chosen*/) {
    return std::nullopt;
  }

  /// The stream for synchronous directives, which end with synchronize(). Host
  /// threads share it, but a thread should wait only for its own work.
  virtual Stream &directStream() = 0;
  virtual std::unique_ptr<Stream> createStream() = 0;

  /// How many host threads run its kernels; 0 if it has processors of its own.
  virtual int hostThreadCount() { return 0; }
  /// Calls \p Body on those threads, once with each index below \p Count.
  virtual void runOnHostThreads(int Count,
                                const std::function<void(int)> &Body) {
    for (int Index = 0; Index < Count; ++Index)
      Body(Index);
  }

  /// Whether the program has had the vendor's library end all work and free all
  /// memory, as cudaDeviceReset does.
  virtual bool wasReset() { return false; }

  /// Makes the vendor driver's context current on the calling thread, and
  /// returns it.
  virtual void *nativeContext() { return nullptr; }
};

} // namespace offloadcc::rt

#endif
