// Small functions that a migrated file gets, for what no clause does.
#ifndef OFFLOADCC_MIGRATE_HELPERS_H
#define OFFLOADCC_MIGRATE_HELPERS_H

#include "Sections.h"

namespace offloadcc::migrate {

enum class Helper {
  /// Maps the data, and clears it on the device if it was not there.
  CreateZeroed,
  /// Ends a mapping, and at its last reference writes the host's data only if
  /// the device's differs.
  CopyOutChanged
};

/// A statement that calls \p Which for the contiguous \p Data. \p Test is its
/// condition and \p Device the number of its device; either may be empty.
std::string callHelper(Rewrite &Out, Helper Which, const Section &Data,
                       const std::string &Test, const std::string &Device);

/// The same for a call that points the device's copy of \p Data's pointer at
/// the mapping that holds \p Data. What holds the pointer must never be copied.
std::string callAttach(Rewrite &Out, const Section &Data,
                       const std::string &Test, const std::string &Device);

/// Adds that call to \p Into, unless it is there.
void addAttach(Rewrite &Out, const Section &Data, const std::string &Test,
               const std::string &Device, Lines &Into);

/// For an \p Item that comes back where no helper can stand.
void declineCopyToConstant(Rewrite &Out, const Listing &Item);

/// A statement that calls \p Function with \p Arguments and then the device.
std::string callOnDevice(llvm::StringRef Function, const std::string &Arguments,
                         const std::string &Test, const std::string &Device);

/// Two expressions that say where a run of bytes lies.
struct ByteRange {
  std::string Address, Bytes;
};

/// Of the list item \p Item, which is \p Name or a section of it.
ByteRange bytesOf(const std::string &Name, const std::string &Item);

} // namespace offloadcc::migrate

#endif
