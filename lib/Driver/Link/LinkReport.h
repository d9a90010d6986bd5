// What a link has to say about the device code of the whole program.
#ifndef OFFLOADCC_DRIVER_LINK_LINKREPORT_H
#define OFFLOADCC_DRIVER_LINK_LINKREPORT_H

#include "offloadcc/Driver/CommandLine.h"
#include "offloadcc/Image/Images.h"

namespace offloadcc::driver {

/// Names the cure for each import that \p LinkerLog says is undefined.
void explainUndefined(const Images &Built, llvm::StringRef LinkerLog);

/// Says so if the file at \p Path, which holds \p Bytes, is left over from a
/// build with icc.
void explainIccObject(llvm::StringRef Path, llvm::StringRef Bytes);

/// Reports what would go wrong when \p Program, which holds \p Built, is run.
/// Returns false if any of it is an error.
bool reportOnDeviceCode(const Images &Built, llvm::StringRef Program,
                        const CommandLine &Command);

} // namespace offloadcc::driver

#endif
