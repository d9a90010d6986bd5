// Moves a mapping's bytes, leaving each side's pointers its own.
#ifndef OFFLOADCC_RUNTIME_CORE_TRANSFER_H
#define OFFLOADCC_RUNTIME_CORE_TRANSFER_H

#include "core/Context.h"
#include "core/Mapping.h"
#include "core/Section.h"

namespace offloadcc::rt {

/// \p Bytes lies in \p Target. An attached pointer that the host has changed
/// since is sent too, and is no longer attached.
void upload(const Queue &On, Mapping &Target, const Section &Bytes,
            const char *Variable);

void download(const Queue &On, const Mapping &Source, const Section &Bytes,
              const char *Variable);

/// Copies with no regard for mappings.
void transfer(const Queue &On, Direction Way, const Section &To,
              const Section &From, const char *Variable);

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
