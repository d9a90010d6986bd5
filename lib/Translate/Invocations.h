// Clang's options for the host's parse and the device's.
#ifndef OFFLOADCC_TRANSLATE_INVOCATIONS_H
#define OFFLOADCC_TRANSLATE_INVOCATIONS_H

#include "offloadcc/Translate/Translate.h"

namespace offloadcc {

/// Has Clang take what icc and nvc take without a header or a flag.
void acceptVendorCode(clang::CompilerInvocation &Invocation,
                      const Options &Opts);

/// Whether the user gave `-U__MIC__`, so that the device runs the host's text.
bool wantsPortableBranches(const clang::CompilerInvocation &Invocation);

} // namespace offloadcc

#endif
