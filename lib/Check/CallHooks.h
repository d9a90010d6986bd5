// Announces the calls that mean more to the checker than their loads and
// stores: virtual calls, OpenACC's data routines and MPI.
#ifndef OFFLOADCC_CHECK_CALLHOOKS_H
#define OFFLOADCC_CHECK_CALLHOOKS_H

#include "SourceNames.h"

namespace llvm {
class CallBase;
} // namespace llvm

namespace offloadcc::check {

/// Does nothing for any other call. May add a block after an `invoke`.
void addCallHooks(llvm::CallBase &Call, const SourceNames &Names);

} // namespace offloadcc::check

#endif
