// An exception may leave an OpenACC data construct, which then ends as usual.
// One that leaves an OpenMP construct ends the program.
#ifndef OFFLOADCC_MIGRATE_EXCEPTIONS_H
#define OFFLOADCC_MIGRATE_EXCEPTIONS_H

#include "Rewrite.h"

namespace offloadcc::migrate {

void learnOfExceptions(Unit &U);

/// Whether an exception that the program may catch may leave \p Code, which
/// runs while the data of \p D is mapped.
bool mayBeLeftByException(const Unit &U, const Construct &D,
                          const clang::Stmt *Code);

/// Has the lines that \p New puts after the statement of \p D run on an
/// exception too.
void finishOnException(const Construct &D, Replacement &New);

} // namespace offloadcc::migrate

#endif
