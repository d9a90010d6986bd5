// Checks the buffers of MPI calls, on either side, and follows their requests.
#ifndef OFFLOADCC_RUNTIME_CHECK_MPI_H
#define OFFLOADCC_RUNTIME_CHECK_MPI_H

#include "core/Range.h"

namespace offloadcc::rt::check {

/// Code that we cannot see is given \p At. If requests are stored there, it may
/// complete them.
void forgetRequestsAt(Address At);

} // namespace offloadcc::rt::check

#endif
