// Names an element of a Fortran array by its subscripts.
#ifndef OFFLOADCC_RUNTIME_CHECK_SUBSCRIPTS_H
#define OFFLOADCC_RUNTIME_CHECK_SUBSCRIPTS_H

#include "core/Descriptor.h"
#include <string>
#include <vector>

namespace offloadcc::rt::check {

struct ArrayShape {
  Address Base = 0;
  /// Empty unless it is a Fortran array.
  std::vector<offloadcc_fortran_dim> Dims;

  /// Such as "(5,2)". The last subscript may be out of bounds.
  std::string subscriptsAt(Address Host) const;
};

/// What the calling thread's latest directives said of the array at \p Base.
ArrayShape shapeAt(Address Base);

} // namespace offloadcc::rt::check

#endif
