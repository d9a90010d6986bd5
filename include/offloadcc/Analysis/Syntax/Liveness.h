// Whether a variable's value is still wanted.
#ifndef OFFLOADCC_ANALYSIS_SYNTAX_LIVENESS_H
#define OFFLOADCC_ANALYSIS_SYNTAX_LIVENESS_H

#include "offloadcc/Directive/Program.h"

namespace offloadcc {

/// False only if nothing can read the value that \p Variable has when control
/// leaves \p S, which lies in \p Function.
bool isLiveAfter(const Program &P, const clang::VarDecl *Variable,
                 const clang::Stmt *S, const clang::FunctionDecl *Function);

} // namespace offloadcc

#endif
