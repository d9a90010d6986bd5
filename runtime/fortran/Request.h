// A directive of a Fortran program, while its calls are describing it.
#ifndef OFFLOADCC_RUNTIME_FORTRAN_REQUEST_H
#define OFFLOADCC_RUNTIME_FORTRAN_REQUEST_H

#include "core/Descriptor.h"
#include <array>
#include <vector>

namespace offloadcc::rt::fortran {

struct Triplet {
  offloadcc_index First, Last, Step;
};

struct Request {
  void addItem(unsigned Flags, const char *Text,
               const offloadcc_descriptor *Data, void *Pointer);
  /// \p Bytes may be null, for zeros.
  void addValue(const char *Name, const void *Bytes, std::size_t Size);
  /// Points the records at each other. Nothing may be added afterwards.
  const offloadcc_acc_directive *finish();

  offloadcc_acc_directive Directive;
  offloadcc_launch Launch;
  std::vector<int> Waits;
  std::vector<Triplet> Subscripts;
  std::vector<offloadcc_item> Items;
  /// Those of all the items, in order.
  std::vector<offloadcc_dim> Dims;
  std::vector<offloadcc_capture> Captures;
  /// Those of the captures by value, in order. The largest is a COMPLEX(10).
  std::vector<std::array<offloadcc_index, 4>> Values;
  std::vector<offloadcc_reach> Reaches;
};

/// Each thread has a stack of requests, whose storage is used again.
void beginRequest(const offloadcc_site *Site, unsigned Flags, int Queue);
Request &currentRequest();

/// Takes the current request off the stack when it goes.
class FinishedRequest {
public:
  FinishedRequest() : Whole(currentRequest()), Directive(Whole.finish()) {}
  FinishedRequest(const FinishedRequest &) = delete;
  ~FinishedRequest();

  Request &Whole;
  const offloadcc_acc_directive *const Directive;
};

} // namespace offloadcc::rt::fortran

#endif
