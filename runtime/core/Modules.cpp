#include "core/Modules.h"
#include "core/Environment.h"
#include "core/Error.h"
#include "core/HostMemory.h"
#include <dlfcn.h>
#include <utility>

namespace offloadcc::rt {
namespace {

struct Registry {
  std::mutex Lock;
  std::vector<const offloadcc_module *> Modules;
  std::vector<std::vector<std::byte>> InitialValues;
  std::vector<std::pair<std::string, Range>> HostGlobals;
};

Registry &registry() {
  static auto &TheRegistry = *new Registry;
  return TheRegistry;
}

std::atomic<unsigned> ModuleChanges = 0;
std::atomic<bool> HasHostGlobals = false;

const char *fileHolding(const void *At) {
  Dl_info Place{};
  return dladdr(At, &Place) ? Place.dli_fname : "";
}

/// An image cannot be bound again, since its definitions have been inlined.
void rejectOverrides(const offloadcc_module &Module) {
  Range Library = loadedObjectAt(addressOf(&Module));
  for (const offloadcc_entry &Entry :
       std::span(Module.entries_begin, Module.entries_end))
    if (Entry.kind == OFFLOADCC_ENTRY_DEFINITION && Entry.host &&
        isOverriding(addressOf(Entry.host), Library))
      fatal("'{}' overrides '{}', but the device code of '{}' has that "
            "library's own definition{}",
            fileHolding(Entry.host), demangled(Entry.symbol),
            fileHolding(&Module),
            note("remove one of the definitions, or make the library's static "
                 "or hidden"));
}

} // namespace

void addModule(const offloadcc_module &Module) {
  if (Module.version != OFFLOADCC_IMAGE_VERSION)
    fatal("this program has device images of version {}, but the runtime "
          "reads version {}; link it again",
          Module.version, OFFLOADCC_IMAGE_VERSION);
  std::scoped_lock Guard(registry().Lock);
  registry().Modules.push_back(&Module);
  ++ModuleChanges;
}

void removeModule(const offloadcc_module &Module) {
  std::scoped_lock Guard(registry().Lock);
  std::erase(registry().Modules, &Module);
  ++ModuleChanges;
}

unsigned moduleGeneration() { return ModuleChanges; }

void addHostGlobal(const char *Name, Range Bytes) {
  std::scoped_lock Guard(registry().Lock);
  registry().HostGlobals.emplace_back(Name, Bytes);
  HasHostGlobals = true;
  ++ModuleChanges;
}

bool hasHostGlobals() { return HasHostGlobals; }

void recordInitialValue(offloadcc_entry &Entry,
                        std::span<const std::byte> Value) {
  std::scoped_lock Guard(registry().Lock);
  auto &Kept =
      registry().InitialValues.emplace_back(Value.begin(), Value.end());
  Kept.resize(Entry.size);
  Entry.host = Kept.data();
  ++ModuleChanges;
}

std::vector<const offloadcc_module *> registeredModules() {
  std::scoped_lock Guard(registry().Lock);
  return registry().Modules;
}

bool isInProgram(Address At) {
  static constinit thread_local Address LastOutside = 0;
  if (At == LastOutside)
    return false;
  Range Object = loadedObjectAt(At);
  if (Object == mainProgram() ||
      std::ranges::any_of(registeredModules(), [&](const auto *Module) {
        return Object.contains(addressOf(Module));
      }))
    return true;
  LastOutside = At;
  return false;
}

void LoadedImages::update() {
  if (Generation != ModuleChanges)
    loadNewModules();
}

void LoadedImages::loadNewModules() {
  std::scoped_lock Guard(Lock);
  unsigned Target = ModuleChanges;
  std::size_t Constructed = Loaded.size();
  for (const offloadcc_module *Module : registeredModules()) {
    if (std::ranges::any_of(
            Loaded, [&](const auto &Each) { return Each.first == Module; }))
      continue;
    Loaded.emplace_back(Module, Owner.load(*Module));
    if (Loaded.back().second)
      rejectOverrides(*Module);
    index(*Module, Loaded.back().second.get());
  }
  indexHostGlobals();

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
  for (std::size_t I = 0; I < Loaded.size(); ++I) {
    auto &[Module, Code] = Loaded[I];
    if (!Code)
      continue;
    sendInitialValues(*Module, *Code, I < Constructed);
    if (I >= Constructed)
      Code->construct();
  }
  Generation = Target;
}

void LoadedImages::indexHostGlobals() {
  if (!Owner.info().RunsHostCode || Owner.info().IsHost)
    return;
  std::scoped_lock Guard(registry().Lock);
  for (const auto &[Name, Bytes] : registry().HostGlobals) {
    if (!Bytes.Begin)
      fatal("a function that regions call uses the device global '{}', but "
            "the program has no device image{}",
            Name, note("compile and link it with offloadcc"));
    Globals[Bytes.Begin] = {Bytes, {Bytes.Begin, Bytes.size()}};
  }
}

void LoadedImages::sendInitialValues(const offloadcc_module &Module,
                                     Image &Code, bool IsConstructed) {
  Stream &Work = Owner.directStream();
  for (const offloadcc_entry &Entry :
       std::span(Module.entries_begin, Module.entries_end)) {
    if (Entry.kind != OFFLOADCC_ENTRY_INITIAL_VALUE || !Entry.host ||
        (std::exchange(SentValues[&Entry], Entry.host) == Entry.host &&
         IsConstructed))
      continue;
    offloadcc_initial_value Wanted;
    Address At = Code.find({Entry.symbol, nullptr, sizeof Wanted,
                            OFFLOADCC_ENTRY_GLOBAL})
                     .At;
    Work.copy(Direction::ToHost, {addressOf(&Wanted), At, sizeof Wanted});
    Work.synchronize();
    if (IsConstructed && Wanted.is_needed_first)
      fatal("the device started before the host had initialised '{}', which "
            "the initialisers of its other globals read{}",
            demangled(split(Entry.symbol, '.').front().c_str()),
            note("run the first directive from main, and leave OFFLOAD_INIT "
                 "unset"));
    Work.write(addressOf(Wanted.global),
               {static_cast<std::byte *>(Entry.host), Entry.size});
    Work.synchronize();
  }
}

void LoadedImages::index(const offloadcc_module &Module, Image *Code) {
  for (const offloadcc_entry &Entry :
       std::span(Module.entries_begin, Module.entries_end)) {
    Address Host = addressOf(Entry.host);
    if (!Host || Entry.kind == OFFLOADCC_ENTRY_INITIAL_VALUE ||
        Entry.kind == OFFLOADCC_ENTRY_DEFINITION ||
        Entry.kind == OFFLOADCC_ENTRY_SELF_CONTAINED)
      continue;
    Image::Symbol Found = Code ? Code->find(Entry) : Image::Symbol();
    if (Entry.kind == OFFLOADCC_ENTRY_GLOBAL) {
      Global &Known = Globals[Host];
      if (!Known.OnDevice.At)
        Known.OnDevice = Found;
      else if (Found.At && Found.At != Known.OnDevice.At && !Found.IsConstant)
        fatal("'{}' is one variable on the host, but the device code of '{}' "
              "has a second copy of it{}",
              demangled(Entry.symbol), fileHolding(&Module),
              note("define it in one source file, and declare it 'extern' "
                   "elsewhere"));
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

std::vector<LoadedImages::Global> LoadedImages::globals() {
  std::scoped_lock Guard(Lock);
  std::vector<Global> All;
  All.reserve(Globals.size());
  for (const auto &[Begin, Each] : Globals)
    All.push_back(Each);
  return All;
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
