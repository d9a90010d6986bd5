// What flang's code calls for arrays of intrinsic types, and to stop.
#include "offloadcc/fortran.h"
#include "cuda/library/Hardware.h"

namespace offloadcc::gpu {

using Descriptor = offloadcc_descriptor;

void *allocate(std::size_t Size) __asm__("offloadcc.gpu.malloc");
void release(void *Block) __asm__("offloadcc.gpu.free");

/// From flang's ISO_Fortran_binding.h.
constexpr int AllocatableAttribute = 2;

static offloadcc_index elementsOf(const Descriptor &Array) {
  offloadcc_index Count = 1;
  for (int I = 0; I < Array.rank; ++I)
    Count *= Array.dims[I].extent;
  return Count;
}

/// A scalar serves for every element.
static char *elementAt(const Descriptor &Array, offloadcc_index Number) {
  char *At = Array.base;
  for (int I = 0; I < Array.rank; Number /= Array.dims[I++].extent)
    At += Number % Array.dims[I].extent * Array.dims[I].stride;
  return At;
}

/// Gives \p Array storage, in the shape of \p Model.
static void allocateLike(Descriptor &Array, const Descriptor &Model) {
  auto Size = static_cast<offloadcc_index>(Array.element_size);
  for (int I = 0; I < Array.rank; Size *= Model.dims[I++].extent)
    Array.dims[I] = {Model.dims[I].lower, Model.dims[I].extent, Size};
  Array.base = static_cast<char *>(allocate(Size + 1));
  if (!Array.base)
    stop("out of memory for a Fortran array");
}

static void copyElements(const Descriptor &To, const Descriptor &From) {
  if (To.element_size != From.element_size)
    stop("a GPU cannot assign character arrays of different lengths");
  for (offloadcc_index I = 0, Count = elementsOf(To); I < Count; ++I)
    __builtin_memcpy(elementAt(To, I), elementAt(From, I), To.element_size);
}

/// Returns a copy of \p Array with no gaps, in \p Copy.
static void pack(Descriptor &Copy, const Descriptor &Array) {
  __builtin_memcpy(&Copy, &Array, __builtin_offsetof(Descriptor, dims));
  allocateLike(Copy, Array);
  copyElements(Copy, Array);
}

PROVIDE(_FortranAIsContiguous, bool, const Descriptor &Array) {
  auto Size = static_cast<offloadcc_index>(Array.element_size);
  for (int I = 0; I < Array.rank; Size *= Array.dims[I++].extent)
    if (Array.dims[I].stride != Size && Array.dims[I].extent > 1)
      return elementsOf(Array) == 0;
  return true;
}

/// The two sides may overlap.
PROVIDE(_FortranAAssign, void, Descriptor &To, const Descriptor &From,
        const char *, int) {
  Descriptor Copy;
  pack(Copy, From);
  bool Fits = To.base;
  for (int I = 0; I < From.rank; ++I)
    Fits &= To.dims[I].extent == From.dims[I].extent;
  if (!Fits && To.attribute == AllocatableAttribute) {
    release(To.base);
    allocateLike(To, From);
  }
  copyElements(To, Copy);
  release(Copy.base);
}

PROVIDE(_FortranAAssignTemporary, void, Descriptor &To, const Descriptor &From,
        const char *, int) {
  if (!To.base)
    allocateLike(To, From);
  copyElements(To, From);
}

PROVIDE(_FortranACopyInAssign, void, Descriptor &Copy, const Descriptor &Array,
        const char *, int) {
  pack(Copy, Array);
}

PROVIDE(_FortranACopyOutAssign, void, Descriptor *Array, Descriptor &Copy,
        const char *, int) {
  if (Array)
    copyElements(*Array, Copy);
  release(Copy.base);
  Copy.base = nullptr;
}

PROVIDE(_FortranAStopStatement, void, int, bool, bool) {
  stop("a STOP statement was reached");
}

PROVIDE(_FortranAStopStatementText, void, const char *, std::size_t, bool,
        bool) {
  stop("a STOP statement was reached");
}

PROVIDE(_FortranAReportFatalUserError, void, const char *Message, const char *,
        int) {
  stop(Message);
}

} // namespace offloadcc::gpu
