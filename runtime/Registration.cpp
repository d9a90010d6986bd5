// What a program or library calls as it is loaded and unloaded.
#include "core/Platform.h"
#include "leo/LeoDevice.h"

using namespace offloadcc::rt;

void offloadcc_register_module(const offloadcc_module *Module) {
  addModule(*Module);
  LeoDevice::startAllAt(LeoDevice::Start::OnLoad);
}

void offloadcc_unregister_module(const offloadcc_module *Module) {
  removeModule(*Module);
  unloadEverywhere(*Module);
}
