#include "cpu/BorrowedKernels.h"
#include "core/Modules.h"
#include "cpu/CpuImage.h"
#include <utility>

namespace offloadcc::rt {

Address BorrowedKernels::find(offloadcc_kernel HostBuild) {
  std::scoped_lock Guard(Lock);
  if (unsigned Now = moduleGeneration(); std::exchange(Generation, Now) != Now)
    Known.clear();
  auto Host = reinterpret_cast<Address>(HostBuild);
  Address &Best = Known[Host];
  if (!Best)
    Best = search(Host);
  return Best;
}

Address BorrowedKernels::search(Address HostBuild) {
  for (const offloadcc_module *Module : registeredModules())
    for (const offloadcc_entry &Entry :
         std::span(Module->entries_begin, Module->entries_end)) {
      if (Entry.kind != OFFLOADCC_ENTRY_SELF_CONTAINED ||
          addressOf(Entry.host) != HostBuild)
        continue;
      const offloadcc_image *Stored = bestCpuImage(*Module);
      if (!Stored)
        continue;
      auto [Place, IsNew] = Images.try_emplace(std::hash<std::string_view>()(
          {static_cast<const char *>(Stored->bytes), Stored->size}));
      if (IsNew)
        Place->second = loadForHost(*Stored);
      if (Address Found = Place->second ? Place->second->find(Entry).At : 0)
        return Found;
    }
  return HostBuild;
}

} // namespace offloadcc::rt
