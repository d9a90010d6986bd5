#ifndef OFFLOADCC_TRANSLATE_DEVICESYMBOLS_H
#define OFFLOADCC_TRANSLATE_DEVICESYMBOLS_H

#include "offloadcc/Directive/Program.h"
#include "offloadcc/Translate/Translate.h"

namespace offloadcc {

/// Adds to the lists of linkage names in \p Result. \p NamedGlobals are those
/// that LEO regions use.
void listDeviceSymbols(const Program &P,
                       llvm::ArrayRef<const clang::VarDecl *> NamedGlobals,
                       Translation &Result);

} // namespace offloadcc

#endif
