// Moves a mapping's bytes, leaving each side's pointers its own.
#ifndef OFFLOADCC_RUNTIME_CORE_TRANSFER_H
#define OFFLOADCC_RUNTIME_CORE_TRANSFER_H

#include "core/Context.h"
#include "core/Mapping.h"
#include "core/Section.h"

namespace offloadcc::rt {

/// How a download treats the host's bytes.
enum class Store {
  All,
  /// Skips the bytes that are equal, since the host's may be read-only.
  Changes
};

/// Whether an asynchronous upload reads \p Source at once, unless a queued
/// download is to fill it. A small source, or one on the caller's stack, may be
/// gone when the queue gets to it.
bool isReadAtDirective(Range Source);

/// \p Bytes lies in \p Target. An attached pointer that the host has changed
/// since is sent too, and is no longer attached.
void upload(const Queue &On, Mapping &Target, const Section &Bytes,
            const char *Variable);

void download(const Queue &On, const Mapping &Source, const Section &Bytes,
              const char *Variable, Store What = Store::All);

/// Copies with no regard for mappings.
void transfer(const Queue &On, Direction Way, const Section &To,
              const Section &From, const char *Variable,
              Store What = Store::All);

/// Waits for \p On, and returns the device's bytes at \p From.
std::vector<std::byte> fetchBytes(const Queue &On, Address From,
                                  std::size_t Size);

/// Waits for \p On, and returns the value of the device pointer at \p Slot.
Address fetchPointer(const Queue &On, Address Slot);

/// When the queue gets there, passes the device pointer at \p Slot to
/// rememberDevicePointer(), unless it is still \p Old.
void rememberIfSet(const Queue &On, Address Slot, Address Old);

/// Sets device pointers, with one write for a run of neighbours.
class PointerWriter {
public:
  explicit PointerWriter(Stream &Work) : Work(Work) {}
  PointerWriter(const PointerWriter &) = delete;
  ~PointerWriter() {
    if (!Values.empty())
      flush();
  }

  void set(Address Slot, Address Value);

private:
  void flush();

  Stream &Work;
  Address FirstSlot = 0;
  std::vector<Address> Values;
};

/// Gives the device copy of the host pointer at \p Slot the value \p Wanted,
/// unless a clause attached it or device code has set it.
void redirectUnattached(Stream &Work, Mapping &Holder, Address Slot,
                        Address Wanted);

} // namespace offloadcc::rt

#endif
