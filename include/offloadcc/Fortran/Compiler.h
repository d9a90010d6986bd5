// Compiles one Fortran file: flang's front end, with our stages in it.
#ifndef OFFLOADCC_FORTRAN_COMPILER_H
#define OFFLOADCC_FORTRAN_COMPILER_H

#include "llvm/ADT/ArrayRef.h"

namespace offloadcc::fortran {

/// \p Args are those of `flang -fc1`, with the ones in Options.h among them.
bool compile(llvm::ArrayRef<const char *> Args);

} // namespace offloadcc::fortran

#endif
