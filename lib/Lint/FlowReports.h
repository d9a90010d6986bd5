// What may be wrong with a piece of data, and how to say so.
#ifndef OFFLOADCC_LINT_FLOWREPORTS_H
#define OFFLOADCC_LINT_FLOWREPORTS_H

#include "DataIdentity.h"

namespace offloadcc::rules {

enum class DataState {
  /// Nothing yet: it is on the device, so other clauses will not copy it.
  Present,
  /// The device's copy has no value.
  Unset,
  /// The device has a result that the host lacks.
  Unreturned,
  /// A copy to the host has started.
  InFlight
};

struct FlowReport {
  DataState Kind;
  Datum Data;
  /// The data as Cause names it.
  const clang::Expr *Name;
  /// The directive that made it so, and the item that mapped the data if any.
  const Construct *Cause;
  std::optional<Listing> Item;
  /// For Unreturned: a write in Cause, and whether it may still be queued.
  const Access *Write = nullptr;
  bool IsQueued = false;
};

void reportUnset(FileFacts &Code, const FlowReport &About,
                 const clang::Expr *Read);
/// For Unreturned and InFlight. \p Name is the data as the reader names it.
void reportHostRead(FileFacts &Code, const FlowReport &About,
                    const clang::Expr *Read, const clang::Expr *Name);
void reportEarlyCopy(FileFacts &Code, const FlowReport &About,
                     const Listing &Copy);

} // namespace offloadcc::rules

#endif
