#include "core/Modules.h"
#include "core/Error.h"

namespace offloadcc::rt {
namespace {

struct Registry {
  std::mutex Lock;
  std::vector<const offloadcc_module *> Modules;
};

Registry &registry() {
  static auto &TheRegistry = *new Registry;
  return TheRegistry;
}

std::atomic<unsigned> ModulesAdded = 0;

} // namespace

void addModule(const offloadcc_module &Module) {
  if (Module.version != OFFLOADCC_IMAGE_VERSION)
    fatal("this program has device images of version {}, but the runtime "
          "reads version {}; link it again",
          Module.version, OFFLOADCC_IMAGE_VERSION);
  std::scoped_lock Guard(registry().Lock);
  registry().Modules.push_back(&Module);
  ++ModulesAdded;
}

void removeModule(const offloadcc_module &Module) {
  std::scoped_lock Guard(registry().Lock);
  std::erase(registry().Modules, &Module);
}

std::vector<const offloadcc_module *> registeredModules() {
  std::scoped_lock Guard(registry().Lock);
  return registry().Modules;
}

void LoadedImages::update() {
  if (Generation != ModulesAdded)
    loadNewModules();
}

void LoadedImages::loadNewModules() {
  std::scoped_lock Guard(Lock);
  unsigned Target = ModulesAdded;
  for (const offloadcc_module *Module : registeredModules()) {
    if (std::ranges::any_of(
            Loaded, [&](const auto &Each) { return Each.first == Module; }))
      continue;
    Loaded.emplace_back(Module, Owner.load(*Module));
    index(*Module, Loaded.back().second.get());
  }

  auto Translate = [this](Address Host) {
    if (auto Found = Routines.find(Host); Found != Routines.end())
      return Found->second ? Found->second : Host;
    const Global *Found = findGlobal(Host);
    return Found && Found->OnDevice.At
               ? Found->OnDevice.At + (Host - Found->Host.Begin)
               : Host;
  };
  for (auto &[Module, Code] : Loaded)
    if (Code)
      Code->bindImports(Translate);
  Generation = Target;
}

void LoadedImages::index(const offloadcc_module &Module, Image *Code) {
  for (const offloadcc_entry &Entry :
       std::span(Module.entries_begin, Module.entries_end)) {
    Address Host = addressOf(Entry.host);
    if (!Host)
      continue;
    Image::Symbol Found = Code ? Code->find(Entry) : Image::Symbol();
    if (Entry.kind == OFFLOADCC_ENTRY_GLOBAL) {
      Global &Known = Globals[Host];
      if (!Known.OnDevice.At)
        Known.OnDevice = Found;
      std::size_t Size = std::max<std::size_t>(Entry.size, Known.Host.size());
      Known.Host = Range::of(Host, Size ? Size : Known.OnDevice.Size);
    } else if (Code && !Routines[Host]) {
      Routines[Host] = Found.At;
      if (Found.At)
        HostFunctions[Found.At] = Host;
    }
  }
}

void LoadedImages::unload(const offloadcc_module &Module) {
  std::scoped_lock Guard(Lock);
  std::erase_if(Loaded,
                [&](const auto &Each) { return Each.first == &Module; });
  Routines.clear();
  HostFunctions.clear();
  Globals.clear();
  for (auto &[Other, Code] : Loaded)
    index(*Other, Code.get());
}

LoadedImages::Kernel LoadedImages::kernel(offloadcc_kernel HostBuild) {
  std::scoped_lock Guard(Lock);
  auto Found = Routines.find(reinterpret_cast<Address>(HostBuild));
  if (Found == Routines.end()) {
    if (Address Handle = Owner.kernelWithoutImage(HostBuild))
      return {Handle, false};
    fatal("this region was not built for {}{}", Owner.info().Name,
          note("name the device in --devices when linking"));
  }
  if (!Found->second)
    fatal("the device's code lacks this region{}",
          note("a region must not be left out when __MIC__ is defined"));
  return {Found->second, true};
}

const LoadedImages::Global *LoadedImages::findGlobal(Address At) const {
  auto After = Globals.upper_bound(At);
  if (After == Globals.begin())
    return nullptr;
  const Global &Before = std::prev(After)->second;
  return Before.Host.contains(At) ? &Before : nullptr;
}

std::optional<LoadedImages::Global> LoadedImages::globalHolding(Address At) {
  std::scoped_lock Guard(Lock);
  const Global *Found = findGlobal(At);
  return Found ? std::optional(*Found) : std::nullopt;
}

Address LoadedImages::function(Address Host) {
  std::scoped_lock Guard(Lock);
  auto Found = Routines.find(Host);
  return Found == Routines.end() ? 0 : Found->second;
}

Address LoadedImages::hostFunction(Address OnDevice) {
  std::scoped_lock Guard(Lock);
  auto Found = HostFunctions.find(OnDevice);
  return Found == HostFunctions.end() ? 0 : Found->second;
}

} // namespace offloadcc::rt
