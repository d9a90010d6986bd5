// An object holds the address of its table of virtual functions, which is valid
// only on the side that constructed it.
#include "check/Finding.h"
#include "check/RunningRegions.h"
#include "core/Modules.h"
#include "cpu/CpuImage.h"
#include <fmt/format.h>

namespace offloadcc::rt::check {

static void reportForeignObject(offloadcc_access_site &Site, const char *Caller,
                                const char *Builder) {
  if (std::atomic_ref(Site.flags).fetch_or(OFFLOADCC_ACCESS_REPORTED) &
      OFFLOADCC_ACCESS_REPORTED)
    return;
  std::string Object =
      *Site.name ? fmt::format("'{}'", Site.name) : "an object";
  report(Finding(placeOf(&Site),
                 fmt::format("the {} makes a virtual call on {}, which was "
                             "constructed on the {}",
                             Caller, Object, Builder))
             .note(placeOf(&Site),
                   fmt::format("construct the object on the {}, or call a "
                               "function that is not virtual",
                               Caller)));
}

extern "C" void offloadcc_check_host_virtual_call(const void *Table,
                                                  const void *,
                                                  offloadcc_access_site *Site) {
  if (isInCpuImage(addressOf(Table)) && isSurelyOnHost())
    reportForeignObject(*Site, "host", "device");
}

/// Both sides share the classes of the system's libraries, although the program
/// may hold a relocated copy of such a table.
extern "C" void
offloadcc_check_device_virtual_call(const void *Table, const void *Function,
                                    offloadcc_access_site *Site) {
  if (!isInCpuImage(addressOf(Table)) &&
      !(Site->flags & OFFLOADCC_ACCESS_REPORTED) &&
      isInProgram(addressOf(Function)) && isInProgram(addressOf(Table)))
    reportForeignObject(*Site, "device", "host");
}

} // namespace offloadcc::rt::check
