// Pointers whose inferred sections depend on a value that the host lacks.
#ifndef OFFLOADCC_RUNTIME_ACC_BOUNDS_H
#define OFFLOADCC_RUNTIME_ACC_BOUNDS_H

#include "acc/DataEnvironment.h"
#include <utility>

namespace offloadcc::rt {

/// Made by a construct as it begins, from what offloadcc_acc_check_length has
/// found absent. The construct's own clauses may yet map that data.
class UnboundedPointers {
public:
  /// \p Error is the message to give if \p Pointer stays absent.
  static void add(Address Pointer, std::string Error);

  /// The construct's items have been entered.
  void require(DataEnvironment &Present) const {
    if (First)
      reportAbsent(Present);
  }

private:
  struct Entry {
    Address Pointer;
    std::string Error;
    std::unique_ptr<Entry> Next;
  };

  void reportAbsent(DataEnvironment &Present) const;

  [[gnu::tls_model(
      "initial-exec")]] static inline constinit thread_local Entry *Pending =
      nullptr;
  std::unique_ptr<Entry> First{std::exchange(Pending, nullptr)};
};

} // namespace offloadcc::rt

#endif
