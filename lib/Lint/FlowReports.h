// What may be wrong with a piece of data, and how to say so.
#ifndef OFFLOADCC_LINT_FLOWREPORTS_H
#define OFFLOADCC_LINT_FLOWREPORTS_H

#include "DataIdentity.h"

namespace offloadcc::rules {

enum class DataState {
  /// Nothing is wrong yet: the data is on the device, so other clauses will not
  /// copy it.
  Present,
  /// The device's copy has no value.
  Unset,
  /// The device has a result that the host lacks.
  Unreturned,
  /// A copy to the host has started.
  InFlight,
  /// A queued region uses the device's copy.
  InUse
};

/// A state of some data, which is reported if the wrong thing happens next.
struct FlowReport {
  DataState Kind;
  DataIdentity Data;
  /// The data as Cause names it.
  const clang::Expr *Name;
  /// The directive that caused the state, and the item that mapped the data if
  /// any.
  const Construct *Cause;
  std::optional<Listing> Item;
  /// For Unreturned: a write in Cause, and whether it may still be queued.
  const Access *Write = nullptr;
  bool IsQueued = false;
  /// For Present: the data was present before Cause too.
  bool IsMappedTwice = false;
};

void reportUnset(FileFacts &Code, const FlowReport &About,
                 const clang::Expr *Read);
/// For Unreturned and InFlight. \p Name is the data as the reader names it.
void reportHostRead(FileFacts &Code, const FlowReport &About,
                    const clang::Expr *Read, const clang::Expr *Name);
void reportEarlyCopy(FileFacts &Code, const FlowReport &About,
                     const Listing &Copy);

/// For InUse. \p End ends the mapping.
void reportEarlyEnd(FileFacts &Code, const FlowReport &About,
                    const Listing &End);

} // namespace offloadcc::rules

#endif
