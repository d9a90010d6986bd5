// Gives an allocatable in `declare` a device copy for as long as it is
// allocated.
#include "fortran/Request.h"
#include <map>
#include <mutex>
#include <utility>

namespace offloadcc::rt::fortran {
namespace {

/// Notes that \p Variable now has \p Bytes, and returns what it had before.
Range exchangeAllocation(const offloadcc_descriptor *Variable, Range Bytes) {
  static std::mutex Lock;
  static auto &Known = *new std::map<const offloadcc_descriptor *, Range>;
  std::scoped_lock Guard(Lock);
  Range Old = std::exchange(Known[Variable], Bytes);
  if (!Bytes.Begin)
    Known.erase(Variable);
  return Old;
}

void runOn(void (*Run)(const offloadcc_acc_directive *),
           const offloadcc_site *Site, unsigned DirectiveFlags,
           const offloadcc_item &Item) {
  offloadcc_acc_directive Directive{
      Site, DirectiveFlags, &Item, 1, OFFLOADCC_NO_QUEUE, nullptr, 0, -1};
  Run(&Directive);
}

offloadcc_item itemOf(unsigned Flags, const char *Name, Range Bytes,
                      void *Pointer) {
  offloadcc_item Item{};
  Item.flags = Flags;
  Item.ref.text = Name;
  Item.ref.data = pointerTo(Bytes.Begin);
  Item.ref.element_size = Bytes.size();
  Item.ref.pointer = Pointer;
  return Item;
}

void dropCopy(const offloadcc_site *Site, const char *Name, Range Old,
              offloadcc_descriptor *Variable) {
  if (Old.Begin)
    runOn(offloadcc_acc_exit_data, Site, OFFLOADCC_FINALIZE,
          itemOf(0, Name, Old, Variable));
}

} // namespace

extern "C" void offloadcc_fortran_allocated(const offloadcc_site *Site,
                                            const char *Name,
                                            offloadcc_descriptor *Variable) {
  Range New = spanOf(Variable), Old = exchangeAllocation(Variable, New);
  if (New.Begin && New.Begin == Old.Begin && New.End == Old.End)
    return;
  dropCopy(Site, Name, Old, Variable);
  if (New.empty()) {
    Range Own{addressOf(Variable), boundsAt(addressOf(Variable)).End};
    return runOn(offloadcc_acc_update, Site, OFFLOADCC_IF_PRESENT,
                 itemOf(OFFLOADCC_IN, Name, Own, nullptr));
  }
  offloadcc_fortran_begin(Site, 0, OFFLOADCC_NO_QUEUE);
  offloadcc_fortran_item(0, Name, Variable, Variable);
  offloadcc_fortran_enter_data();
}

extern "C" void offloadcc_fortran_deallocating(const offloadcc_site *Site,
                                               const char *Name,
                                               offloadcc_descriptor *Variable) {
  dropCopy(Site, Name, exchangeAllocation(Variable, {}), Variable);
}

} // namespace offloadcc::rt::fortran
