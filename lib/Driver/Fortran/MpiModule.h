// A distribution builds Open MPI's `mpi` module with gfortran, whose files
// flang cannot read, and its mpif.h needs a REAL(16), which flang lacks. The
// libraries serve any compiler, so both files are made again from Open MPI's
// headers.
#ifndef OFFLOADCC_DRIVER_FORTRAN_MPIMODULE_H
#define OFFLOADCC_DRIVER_FORTRAN_MPIMODULE_H

#include "offloadcc/Support/Files.h"

namespace offloadcc::driver {

/// Does nothing unless a `-I` among \p Args leads to such an Open MPI.
llvm::Error prepareMpiModule(llvm::ArrayRef<const char *> Args,
                             ScratchFolder &Into);

} // namespace offloadcc::driver

#endif
