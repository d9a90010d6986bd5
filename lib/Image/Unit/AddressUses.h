// What unoptimised code does with the address of a global.
#ifndef OFFLOADCC_IMAGE_UNIT_ADDRESSUSES_H
#define OFFLOADCC_IMAGE_UNIT_ADDRESSUSES_H

namespace llvm {
class Use;
} // namespace llvm

namespace offloadcc::image {

struct AddressUses {
  bool Reads = false, Writes = false;
  /// It loads a pointer from the global, and may change what that points to.
  bool LoadsPointer = false;
  /// It passes the address to a function that has no body here and may write.
  bool Lends = false;
  /// It does something else, and so may do anything.
  bool Escapes = false;

  bool mayWrite() const { return Writes || Lends || Escapes; }
};

/// Follows the address in \p First through offsets, local pointers and calls.
AddressUses followAddress(const llvm::Use &First);

} // namespace offloadcc::image

#endif
