#include "cpu/CpuImage.h"
#include "core/Error.h"
#include "core/HostMemory.h"
#include "cpu/Exceptions.h"
#include <cerrno>
#include <dlfcn.h>
#include <link.h>
#include <mutex>
#include <sys/mman.h>
#include <unistd.h>

namespace offloadcc::rt {
namespace {

/// Where the images are. Every directive reads it, so readers take no lock;
/// nodes are reused and never freed.
struct ImageRange {
  std::atomic<Address> Begin, End;
  ImageRange *Next;
};
std::atomic<ImageRange *> ImageRanges = nullptr;

ImageRange &publish(Range Bytes) {
  static std::mutex Lock;
  std::scoped_lock Guard(Lock);
  for (ImageRange *Each = ImageRanges; Each; Each = Each->Next) {
    if (Each->End == 0) {
      Each->Begin = Bytes.Begin;
      Each->End = Bytes.End;
      return *Each;
    }
  }
  return *(ImageRanges = new ImageRange{Bytes.Begin, Bytes.End, ImageRanges});
}

unsigned processorLevel() {
  __builtin_cpu_init();
  return __builtin_cpu_supports("x86-64-v4")   ? 4
         : __builtin_cpu_supports("x86-64-v3") ? 3
         : __builtin_cpu_supports("x86-64-v2") ? 2
                                               : 1;
}

class CpuImage : public Image {
public:
  /// \p DeviceNumber is -1 for the host.
  explicit CpuImage(int DeviceNumber) : DeviceNumber(DeviceNumber) {}

  /// Returns what went wrong, or nothing.
  std::string load(const offloadcc_image &Stored) {
    File = memfd_create("offloadcc-image", MFD_CLOEXEC);
    const auto *Bytes = static_cast<const char *>(Stored.bytes);
    for (std::size_t Done = 0; Done < Stored.size;) {
      ssize_t Count =
          File < 0 ? -1 : write(File, Bytes + Done, Stored.size - Done);
      if (Count < 0)
        return fmt::format("cannot unpack the device's code: {}",
                           std::strerror(errno));
      Done += Count;
    }
    // A debugger opens this path too, so it cannot go through /proc/self.
    Path = fmt::format("/proc/{}/fd/{}", getpid(), File);
    // The process has no such folder once its first thread has ended.
    if (access(Path.c_str(), R_OK) != 0)
      Path = fmt::format("/proc/thread-self/fd/{}", File);
    ScopedValue InDevice(ThisThread.Device, DeviceNumber);
    Library = dlopen(Path.c_str(), RTLD_NOW | RTLD_LOCAL);
    void *Number = Library ? dlsym(Library, "offloadcc_image_device") : nullptr;
    if (!Number)
      return fmt::format("cannot load the device's code: {}", dlerror());
    *static_cast<int *>(Number) = DeviceNumber;
    Bounds = loadedObjectAt(addressOf(Number));
    if (DeviceNumber >= 0)
      Published = &publish(Bounds);
    // On AMD's processors, fetching ahead slows a stream down.
    if (void *Distance = lookUp("offloadcc_image_prefetch");
        Distance && __builtin_cpu_is("amd"))
      *static_cast<int64_t *>(Distance) = 0;
    return "";
  }

  ~CpuImage() override {
    if (Library)
      dlclose(Library);
    if (Published)
      Published->End = 0;
    // The loader knows a library by its path, so one that stays keeps it.
    if (!Library || !dlopen(Path.c_str(), RTLD_NOW | RTLD_NOLOAD))
      close(File);
  }

  Symbol find(const offloadcc_entry &Entry) override {
    void *Found = lookUp(Entry.symbol);
    if (!Found || Entry.kind != OFFLOADCC_ENTRY_GLOBAL)
      return {addressOf(Found)};
    std::size_t Size = Entry.size;
    Dl_info Place;
    void *Details = nullptr;
    if (!Size && dladdr1(Found, &Place, &Details, RTLD_DL_SYMENT) && Details)
      Size = static_cast<ElfW(Sym) *>(Details)->st_size;
    return {addressOf(Found), Size, isReadOnly(addressOf(Found))};
  }

  void bindImports(const std::function<Address(Address)> &Translate) override {
    auto *Import = static_cast<void **>(lookUp("offloadcc_image_imports"));
    for (; Import && *Import; ++Import)
      if (Address Bound = Translate(addressOf(*Import));
          Bound != addressOf(*Import))
        *Import = pointerTo(Bound);
  }

  void construct() override {
    ScopedValue InDevice(ThisThread.Device, DeviceNumber);
    if (void *Code = lookUp("offloadcc_image_construct"))
      callDeviceCode(nullptr, reinterpret_cast<offloadcc_kernel>(Code));
  }

  bool replacesLibrary() const {
    return lookUp("offloadcc_image_replaces_library");
  }

private:
  /// dlsym also searches the libraries that the image needs.
  void *lookUp(const char *Name) const {
    void *Found = dlsym(Library, Name);
    return Bounds.contains(addressOf(Found)) ? Found : nullptr;
  }

  int DeviceNumber, File = -1;
  std::string Path;
  void *Library = nullptr;
  Range Bounds;
  ImageRange *Published = nullptr;
};

} // namespace

const offloadcc_image *bestCpuImage(const offloadcc_module &Module) {
  const offloadcc_image *Best = nullptr;
  for (const offloadcc_image &Each :
       std::span(Module.images, Module.image_count))
    if (Each.kind == OFFLOADCC_IMAGE_CPU && Each.level <= processorLevel() &&
        (!Best || Each.level > Best->level))
      Best = &Each;
  return Best;
}

std::unique_ptr<Image> loadForHost(const offloadcc_image &Stored) {
  auto Loaded = std::make_unique<CpuImage>(-1);
  return Loaded->load(Stored).empty() && !Loaded->replacesLibrary()
             ? std::move(Loaded)
             : nullptr;
}

std::unique_ptr<Image> loadCpuImage(const offloadcc_module &Module,
                                    int DeviceNumber) {
  if (const offloadcc_image *Best = bestCpuImage(Module)) {
    auto Loaded = std::make_unique<CpuImage>(DeviceNumber);
    if (std::string Failure = Loaded->load(*Best); !Failure.empty())
      fatal("{}", Failure);
    return Loaded;
  }
  unsigned Lowest = UINT32_MAX;
  for (const offloadcc_image &Each :
       std::span(Module.images, Module.image_count))
    if (Each.kind == OFFLOADCC_IMAGE_CPU)
      Lowest = std::min(Lowest, Each.level);
  if (Lowest != UINT32_MAX)
    fatal("the device's code needs {}, which this processor lacks{}",
          Lowest >= 4   ? "AVX-512 (x86-64-v4)"
          : Lowest == 3 ? "AVX2 (x86-64-v3)"
                        : "SSE4.2 (x86-64-v2)",
          note("build it without the -march option that asks for that, or "
               "with -U__MIC__ to leave out the card's intrinsics"));
  return nullptr;
}

bool isInCpuImage(Address At) {
  for (ImageRange *Each = ImageRanges; Each; Each = Each->Next)
    if (At < Each->End && At >= Each->Begin)
      return true;
  return false;
}

} // namespace offloadcc::rt
