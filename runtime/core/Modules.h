// The program's modules, and their images on one device.
#ifndef OFFLOADCC_RUNTIME_CORE_MODULES_H
#define OFFLOADCC_RUNTIME_CORE_MODULES_H

#include "core/Device.h"
#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

namespace offloadcc::rt {

void addModule(const offloadcc_module &Module);
void removeModule(const offloadcc_module &Module);
std::vector<const offloadcc_module *> registeredModules();
/// Whether \p At is in the executable or in a library with device code, and so
/// neither in an image nor in one of the system's libraries.
bool isInProgram(Address At);
/// Grows whenever a module comes or goes, or records an initial value.
unsigned moduleGeneration();

/// See offloadcc_use_host_global.
void addHostGlobal(const char *Name, Range Bytes);
bool hasHostGlobals();

/// Keeps \p Value for the devices, as that of \p Entry's global.
void recordInitialValue(offloadcc_entry &Entry,
                        std::span<const std::byte> Value);

/// Thread-safe. Loads a module's image when first asked about anything after
/// the module arrives.
class LoadedImages {
public:
  struct Kernel {
    Address Handle;
    bool IsFromImage;
  };
  struct Global {
    Range Host;
    /// Has no address when no kernel reaches the global.
    Image::Symbol OnDevice;
  };

  explicit LoadedImages(Device &Owner) : Owner(Owner) {}

  /// Runs the constructors of images that are new. Call it before taking a lock
  /// that directives need.
  void update();
  void unload(const offloadcc_module &Module);

  /// It is an error if the device cannot run the kernel.
  Kernel kernel(offloadcc_kernel HostBuild);
  std::optional<Global> globalHolding(Address At);
  std::vector<Global> globals();
  /// 0 if no image has the function.
  Address function(Address Host);
  /// The reverse of function().
  Address hostFunction(Address OnDevice);

private:
  void loadNewModules();
  void index(const offloadcc_module &Module, Image *Code);
  void indexHostGlobals();
  void sendInitialValues(const offloadcc_module &Module, Image &Code,
                         bool IsConstructed);
  const Global *findGlobal(Address At) const;

  Device &Owner;
  std::atomic<unsigned> Generation = 0;
  /// A constructor may call function().
  std::recursive_mutex Lock;
  std::vector<std::pair<const offloadcc_module *, std::unique_ptr<Image>>>
      Loaded;
  /// Kernels and functions, by host address; 0 where an image lacks one.
  std::unordered_map<Address, Address> Routines;
  std::unordered_map<Address, Address> HostFunctions;
  std::map<Address, Global> Globals;
  /// The recorded value that was last sent for each entry.
  std::map<const offloadcc_entry *, const void *> SentValues;
};

} // namespace offloadcc::rt

#endif
