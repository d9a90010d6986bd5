// Explains why data is not present: it was deleted, or another device has it.
#include "acc/Selection.h"
#include "core/Error.h"

namespace offloadcc::rt {

void DataEnvironment::rememberEnd(const Mapping &Old) {
  if (!Old.IsImplicit)
    Ended[Old.Host.Begin % Ended.size()] = {Old.Host, Old.Name, ThisThread.Site,
                                            Old.Serial};
}

std::string AccDevice::noteIfPresent(Range Bytes) {
  // The caller holds another device's lock, and is about to exit.
  std::unique_lock Guard(DataLock, std::try_to_lock);
  const Mapping *Found = Guard ? Data.table().overlapping(Bytes) : nullptr;
  return Found ? note(Found->Site, fmt::format("'{}' was mapped here, on {}",
                                               Found->Name, Target.name()))
               : "";
}

void DataEnvironment::reportAbsent(const char *Text, Range Bytes) {
  std::string Notes;
  for (AccDevice *Other : devicesOfType(acc_device_current))
    if (&Other->context() != &Target && Notes.empty())
      Notes = Other->noteIfPresent(Bytes);
  const EndedMapping *Last = nullptr;
  for (const EndedMapping &Each : Ended)
    if (Each.Host.overlaps(Bytes) && (!Last || Each.Serial > Last->Serial))
      Last = &Each;

  if (!Notes.empty())
    Notes += note("each device has its own data: choose the device before "
                  "mapping, or map it on this one too");
  else if (Last)
    Notes = note(Last->Site, fmt::format("'{}' was present until this "
                                         "directive deleted it",
                                         Last->Name)) +
            note("keep it present until its last use, or map it again");
  else
    Notes = note("put it in a copy, copyin or create clause of an enclosing "
                 "data construct, or of an earlier 'enter data'");
  fatal(acc_error_not_present, "'{}' at {} is not present on {}{}", Text, Bytes,
        Target.name(), Notes);
}

} // namespace offloadcc::rt
