// What a program or library calls as it is loaded and unloaded.
#include "leo/LeoDevice.h"
#include "platform/Platform.h"

using namespace offloadcc::rt;

void offloadcc_register_module(const offloadcc_module *Module) {
  addModule(*Module);
  LeoDevice::startAllAt(LeoDevice::Start::OnLoad);
}

void offloadcc_record_initial_value(offloadcc_entry *Entry, const void *Global,
                                    std::uint64_t Size) {
  if (Entry)
    recordInitialValue(*Entry, {static_cast<const std::byte *>(Global), Size});
}

void offloadcc_use_host_global(const char *Name, void *Start,
                               offloadcc_size Size) {
  addHostGlobal(Name, Range::of(Start, Size));
}

void offloadcc_unregister_module(const offloadcc_module *Module) {
  removeModule(*Module);
  unloadEverywhere(*Module);
}
