// Describes a directive and its data to the runtime; see offloadcc/fortran.h.
#ifndef OFFLOADCC_FORTRAN_ITEMS_H
#define OFFLOADCC_FORTRAN_ITEMS_H

#include "Construct.h"

namespace offloadcc::fortran {

/// A directive whose conditions and queue have been evaluated. One directive
/// may make several requests.
class Requests {
public:
  /// Evaluates them where the builder is.
  Requests(Builder &B, const Construct &Source);

  void begin();
  /// The same, with the directive's waits.
  void beginAfterWaits();
  /// Adds the items of the data clauses.
  void addItems();
  /// Emits code that runs unless the directive is to leave the device alone.
  void onDevice(function_ref<void()> Emit) { B.when(UsesDevice, Emit); }
  /// Has the host wait for the directive's queue.
  void waitForQueue();

private:
  Builder &B;
  const Construct &Source;
  /// The first may be null, for "always".
  Value UsesDevice, Site, Flags, Queue;
};

/// \p Entity is a variable, a member, an element or a section. For a pointer or
/// an allocatable, it is its descriptor or a load of that.
void addItem(Builder &B, unsigned Flags, StringRef Text, Value Entity);

/// Adds the bytes of \p Global. For a pointer, those are its descriptor's.
void addGlobalItem(Builder &B, unsigned Flags, fir::GlobalOp Global);

/// What the user calls it.
std::string nameOfGlobal(fir::GlobalOp Global);

} // namespace offloadcc::fortran

#endif
