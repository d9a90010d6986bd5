// Clang's `assume_safety` promises that no memory passes between iterations.
// That is false of a variable on the stack, which every iteration reuses.
#ifndef OFFLOADCC_ANALYSIS_SYNTAX_VECTORSAFETY_H
#define OFFLOADCC_ANALYSIS_SYNTAX_VECTORSAFETY_H

#include "offloadcc/Directive/Program.h"

namespace offloadcc {

/// Whether every variable and temporary of \p Code, and of the functions that
/// it calls, is a scalar whose address is never needed.
bool keepsToRegisters(const Program &P, const clang::Stmt *Code);

} // namespace offloadcc

#endif
